// Integer operations that the scalar and the vector unit share.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace lanec::amdgpu::sim {

// The manuals' names for the types, which keep a table's row on one line.
using u16 = uint16_t;
using u32 = uint32_t;
using u64 = uint64_t;
using i16 = int16_t;
using i32 = int32_t;
using i64 = int64_t;

// A source of one bit: SCC, or the lane's bit of a mask.
struct Flag {
  bool is_set;
};

// A result with a bit for SCC, or for the lane's place in a mask.
template <typename T>
struct Flagged {
  T value;
  bool flag;
};

template <typename T>
inline constexpr unsigned width_of = sizeof(T) * 8;

template <typename T>
T shift_left(T value, u32 count) {
  return value << (count % width_of<T>);
}

template <typename T>
T shift_right(T value, u32 count) {
  return value >> (count % width_of<T>);
}

template <typename T>
T field_mask(u32 width, u32 offset) {
  return shift_left<T>(shift_left<T>(1, width) - 1, offset);
}

// Sign-extends if T is signed.
template <typename T>
T extract_field(T value, u32 offset, u32 width) {
  u32 unused = width_of<T> - std::min(width, width_of<T>);
  return width == 0 ? 0 : shift_right(shift_left(shift_right(value, offset), unused), unused);
}

// These three give -1 if there is no such bit.
template <typename T>
u32 zeros_above_highest_one(T value) {
  return value == 0 ? ~0U : std::countl_zero(value);
}

template <typename T>
u32 zeros_below_lowest_one(T value) {
  return value == 0 ? ~0U : std::countr_zero(value);
}

template <typename T>
u32 leading_sign_bits(T value) {
  return zeros_above_highest_one(std::make_unsigned_t<T>(value < 0 ? ~value : value));
}

inline Flagged<u32> add_with_carry(u32 a, u32 b, bool carry) {
  u32 sum = a + b + carry;
  return {sum, carry ? sum <= a : sum < a};
}

inline Flagged<u32> subtract_with_borrow(u32 a, u32 b, bool borrow) {
  return {a - b - borrow, borrow ? a <= b : a < b};
}

inline u32 pack_halves(u16 low, u16 high) {
  return low | u32(high) << 16;
}

template <typename T, typename Wide>
T saturate(Wide value) {
  return T(std::clamp<Wide>(value, std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
}

} // namespace lanec::amdgpu::sim
