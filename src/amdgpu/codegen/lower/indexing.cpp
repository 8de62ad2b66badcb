// The hardware indexes registers with one number for the whole wave. Any other index chooses with selects.
#include "amdgpu/codegen/passes.h"
#include "amdgpu/codegen/subtarget.h"
#include "mir/elements.h"
#include "transform/lane_expansion.h"
#include "transform/promote.h"

namespace lanec::amdgpu {

using mir::Op;
using mir::OperandList;

namespace {

bool is_indexing(const mir::Instruction& instruction) {
  return instruction.is(Op::read_element) || instruction.is(Op::write_element);
}

OperandList choose_with_selects(mir::Builder& builder, const mir::Instruction& instruction, transform::UniformityTest) {
  llvm::ArrayRef<mir::Operand> sources = array_of(instruction.sources());
  if (instruction.is(Op::read_element))
    return {choose_element(builder, OperandList(sources.drop_front()), sources[0])};
  return replace_element(builder, OperandList(sources.drop_front(2)), sources[0], sources[1]);
}

} // namespace

// An array in registers is alive all at once, so it may only take a small share of them.
void promote_arrays(mir::Function& function) {
  transform::promote_slots(function, subtarget_of(function).capped(plan_of(function).vector_limit) / 4);
}

void expand_indexing(mir::Function& function) {
  constexpr size_t shortest_row = 9;
  const FunctionPlan& plan = plan_of(function);
  unsigned longest_row = subtarget_of(function).capped(plan.vector_limit) * 2 / 3;
  auto is_chosen = [&](const mir::Instruction& instruction, transform::UniformityTest is_uniform) {
    size_t length = instruction.sources().size() - (instruction.is(Op::read_element) ? 1 : 2);
    return !is_uniform(instruction.source(0)) || length < shortest_row || length > longest_row;
  };
  transform::expand_by_uniformity(function, is_indexing, is_chosen, choose_with_selects);
}

} // namespace lanec::amdgpu
