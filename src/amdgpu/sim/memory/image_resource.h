// The eight SGPRs that describe an image (RDNA3 manual, 10.5; CDNA2 manual, 9.4.2). The simulator has images of one
// level, whose rows lie one after another.
#pragma once

#include "amdgpu/isa/instruction.h"
#include "amdgpu/sim/memory/texel_format.h"

namespace lanec::amdgpu::sim {

// x, y, and z or the slice of an array.
using TexelPosition = std::array<int64_t, 3>;

struct ImageResource {
  using Words = std::array<uint32_t, 8>;

  // A resource of all zeros is unbound, and gives an image of no texels. Faults on one that the simulator lacks.
  static ImageResource read(const Chip& chip, const uint32_t* sgprs);
  // Refuses an image that the chip can't describe.
  Words words(const Chip& chip) const;

  // The least distance between rows, in texels, that the hardware takes for granted.
  static uint32_t natural_pitch(const Chip& chip, uint32_t width, TexelFormat format);

  bool is_array() const {
    return type == ImageDimension::d1_array || type == ImageDimension::d2_array || type == ImageDimension::cube;
  }
  bool holds(const TexelPosition& position) const {
    return uint64_t(position[0]) < size[0] && uint64_t(position[1]) < size[1] && uint64_t(position[2]) < size[2];
  }
  uint64_t address_of(const TexelPosition& position) const {
    return base + ((position[2] * size[1] + position[1]) * pitch + position[0]) * format.size();
  }

  uint64_t base = 0;
  ImageDimension type = ImageDimension::d1;
  TexelFormat format{{8}};
  Swizzle swizzle;
  Extent size{};
  uint32_t pitch = 0;
};

} // namespace lanec::amdgpu::sim
