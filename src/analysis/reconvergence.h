// Where the lanes of a wave wait for each other.
//
// The wave walks the blocks in their order. Lanes that take an edge to a later block than the one the wave goes to next
// wait there, and the wave never passes a block at which lanes may be waiting. A branch on which all lanes agree stays
// a real branch wherever that rule allows it. This is the partial linearization of Moll and Hack, and it serves graphs
// of any reducible shape without copying or rewiring a block.
//
// The blocks at which lanes may wait while a block runs form a chain in increasing order, and the chains of all blocks
// share their tails, so each block stores only the first.
#pragma once

#include "analysis/loops.h"

namespace lanec::analysis {

// Needs: the order of transform::shape_loops.
class Reconvergence {
public:
  Reconvergence(const mir::Function& function, const Loops& loops);

  // Blocks are visited in order. If a visit returns true, a loop has turned out divergent, and all must be done again.
  void restart();
  bool visit(mir::BlockId block, bool branch_diverges);

  mir::BlockId first_waiting(mir::BlockId block) const { return first_waiting_[block]; }
  // Whether lanes may arrive at the block at different times.
  bool is_rejoin(mir::BlockId block) const { return is_rejoin_[block] != 0; }
  // Whether lanes may leave the loop in different iterations.
  bool is_divergent(LoopId loop) const { return is_divergent_[loop] != 0; }
  // Whether lanes at `use` may each have passed `definition` for the last time in a different iteration.
  bool leaves_divergent_loop(mir::BlockId definition, mir::BlockId use) const {
    LoopId loop = divergent_loop_[definition];
    return loop && use > loops_[loop].last;
  }

private:
  mir::BlockId merge(mir::BlockId first, mir::BlockId second);
  mir::BlockId wait_at(mir::BlockId chain, mir::BlockId block);
  bool mark_loops_left(mir::BlockId from, mir::BlockId to, bool branch_diverges);

  const mir::Function& function_;
  const Loops& loops_;
  Table<mir::BlockId, mir::BlockId> first_waiting_;
  Table<mir::BlockId, uint8_t> is_rejoin_;
  Table<mir::BlockId, LoopId> divergent_loop_; // the innermost around each block
  Table<LoopId, uint8_t> is_divergent_;
  Table<LoopId, mir::BlockList> exits_;
};

} // namespace lanec::analysis
