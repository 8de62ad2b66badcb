// The VGPRs whose lanes hold spilled SGPRs. The allocator never gets them, since their inactive lanes count too.
#pragma once

#include "amdgpu/codegen/convention.h"

namespace lanec::amdgpu {

inline unsigned lane_register_count(const mir::Function& function) {
  return llvm::divideCeil(function.properties[spill_lanes], subtarget_of(function).wave_size);
}

// In a function that makes calls they are the first that calls preserve. In others they follow the last one in use.
inline unsigned lane_register(const mir::Function& function, unsigned index) {
  if (function.properties[makes_calls] == 0)
    return function.properties[first_lane_register] + index;
  return 40 + index / 8 * 16 + index % 8;
}

} // namespace lanec::amdgpu
