// Two changes to the graph that let selection do better: a condition for each branch, and a return after each tail
// call.
#include "cpu/common/passes.h"

#include "analysis/users.h"
#include "mir/edges.h"
#include "transform/passes.h"

namespace lanec::cpu {
namespace {

// `a and b` leaves for the false successor if `a` fails, and `a or b` for the true one if it holds.
BlockId split_condition(Function& function, BlockId block, const Instruction& logic) {
  size_t shared = logic.is(Op::and_) ? 1 : 0;
  BlockList successors = function[block].logical.successors;
  BlockId second = split_edge(function, EdgeKind::logical, block, successors[1 - shared]);
  function.terminator_of(block).source(0) = logic.source(0);

  Instruction& branch = function.terminator_of(second);
  function.set_opcode(branch, Op::branch);
  function.set_sources(branch, logic.source(1));
  size_t edge = index_of(function[successors[shared]].logical.predecessors, block);
  add_edge(function, EdgeKind::logical, second, successors[shared]);
  function[second].logical.successors = successors;
  for (InstructionId id : phis_of(function, successors[shared])) {
    OperandList sources(array_of(function[id].sources()));
    sources.push_back(sources[edge]);
    function.set_sources(function[id], sources);
  }
  return second;
}

void split_conditions(Function& function) {
  Table<ValueId, uint32_t> uses = analysis::count_uses(function);
  Table<ValueId, BlockId> block_of = analysis::defining_blocks(function);
  for (BlockId origin : function.block_ids()) {
    // The scalars of a vector can make a long chain, which is better computed than branched on.
    constexpr unsigned most_splits = 6;
    BlockList work{origin};
    for (unsigned splits = 0; !work.empty() && splits < most_splits;) {
      const Instruction& branch = function.terminator_of(work.back());
      const Instruction* logic = branch.is(Op::branch) ? function.definition_of(branch.source(0)) : nullptr;
      if (logic && (logic->is(Op::and_) || logic->is(Op::or_)) && uses[logic->result().value()] == 1 &&
          block_of[logic->result().value()] == origin) {
        work.push_back(split_condition(function, work.back(), *logic));
        ++splits;
      } else {
        work.pop_back();
      }
    }
  }
}

void return_after_call(Function& function, BlockId block) {
  const std::vector<InstructionId>& instructions = function[block].instructions;
  if (instructions.size() < 2 || !function.terminator_of(block).is(Op::jump))
    return;
  const Instruction& call = function[instructions.end()[-2]];
  BlockId next = function[block].logical.successors[0];
  if (!call.is(Op::call) || !function.call_signatures[call.immediate].may_be_tail_call ||
      !function.terminator_of(next).is(Op::return_) ||
      phis_of(function, next).size() + 1 != function[next].instructions.size())
    return;
  OperandList results(array_of(function.terminator_of(next).sources()));
  size_t edge = index_of(function[next].logical.predecessors, block);
  for (Operand& result : results)
    if (result.is_value() && llvm::is_contained(phis_of(function, next), function.values[result.value()].definition))
      result = function.definition_of(result)->source(edge).as(result.type);
  if (!results.empty() && !llvm::equal(results, call.definitions(), std::mem_fn(&Operand::same_as)))
    return;
  remove_edge(function, block, next);
  function.set_opcode(function.terminator_of(block), Op::return_);
  function.set_sources(function.terminator_of(block), results);
}

} // namespace

void shape_branches(Function& function) {
  if (function.blocks.size() == 1)
    return;
  for (BlockId block : function.block_ids())
    return_after_call(function, block);
  split_conditions(function);
  transform::sort_blocks(function);
  transform::remove_dead_code(function);
}

} // namespace lanec::cpu
