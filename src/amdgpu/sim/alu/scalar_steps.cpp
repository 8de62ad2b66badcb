// The scalar unit's integer instructions.
//
// A lambda takes the sources, then SOPK's immediate, and SCC where it has a Flag. A bool or a Flagged result gives SCC;
// other instructions that write SCC set it when their result is not zero.
#include "amdgpu/sim/alu/bits.h"
#include "amdgpu/sim/step.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

namespace lanec::amdgpu::sim {
namespace {

struct Operands {
  explicit Operands(const Translation& from)
      : result(from.scalar_result(0)), sets_scc(from.info.has(flag::writes_scc)) {
    auto* next = sources.begin();
    for (unsigned index = 0; index < from.info.source_count; ++index)
      *next++ = from.scalar_source(index);
    if (from.info.format == Format::sopk)
      *next++ = {u32(from.instruction.immediate)};
    if (from.info.has(flag::reads_scc))
      *next = {.register_mask = 1, .slot = Wave::scc_slot};
    else if (from.info.has(flag::reads_exec))
      *next = {.register_mask = UINT64_MAX, .slot = reg::exec.code};
  }

  template <typename T>
  T read(const Wave& wave, size_t index) const {
    if constexpr (std::is_same_v<T, Flag>)
      return {wave.read(sources[index]) != 0};
    else
      return T(wave.read(sources[index]));
  }

  void write(Wave& wave, bool flag) const { wave.set_scc(flag); }

  template <typename T>
  void write(Wave& wave, Flagged<T> value) const {
    wave.write(result, value.value);
    wave.set_scc(value.flag);
  }

  template <std::integral T>
  void write(Wave& wave, T value) const {
    wave.write(result, value);
    if (sets_scc)
      wave.set_scc(value != 0);
  }

  std::array<ScalarSource, 3> sources;
  ScalarDestination result;
  bool sets_scc;
};

template <typename Lambda, typename Result, typename... Sources, size_t... index>
StepPointer make_plain_step(const Operands& operands, Result (Lambda::*)(Sources...) const,
                            std::index_sequence<index...>) {
  return make_step([operands](Wave& wave) { operands.write(wave, Lambda{}(operands.read<Sources>(wave, index)...)); });
}

template <typename Lambda, typename Result, typename... Sources>
constexpr auto source_indexes(Result (Lambda::*)(Sources...) const) {
  return std::index_sequence_for<Sources...>{};
}

// The lambda combines the source with EXEC. The destination gets the old EXEC, or the new one for `wrexec`.
template <typename T, typename Lambda>
StepPointer make_exec_step(const Translation& from) {
  return make_step([operands = Operands(from), saves_old = from.name.contains("saveexec")](Wave& wave) {
    T before = operands.read<T>(wave, 1);
    T after = Lambda{}(operands.read<T>(wave, 0), before);
    wave.write({reg::exec.code, sizeof(T) == 8}, after);
    operands.write(wave, Flagged<T>{saves_old ? before : after, after != 0});
  });
}

using Translator = StepPointer (*)(const Translation&);
using Table = llvm::StringMap<Translator>;

// Adds rows by the opcode's name, without its `s_` and with a suffix in common.
struct Section {
  void add(llvm::StringRef names, Translator translator) const {
    for (llvm::StringRef name : llvm::split(names, ' '))
      table[("s_" + name + suffix).str()] = translator;
  }

  template <typename Lambda>
  void operator()(llvm::StringRef names, Lambda /*unused*/) const {
    add(names, [](const Translation& from) {
      return make_plain_step(Operands(from), &Lambda::operator(), source_indexes(&Lambda::operator()));
    });
  }

