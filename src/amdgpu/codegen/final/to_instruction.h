// From a machine instruction of the machine IR to the form that the codec takes.
#pragma once

#include "amdgpu/codegen/subtarget.h"

namespace lanec::amdgpu {

// Fills `result`, in its shortest encoding, and returns the rule that the instruction breaks, or null. A symbol becomes
// a literal of zero, and a branch gets no distance. Values get made-up registers of their bank, for the verifier.
const char* to_instruction(const Subtarget& subtarget, const mir::Instruction& instruction, Instruction& result);

} // namespace lanec::amdgpu
