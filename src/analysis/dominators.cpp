#include "analysis/dominators.h"

namespace lanec::analysis {

using namespace mir;

Dominators::Dominators(const Function& function) : nodes_(function.blocks.size()) {
  find_parents(function);
  for (size_t index = nodes_.size(); index-- > 1;)
    nodes_[parent(BlockId(index))].size += nodes_[BlockId(index)].size;
  Table<BlockId, uint32_t> next_child(nodes_.size(), 1);
  for (size_t index = 1; index < nodes_.size(); ++index) {
    Node& node = nodes_[BlockId(index)];
    node.preorder = nodes_[node.parent].preorder + next_child[node.parent];
    next_child[node.parent] += node.size;
  }
}

// The iteration of Cooper, Harvey and Kennedy. Back edges change nothing in a reducible graph, so it takes two rounds.
void Dominators::find_parents(const Function& function) {
  auto common_ancestor = [&](BlockId a, BlockId b) {
    while (a != b) {
      BlockId& later = a > b ? a : b;
      later = parent(later);
    }
    return a;
  };
  for (bool changed = true; changed;) {
    changed = false;
    bool has_back_edge = false;
    for (size_t index = 1; index < nodes_.size(); ++index) {
      BlockId block(index);
      BlockId found;
      // From the last predecessor on, each walk starts near where the one before it ended.
      for (BlockId predecessor : llvm::reverse(function[block].logical.predecessors)) {
        has_back_edge |= predecessor >= block;
        if (predecessor < block || parent(predecessor))
          found = found ? common_ancestor(found, predecessor) : predecessor;
      }
      changed |= std::exchange(nodes_[block].parent, found) != found;
    }
    changed &= has_back_edge;
  }
}

} // namespace lanec::analysis
