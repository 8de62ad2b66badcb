// Reading and writing one of a row of values by a variable index, with nothing but selects.
#pragma once

#include "mir/builder.h"

namespace lanec::mir {

// The index is in the bits of `index` from `first_bit` up. One that is too large gives any of the candidates.
Operand choose_element(Builder& builder, OperandList candidates, Operand index, unsigned first_bit = 0);

// Each element is as many parts as `element` has.
OperandList replace_element(Builder& builder, OperandList parts, Operand index, llvm::ArrayRef<Operand> element);

} // namespace lanec::mir
