// The dominator tree of the logical graph.
#pragma once

#include "mir/function.h"

namespace lanec::analysis {

// Needs: every block reachable, and in reverse postorder.
class Dominators {
public:
  explicit Dominators(const mir::Function& function);

  // The entry has none.
  mir::BlockId parent(mir::BlockId block) const { return nodes_[block].parent; }
  // The place of a block in a walk of the tree that takes children in their order.
  uint32_t preorder(mir::BlockId block) const { return nodes_[block].preorder; }
  bool dominates(mir::BlockId above, mir::BlockId below) const {
    return nodes_[below].preorder - nodes_[above].preorder < nodes_[above].size;
  }

private:
  struct Node {
    mir::BlockId parent;
    uint32_t preorder = 0;
    uint32_t size = 1;
  };

  void find_parents(const mir::Function& function);

  Table<mir::BlockId, Node> nodes_;
};

} // namespace lanec::analysis
