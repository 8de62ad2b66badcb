// Floats of 16 bits or fewer, each format described by its fields (CDNA4 manual, 7.3).
#pragma once

#include "amdgpu/sim/alu/floats.h"

#include <llvm/ADT/StringRef.h>

#include <optional>

namespace lanec::amdgpu::sim {

struct SmallFloat {
  enum class Specials : uint8_t {
    ieee,          // the highest exponent is for infinities and NaNs
    highest_code,  // no infinity, and a NaN has all bits set
    negative_zero, // FNUZ: no infinity, and the one NaN takes the place of -0
    none,
  };

  unsigned width() const { return 1 + exponent_width + fraction_width; }

  float decode(u32 bits) const;
  // Rounds to nearest even or, given random bits, adds them below the last place and truncates. A value that is too
  // large becomes the largest number if `saturates` or the format has nothing else, and otherwise infinite or a NaN.
  u32 encode(double value, bool saturates, std::optional<u32> random = {}) const;

  uint8_t exponent_width;
  uint8_t fraction_width;
  uint8_t bias;
  Specials specials;
};

namespace small_float {
using enum SmallFloat::Specials;
inline constexpr SmallFloat f16{5, 10, 15, ieee}, bf16{8, 7, 127, ieee};
inline constexpr SmallFloat fp8{4, 3, 7, highest_code}, bf8{5, 2, 15, ieee};
inline constexpr SmallFloat fp8_fnuz{4, 3, 8, negative_zero}, bf8_fnuz{5, 2, 16, negative_zero};
inline constexpr SmallFloat fp6{2, 3, 1, none}, bf6{3, 2, 3, none}, fp4{2, 1, 1, none};
} // namespace small_float

// By the word in an opcode's name, or null.
const SmallFloat* find_small_float(llvm::StringRef name, bool has_fnuz_bytes);

// The factor that an exponent of eight bits stands for, in scaled conversions and matrix products.
inline double scale_factor(u32 exponent) {
  return exponent == 0xff ? NAN : from_bits<double>(u64(exponent + 1023 - 127) << 52);
}

// What v_prng_b32 computes.
inline u32 next_random(u32 bits) {
  return bits << 1 ^ (bits >> 31 ? 197 : 0);
}

} // namespace lanec::amdgpu::sim
