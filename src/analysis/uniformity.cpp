#include "analysis/uniformity.h"

#include "mir/edges.h"

namespace lanec::analysis {

using namespace mir;

Uniformity::Uniformity(const Function& function, const Loops& loops)
    : reconvergence(function, loops), block_of(defining_blocks(function)), function_(function),
      is_divergent_(function.values.size()), branch_diverges_(function.blocks.size()) {
  // A sweep is repeated only when divergence has passed through a branch and then round a loop. A long chain of that
  // would take quadratic time, and assuming the worst is always correct.
  constexpr unsigned most_exact_sweeps = 16;
  for (unsigned sweeps = 0; sweep(sweeps >= most_exact_sweeps);)
    ++sweeps;
}

bool Uniformity::sweep(bool all_branches_diverge) {
  must_repeat_ = false;
  reconvergence.restart();
  for (BlockId block : function_.block_ids()) {
    for (InstructionId id : function_[block].instructions)
      visit(function_[id], block);
    const Instruction& last = function_.terminator_of(block);
    if (last.is(Op::branch) &&
        (all_branches_diverge || is_divergent(last.source(0)) || outlives_loop(last.source(0), block)))
      branch_diverges_[block] = 1;
    must_repeat_ |= reconvergence.visit(block, branch_diverges(block));
    for (BlockId successor : function_[block].logical.successors)
      if (successor <= block)
        spread_from_back_edge(block, successor);
  }
  return must_repeat_;
}

bool Uniformity::is_source_of_divergence(const Instruction& instruction, BlockId block) const {
  if (instruction.is_phi())
    return reconvergence.is_rejoin(block);
  if (instruction.is(Op::load))
    return !instruction.memory || function_.target->is_per_lane_space(function_[instruction.memory].address_space);
  return instruction.has(per_lane) || instruction.is(Op::call) || instruction.is(Op::arguments);
}

void Uniformity::visit(const Instruction& instruction, BlockId block) {
  if (instruction.definition_count == 0 || instruction.has(wave_wide) || is_divergent(instruction.result()))
    return;
  auto differs = [&](const Operand& source) { return is_divergent(source) || outlives_loop(source, block); };
  if (is_source_of_divergence(instruction, block) || llvm::any_of(instruction.sources(), differs))
    mark(instruction);
}

bool Uniformity::mark(const Instruction& instruction) {
  if (instruction.definition_count == 0 || instruction.has(wave_wide) || is_divergent(instruction.result()))
    return false;
  for (const Operand& definition : instruction.definitions())
    is_divergent_[definition.value()] = 1;
  return true;
}

// The sweep has passed the users of a header's phis by the time it learns what comes round the loop.
void Uniformity::spread_from_back_edge(BlockId latch, BlockId header) {
  size_t edge = index_of(function_[header].logical.predecessors, latch);
  llvm::SmallVector<const Instruction*, 32> work;
  for (InstructionId id : phis_of(function_, header)) {
    const Operand& source = function_[id].source(edge);
    if ((is_divergent(source) || outlives_loop(source, latch)) && mark(function_[id]))
      work.push_back(&function_[id]);
  }
  if (!work.empty() && !users_)
    users_.emplace(function_);
  while (!work.empty()) {
    for (const Operand& definition : work.pop_back_val()->definitions()) {
      for (InstructionId user : users_->of(definition.value())) {
        must_repeat_ |= function_[user].is(Op::branch);
        if (mark(function_[user]))
          work.push_back(&function_[user]);
      }
    }
  }
}

} // namespace lanec::analysis
