// Machine code back to machine IR, so that the passes for waits and hazards see what inline assembly does.
#pragma once

#include "amdgpu/codegen/subtarget.h"

#include <span>

namespace lanec::amdgpu {

struct LiftedInstruction {
  mir::InstructionId id;
  uint32_t word = 0;   // where it began
  uint32_t target = 0; // of a branch: the word that it goes to. Its block operand is yet to be set
  bool is_target = false;
};

// Returns false, with nothing made that matters, unless every instruction means the same when it has been moved and
// encoded again, and names all the registers that it touches.
bool lift(mir::Function& function, std::span<const uint32_t> words, llvm::SmallVectorImpl<LiftedInstruction>& code);

} // namespace lanec::amdgpu
