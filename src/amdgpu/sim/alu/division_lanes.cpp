// The steps of exact division, and the table look-up of trigonometric range reduction.
//
// The manuals' pseudocode for division contradicts itself: v_div_fmas scales by another power of two than v_div_scale,
// and always upwards. We follow it where we can, and otherwise do the one thing that makes the quotient exact.
#include "amdgpu/sim/alu/lane_function.h"

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/APInt.h>

#include <cfenv>

namespace lanec::amdgpu::sim {
namespace {

template <typename T>
struct Scaling {
  static constexpr bool is_single = std::is_same_v<T, float>;
  static constexpr int exponent = is_single ? 64 : 128;
  static constexpr T up = is_single ? 0x1p64 : 0x1p128;
  static constexpr int huge_quotient = is_single ? 96 : 768;
  static constexpr int tiny_numerator = is_single ? 23 : 53;
};

// The flag says that only one side is scaled, so that the quotient must be scaled back.
template <typename T>
Flagged<T> scale_for_division(T operand, T denominator, T numerator) {
  constexpr T up = Scaling<T>::up;
  constexpr T smallest = std::numeric_limits<T>::min();
  if (numerator == 0 || denominator == 0)
    return {std::numeric_limits<T>::quiet_NaN(), false};
  if (biased_exponent(numerator) - biased_exponent(denominator) >= Scaling<T>::huge_quotient)
    return {operand == denominator ? operand * up : operand, true};
  if (biased_exponent(denominator) == 0)
    return {operand * up, false};
  bool tiny_quotient = std::abs(numerator / denominator) < smallest;
  if (std::abs(denominator) > 1 / smallest)
    return {!tiny_quotient || operand == denominator ? operand / up : operand, tiny_quotient};
  if (tiny_quotient)
    return {operand == numerator ? operand * up : operand, true};
  return {biased_exponent(numerator) <= Scaling<T>::tiny_numerator ? operand * up : operand, false};
}

llvm::RoundingMode host_rounding() {
  switch (std::fegetround()) {
  case FE_UPWARD: return llvm::RoundingMode::TowardPositive;
  case FE_DOWNWARD: return llvm::RoundingMode::TowardNegative;
  case FE_TOWARDZERO: return llvm::RoundingMode::TowardZero;
  default: return llvm::RoundingMode::NearestTiesToEven;
  }
}

// (a * b + quotient) * 2^n with a single rounding, which matters when the result is denormal.
template <typename T>
[[gnu::noinline]] T fma_and_scale_back(T a, T b, T quotient) {
  using llvm::APFloat;
  bool inexact = false;
  auto widen = [&](T value) {
    APFloat wide(value);
    wide.convert(APFloat::IEEEquad(), APFloat::rmTowardZero, &inexact);
    return wide;
  };
  APFloat sum = widen(a);
  if (sum.fusedMultiplyAdd(widen(b), widen(quotient), APFloat::rmTowardZero) & APFloat::opInexact)
    sum = APFloat(APFloat::IEEEquad(), sum.bitcastToAPInt() | 1); // rounded to odd
  bool was_huge = biased_exponent(quotient) > FloatLayout<T>::bias;
  sum = llvm::scalbn(sum, was_huge ? Scaling<T>::exponent : -Scaling<T>::exponent, APFloat::rmTowardZero);
  sum.convert(APFloat(a).getSemantics(), host_rounding(), &inexact);
  return from_bits<T>(sum.bitcastToAPInt().getZExtValue());
}

template <typename T>
T fix_up_division(T quotient, T denominator, T numerator) {
  using Layout = FloatLayout<T>;
  if (is_nan(numerator) || is_nan(denominator))
    return quieted(is_nan(numerator) ? numerator : denominator);
  if ((is_zero(numerator) && is_zero(denominator)) || (is_infinite(numerator) && is_infinite(denominator)))
    return from_bits<T>(Layout::sign | Layout::infinity | Layout::quiet_bit);
  BitsOf<T> sign = (to_bits(numerator) ^ to_bits(denominator)) & Layout::sign;
  if (is_zero(denominator) || is_infinite(numerator))
    return from_bits<T>(sign | Layout::infinity);
  int exponent = biased_exponent(numerator) - biased_exponent(denominator);
  if (is_infinite(denominator) || is_zero(numerator) || exponent < -Layout::bias - Layout::fraction_width)
    return from_bits<T>(sign);
  // The steps before turn an overflow into a NaN.
  return from_bits<T>(sign | std::min(magnitude_bits(quotient), Layout::infinity));
}

constexpr unsigned table_bits = 1201;

// The first bits of 2/pi, from Machin's formula in fixed point.
llvm::APInt compute_two_over_pi() {
  constexpr unsigned precision = table_bits + 64;
  const llvm::APInt one = llvm::APInt::getOneBitSet(2 * precision + 8, precision);
  auto arctangent_of_inverse = [&](uint64_t n) {
    llvm::APInt sum = one - one;
    llvm::APInt power = one.udiv(n);
    for (uint64_t odd = 1; !power.isZero(); odd += 2, power = power.udiv(n * n))
      sum += odd % 4 == 1 ? power.udiv(odd) : -power.udiv(odd);
    return sum;
  };
  llvm::APInt pi = arctangent_of_inverse(5) * 16 - arctangent_of_inverse(239) * 4;
  return one.shl(table_bits + 1).udiv(pi).trunc(table_bits);
}

[[gnu::noinline]] double segment_of_two_over_pi(double angle, u32 segment) {
  static const llvm::APInt table = compute_two_over_pi().concat(llvm::APInt(64, 0));
  int exponent = biased_exponent(angle);
  int shift = int(segment % 32) * 53 + std::max(exponent - 1077, 0);
  if (shift >= int(table_bits))
    return 0;
  u64 bits = table.extractBitsAsZExtValue(53, table.getBitWidth() - 53 - shift);
  int scale = -53 - shift + (exponent >= 1968 ? 128 : 0);
  int lost = std::clamp(-1074 - scale, 0, 63); // a denormal result is rounded toward zero
  return std::ldexp(double(bits >> lost), scale + lost);
}

template <typename T>
void add_scaling(LaneTable::Section row) {
  row("div_scale",
      [](T operand, T denominator, T numerator) { return scale_for_division(operand, denominator, numerator); });
  // The sources are taken as bits, since no mode flushes them.
  row("div_fmas", [](BitsOf<T> a, BitsOf<T> b, BitsOf<T> c, Flag scaled) {
    return scaled.is_set ? fma_and_scale_back(from_bits<T>(a), from_bits<T>(b), from_bits<T>(c))
                         : std::fma(from_bits<T>(a), from_bits<T>(b), from_bits<T>(c));
  });
}

template <typename T>
void add_fix_up(LaneTable::Section row) {
  row("div_fixup div_fixup_legacy",
      [](T quotient, T denominator, T numerator) { return fix_up_division(quotient, denominator, numerator); });
}

} // namespace

void add_division_steps(LaneTable& table) {
  add_scaling<float>(table.section("_f32"));
  add_scaling<double>(table.section("_f64"));
  add_fix_up<Half>(table.section("_f16"));
  add_fix_up<float>(table.section("_f32"));
  add_fix_up<double>(table.section("_f64"));
  table.section()("trig_preop_f64", [](double angle, u32 segment) { return segment_of_two_over_pi(angle, segment); });
}

} // namespace lanec::amdgpu::sim
