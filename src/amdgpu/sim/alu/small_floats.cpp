// Converts between small floats and the host's.
#include "amdgpu/sim/alu/small_floats.h"

#include <llvm/ADT/StringSwitch.h>

namespace lanec::amdgpu::sim {
namespace {

using enum SmallFloat::Specials;

u32 sign_bit(const SmallFloat& format) {
  return 1U << (format.width() - 1);
}

// The code of the largest finite number.
u32 largest_code(const SmallFloat& format) {
  u32 reserved = format.specials == ieee ? 1U << format.fraction_width : format.specials == highest_code ? 1 : 0;
  return sign_bit(format) - 1 - reserved;
}

u32 nan_code(const SmallFloat& format) {
  if (format.specials == ieee)
    return largest_code(format) + 1 + (1U << (format.fraction_width - 1));
  return format.specials == negative_zero ? sign_bit(format) : sign_bit(format) - 1;
}

double power_of_two(int exponent) {
  return from_bits<double>(u64(exponent + FloatLayout<double>::bias) << FloatLayout<double>::fraction_width);
}

} // namespace

float SmallFloat::decode(u32 bits) const {
  u32 code = bits & (sign_bit(*this) - 1);
  float sign = bits & sign_bit(*this) ? -1 : 1;
  if (specials == negative_zero && code == 0 && sign < 0)
    return NAN;
  if (code > largest_code(*this))
    return std::copysign(specials == ieee && code == largest_code(*this) + 1 ? INFINITY : NAN, sign);
  int exponent = std::max(int(code >> fraction_width), 1);
  u32 significand = code - ((exponent - 1) << fraction_width);
  return sign * float(significand * power_of_two(exponent - bias - fraction_width));
}

u32 SmallFloat::encode(double value, bool saturates, std::optional<u32> random) const {
  u32 sign = is_negative(value) ? sign_bit(*this) : 0;
  if (is_nan(value))
    return sign | nan_code(*this);
  double magnitude = std::min(std::abs(value), 0x1p200);
  int exponent = std::max(biased_exponent(magnitude) - FloatLayout<double>::bias, 1 - bias);
  double units = magnitude * power_of_two(fraction_width - exponent);
  // A significand that rounds up to the next power of two carries into the exponent.
  u32 code = u32(exponent + bias - 1) << fraction_width;
  code += u32(random ? units + *random * 0x1p-32 : units + 0.5);
  if (!random && units - std::floor(units) == 0.5)
    code &= ~1U;
  if (code > largest_code(*this))
    code = largest_code(*this) + (saturates || specials == none ? 0 : 1);
  return code == 0 && specials == negative_zero ? 0 : sign | code;
}

const SmallFloat* find_small_float(llvm::StringRef name, bool has_fnuz_bytes) {
  using namespace small_float;
  return llvm::StringSwitch<const SmallFloat*>(name)
      .Case("f16", &f16)
      .Case("bf16", &bf16)
      .Case("fp8", has_fnuz_bytes ? &fp8_fnuz : &fp8)
      .Case("bf8", has_fnuz_bytes ? &bf8_fnuz : &bf8)
      .Case("fp6", &fp6)
      .Case("bf6", &bf6)
      .Case("fp4", &fp4)
      .Default(nullptr);
}

} // namespace lanec::amdgpu::sim
