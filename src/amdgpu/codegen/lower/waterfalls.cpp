// Descriptors and call targets must be in SGPRs. Where lanes may differ in them, the instruction runs in a loop: each
// round serves the lanes that agree with the first of those that are left. Reductions over lanes get their loops here
// too.
#include "amdgpu/codegen/lower/wave_reductions.h"
#include "amdgpu/codegen/passes.h"
#include "amdgpu/codegen/resource_access.h"
#include "transform/lane_expansion.h"

namespace lanec::amdgpu {

using mir::Op;
using mir::OperandList;
using Value = mir::Operand;

namespace {

std::span<Value> scalar_sources(const mir::Instruction& instruction) {
  if (is_buffer_access(instruction) || is_image_access(instruction))
    return descriptor_sources(instruction);
  return instruction.sources().first(instruction.is(Op::call) && instruction.source(0).is_value() ? 1 : 0);
}

OperandList run_in_loop(mir::Builder& builder, const mir::Instruction& instruction,
                        transform::UniformityTest is_uniform) {
  mir::Function& function = builder.function;
  mir::LoopBuilder loop(builder, {});
  Value differs = mir::boolean(false);
  for (Value& source : scalar_sources(instruction)) {
    if (is_uniform(source))
      continue;
    Value first = function.new_value(source.type);
    builder.emit(op(Pseudo::read_first_lane), first, source);
    differs = builder.bit_or(differs, builder.compare(mir::Predicate::ne, source, first));
    source = first;
  }
  mir::BlockId serve = function.new_block();
  mir::BlockId latch = function.new_block();
  builder.branch(differs, latch, serve);

  builder.block = serve;
  OperandList results;
  for (const Value& result : instruction.definitions())
    results.push_back(function.new_value(result.type));
  mir::Instruction& served = builder.emit(instruction.opcode, results, array_of(instruction.sources()));
  served.immediate = instruction.immediate;
  served.memory = instruction.memory;
  builder.jump(latch);

  builder.block = latch;
  for (Value& result : results)
    result = builder.apply(Op::phi, result.type, {Value::undefined(result.type), result});
  loop.repeat_if(differs, {});
  return results;
}

} // namespace

void add_waterfalls(mir::Function& function) {
  auto is_reduction = [](const mir::Instruction& instruction) { return instruction.is(op(Pseudo::reduce_lanes)); };
  transform::expand_by_uniformity(
      function,
      [&](const mir::Instruction& instruction) {
        return is_reduction(instruction) || !scalar_sources(instruction).empty();
      },
      [&](const mir::Instruction& instruction, transform::UniformityTest is_uniform) {
        return is_reduction(instruction) || !llvm::all_of(scalar_sources(instruction), is_uniform);
      },
      [&](mir::Builder& builder, const mir::Instruction& instruction, transform::UniformityTest is_uniform) {
        if (!is_reduction(instruction))
          return run_in_loop(builder, instruction, is_uniform);
        const Value& operand = instruction.source(0);
        return OperandList{reduce_lanes(builder, static_cast<Op>(instruction.immediate), operand, is_uniform(operand))};
      });
}

} // namespace lanec::amdgpu
