// The passes that make allocated machine code safe to run, in the order in which they must run.
//
// All need machine instructions with physical registers, in their final order, with accurate linear edges. A call is
// s_swappc_b64 and a return s_setpc_b64.
#pragma once

#include "mir/function.h"

namespace lanec::amdgpu {

// Turns orderings, scopes and fences into cache bits, write-backs, invalidations and soft waits.
// Leaves: no generic fence, and the final phase.
void apply_memory_model(mir::Function& function);

// Waits for each result before it is used, and keeps the soft waits that have something to wait for.
void insert_waits(mir::Function& function);

// Separates the instructions that the hardware would let race. Nothing may change the code afterwards.
void resolve_hazards(mir::Function& function);

} // namespace lanec::amdgpu
