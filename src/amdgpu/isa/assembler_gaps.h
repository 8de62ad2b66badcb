// Legal instructions that llvm-mc 22 has no syntax for, or assembles to other bits. For use inside this folder.
#pragma once

#include "amdgpu/isa/instruction.h"

namespace lanec::amdgpu {

bool assembler_can_express(const Chip& chip, const Instruction& instruction);

// Whether a vector instruction's op_sel can be written as a modifier.
bool has_op_sel_syntax(const Chip& chip, const Instruction& instruction);

// Whether the assembler would take the bare number for an inline constant.
bool looks_inline(uint32_t literal, OperandType type);

} // namespace lanec::amdgpu
