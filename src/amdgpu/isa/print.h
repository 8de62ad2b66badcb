// Instructions to text that llvm-mc assembles to the bytes that encode gives.
#pragma once

#include "amdgpu/isa/instruction.h"

#include <llvm/Support/raw_ostream.h>

#include <string>
#include <string_view>

namespace lanec::amdgpu {

// Prints no indentation and no newline. `symbol`, if given, stands for the branch target or the literal.
// The few instructions that llvm-mc can't express come out as `.long`, with their text as a comment.
void print(llvm::raw_ostream& out, const Chip& chip, unsigned wave_size, const Instruction& instruction,
           std::string_view symbol = {});
void print_dual(llvm::raw_ostream& out, const Chip& chip, unsigned wave_size, const Instruction& x,
                const Instruction& y);

// One register, tuple or inline constant: s[4:5], vcc_lo, v7, 0.5.
void print_operand(llvm::raw_ostream& out, const Chip& chip, Operand operand, unsigned dwords);

std::string to_string(const Chip& chip, unsigned wave_size, const Instruction& instruction);

} // namespace lanec::amdgpu
