// The figures of the cycle model. They are round numbers for comparing code, not measurements of a chip.
#pragma once

#include "amdgpu/sim/dispatch.h"

#include "amdgpu/isa/instruction.h"

namespace lanec::amdgpu::sim {

inline constexpr unsigned scalar_load_latency = 50;
inline constexpr unsigned lds_latency = 64;
inline constexpr unsigned vector_memory_latency = 300;

// For how long the instruction keeps its SIMD from issuing another.
unsigned issue_cycles(const Chip& chip, unsigned wave_size, const Instruction& instruction);

// The time for one SIMD to run all the waves, with as many of them resident as their registers and LDS allow.
uint64_t modelled_cycles(const Dispatch& dispatch, const Statistics& totals);

} // namespace lanec::amdgpu::sim
