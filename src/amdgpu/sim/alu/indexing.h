// Instructions whose registers M0 chooses: the relative moves, and any vector instruction in gfx9's indexing mode.
#pragma once

#include "amdgpu/isa/instruction.h"
#include "amdgpu/sim/dispatch.h"

namespace lanec::amdgpu::sim {

bool is_relative_move(Opcode opcode);

// The plain instruction that does the same for this value of M0.
Instruction resolve_indexing(const Dispatch& dispatch, Instruction instruction, uint32_t m0);

} // namespace lanec::amdgpu::sim
