// Machine code to instructions.
#pragma once

#include "amdgpu/isa/instruction.h"

#include <optional>
#include <span>

namespace lanec::amdgpu {

struct Decoded {
  Instruction instruction;
  std::optional<Instruction> second; // the Y half of a VOPD pair
  unsigned size = 0;                 // in bytes
};

// The instruction at the start of `code`, or nothing if it is unknown or cut short.
// Its operands are not checked: a tuple may run past the end of its file. operand_problem does that.
std::optional<Decoded> decode(const Chip& chip, std::span<const uint32_t> code);

} // namespace lanec::amdgpu
