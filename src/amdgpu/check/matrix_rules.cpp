// The wait states of MFMAs, AGPR moves and dot products (the CDNA manuals' "Dependency Resolution", and llc).
#include "amdgpu/check/wait_state_rules.h"

namespace lanec::amdgpu::check {
namespace {

using enum Opcode;

bool any_cdna(const Chip& chip) {
  return chip.addressable_agprs != 0;
}
bool cdna1(const Chip& chip) {
  return chip.has_separate_agpr_file();
}
bool from_cdna2(const Chip& chip) {
  return chip.has_unified_vector_file;
}
bool cdna2(const Chip& chip) {
  return chip.family == Family::gfx90a;
}
bool cdna4(const Chip& chip) {
  return chip.has(Extension::cdna4);
}

bool is_mfma(const Step& step) {
  return step.has(flag::matrix) && !step.results.empty();
}
bool is_dgemm(const Step& step) {
  return step.is(v_mfma_f64_16x16x4_f64, v_mfma_f64_4x4x4_4b_f64);
}

bool writes_agpr(const Step& step) {
  return step.is(v_accvgpr_write_b32);
}
bool reads_agpr(const Step& step) {
  return step.is(v_accvgpr_read_b32);
}
bool moves_agpr(const Step& step) {
  return reads_agpr(step) || writes_agpr(step);
}
bool ordinary_valu_writes(const Step& step) {
  return valu_writes_vector(step) && !is_mfma(step);
}

// From CDNA 3, products of floats have a unit of their own, apart from the XDL unit.
bool is_sgemm(const Chip& chip, const Step& step) {
  return chip.family == Family::gfx942 && step.row().name.ends_with("_f32");
}
bool is_xdl(const Chip& chip, const Step& step) {
  return !is_dgemm(step) && !is_sgemm(chip, step);
}

// Of any MFMA but a DGEMM. A pass is four cycles.
unsigned passes(const Chip& chip, const Step& step) {
  llvm::StringRef name = step.row().name;
  if (name.contains("_4x4x"))
    return 2;
  bool is_large = name.contains("_32x32x");
  bool has_one_block = step.results[0].count == (is_large ? 16 : 4);
  bool is_quick = chip.family == Family::gfx942 && has_one_block && is_xdl(chip, step);
  if (name.ends_with("f8f6f4")) {
    constexpr unsigned first_narrow_format = 2;
    MatrixControls formats = MatrixControls::unpack(step.instruction.immediate);
    is_quick = formats.cbsz >= first_narrow_format && formats.blgp >= first_narrow_format;
  }
  return (is_large ? 16 : 8) / (is_quick ? 2 : 1);
}

unsigned accumulator_place(const Step& mfma) {
  return mfma.has(flag::tied) ? 3 : 2;
}
std::optional<Access> accumulator(const Step& mfma) {
  return mfma.source(accumulator_place(mfma));
}

bool multiplies_result(const Step& first, const Step& second) {
  return is_mfma(second) && llvm::any_of(second.sources, [&](Access source) {
           return source.is_vector() && source.place != accumulator_place(second) && first.writes(source);
         });
}

bool accumulates_onto(const Step& first, const Step& second) {
  std::optional<Access> sum = is_mfma(second) ? accumulator(second) : std::nullopt;
  return sum && first.writes(*sum);
}

bool overwrites_accumulator(const Step& first, const Step& second) {
  std::optional<Access> sum = accumulator(first);
  return sum && !is_mfma(second) && second.writes(*sum);
}

// Until an MFMA's result is in its registers.
unsigned latency(const Chip& chip, const Step& mfma) {
  if (is_dgemm(mfma))
    return mfma.is(v_mfma_f64_4x4x4_4b_f64) ? 6 : cdna4(chip) ? 19 : 11;
  unsigned count = passes(chip, mfma);
  if (cdna1(chip) || is_sgemm(chip, mfma))
    return count + 2;
  return count + 3 + (cdna4(chip) && count != 2);
}

unsigned before_multiplying(const Chip& chip, const Step& first, const Step& second) {
  if (!multiplies_result(first, second))
    return 0;
  return cdna1(chip) ? 4 : latency(chip, first);
}

// A result is forwarded to an accumulator in the very same registers.
unsigned before_accumulating_in_place(const Chip& chip, const Step& first, const Step& second) {
  if (is_dgemm(first))
    return first.is(v_mfma_f64_4x4x4_4b_f64) && second.is(v_mfma_f64_4x4x4_4b_f64) ? 4 : 0;
  return chip.family == Family::gfx942 && passes(chip, first) == 2 ? 2 : 0;
}

unsigned before_accumulating(const Chip& chip, const Step& first, const Step& second) {
  if (!accumulates_onto(first, second))
    return 0;
  if (accumulator(second)->coincides(first.results[0]))
    return before_accumulating_in_place(chip, first, second);
  if (cdna1(chip))
    return 2;
  if (!is_xdl(chip, first) && is_xdl(chip, second))
    return 0;
  if (is_dgemm(first))
    return first.is(v_mfma_f64_4x4x4_4b_f64) ? 4 : cdna4(chip) ? 17 : 9;
  unsigned count = passes(chip, first);
  if (cdna2(chip))
    return count + is_dgemm(second);
  if (is_sgemm(chip, first))
    return count;
  return count + 1 + (cdna4(chip) && (count != 2 || is_xdl(chip, second)));
}

unsigned before_reading(const Chip& chip, const Step& first, const Step& second) {
  if (is_mfma(second) || !reads_vector_result(first, second))
    return 0;
  if (is_dgemm(first) && !second.is_valu())
    return first.is(v_mfma_f64_4x4x4_4b_f64) ? 9 : 18;
  return latency(chip, first);
}

unsigned before_overwriting(const Chip& chip, const Step& first, const Step& second) {
  if (is_mfma(second) || !overwrites_vector_result(first, second))
    return 0;
  if (first.is(v_mfma_f64_16x16x4_f64))
    return 11;
  return cdna1(chip) ? passes(chip, first) - 1 : latency(chip, first);
}

unsigned before_reusing_accumulator(const Chip& chip, const Step& first, const Step& second) {
  if (!overwrites_accumulator(first, second) || !is_xdl(chip, first))
    return 0;
  unsigned count = passes(chip, first);
  return cdna1(chip) ? std::max(count, 3U) - 3 : count - 1;
}

bool feeds_matrix_unit(const Chip& chip, const Step& step) {
  return is_mfma(step) || (cdna1(chip) && writes_agpr(step));
}

unsigned after_exec(const Chip& chip, const Step& /*first*/, const Step& second) {
  return feeds_matrix_unit(chip, second) ? 4 : 0;
}

unsigned after_valu(const Chip& chip, const Step& first, const Step& second) {
  if (cdna1(chip) && writes_agpr(first))
    return accumulates_onto(first, second) && !multiplies_result(first, second) ? 1
           : reads_vector_result(first, second)                                 ? 3
                                                                                : 0;
  return feeds_matrix_unit(chip, second) && reads_vector_result(first, second) ? 2 : 0;
}

bool memory_reads(const Step& first, const Step& second) {
  return second.is_vmem_or_lds() && !second.loads_into_lds() && reads_vector_result(first, second);
}

// The hardware counts the first instruction as more wait states than it takes.
bool memory_reads_across(const Step& first, const Step& second) {
  const Step* before = first.previous();
  return before && valu_writes_vector(*before) && !is_mfma(*before) && !moves_agpr(*before) &&
         memory_reads(*before, second);
}

bool vmem_reads_across(const Step& first, const Step& second) {
  return second.is_vmem() && memory_reads_across(first, second);
}

bool uses_dot_product(const Step& first, const Step& second) {
  if (second.opcode() != first.opcode())
    return reads_vector_result(first, second) || (!is_mfma(second) && overwrites_vector_result(first, second));
  return llvm::any_of(second.sources, [&](Access source) { return source.place < 2 && first.writes(source); });
}

bool is_double_fma(const Step& /*first*/, const Step& second) {
  return second.is(v_fma_f64, v_fmac_f64);
}

// clang-format off
constexpr WaitStateRule rules[] = {
    {any_cdna, valu_writes_exec, after_exec, 4, "runs under the EXEC written by"},
    {any_cdna, ordinary_valu_writes, after_valu, 3, "reads the result of"},
    {any_cdna, is_mfma, before_multiplying, 20, "multiplies the result of"},
    {any_cdna, is_mfma, before_accumulating, 18, "accumulates onto the result of"},
    {any_cdna, is_mfma, before_reading, 20, "reads the result of"},
    {any_cdna, is_mfma, before_overwriting, 20, "overwrites the result of"},
    {any_cdna, is_mfma, before_reusing_accumulator, 15, "overwrites the accumulator of"},
    fixed_rule<2, memory_reads>(cdna1, reads_agpr, "reads the result of"),
    fixed_rule<1, memory_reads_across>(cdna1, moves_agpr, "reads the result of the VALU instruction before"),
    fixed_rule<1, vmem_reads_across>(cdna2, is_dgemm, "reads the result of the VALU instruction before"),
    fixed_rule<3, uses_dot_product>(from_cdna2, is_dot, "uses the result of"),
    fixed_rule<2, is_double_fma>(from_cdna2, is_dgemm, "shares its multiplier with"),
};
// clang-format on

} // namespace

bool takes_over(const Step& first, const Step& second) {
  if (!is_mfma(first) || !is_mfma(second))
    return false;
  std::optional<Access> first_sum = accumulator(first), second_sum = accumulator(second);
  return overwrites_vector_result(first, second) || (first_sum && second_sum && first_sum->overlaps(*second_sum));
}

llvm::ArrayRef<WaitStateRule> matrix_rules() {
  return rules;
}

} // namespace lanec::amdgpu::check
