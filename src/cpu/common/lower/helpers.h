// Calls of the C library and of the compiler's run-time library, which the module need not declare.
#pragma once

#include "cpu/common/instruction.h"

#include <string>

namespace lanec::cpu {

// Returns no operand if `result` is Type::none.
Operand call_helper(Builder& builder, llvm::StringRef name, Type result, llvm::ArrayRef<Operand> arguments);

// Calls a function of <math.h>, in the variant for the first argument's type.
Operand call_math(Builder& builder, llvm::StringRef name, llvm::ArrayRef<Operand> arguments);

std::string name_of_helper(const Operand& helper);

} // namespace lanec::cpu
