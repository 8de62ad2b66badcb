// The one answer to "may these two instructions change places?", as far as memory goes.
#pragma once

#include "mir/function.h"

namespace lanec::analysis {

// An address as a base and a constant.
struct BaseAndOffset {
  mir::Operand base; // of kind `none` for a constant address
  int64_t offset = 0;
};

BaseAndOffset split_address(const mir::Function& function, const mir::Operand& address);

// Whether two accesses may touch the same byte, by their records alone.
bool may_overlap(const mir::Function& function, const mir::MemoryOperand& a, const mir::MemoryOperand& b);

// Dependences through registers are the caller's to check.
bool may_reorder(const mir::Function& function, const mir::Instruction& a, const mir::Instruction& b);

} // namespace lanec::analysis
