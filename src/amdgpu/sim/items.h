// A lane's part of a register tuple as a sequence of items of up to 32 bits, packed from the lowest bit on.
#pragma once

#include "amdgpu/sim/wave.h"

namespace lanec::amdgpu::sim {

inline uint32_t read_item(const Row* rows, unsigned lane, unsigned item, unsigned width) {
  unsigned row = item * width / 32;
  unsigned shift = item * width % 32;
  uint64_t bits = rows[row][lane] | (shift + width > 32 ? uint64_t(rows[row + 1][lane]) << 32 : 0);
  return bits >> shift & first_lanes(width);
}

inline void write_item(Row* rows, unsigned lane, unsigned item, unsigned width, uint32_t value) {
  unsigned row = item * width / 32;
  unsigned shift = item * width % 32;
  uint64_t changes = (uint64_t(read_item(rows, lane, item, width) ^ value) & first_lanes(width)) << shift;
  rows[row][lane] ^= uint32_t(changes);
  if (shift + width > 32)
    rows[row + 1][lane] ^= uint32_t(changes >> 32);
}

} // namespace lanec::amdgpu::sim
