// An access through a pointer that is a descriptor of an object and an offset into it.
#pragma once

#include "mir/builder.h"

namespace lanec::mir {

struct DescribedAccess {
  Op opcode; // load, store, atomic or compare_exchange, whose operands these are
  llvm::ArrayRef<Operand> results;
  llvm::ArrayRef<Operand> descriptor; // in words
  Operand offset;
  llvm::ArrayRef<Operand> data;
  int32_t immediate = 0;
  MemoryOperand memory;
};

} // namespace lanec::mir
