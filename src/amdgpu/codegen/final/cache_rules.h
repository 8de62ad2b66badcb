// The AMDGPU memory model's code sequences, as one table per generation (AMDGPUUsage, "Memory Model").
#pragma once

#include "amdgpu/codegen/final/machine_code.h"

namespace lanec::amdgpu {

// How far apart the threads that synchronize can be, in terms of the caches between them.
enum class Reach : uint8_t {
  wave,
  compute_unit, // a workgroup that shares one first-level cache
  processor,    // a workgroup that may span the two compute units of a workgroup processor, or more with tgsplit
  agent,
  system,
};

// An instruction that writes a cache back or invalidates it; s_nop stands for none.
struct CacheControl {
  Opcode opcode = Opcode::s_nop;
  uint8_t bits = 0;
};

// When the threads can see vector memory operations out of order, so that those in flight must be waited for.
enum class Drain : uint8_t { never, on_release, always };

struct ReachRules {
  uint8_t load_bits = 0;
  uint8_t store_bits = 0;
  uint8_t update_bits = 0;
  Drain drain = Drain::never;
  CacheControl write_back{};
  std::array<CacheControl, 2> invalidations{};
};

struct AccessBits {
  uint8_t load = 0;
  uint8_t store = 0;
};

struct CacheRules {
  std::array<ReachRules, 5> by_reach;
  AccessBits volatile_bits;
  AccessBits non_temporal_bits;
  bool has_scope_field = false; // the bits are a scope and a hint, so an access can be volatile and streaming
};

const CacheRules& cache_rules(const Chip& chip);

} // namespace lanec::amdgpu
