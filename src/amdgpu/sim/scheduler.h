// Decides which wave runs next.
#pragma once

#include "amdgpu/sim/dispatch.h"

namespace lanec::amdgpu::sim {

// Runs every workgroup to its end.
Statistics run_grid(Dispatch& dispatch);

} // namespace lanec::amdgpu::sim