  Table& table;
  llvm::StringRef suffix;
};

// Calls `combine` on each group of four bits that has one set, with the group's number.
template <typename T>
T over_quads(T mask, T (*combine)(unsigned)) {
  T result = 0;
  for (unsigned quad = 0; quad < width_of<T> / 4; ++quad)
    result |= mask >> quad * 4 & 15 ? combine(quad) : 0;
  return result;
}

u64 replicate_bits(u32 bits) {
  u64 result = 0;
  for_each_lane(bits, [&](unsigned bit) { result |= u64(3) << 2 * bit; });
  return result;
}

Flagged<i32> with_overflow(i64 exact) {
  return {i32(exact), exact != i32(exact)};
}

Flagged<u32> with_carry(u64 exact) {
  return {u32(exact), exact >> 32 != 0};
}

u32 absolute(u32 value) {
  return i32(value) < 0 ? -value : value;
}

template <typename T>
void add_logic(Section row) {
  auto logic = [&]<typename Lambda>(const std::string& name, Lambda lambda) {
    row(name, lambda);
    row.add(name + "_saveexec " + name + "_wrexec", make_exec_step<T, Lambda>);
  };
  logic("and", [](T a, T b) { return a & b; });
  logic("or", [](T a, T b) { return a | b; });
  logic("xor", [](T a, T b) { return a ^ b; });
  logic("nand", [](T a, T b) { return ~(a & b); });
  logic("nor", [](T a, T b) { return ~(a | b); });
  logic("xnor", [](T a, T b) { return ~(a ^ b); });
  logic("and_not0", [](T a, T b) { return ~a & b; });
  logic("and_not1", [](T a, T b) { return a & ~b; });
  logic("or_not0", [](T a, T b) { return ~a | b; });
  logic("or_not1", [](T a, T b) { return a | ~b; });
}

template <typename T>
void add_bitwise(Section row) {
  add_logic<T>(row);
  row("mov", [](T a) { return a; });
  row("not", [](T a) { return ~a; });
  row("cselect cmov", [](T a, T b, Flag scc) { return scc.is_set ? a : b; });
  row("lshl", [](T a, u32 count) { return shift_left(a, count); });
  row("lshr", [](T a, u32 count) { return shift_right(a, count); });
  row("bfm", [](u32 width, u32 offset) { return field_mask<T>(width, offset); });
  row("brev", [](T a) { return __builtin_elementwise_bitreverse(a); });
  row("ctz_i32", [](T a) { return zeros_below_lowest_one(a); });
  row("ff0_i32", [](T a) { return zeros_below_lowest_one(~a); });
  row("bcnt0_i32", [](T a) { return std::popcount(~a); });
  row("bcnt1_i32", [](T a) { return std::popcount(a); });
  row("bitset0", [](u32 bit, T a) { return a & ~shift_left<T>(1, bit); });
  row("bitset1", [](u32 bit, T a) { return a | shift_left<T>(1, bit); });
  row("bitcmp0", [](T a, u32 bit) { return shift_right(a, bit) % 2 == 0; });
  row("bitcmp1", [](T a, u32 bit) { return shift_right(a, bit) % 2 == 1; });
  row("quadmask", [](T a) { return over_quads<T>(a, [](unsigned quad) { return T(1) << quad; }); });
  row("wqm", [](T a) { return over_quads<T>(a, [](unsigned quad) { return T(15) << quad * 4; }); });
}

template <typename T>
void add_by_sign(Section row) {
  row("bfe", [](T a, u32 field) { return extract_field(a, field, field >> 16 & 0x7f); });
  row("cmp_eq cmpk_eq", [](T a, T b) { return a == b; });
  row("cmp_lg cmpk_lg", [](T a, T b) { return a != b; });
  if constexpr (std::is_signed_v<T>)
    row("ashr", [](T a, u32 count) { return shift_right(a, count); });
  else
    row("clz_i32", [](T a) { return zeros_above_highest_one(a); });
  if constexpr (sizeof(T) == 4) {
    row("cmp_lt cmpk_lt", [](T a, T b) { return a < b; });
    row("cmp_le cmpk_le", [](T a, T b) { return a <= b; });
    row("cmp_gt cmpk_gt", [](T a, T b) { return a > b; });
    row("cmp_ge cmpk_ge", [](T a, T b) { return a >= b; });
    row("min", [](T a, T b) { return Flagged<T>{std::min(a, b), a < b}; });
    row("max", [](T a, T b) { return Flagged<T>{std::max(a, b), a >= b}; });
    row("mul_hi", [](T a, T b) { return u32(u64(a) * u64(b) >> 32); });
  }
}

void add_arithmetic(Section row) {
  row("movk_i32", [](u32 a) { return a; });
  row("cmovk_i32", [](u32 old, u32 a, Flag scc) { return scc.is_set ? a : old; });
  row("add_u32", [](u32 a, u32 b) { return add_with_carry(a, b, false); });
  row("sub_u32", [](u32 a, u32 b) { return subtract_with_borrow(a, b, false); });
  row("addc_u32", [](u32 a, u32 b, Flag scc) { return add_with_carry(a, b, scc.is_set); });
  row("subb_u32", [](u32 a, u32 b, Flag scc) { return subtract_with_borrow(a, b, scc.is_set); });
  row("add_i32 addk_i32", [](i32 a, i32 b) { return with_overflow(i64(a) + b); });
  row("sub_i32", [](i32 a, i32 b) { return with_overflow(i64(a) - b); });
  row("mul_i32 mulk_i32", [](u32 a, u32 b) { return a * b; });
  row("add_nc_u64", [](u64 a, u64 b) { return a + b; });
  row("sub_nc_u64", [](u64 a, u64 b) { return a - b; });
  row("mul_u64", [](u64 a, u64 b) { return a * b; });
  row("lshl1_add_u32", [](u32 a, u32 b) { return with_carry(u64(a) * 2 + b); });
  row("lshl2_add_u32", [](u32 a, u32 b) { return with_carry(u64(a) * 4 + b); });
  row("lshl3_add_u32", [](u32 a, u32 b) { return with_carry(u64(a) * 8 + b); });
  row("lshl4_add_u32", [](u32 a, u32 b) { return with_carry(u64(a) * 16 + b); });
  row("abs_i32", [](u32 a) { return absolute(a); });
  row("absdiff_i32", [](u32 a, u32 b) { return absolute(a - b); });
  row("cls_i32", [](i32 a) { return leading_sign_bits(a); });
  row("cls_i32_i64", [](i64 a) { return leading_sign_bits(a); });
  row("sext_i32_i8", [](i32 a) { return extract_field(a, 0, 8); });
  row("sext_i32_i16", [](i32 a) { return extract_field(a, 0, 16); });
  row("bitreplicate_b64_b32", [](u32 a) { return replicate_bits(a); });
  row("pack_ll_b32_b16", [](u32 a, u32 b) { return pack_halves(a, b); });
  row("pack_lh_b32_b16", [](u32 a, u32 b) { return pack_halves(a, b >> 16); });
  row("pack_hl_b32_b16", [](u32 a, u32 b) { return pack_halves(a >> 16, b); });
  row("pack_hh_b32_b16", [](u32 a, u32 b) { return pack_halves(a >> 16, b >> 16); });
}

Table make_table() {
  Table table;
  add_bitwise<u32>({table, "_b32"});
  add_bitwise<u64>({table, "_b64"});
  add_by_sign<i32>({table, "_i32"});
  add_by_sign<u32>({table, "_u32"});
  add_by_sign<i64>({table, "_i64"});
  add_by_sign<u64>({table, "_u64"});
  add_arithmetic({table, ""});
  return table;
}

} // namespace

StepPointer translate_scalar_alu(const Translation& from) {
  static const Table table = make_table();
  Translator translator = table.lookup(from.name);
  return translator ? translator(from) : nullptr;
}

} // namespace lanec::amdgpu::sim
