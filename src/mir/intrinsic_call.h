// A call of an intrinsic that a target imports by itself, with every operand taken apart into 32-bit words.
#pragma once

#include "mir/builder.h"

namespace lanec::mir {

struct IntrinsicCall {
  llvm::StringRef name;                        // without "llvm." and the suffixes for types
  llvm::SmallVector<OperandList, 8> arguments; // narrow integers are extended with zeros
  bool has_result = false;
  // The rest describes the result, or the first argument if there is none.
  unsigned element_bits = 0;
  MemoryOperand memory; // has the size, and what is known of the last pointer among the arguments

  unsigned word_count() const { return llvm::divideCeil(memory.size, 4); }
};

} // namespace lanec::mir
