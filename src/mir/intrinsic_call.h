// A call of an intrinsic that a target imports by itself, with every operand taken apart into 32-bit words.
#pragma once

#include "mir/builder.h"

namespace lanec::mir {

struct IntrinsicCall {
  struct Form {
    uint16_t element_bits = 0;
    uint16_t length = 1;
    uint8_t address_space = 0; // of a pointer
    bool is_bfloat = false;
  };

  llvm::StringRef name; // without "llvm." and the suffixes for types
  llvm::SmallVector<OperandList, 8>
      arguments;                    // narrow integers are extended with zeros; a condition stays one, unless constant
  llvm::SmallVector<Form, 8> forms; // of the arguments
  bool has_result = false;
  bool has_several_results = false; // each starts a new word
  bool gives_condition = false;     // the result ends with one, after its words
  uint8_t result_space = 0;         // of a pointer
  // The rest describes the result, or the first argument if there is none.
  unsigned element_bits = 0;
  MemoryOperand memory; // has the size, and what is known of the last pointer among the arguments

  unsigned word_count() const { return llvm::divideCeil(memory.size, 4); }
};

} // namespace lanec::mir
