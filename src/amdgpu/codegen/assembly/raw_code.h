// How what came from inline assembly is marked in finished code.
#pragma once

#include "amdgpu/codegen/final/machine_code.h"

namespace lanec::amdgpu {

// An instruction that its author wrote. A branch stays short, since a long one would clobber SCC, and a barrier waits
// for no memory.
inline constexpr mir::InstructionFlag handwritten = mir::in_bounds;

// Code that no pass may look into is a bundle of s_nop, each with an implicit source that is written in its place: a
// dword, or a symbol with a relocation and its addend.
inline bool is_raw_word(const mir::Instruction& instruction) {
  return is(instruction, Opcode::s_nop) && instruction.operand_count != 0;
}

} // namespace lanec::amdgpu
