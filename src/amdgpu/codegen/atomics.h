// The atomic instructions of each address space.
#pragma once

#include "amdgpu/codegen/subtarget.h"

namespace lanec::amdgpu {

// The instruction that does a generic `atomic` or `compare_exchange`, if there is one that is right for its memory.
std::optional<Opcode> atomic_opcode(const mir::Function& function, const mir::Instruction& atomic, bool returns);

} // namespace lanec::amdgpu
