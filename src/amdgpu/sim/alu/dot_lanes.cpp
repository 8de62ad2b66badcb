// Dot products. Those of two 16-bit pairs get the halves as four sources: a.low, a.high, b.low, b.high.
#include "amdgpu/sim/alu/lane_function.h"
#include "amdgpu/sim/alu/small_floats.h"

namespace lanec::amdgpu::sim {
namespace {

// Bits 0 and 1 of the variant say that the parts of `a` and `b` are signed.
template <typename Sum, unsigned width>
Sum dot_of_parts(u32 a, u32 b, Sum sum, LaneContext context) {
  auto part = [](u32 word, unsigned shift, bool is_signed) {
    return is_signed ? extract_field(i32(word), shift, width) : i32(extract_field(word, shift, width));
  };
  i32 products = 0;
  for (unsigned shift = 0; shift < 32; shift += width)
    products += part(a, shift, context.variant & 1) * part(b, shift, context.variant & 2);
  return context.clamps ? saturate<Sum>(i64(sum) + products) : Sum(i64(sum) + products);
}

template <typename T, typename Sum>
void add_pair_product(LaneTable::Section row, llvm::StringRef names) {
  row(names, [](T a0, T a1, T b0, T b1, Sum c, LaneContext x) {
    i64 exact = i64(a0) * b0 + i64(a1) * b1 + c;
    return x.clamps ? saturate<Sum>(exact) : Sum(exact);
  });
}

double dot_of_bfloats(u16 a0, u16 a1, u16 b0, u16 b1) {
  auto value = [](u16 bits) { return double(flushed(from_bfloat(bits))); };
  return value(a0) * value(b0) + value(a1) * value(b1);
}

// Bits 0 and 1 of the variant say that the bytes of `a` and `b` are bf8.
float dot_of_float_bytes(u32 a, u32 b, float addend, LaneContext context) {
  auto part = [](u32 bits, bool is_bf8) { return double((is_bf8 ? small_float::bf8 : small_float::fp8).decode(bits)); };
  double sum = addend;
  for (unsigned shift = 0; shift < 32; shift += 8)
    sum += part(a >> shift, context.variant & 1) * part(b >> shift, context.variant & 2);
  return float(sum);
}

} // namespace

void add_dot_products(LaneTable& table) {
  LaneTable::Section row = table.section();
  auto bytes = [](u32 a, u32 b, i32 c, LaneContext x) { return dot_of_parts<i32, 8>(a, b, c, x); };
  auto nibbles = [](u32 a, u32 b, i32 c, LaneContext x) { return dot_of_parts<i32, 4>(a, b, c, x); };
  row("dot4_i32_i8 dot4c_i32_i8", bytes, 3);
  row("dot8_i32_i4 dot8c_i32_i4", nibbles, 3);
  row("dot4_i32_iu8", bytes);
  row("dot8_i32_iu4", nibbles);
  row("dot4_u32_u8", [](u32 a, u32 b, u32 c, LaneContext x) { return dot_of_parts<u32, 8>(a, b, c, x); });
  row("dot8_u32_u4", [](u32 a, u32 b, u32 c, LaneContext x) { return dot_of_parts<u32, 4>(a, b, c, x); });
  u32 variant = 0;
  for (const char* name : {"dot4_f32_fp8_fp8", "dot4_f32_bf8_fp8", "dot4_f32_fp8_bf8", "dot4_f32_bf8_bf8"})
    row(name, [](u32 a, u32 b, float c, LaneContext x) { return dot_of_float_bytes(a, b, c, x); }, variant++);
  add_pair_product<i16, i32>(row, "dot2_i32_i16 dot2c_i32_i16");
  add_pair_product<u16, u32>(row, "dot2_u32_u16");
  row("dot2_f32_f16 dot2acc_f32_f16",
      [](Half a0, Half a1, Half b0, Half b1, float c) { return float(a0 * b0 + a1 * b1 + c); });
  row("dot2_f16_f16", [](Half a0, Half a1, Half b0, Half b1, Half c) { return Half(a0 * b0 + a1 * b1 + c); });
  row("dot2_f32_bf16 dot2c_f32_bf16",
      [](u16 a0, u16 a1, u16 b0, u16 b1, float c) { return float(dot_of_bfloats(a0, a1, b0, b1) + c); });
  row("dot2_bf16_bf16", [](u16 a0, u16 a1, u16 b0, u16 b1, u16 c) {
    return to_bfloat(flushed(float(dot_of_bfloats(a0, a1, b0, b1) + flushed(from_bfloat(c)))));
  });
}

} // namespace lanec::amdgpu::sim
