// Brings exits and loops into the one shape and order that the later passes count on.
#include "transform/passes.h"

#include "analysis/dominators.h"
#include "analysis/loops.h"
#include "mir/builder.h"
#include "mir/edges.h"

namespace lanec::transform {

using namespace mir;
using analysis::LoopId;

namespace {

// Gives each part of the graph that can't reach the exit an edge there that is never taken.
void connect_endless_loops(Function& function, BlockId exit) {
  Table<BlockId, uint8_t> reaches_exit(function.blocks.size());
  auto flood = [&](BlockId start) {
    BlockList work{start};
    reaches_exit.grown_to(start) = 1;
    while (!work.empty())
      for (BlockId predecessor : function[work.pop_back_val()].logical.predecessors)
        if (std::exchange(reaches_exit.grown_to(predecessor), 1) == 0)
          work.push_back(predecessor);
  };
  flood(exit);
  for (size_t index = exit.index; index-- > 0;) {
    BlockId block(index);
    if (reaches_exit[block] != 0)
      continue;
    BlockId fork = split_edge(function, EdgeKind::logical, block, function[block].logical.successors[0]);
    Instruction& jump = function.terminator_of(fork);
    function.set_opcode(jump, Op::branch);
    function.set_sources(jump, boolean(true));
    add_edge(function, EdgeKind::logical, fork, exit);
    flood(fork);
  }
}

bool add_preheader_and_latch(Function& function, const analysis::Loops& loops, LoopId loop) {
  BlockId header = loops[loop].header;
  BlockList outside;
  BlockList inside;
  for (BlockId predecessor : function[header].logical.predecessors)
    (predecessor < header ? outside : inside).push_back(predecessor);
  bool needs_preheader = outside.size() > 1 || function[outside[0]].logical.successors.size() > 1;
  bool needs_latch = inside.size() > 1 || loops.innermost(inside[0]) != loop;
  if (needs_preheader)
    merge_edges(function, outside, header);
  if (needs_latch)
    merge_edges(function, inside, header);
  return needs_preheader || needs_latch;
}

// The preorder of the dominator tree, except that what follows a loop comes after all of the loop.
void order_by_dominance(Function& function, const analysis::Loops& loops) {
  analysis::Dominators dominators(function);
  std::vector<BlockId> preorder(function.blocks.size());
  for (BlockId block : function.block_ids())
    preorder[dominators.preorder(block)] = block;

  Table<BlockId, BlockList> children(function.blocks.size());
  for (bool wants_exits : {false, true}) {
    for (BlockId block : llvm::drop_begin(preorder)) {
      LoopId left = loops.outermost_left(dominators.parent(block), block);
      if (static_cast<bool>(left) == wants_exits)
        children[left ? loops[left].header : dominators.parent(block)].push_back(block);
    }
  }
  std::vector<BlockId> order;
  BlockList stack{BlockId(0)};
  while (!stack.empty()) {
    order.push_back(stack.pop_back_val());
    llvm::append_range(stack, llvm::reverse(children[order.back()]));
  }
  reorder_blocks(function, order);
}

} // namespace

void unify_exits(Function& function) {
  if (function.blocks.size() == 1)
    return;
  BlockId exit = function.new_block();
  std::vector<const Instruction*> endings;
  for (BlockId block : function.block_ids()) {
    if (block == exit || !function[block].logical.successors.empty())
      continue;
    endings.push_back(&function.terminator_of(block));
    function[block].instructions.pop_back();
    Builder(function, block).jump(exit);
  }
  connect_endless_loops(function, exit);

  Builder builder(function, exit);
  OperandList results;
  for (auto [index, part] : llvm::enumerate(function.signature.results)) {
    OperandList incoming(function[exit].logical.predecessors.size(), Operand::undefined(part.type));
    for (auto [source, ending] : llvm::zip(incoming, endings))
      if (ending->is(Op::return_))
        source = ending->source(index);
    results.push_back(builder.apply(Op::phi, part.type, incoming));
  }
  builder.emit(Op::return_, {}, results);
  sort_blocks(function);
}

void shape_loops(Function& function) {
  if (function.blocks.size() == 1)
    return;
  analysis::Loops loops(function);
  bool changed = false;
  for (size_t index = 0; index < loops.all.size(); ++index)
    changed |= add_preheader_and_latch(function, loops, LoopId(index));
  if (changed) {
    sort_blocks(function);
    loops = analysis::Loops(function);
  }
  order_by_dominance(function, loops);
}

} // namespace lanec::transform
