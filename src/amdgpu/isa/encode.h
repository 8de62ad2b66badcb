// Instructions to machine code.
#pragma once

#include "amdgpu/isa/instruction.h"

#include <llvm/ADT/SmallVector.h>

namespace lanec::amdgpu {

// Appends the instruction's dwords; a literal is the last of them. It must have no operand_problem.
void encode(const Chip& chip, const Instruction& instruction, llvm::SmallVectorImpl<uint32_t>& code);

// Appends a VOPD pair, which must have no dual_problem.
void encode_dual(const Chip& chip, const Instruction& x, const Instruction& y, llvm::SmallVectorImpl<uint32_t>& code);

// The bytes that encode would append.
unsigned encoded_size(const Chip& chip, const Instruction& instruction);

} // namespace lanec::amdgpu
