// A function's frame. From the stack pointer up it holds the outgoing arguments, the slots, and the saved registers.
// Its top is the stack pointer as the caller had it, which DWARF calls the canonical frame address.
#pragma once

#include "cpu/common/processor.h"

namespace lanec::cpu {

struct Frame {
  uint32_t object_bytes = 0;    // of the outgoing arguments and the slots
  uint64_t saved = 0;           // the registers that the prologue must save
  uint64_t needed_at_entry = 0; // the registers that the body reads as they arrive
  bool makes_calls = false;
  bool has_frame_pointer = false;
  bool is_dynamic = false; // the body moves the stack pointer by unknown amounts

  // The target's part.
  uint32_t size = 0;                // from the stack pointer to the top
  uint32_t frame_pointer_depth = 0; // below the top
};

bool needs_frame_pointer(const Function& function);

} // namespace lanec::cpu
