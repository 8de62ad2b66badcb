// The vector unit's integer and bitwise instructions.
#include "amdgpu/sim/alu/lane_function.h"

namespace lanec::amdgpu::sim {
namespace {

using Context = LaneContext;

template <typename T, typename Wide>
T wrap_or_clamp(Wide exact, Context context) {
  return context.clamps ? saturate<T>(exact) : T(exact);
}

Flagged<u32> clamp_to(u32 limit, Flagged<u32> result, Context context) {
  return {context.clamps && result.flag ? limit : result.value, result.flag};
}

Flagged<u32> add(u32 a, u32 b, bool carry, Context context) {
  return clamp_to(~0U, add_with_carry(a, b, carry), context);
}

Flagged<u32> subtract(u32 a, u32 b, bool borrow, Context context) {
  return clamp_to(0, subtract_with_borrow(a, b, borrow), context);
}

template <typename T>
i64 product24(T a, T b) {
  return i64(extract_field(a, 0, 24)) * extract_field(b, 0, 24);
}

// The flag is bit 64 of the exact result.
template <typename T>
Flagged<T> multiply_add_wide(T product, T addend, Context context) {
  __int128 exact = __int128(product) + addend;
  return {wrap_or_clamp<T>(exact, context), (exact >> 64 & 1) != 0};
}

u32 permute_bytes(u32 high, u32 low, u32 selectors) {
  u32 result = 0;
  for (unsigned shift = 0; shift < 32; shift += 8) {
    u32 selector = selectors >> shift & 0xff;
    u32 byte = shift_right(selector & 4 ? high : low, selector * 8);
    u32 sign = -(shift_right(selector & 2 ? high : low, selector * 16 + 15) & 1);
    result |= ((selector < 8 ? byte : selector < 12 ? sign : selector == 12 ? 0 : 0xff) & 0xff) << shift;
  }
  return result;
}

// With `masked`, a part of `b` that is zero doesn't count.
u64 sum_of_distances(u32 a, u32 b, unsigned width, bool masked = false) {
  u64 sum = 0;
  for (unsigned shift = 0; shift < 32; shift += width) {
    u32 x = extract_field(a, shift, width);
    u32 y = extract_field(b, shift, width);
    sum += masked && y == 0 ? 0 : std::max(x, y) - std::min(x, y);
  }
  return sum;
}

u64 sliding_distances(u64 a, u32 b, u64 sums, Context context) {
  u64 result = 0;
  for (unsigned part = 0; part < 4; ++part) {
    u64 sum = sum_of_distances(u32(a >> part * 8), b, 8, context.variant != 0) + u16(sums >> part * 16);
    result |= u64(wrap_or_clamp<u16>(sum, context)) << part * 16;
  }
  return result;
}

u32 average_bytes(u32 a, u32 b, u32 round) {
  return (a & b) + ((a ^ b) >> 1 & 0x7f7f7f7f) + ((a ^ b) & round & 0x01010101);
}

u32 apply_truth_table(u32 table, u32 a, u32 b, u32 c) {
  u32 result = 0;
  for (unsigned entry = 0; entry < 8; ++entry)
    result |= (entry & 4 ? a : ~a) & (entry & 2 ? b : ~b) & (entry & 1 ? c : ~c) & -(table >> entry & 1);
  return result;
}

u32 count_lower_lanes(u32 mask, Context context) {
  return std::popcount(mask & u32(((u64(1) << context.lane) - 1) >> context.variant));
}

template <typename T>
void add_orderings(LaneTable::Section row) {
  row("min", [](T a, T b) { return std::min(a, b); });
  row("max", [](T a, T b) { return std::max(a, b); });
  row("min3", [](T a, T b, T c) { return std::min(std::min(a, b), c); });
  row("max3", [](T a, T b, T c) { return std::max(std::max(a, b), c); });
  row("med3", [](T a, T b, T c) { return std::max(std::min(a, b), std::min(std::max(a, b), c)); });
  if constexpr (sizeof(T) == 4) {
    row("minmax", [](T a, T b, T c) { return std::max(std::min(a, b), c); });
    row("maxmin", [](T a, T b, T c) { return std::min(std::max(a, b), c); });
  }
}

template <typename T>
void add_short_arithmetic(LaneTable::Section row) {
  row("add add_nc", [](T a, T b, Context x) { return wrap_or_clamp<T>(a + b, x); });
  row("sub sub_nc", [](T a, T b, Context x) { return wrap_or_clamp<T>(a - b, x); });
  row("mad mad_legacy", [](T a, T b, T c, Context x) { return wrap_or_clamp<T>(i64(a) * b + c, x); });
  add_orderings<T>(row);
}

template <typename T>
void add_bitwise(LaneTable::Section row) {
  row("mov", [](T a) { return a; });
  row("not", [](T a) { return T(~a); });
  row("and", [](T a, T b) { return T(a & b); });
  row("or", [](T a, T b) { return T(a | b); });
  row("xor", [](T a, T b) { return T(a ^ b); });
  row("bitop3", [](T a, T b, T c, Context x) { return T(apply_truth_table(x.variant, a, b, c)); });
  row("cndmask", [](T a, T b, Flag choice) { return choice.is_set ? b : a; });
  row("lshlrev", [](T count, T a) { return shift_left(a, count); });
  row("lshrrev", [](T count, T a) { return shift_right(a, count); });
}

void add_sums(LaneTable::Section row) {
  row("add_nc_u32", [](u32 a, u32 b, Context x) { return add(a, b, false, x).value; });
  row("sub_nc_u32", [](u32 a, u32 b, Context x) { return subtract(a, b, false, x).value; });
  row("subrev_nc_u32", [](u32 a, u32 b, Context x) { return subtract(b, a, false, x).value; });
  row("add_co_u32", [](u32 a, u32 b, Context x) { return add(a, b, false, x); });
  row("sub_co_u32", [](u32 a, u32 b, Context x) { return subtract(a, b, false, x); });
  row("subrev_co_u32", [](u32 a, u32 b, Context x) { return subtract(b, a, false, x); });
  row("add_co_ci_u32", [](u32 a, u32 b, Flag c, Context x) { return add(a, b, c.is_set, x); });
  row("sub_co_ci_u32", [](u32 a, u32 b, Flag c, Context x) { return subtract(a, b, c.is_set, x); });
  row("subrev_co_ci_u32", [](u32 a, u32 b, Flag c, Context x) { return subtract(b, a, c.is_set, x); });
  row("add_nc_i32", [](i32 a, i32 b, Context x) { return wrap_or_clamp<i32>(i64(a) + b, x); });
  row("sub_nc_i32", [](i32 a, i32 b, Context x) { return wrap_or_clamp<i32>(i64(a) - b, x); });
  row("subrev_nc_u16", [](u16 a, u16 b, Context x) { return wrap_or_clamp<u16>(b - a, x); });
  row("add3_u32", [](u32 a, u32 b, u32 c) { return a + b + c; });
  row("xad_u32", [](u32 a, u32 b, u32 c) { return (a ^ b) + c; });
  row("lshl_add_u32", [](u32 a, u32 count, u32 c) { return shift_left(a, count) + c; });
  row("add_lshl_u32", [](u32 a, u32 b, u32 count) { return shift_left(a + b, count); });
  // Counts above 4 are not supported, and act as zero.
  row("lshl_add_u64", [](u64 a, u32 count, u64 c) { return (a << (count % 8 > 4 ? 0 : count % 8)) + c; });
}

void add_products(LaneTable::Section row) {
  row("mul_lo_u16", [](u16 a, u16 b) { return u16(u32(a) * b); });
  row("mul_lo_u32", [](u32 a, u32 b) { return a * b; });
  row("mul_hi_u32", [](u32 a, u32 b) { return u32(u64(a) * b >> 32); });
  row("mul_hi_i32", [](i32 a, i32 b) { return i32(i64(a) * b >> 32); });
  row("mul_u32_u24", [](u32 a, u32 b, Context x) { return wrap_or_clamp<u32>(product24(a, b), x); });
  row("mul_i32_i24", [](i32 a, i32 b, Context x) { return wrap_or_clamp<i32>(product24(a, b), x); });
  row("mul_hi_u32_u24", [](u32 a, u32 b) { return u32(product24(a, b) >> 32); });
  row("mul_hi_i32_i24", [](i32 a, i32 b) { return i32(product24(a, b) >> 32); });
  row("mad_u32_u24", [](u32 a, u32 b, u32 c, Context x) { return wrap_or_clamp<u32>(product24(a, b) + c, x); });
  row("mad_i32_i24", [](i32 a, i32 b, i32 c, Context x) { return wrap_or_clamp<i32>(product24(a, b) + c, x); });
  row("mad_u32_u16", [](u16 a, u16 b, u32 c, Context x) { return wrap_or_clamp<u32>(i64(a) * b + c, x); });
  row("mad_i32_i16", [](i16 a, i16 b, i32 c, Context x) { return wrap_or_clamp<i32>(i64(a) * b + c, x); });
  row("mad_i64_i32", [](i32 a, i32 b, i64 c, Context x) { return multiply_add_wide(i64(a) * b, c, x); });
  row("mad_u64_u32", [](u32 a, u32 b, u64 c, Context x) {
    u64 sum = u64(a) * b + c;
    return Flagged<u64>{x.clamps && sum < c ? UINT64_MAX : sum, sum < c};
  });
}

void add_bit_fields(LaneTable::Section row) {
  row("accvgpr_read_b32 accvgpr_write_b32 accvgpr_mov_b32", [](u32 a) { return a; });
  row("mov_b64", [](u64 a) { return a; });
  row("xnor_b32", [](u32 a, u32 b) { return ~(a ^ b); });
  row("or3_b32", [](u32 a, u32 b, u32 c) { return a | b | c; });
  row("xor3_b32", [](u32 a, u32 b, u32 c) { return a ^ b ^ c; });
  row("and_or_b32", [](u32 a, u32 b, u32 c) { return (a & b) | c; });
  row("lshl_or_b32", [](u32 a, u32 count, u32 c) { return shift_left(a, count) | c; });
  row("ashrrev_i16", [](u16 count, i16 a) { return shift_right(a, count); });
  row("ashrrev_i32", [](u32 count, i32 a) { return shift_right(a, count); });
  row("lshlrev_b64", [](u32 count, u64 a) { return shift_left(a, count); });
  row("lshrrev_b64", [](u32 count, u64 a) { return shift_right(a, count); });
  row("ashrrev_i64", [](u32 count, i64 a) { return shift_right(a, count); });
  row("alignbit_b32", [](u32 a, u32 b, u32 count) { return __builtin_elementwise_fshr(a, b, count); });
  row("alignbyte_b32", [](u32 a, u32 b, u32 count) { return __builtin_elementwise_fshr(a, b, count * 8); });
  row("bfe_u32", [](u32 a, u32 offset, u32 width) { return extract_field(a, offset, width % 32); });
  row("bfe_i32", [](i32 a, u32 offset, u32 width) { return extract_field(a, offset, width % 32); });
  row("bfi_b32", [](u32 mask, u32 a, u32 b) { return (mask & a) | (~mask & b); });
  row("bfm_b32", [](u32 width, u32 offset) { return field_mask<u32>(width, offset); });
  row("bfrev_b32", [](u32 a) { return __builtin_bitreverse32(a); });
  row("perm_b32", [](u32 a, u32 b, u32 selectors) { return permute_bytes(a, b, selectors); });
  row("clz_i32_u32", [](u32 a) { return zeros_above_highest_one(a); });
  row("ctz_i32_b32", [](u32 a) { return zeros_below_lowest_one(a); });
  row("cls_i32", [](i32 a) { return leading_sign_bits(a); });
  row("bcnt_u32_b32", [](u32 a, u32 b) { return std::popcount(a) + b; });
  auto count_lanes = [](u32 mask, u32 b, Context x) { return count_lower_lanes(mask, x) + b; };
  row("mbcnt_lo_u32_b32", count_lanes, 0);
  row("mbcnt_hi_u32_b32", count_lanes, 32);
}

void add_media(LaneTable::Section row) {
  auto distances = [](u32 a, u32 b, u32 c, Context x) {
    return wrap_or_clamp<u32>(sum_of_distances(a, b, x.variant) + c, x);
  };
  row("sad_u8", distances, 8);
  row("sad_u16", distances, 16);
  row("sad_u32", distances, 32);
  row("sad_hi_u8",
      [](u32 a, u32 b, u32 c, Context x) { return wrap_or_clamp<u32>((sum_of_distances(a, b, 8) << 16) + c, x); });
  row("msad_u8",
      [](u32 a, u32 b, u32 c, Context x) { return wrap_or_clamp<u32>(sum_of_distances(a, b, 8, true) + c, x); });
  // v_mqsad_u32_u8 is four of these, with the variant as the shift.
  row("mqsad_u32_u8", [](u64 a, u32 b, u32 c, Context x) {
    return wrap_or_clamp<u32>(sum_of_distances(u32(a >> x.variant), b, 8, true) + c, x);
  });
  auto sliding = [](u64 a, u32 b, u64 c, Context x) { return sliding_distances(a, b, c, x); };
  row("qsad_pk_u16_u8", sliding, 0);
  row("mqsad_pk_u16_u8", sliding, 1);
  row("lerp_u8", [](u32 a, u32 b, u32 round) { return average_bytes(a, b, round); });
}

} // namespace

void add_integer_functions(LaneTable& table) {
  add_bitwise<u16>(table.section("_b16"));
  add_bitwise<u32>(table.section("_b32"));
  add_short_arithmetic<u16>(table.section("_u16"));
  add_short_arithmetic<i16>(table.section("_i16"));
  add_orderings<u32>(table.section("_u32"));
  add_orderings<i32>(table.section("_i32"));
  for (auto add_rows : {add_sums, add_products, add_bit_fields, add_media})
    add_rows(table.section());
}

} // namespace lanec::amdgpu::sim
