// Rewrites finished code under a state that flows forward along every path that the wave can take.
#pragma once

#include "amdgpu/codegen/final/machine_code.h"

#include <llvm/ADT/BitVector.h>

namespace lanec::amdgpu {

// A Pass has:
//   State, which is empty by default, with `bool absorb(const State&)` that says whether it grew;
//   void enter(mir::BlockId, const State&, CodeList&), at the top of a block;
//   void visit(llvm::ArrayRef<mir::InstructionId> bundle, CodeList&), which appends what stands for the bundle;
//   const State& leave(mir::BlockId successor, CodeList&), after each branch and at a block's end.
//
// A block is rewritten afresh whenever its entry state has grown, and the last version stands. The lowest such block
// goes first, so a loop settles before the code after it is seen, and code outside loops is visited once.
template <typename Pass>
class ForwardRewrite {
public:
  ForwardRewrite(mir::Function& function, Pass& pass)
      : function_(function), pass_(pass), code_(function), blocks_(function.blocks.size()),
        stale_(function.blocks.size(), true) {}

  void run() {
    for (int index = 0; index >= 0; index = stale_.find_first_in(next_, stale_.size())) {
      stale_.reset(index);
      next_ = index + 1;
      rewrite(mir::BlockId(index));
    }
    for (mir::BlockId block : function_.block_ids())
      function_[block].instructions.assign(code_.ids.begin() + blocks_[block].begin,
                                           code_.ids.begin() + blocks_[block].end);
  }

private:
  struct BlockRecord {
    typename Pass::State entry;
    uint32_t begin = 0; // of its latest version, in `code_`
    uint32_t end = 0;
  };

  void rewrite(mir::BlockId block) {
    blocks_[block].begin = code_.ids.size();
    pass_.enter(block, blocks_[block].entry, code_);
    bool reaches_end = true;
    for (llvm::ArrayRef<mir::InstructionId> rest = function_[block].instructions; !rest.empty();) {
      size_t size = 1;
      while (size < rest.size() && function_[rest[size]].has(mir::bundled))
        ++size;
      pass_.visit(rest.take_front(size), code_);
      const mir::Instruction& last = function_[rest[size - 1]];
      if (row_of(last).has(flag::branch))
        flow_to(branch_target(last));
      reaches_end = falls_through(last);
      rest = rest.drop_front(size);
    }
    if (reaches_end)
      flow_to(mir::BlockId(block.index + 1));
    blocks_[block].end = code_.ids.size();
  }

  void flow_to(mir::BlockId successor) {
    const typename Pass::State& state = pass_.leave(successor, code_);
    if (blocks_.contains(successor) && blocks_[successor].entry.absorb(state)) {
      stale_.set(successor.index);
      next_ = std::min(next_, successor.index);
    }
  }

  mir::Function& function_;
  Pass& pass_;
  CodeList code_;
  Table<mir::BlockId, BlockRecord> blocks_;
  llvm::BitVector stale_;
  uint32_t next_ = 0; // no block before it is stale
};

template <typename Pass>
void rewrite_forward(mir::Function& function, Pass& pass) {
  ForwardRewrite<Pass>(function, pass).run();
}

} // namespace lanec::amdgpu
