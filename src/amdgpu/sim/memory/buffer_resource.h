// The four SGPRs that describe a buffer (RDNA3 manual, 9.6; CDNA3 manual, 9.1.8).
#pragma once

#include "amdgpu/sim/behaviour.h"
#include "amdgpu/sim/memory/address_space.h"
#include "amdgpu/sim/memory/texel_format.h"

#include <algorithm>
#include <bit>

namespace lanec::amdgpu::sim {

struct BufferResource {
  // What the runtime passes as the private segment buffer: each lane's dwords are interleaved with the others'.
  static BufferResource for_scratch(const Chip& chip, unsigned wave_size) {
    constexpr uint32_t swizzle = 1U << 31, add_lane = 1U << 23, unchecked = 2U << 28, channels_in_order = 0xfac;
    uint32_t index_stride = uint32_t(std::countr_zero(wave_size / 8)) << 21;
    const Behaviour& behaviour = behaviour_of(chip);
    bool is_gfx9 = behaviour.resource_layout == ResourceLayout::gfx9;
    return {behaviour,
            {uint32_t(scratch_backing), uint32_t(scratch_backing >> 32) | swizzle, UINT32_MAX,
             channels_in_order | index_stride | add_lane | (is_gfx9 ? 0 : unchecked)}};
  }

  // An array of texels, to be indexed.
  static BufferResource for_texels(const Chip& chip, uint64_t base, uint32_t stride, uint32_t count, unsigned format,
                                   uint32_t selects) {
    const Behaviour& behaviour = behaviour_of(chip);
    uint32_t format_bits =
        behaviour.resource_layout == ResourceLayout::gfx9 ? format % 64 << 15 | format / 64 << 12 : format << 12;
    return {behaviour, {uint32_t(base), uint32_t(base >> 32) | stride << 16, count, selects | format_bits}};
  }

  // What texel_format takes, for the field of a typed instruction.
  static unsigned format_number(const Behaviour& behaviour, unsigned field) {
    return behaviour.resource_layout == ResourceLayout::gfx9 ? gfx9_format_number(field % 16, field / 16) : field;
  }

  static BufferResource read(const Chip& chip, const uint32_t* sgprs) {
    return {behaviour_of(chip), {sgprs[0], sgprs[1], sgprs[2], sgprs[3]}};
  }

  uint64_t base() const { return words[0] | uint64_t(words[1] & 0xffff) << 32; }
  uint32_t stride() const {
    return (words[1] >> 16 & 0x3fff) * (behaviour.has_stride_scale ? std::array{1, 4, 8, 32}[words[3] >> 18 & 3] : 1);
  }
  uint32_t records() const { return words[2]; }
  uint32_t channel_selects() const { return words[3] & 0xfff; }
  uint32_t index_stride() const { return 8U << (words[3] >> 21 & 3); }
  bool adds_lane() const { return (words[3] >> 23 & 1) != 0; }

  // The size of the elements that are interleaved, or zero for a linear buffer.
  uint32_t swizzle_size() const {
    if (behaviour.resource_layout == ResourceLayout::gfx11)
      return std::array{0, 4, 8, 16}[words[1] >> 30];
    return words[1] >> 31 ? 4 : 0;
  }

  uint32_t format() const {
    if (behaviour.resource_layout == ResourceLayout::gfx9)
      return gfx9_format_number(words[3] >> 15 & 15, words[3] >> 12 & 7);
    return words[3] >> 12 & (behaviour.resource_layout == ResourceLayout::gfx10 ? 127 : 63);
  }

  // Whether the bytes from `offset` up to `end` of record `index` are in range.
  bool holds(uint64_t index, bool is_indexed, uint64_t offset, uint64_t end, uint64_t scalar_offset) const {
    if (behaviour.resource_layout == ResourceLayout::gfx9) {
      if (adds_lane() && !is_indexed)
        return true;
      return is_indexed && stride() != 0 ? index < records() : offset < records();
    }
    bool within_record = index < records() && end <= stride();
    switch (words[3] >> 28 & 3) {
    case 0: return within_record;
    case 1: return index < records();
    case 2: return records() != 0;
    default: return swizzle_size() != 0 && stride() != 0 ? within_record : end + scalar_offset <= records();
    }
  }

  const Behaviour& behaviour;
  std::array<uint32_t, 4> words;
};

} // namespace lanec::amdgpu::sim
