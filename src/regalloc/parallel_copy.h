// Turns a parallel copy into single steps. It needs no free register: a cycle is done with swaps.
#pragma once

#include "mir/function.h"

namespace lanec::regalloc {

struct CopyStep {
  mir::Register target;
  mir::Operand source; // a register or a constant
  bool is_swap = false;
};

// Needs: a copy whose operands are single registers or constants. Steps for neighbouring registers come out together
// where their order allows, so that a target can join them.
void order_copy(const mir::Instruction& copy, llvm::SmallVectorImpl<CopyStep>& steps);

} // namespace lanec::regalloc
