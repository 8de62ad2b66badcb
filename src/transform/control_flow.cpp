// Clean-ups of the control-flow graph.
#include "transform/passes.h"

#include "mir/builder.h"
#include "mir/edges.h"

namespace lanec::transform {

using namespace mir;

namespace {

bool is_never_entered(const Function& function, BlockId block) {
  return function[function[block].instructions.front()].is(Op::unreachable);
}

void fold_branch(Function& function, BlockId block) {
  Instruction& branch = function.terminator_of(block);
  if (!branch.is(Op::branch))
    return;
  BlockList successors = function[block].logical.successors;
  const Operand& condition = branch.source(0);
  bool is_false = condition.is_constant(0) || (condition.is_value() && is_never_entered(function, successors[0]));
  if (condition.is_value() && !is_false && !is_never_entered(function, successors[1]))
    return;
  remove_edge(function, block, successors[is_false ? 0 : 1]);
  function.set_opcode(branch, Op::jump);
  function.set_sources(branch, {});
}

bool absorb_successor(Function& function, BlockId block) {
  if (function[block].instructions.empty() || !function.terminator_of(block).is(Op::jump))
    return false;
  BlockId next = function[block].logical.successors[0];
  if (function[next].logical.predecessors.size() != 1)
    return false;
  std::vector<InstructionId> moved = std::exchange(function[next].instructions, {});
  for (InstructionId id : moved)
    if (function[id].is_phi())
      function.set_opcode(function[id], Op::copy);
  function[block].instructions.pop_back();
  llvm::append_range(function[block].instructions, moved);
  move_successors(function, next, block);
  return true;
}

} // namespace

void sort_blocks(Function& function) {
  struct Visit {
    BlockId block;
    size_t successors_left;
  };
  llvm::SmallVector<Visit, 32> stack;
  llvm::SmallVector<BlockId, 64> order;
  Table<BlockId, uint8_t> is_seen(function.blocks.size());
  auto enter = [&](BlockId block) {
    if (std::exchange(is_seen[block], 1) == 0)
      stack.push_back({block, function[block].logical.successors.size()});
  };
  // Taking the last successor first puts the first one right after its block.
  enter(BlockId(0));
  while (!stack.empty()) {
    Visit& visit = stack.back();
    if (visit.successors_left == 0)
      order.push_back(stack.pop_back_val().block);
    else
      enter(function[visit.block].logical.successors[--visit.successors_left]);
  }
  std::reverse(order.begin(), order.end());
  reorder_blocks(function, order);
}

void simplify_control_flow(Function& function) {
  for (BlockId block : function.block_ids())
    fold_branch(function, block);
  sort_blocks(function);
  bool changed = false;
  for (BlockId block : function.block_ids())
    while (absorb_successor(function, block))
      changed = true;
  if (changed)
    sort_blocks(function);
}

} // namespace lanec::transform
