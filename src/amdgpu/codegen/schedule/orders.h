// The two ways in which the scheduler reorders a block. Each appends the new order to `order`.
#pragma once

#include "amdgpu/codegen/schedule/dependences.h"
#include "amdgpu/codegen/schedule/pressure.h"

namespace lanec::amdgpu {

// Puts off each instruction that would take more registers than it frees, until something needs it. The counter must
// have begun the block. Returns the highest pressure.
Pressure order_lazily(const Dependences& graph, PressureCounter& counter, std::vector<Node>& order);

// Moves each load, with the arithmetic for its address, as far up as `budget` allows. `profile` has the pressure after
// each instruction, and is used up.
void order_loads_early(const Dependences& graph, std::span<Pressure> profile, Pressure budget,
                       std::vector<Node>& order);

} // namespace lanec::amdgpu
