// Conversions between types, and packing.
#include "amdgpu/sim/alu/lane_function.h"
#include "amdgpu/sim/alu/small_floats.h"

namespace lanec::amdgpu::sim {
namespace {

// Truncates and saturates; a NaN gives zero.
template <typename T>
T to_integer(double value) {
  return saturate<T>(is_nan(value) ? 0.0 : value);
}

// Maps [0, 1] or [-1, 1] to the range of T.
template <typename T>
T to_normalized(double value) {
  double limited = std::clamp(value, std::is_signed_v<T> ? -1.0 : 0.0, 1.0);
  return to_integer<T>(__builtin_roundeven(limited * std::numeric_limits<T>::max()));
}

void add_between_floats(LaneTable::Section row) {
  row("cvt_f16_f32", [](float a) { return Half(a); });
  row("cvt_f32_f16 cvt_hi_f32_f16", [](Half a) { return float(a); });
  row("cvt_f32_f64", [](double a) { return float(a); });
  row("cvt_f64_f32", [](float a) { return double(a); });
  row("cvt_pk_rtz_f16_f32", [](float a, float b) { return pack_halves(half_toward_zero(a), half_toward_zero(b)); });
  row("pack_b32_f16", [](Half a, Half b) { return pack_halves(a.bits, b.bits); });
}

void add_to_floats(LaneTable::Section row) {
  row("cvt_f16_i16", [](i16 a) { return Half(a); });
  row("cvt_f16_u16", [](u16 a) { return Half(a); });
  row("cvt_f32_i32", [](i32 a) { return float(a); });
  row("cvt_f64_i32", [](i32 a) { return double(a); });
  // The host converts unsigned numbers by subtracting, which gives -0 when it rounds down.
  row("cvt_f32_u32", [](u32 a) { return std::abs(float(a)); });
  row("cvt_f64_u32", [](u32 a) { return a == 0 ? 0.0 : double(a); });
  row("cvt_off_f32_i4", [](i32 a) { return float(extract_field(a, 0, 4)) / 16; });
  for (unsigned byte = 0; byte < 4; ++byte)
    row(
        "cvt_f32_ubyte" + std::to_string(byte), [](u32 a, LaneContext x) { return float(uint8_t(a >> x.variant)); },
        byte * 8);
}

void add_to_integers(LaneTable::Section row) {
  row("cvt_i16_f16", [](Half a) { return to_integer<i16>(a); });
  row("cvt_u16_f16", [](Half a) { return to_integer<u16>(a); });
  row("cvt_i32_f32", [](float a) { return to_integer<i32>(a); });
  row("cvt_u32_f32", [](float a) { return to_integer<u32>(a); });
  row("cvt_i32_f64", [](double a) { return to_integer<i32>(a); });
  row("cvt_u32_f64", [](double a) { return to_integer<u32>(a); });
  row("cvt_floor_i32_f32", [](float a) { return to_integer<i32>(std::floor(a)); });
  row("cvt_nearest_i32_f32", [](float a) { return to_integer<i32>(std::floor(a + 0.5)); });
  row("cvt_norm_i16_f16", [](Half a) { return to_normalized<i16>(a); });
  row("cvt_norm_u16_f16", [](Half a) { return to_normalized<u16>(a); });
  row("cvt_i32_i16", [](i16 a) { return i32(a); });
  row("cvt_u32_u16", [](u16 a) { return u32(a); });
}

template <typename T>
void add_packing(LaneTable::Section row, const std::string& type) {
  using Wide = std::conditional_t<std::is_signed_v<T>, i32, u32>;
  row("cvt_pk_" + type + "16_" + type + "32",
      [](Wide a, Wide b) { return pack_halves(saturate<T>(a), saturate<T>(b)); });
  row("cvt_pk_" + type + "16_f32", [](float a, float b) { return pack_halves(to_integer<T>(a), to_integer<T>(b)); });
  row("cvt_pk_norm_" + type + "16_f32",
      [](float a, float b) { return pack_halves(to_normalized<T>(a), to_normalized<T>(b)); });
  row("cvt_pk_norm_" + type + "16_f16",
      [](Half a, Half b) { return pack_halves(to_normalized<T>(a), to_normalized<T>(b)); });
}

template <typename T>
u16 shift_and_pack(i32 low, i32 high, u32 count) {
  return uint8_t(saturate<T>(shift_right(low, count))) | uint8_t(saturate<T>(shift_right(high, count))) << 8;
}

void add_byte_packing(LaneTable::Section row) {
  row("sat_pk_u8_i16", [](i32 a) { return u16(saturate<uint8_t>(i16(a)) | saturate<uint8_t>(a >> 16) << 8); });
  row("ashr_pk_i8_i32", [](i32 a, i32 b, u32 count) { return shift_and_pack<int8_t>(a, b, count); });
  row("ashr_pk_u8_i32", [](i32 a, i32 b, u32 count) { return shift_and_pack<uint8_t>(a, b, count); });
  row("cvt_pk_u8_f32", [](float a, u32 byte, u32 others) {
    u32 converted = to_integer<uint8_t>(__builtin_roundevenf(a));
    return (others & ~shift_left(0xffU, byte * 8)) | shift_left(converted, byte * 8);
  });
}

// With FP16_OVFL a byte saturates even if the value is infinite, and a 16-bit float only if it is not.
u32 narrow(const SmallFloat& format, float value, LaneContext context, std::optional<u32> random = {}) {
  return format.encode(value, context.saturates && (format.width() == 8 || !is_infinite(value)), random);
}

float clamped(float value, LaneContext context) {
  return !context.clamps ? value : value > 0 ? std::min(value, 1.0F) : 0;
}

template <const SmallFloat& format>
void add_16_bit_float(LaneTable::Section row, const std::string& type) {
  row("cvt_pk_" + type + "_f32", [](float a, float b, LaneContext x) {
    return pack_halves(narrow(format, clamped(a, x), x), narrow(format, clamped(b, x), x));
  });
  row("cvt_sr_" + type + "_f32", [](float a, u32 random, LaneContext x) { return u16(narrow(format, a, x, random)); });
}

template <const SmallFloat& format>
void add_8_bit_float(LaneTable::Section row, const std::string& type) {
  row("cvt_f32_" + type, [](u32 a) { return format.decode(a); });
  row("cvt_pk_f32_" + type,
      [](u16 a) { return to_bits(format.decode(a)) | u64(to_bits(format.decode(a >> 8))) << 32; });
  row("cvt_pk_" + type + "_f32",
      [](float a, float b, LaneContext x) { return u16(narrow(format, a, x) | narrow(format, b, x) << 8); });
  row("cvt_sr_" + type + "_f32", [](float a, u32 random, LaneContext x) { return narrow(format, a, x, random); });
}

void add_small_floats(LaneTable& table) {
  LaneTable::Section row = table.section();
  row("cvt_f32_bf16", [](u16 a) { return from_bfloat(a); });
  row("prng_b32", [](u32 a) { return next_random(a); });
  add_16_bit_float<small_float::f16>(row, "f16");
  add_16_bit_float<small_float::bf16>(row, "bf16");
  add_8_bit_float<small_float::fp8>(row, "fp8");
  add_8_bit_float<small_float::bf8>(row, "bf8");
  add_8_bit_float<small_float::fp8_fnuz>(table.section("_fnuz"), "fp8");
  add_8_bit_float<small_float::bf8_fnuz>(table.section("_fnuz"), "bf8");
}

} // namespace

void add_conversions(LaneTable& table) {
  for (auto add_rows : {add_between_floats, add_to_floats, add_to_integers, add_byte_packing})
    add_rows(table.section());
  add_small_floats(table);
  add_packing<i16>(table.section(), "i");
  add_packing<u16>(table.section(), "u");
}

} // namespace lanec::amdgpu::sim
