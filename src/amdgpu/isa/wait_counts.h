// The immediate of s_waitcnt, which chips without Chip::has_split_counters use.
#pragma once

#include "amdgpu/isa/chip.h"

#include <cstdint>

namespace lanec::amdgpu {

// How many operations may still be outstanding on each counter.
struct WaitCounts {
  static constexpr uint8_t no_wait = 0xff;

  uint8_t vm = no_wait;
  uint8_t exp = no_wait;
  uint8_t lgkm = no_wait;

  bool operator==(const WaitCounts&) const = default;
};

// The largest value of each field. A counter never passes it, so waiting for it is no wait.
WaitCounts max_wait_counts(const Chip& chip);

// A count at or above the field's largest value packs as that value, and unpacks as no_wait.
uint16_t pack_wait_counts(const Chip& chip, WaitCounts counts);
WaitCounts unpack_wait_counts(const Chip& chip, uint16_t immediate);

} // namespace lanec::amdgpu
