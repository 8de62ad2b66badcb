// The text of what isn't an operand: immediates, modifiers and controls. For use inside this folder.
#pragma once

#include "amdgpu/isa/instruction.h"

#include <llvm/Support/raw_ostream.h>

namespace lanec::amdgpu {

void print_scalar_immediate(llvm::raw_ostream& out, const Chip& chip, const Instruction& instruction);

// These print what follows the operands, each word with a space before it.
void print_vector_modifiers(llvm::raw_ostream& out, const Chip& chip, const Instruction& instruction);
void print_memory_modifiers(llvm::raw_ostream& out, const Chip& chip, const Instruction& instruction);

} // namespace lanec::amdgpu
