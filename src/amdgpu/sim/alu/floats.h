// Half-precision numbers, and the bit-level view of all three float types. Nothing here branches, so lane loops
// that use it vectorize.
#pragma once

#include "amdgpu/sim/alu/bits.h"

#include <cmath>

namespace lanec::amdgpu::sim {

// Arithmetic is done in double, which is wide enough that the one rounding back to half is the right one.
struct Half {
  Half() = default;

  // Rounds in the host's rounding mode.
  Half(double value) {
    // Beside the shifter, a double has no bits left below the half's last place.
    double power = std::bit_cast<double>(std::bit_cast<u64>(value) & u64(0x7ff) << 52);
    double shifter = std::copysign(std::min(std::max(power, 0x1p-14), 0x1p16) * 0x1p42, value);
    auto rounded = float(std::copysign((value + shifter) - shifter, value));
    // Scaled up, a float overflows just when the half does. What is left converts exactly, whatever does the work.
    u32 limited = std::bit_cast<u32>(rounded * 0x1p112F * 0x1p-112F) >> 13 << 13;
    bits = std::bit_cast<u16>(_Float16(std::bit_cast<float>(limited)));
  }

  operator double() const { return float(std::bit_cast<_Float16>(bits)); }

  u16 bits;
};

template <typename T>
inline constexpr bool is_float_type = std::is_floating_point_v<T> || std::is_same_v<T, Half>;

template <typename T>
struct FloatLayout {
  using Bits = std::conditional_t<sizeof(T) == 2, u16, std::conditional_t<sizeof(T) == 4, u32, u64>>;
  // What arithmetic on T is done in.
  using Real = std::conditional_t<std::is_same_v<T, float>, float, double>;

  static constexpr int fraction_width = sizeof(T) == 2 ? 10 : sizeof(T) == 4 ? 23 : 52;
  static constexpr Bits sign = Bits(1) << (width_of<T> - 1);
  static constexpr Bits smallest_normal = Bits(1) << fraction_width;
  static constexpr Bits quiet_bit = smallest_normal / 2;
  static constexpr Bits infinity = sign - smallest_normal;
  static constexpr int bias = infinity >> (fraction_width + 1);
};

template <typename T>
using BitsOf = typename FloatLayout<T>::Bits;

template <typename T>
BitsOf<T> to_bits(T value) {
  return std::bit_cast<BitsOf<T>>(value);
}

template <typename T>
T from_bits(u64 bits) {
  return std::bit_cast<T>(BitsOf<T>(bits));
}

template <typename T>
typename FloatLayout<T>::Real real(T value) {
  return value;
}

template <typename T>
BitsOf<T> magnitude_bits(T value) {
  return to_bits(value) & (FloatLayout<T>::sign - 1);
}

template <typename T>
int biased_exponent(T value) {
  return int(magnitude_bits(value) >> FloatLayout<T>::fraction_width);
}

template <typename T>
bool is_negative(T value) {
  return (to_bits(value) & FloatLayout<T>::sign) != 0;
}

template <typename T>
bool is_zero(T value) {
  return magnitude_bits(value) == 0;
}

template <typename T>
bool is_infinite(T value) {
  return magnitude_bits(value) == FloatLayout<T>::infinity;
}

template <typename T>
bool is_nan(T value) {
  return magnitude_bits(value) > FloatLayout<T>::infinity;
}

template <typename T>
bool is_signaling(T value) {
  return is_nan(value) && (to_bits(value) & FloatLayout<T>::quiet_bit) == 0;
}

template <typename T>
T quieted(T value) {
  return from_bits<T>(to_bits(value) | FloatLayout<T>::quiet_bit);
}

// A denormal becomes a zero of its sign.
template <typename T>
T flushed(T value) {
  return biased_exponent(value) == 0 ? from_bits<T>(to_bits(value) & FloatLayout<T>::sign) : value;
}

// Orders numbers that are not NaNs, with -0 below +0.
template <typename T>
bool is_below(T a, T b) {
  auto rank = [](T x) { return BitsOf<T>(is_negative(x) ? ~to_bits(x) : to_bits(x) | FloatLayout<T>::sign); };
  return rank(a) < rank(b);
}

enum class NanRule : uint8_t {
  pass,           // without IEEE mode: a number wins, and a NaN is left as it is
  signaling_wins, // IEEE mode
  number_wins,    // minimumNumber of IEEE 754-2019
  any_nan_wins,   // minimum of IEEE 754-2019
};

template <typename T>
T choose_float(T a, T b, bool prefers_a, NanRule rule) {
  auto wins = [rule](T x) {
    return rule == NanRule::any_nan_wins ? is_nan(x) : rule == NanRule::signaling_wins && is_signaling(x);
  };
  T chosen = is_nan(b) || (!is_nan(a) && prefers_a) ? a : b;
  chosen = wins(a) ? a : wins(b) ? b : chosen;
  return rule != NanRule::pass && is_nan(chosen) ? quieted(chosen) : chosen;
}

template <typename T>
T float_min(T a, T b, NanRule rule) {
  return choose_float(a, b, is_below(a, b), rule);
}

template <typename T>
T float_max(T a, T b, NanRule rule) {
  return choose_float(a, b, is_below(b, a), rule);
}

inline u16 half_toward_zero(float value) {
  Half rounded = value;
  return rounded.bits - (std::abs(rounded) > std::abs(value));
}

inline float from_bfloat(u16 bits) {
  return from_bits<float>(u32(bits) << 16);
}

// Rounds to nearest even.
inline u16 to_bfloat(float value) {
  u32 bits = to_bits(value);
  return (is_nan(value) ? to_bits(quieted(value)) : bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

} // namespace lanec::amdgpu::sim
