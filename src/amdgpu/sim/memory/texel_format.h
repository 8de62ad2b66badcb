// The formats of images and typed buffers, and the way between a texel in memory and a lane's registers.
#pragma once

#include "amdgpu/sim/behaviour.h"
#include "amdgpu/sim/wave.h"

namespace lanec::amdgpu::sim {

// The bytes of a texel in memory.
using TexelBytes = std::array<uint32_t, 4>;
// Red, green, blue and alpha: integers in the integer formats, and otherwise floats.
using Color = std::array<uint32_t, 4>;

// Numbered as on gfx9.
enum class NumberKind : uint8_t { unorm, snorm, uscaled, sscaled, uint, sint, floating = 7, srgb = 9 };

struct TexelFormat {
  unsigned size() const { return (widths[0] + widths[1] + widths[2] + widths[3]) / 8; }
  unsigned component_count() const { return 4 - std::ranges::count(widths, 0); }
  bool is_integer() const { return kind == NumberKind::uint || kind == NumberKind::sint; }
  uint32_t one() const { return is_integer() ? 1 : std::bit_cast<uint32_t>(1.0F); }

  // Without a swizzle. A component that the format lacks is zero.
  Color decode(const TexelBytes& bytes) const;
  TexelBytes encode(const Color& color) const;

  bool operator==(const TexelFormat&) const = default;

  std::array<uint8_t, 4> widths{}; // from the lowest bits up, which is the reverse of the manuals' names
  NumberKind kind = NumberKind::unorm;
};

// gfx9 has two fields where later chips have one number.
constexpr unsigned gfx9_format_number(unsigned data_format, unsigned number_format) {
  return data_format | number_format << 6;
}

// Faults on a number that is invalid or stands for a compressed format.
TexelFormat texel_format(ResourceLayout layout, unsigned number);
std::optional<unsigned> texel_format_number(ResourceLayout layout, TexelFormat format);

// A resource's dst_sel fields: for each channel a constant, or a component of the texel.
struct Swizzle {
  enum Select : uint8_t { zero = 0, one = 1, x = 4, y, z, w };

  static constexpr Swizzle of(Select red, Select green, Select blue, Select alpha) {
    return {uint16_t(red | green << 3 | blue << 6 | alpha << 9)};
  }
  // The components that the format has, and then zeros.
  static Swizzle identity(TexelFormat format) {
    return {uint16_t(of(x, y, z, w).bits & first_lanes(3 * format.component_count()))};
  }

  unsigned select(unsigned channel) const { return bits >> 3 * channel & 7; }
  Color apply(const Color& components, TexelFormat format) const;
  Color undo(const Color& channels) const;

  uint16_t bits = 0;
};

// Which channels an instruction's data registers hold, and how.
struct ChannelRegisters {
  Color read(const Row* rows, unsigned lane, TexelFormat format) const;
  void write(Row* rows, unsigned lane, TexelFormat format, const Color& color) const;

  uint8_t mask = 0;
  uint8_t width = 32;
  uint8_t first_item = 0;
  bool keeps_other_half = true;
  bool repeats_first = false; // a store fills the channels that it lacks with its first, and not with zero
};

} // namespace lanec::amdgpu::sim
