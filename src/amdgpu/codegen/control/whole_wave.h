// What selection and allocation must know of whole-wave code. whole_wave.cpp has the design.
#pragma once

#include "amdgpu/codegen/subtarget.h"

namespace lanec::amdgpu {

namespace bank {
// VGPRs that hold no ordinary value in any lane.
inline constexpr uint8_t whole_wave = accumulator + 1;
} // namespace bank

// How many of those to set aside. More values than that would spill.
unsigned whole_wave_register_count(const mir::Function& function);

} // namespace lanec::amdgpu
