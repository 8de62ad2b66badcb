#include "analysis/reconvergence.h"

namespace lanec::analysis {

using namespace mir;

Reconvergence::Reconvergence(const Function& function, const Loops& loops)
    : function_(function), loops_(loops), is_rejoin_(function.blocks.size()), divergent_loop_(function.blocks.size()),
      is_divergent_(loops.all.size()), exits_(loops.all.size()) {
  for (BlockId block : function.block_ids())
    for (BlockId successor : function[block].logical.successors)
      for (LoopId loop = loops.innermost(block); !loops.contains(loop, successor); loop = loops[loop].parent)
        exits_[loop].push_back(successor);
}

void Reconvergence::restart() {
  first_waiting_.assign(function_.blocks.size(), BlockId());
}

// Joins two chains, and returns the start of the whole. The absent block sorts last.
BlockId Reconvergence::merge(BlockId first, BlockId second) {
  BlockId start = std::min(first, second);
  while (first != second && first && second) {
    if (second < first)
      std::swap(first, second);
    BlockId next = first_waiting_[first];
    first_waiting_[first] = std::min(next, second);
    first = next;
  }
  return start;
}

BlockId Reconvergence::wait_at(BlockId chain, BlockId block) {
  is_rejoin_[block] = 1;
  return merge(chain, block);
}

bool Reconvergence::mark_loops_left(BlockId from, BlockId to, bool branch_diverges) {
  bool changed = false;
  bool others_stay = branch_diverges;
  for (LoopId loop = loops_.innermost(from); !loops_.contains(loop, to); loop = loops_[loop].parent) {
    others_stay |= is_divergent(loop) || first_waiting_[from] <= loops_[loop].last;
    changed |= others_stay && !is_divergent(loop);
    is_divergent_[loop] = others_stay ? 1 : 0;
  }
  return changed;
}

bool Reconvergence::visit(BlockId block, bool branch_diverges) {
  if (LoopId loop = loops_.innermost(block); loop && loops_[loop].header != block) {
    divergent_loop_[block] = divergent_loop_[loops_[loop].header];
  } else if (loop) {
    divergent_loop_[block] = is_divergent(loop) ? loop : divergent_loop_[preheader_of(function_, loops_[loop])];
    // Lanes that left in an earlier iteration are waiting at any of the exits.
    if (is_divergent(loop))
      for (BlockId exit : exits_[loop])
        first_waiting_[block] = wait_at(first_waiting_[block], exit);
  }

  const BlockList& successors = function_[block].logical.successors;
  BlockId chain = first_waiting_[block];
  if (branch_diverges)
    chain = wait_at(chain, std::max(successors[0], successors[1]));
  bool changed = false;
  for (BlockId successor : successors) {
    changed |= mark_loops_left(block, successor, branch_diverges);
    if (successor >= chain)
      wait_at(chain, successor);
    else if (successor > block)
      merge(successor, chain);
  }
  return changed;
}

} // namespace lanec::analysis
