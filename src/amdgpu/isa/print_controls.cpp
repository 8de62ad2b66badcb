// The text of what isn't an operand: immediates, modifiers and controls.
#include "amdgpu/isa/print_controls.h"

#include "amdgpu/isa/assembler_gaps.h"
#include "amdgpu/isa/layouts.h"
#include "amdgpu/isa/rules.h"
#include "amdgpu/isa/wait_counts.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/raw_ostream.h>

namespace lanec::amdgpu {
namespace {

using Out = llvm::raw_ostream;

void print_hex(Out& out, unsigned value) {
  out << llvm::format_hex(value, 0);
}

void print_flag(Out& out, std::string_view name, bool set) {
  if (set)
    out << ' ' << name;
}

void print_unless_zero(Out& out, std::string_view name, int64_t value) {
  if (value != 0)
    out << ' ' << name << ':' << value;
}

// name:[a,b,c], from `count` fields of `width` bits.
void print_list(Out& out, std::string_view name, unsigned bits, unsigned count, unsigned width = 1) {
  out << ' ' << name << ":[";
  for (unsigned index = 0; index < count; ++index)
    out << (index != 0 ? "," : "") << (bits >> index * width & ((1U << width) - 1));
  out << ']';
}

void print_wait_counts(Out& out, const Chip& chip, uint16_t immediate) {
  WaitCounts counts = unpack_wait_counts(chip, immediate);
  if (counts == WaitCounts{} || pack_wait_counts(chip, counts) != immediate)
    return print_hex(out, immediate);
  llvm::ListSeparator space(" ");
  for (auto [name, count] : {std::pair("vmcnt", counts.vm), {"expcnt", counts.exp}, {"lgkmcnt", counts.lgkm}})
    if (count != WaitCounts::no_wait)
      out << space << name << '(' << unsigned{count} << ')';
}

void print_delay(Out& out, unsigned immediate) {
  static constexpr std::string_view causes[] = {
      "NO_DEP",        "VALU_DEP_1",    "VALU_DEP_2",        "VALU_DEP_3",   "VALU_DEP_4",   "TRANS32_DEP_1",
      "TRANS32_DEP_2", "TRANS32_DEP_3", "FMA_ACCUM_CYCLE_1", "SALU_CYCLE_1", "SALU_CYCLE_2", "SALU_CYCLE_3"};
  static constexpr std::string_view skips[] = {"SAME", "NEXT", "SKIP_1", "SKIP_2", "SKIP_3", "SKIP_4"};
  unsigned first = immediate & 15;
  unsigned skip = immediate >> 4 & 7;
  unsigned second = immediate >> 7;
  if (first >= std::size(causes) || skip >= std::size(skips) || second >= std::size(causes))
    return print_hex(out, immediate);
  out << "instid0(" << causes[first] << ')';
  if (skip != 0 || second != 0)
    out << " | instskip(" << skips[skip] << ") | instid1(" << causes[second] << ')';
}

void print_sdwa(Out& out, const Instruction& instruction) {
  static constexpr std::string_view selects[8] = {"BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3", "WORD_0", "WORD_1", "DWORD"};
  static constexpr std::string_view unused[4] = {"UNUSED_PAD", "UNUSED_SEXT", "UNUSED_PRESERVE"};
  const OpcodeInfo& row = info(instruction.opcode);
  SdwaControls controls = SdwaControls::unpack(instruction.immediate);
  if (row.format != Format::vopc && !row.has(flag::from_fp8))
    out << " dst_sel:" << selects[unsigned(controls.destination)]
        << " dst_unused:" << unused[unsigned(controls.unused)];
  for (unsigned index = 0; index < 2 && index < row.source_count; ++index)
    out << " src" << index << "_sel:" << selects[unsigned(controls.sources[index])];
}

void print_dpp_control(Out& out, const Chip& chip, unsigned control) {
  struct Range {
    unsigned first;
    std::string_view text;
    bool counts = false;
  };
  static constexpr Range ranges[] = {{dpp::row_xmask, "row_xmask:", true},
                                     {dpp::row_share, "row_share:", true},
                                     {dpp::broadcast31, "row_bcast:31"},
                                     {dpp::broadcast15, "row_bcast:15"},
                                     {dpp::mirror_half_row, "row_half_mirror"},
                                     {dpp::mirror_row, "row_mirror"},
                                     {dpp::wave_ror, "wave_ror:1"},
                                     {dpp::wave_shr, "wave_shr:1"},
                                     {dpp::wave_rol, "wave_rol:1"},
                                     {dpp::wave_shl, "wave_shl:1"},
                                     {dpp::row_ror, "row_ror:", true},
                                     {dpp::row_shr, "row_shr:", true},
                                     {dpp::row_shl, "row_shl:", true}};
  for (const Range& range : ranges) {
    if (control < range.first)
      continue;
    out << ' ' << (range.first == dpp::row_share && chip.has_dpp_wave_controls ? "row_newbcast:" : range.text);
    if (range.counts)
      out << control - range.first;
    return;
  }
  print_list(out, "quad_perm", control, 4, 2);
}

void print_dpp16(Out& out, const Chip& chip, Dpp16Controls controls) {
  print_dpp_control(out, chip, controls.control);
  print_hex(out << " row_mask:", controls.row_mask);
  print_hex(out << " bank_mask:", controls.bank_mask);
  print_unless_zero(out, "bound_ctrl", controls.bound_control);
  print_unless_zero(out, "fi", controls.fetch_inactive);
}

void print_matrix(Out& out, const Chip& chip, const Instruction& instruction) {
  MatrixControls controls = MatrixControls::unpack(instruction.immediate);
  if (info(instruction.opcode).has(flag::scaled)) {
    print_list(out, "op_sel", instruction.modifiers.op_sel, 3);
    print_list(out, "op_sel_hi", instruction.modifiers.op_sel_hi, 3);
  }
  print_unless_zero(out, "cbsz", controls.cbsz);
  print_unless_zero(out, "abid", controls.abid);
  bool negates = chip.family == Family::gfx942 && info(instruction.opcode).sources[0].type == OperandType::f64;
  if (negates && controls.blgp != 0)
    print_list(out, "neg", controls.blgp, 3);
  else
    print_unless_zero(out, "blgp", controls.blgp);
}

void print_packed(Out& out, const Chip& chip, const Instruction& instruction) {
  const OpcodeInfo& row = info(instruction.opcode);
  const Modifiers& modifiers = instruction.modifiers;
  unsigned op_sel_hi = modifiers.op_sel_hi | fixed_op_sel_hi(chip, instruction.opcode);
  unsigned sources = std::min<unsigned>(row.source_count, 3);
  if (row.has(flag::tied))
    print_unless_zero(out, "index_key", modifiers.op_sel);
  else if (modifiers.op_sel != 0)
    print_list(out, "op_sel", modifiers.op_sel, sources);
  if (op_sel_hi != (row.has(flag::mixed) ? 0 : 7))
    print_list(out, "op_sel_hi", op_sel_hi, sources);
  if (modifiers.neg != 0 && !row.has(flag::mixed))
    print_list(out, "neg_lo", modifiers.neg, sources);
  if (modifiers.neg_hi != 0)
    print_list(out, "neg_hi", modifiers.neg_hi, sources);
}

void print_op_sel(Out& out, const Chip& chip, const Instruction& instruction) {
  unsigned op_sel = layout::op_sel_with_accumulator(instruction);
  switch (instruction.opcode) {
  case Opcode::v_cvt_f32_fp8:
  case Opcode::v_cvt_f32_bf8: return print_unless_zero(out, "byte_sel", (op_sel & 1) << 1 | op_sel >> 1);
  case Opcode::v_cvt_sr_fp8_f32:
  case Opcode::v_cvt_sr_bf8_f32:
    return chip.family == Family::gfx12 ? print_unless_zero(out, "byte_sel", op_sel >> 2)
                                        : print_list(out, "op_sel", op_sel, 4);
  case Opcode::v_permlane16_b32:
  case Opcode::v_permlanex16_b32:
  case Opcode::v_permlane16_var_b32:
  case Opcode::v_permlanex16_var_b32: return print_list(out, "op_sel", op_sel, 2);
  case Opcode::v_permlane16_swap_b32:
  case Opcode::v_permlane32_swap_b32:
    print_unless_zero(out, "bound_ctrl", op_sel >> 1);
    return print_unless_zero(out, "fi", op_sel & 1);
  case Opcode::v_cvt_scalef32_pk_fp4_f16:
  case Opcode::v_cvt_scalef32_pk_fp4_bf16: return print_list(out, "op_sel", op_sel, 4);
  default: break;
  }
  // The destination's bit comes straight after those of the sources.
  const OpcodeInfo& row = info(instruction.opcode);
  unsigned sources = std::min<unsigned>(row.source_count, 3);
  print_list(out, "op_sel", (op_sel & 7) | (op_sel >> 3) << sources, sources + 1);
}

void print_hint_and_scope(Out& out, const OpcodeInfo& row, unsigned bits) {
  static constexpr std::string_view loads[] = {"RT", "NT", "HT", "LU", "NT_RT", "RT_NT", "NT_HT", "RESERVED"};
  static constexpr std::string_view stores[] = {"RT", "NT", "HT", "WB", "NT_RT", "RT_NT", "NT_HT", "NT_WB"};
  static constexpr std::string_view atomics[] = {"RT",         "RETURN",   "NT",         "NT_RETURN",
                                                 "CASCADE_RT", "RESERVED", "CASCADE_NT", "RESERVED"};
  static constexpr std::string_view scopes[] = {"CU", "SE", "DEV", "SYS"};
  unsigned hint = bits & cache::hint_mask;
  bool bypass = bits == (cache::hint_last_use | cache::scope_system);
  if (hint != 0 && row.has(flag::atomic))
    out << " th:TH_ATOMIC_" << atomics[hint];
  else if (hint != 0 && row.has(flag::store))
    out << " th:TH_STORE_" << (bypass ? "BYPASS" : stores[hint]);
  else if (hint != 0)
    out << " th:TH_LOAD_" << (bypass ? "BYPASS" : loads[hint]);
  if (unsigned scope = bits / cache::scope_se; scope != 0)
    out << " scope:SCOPE_" << scopes[scope];
}

void print_cache(Out& out, const Chip& chip, const Instruction& instruction) {
  const OpcodeInfo& row = info(instruction.opcode);
  unsigned bits = layout::cache_with_return_bit(instruction);
  if (chip.family == Family::gfx12)
    return print_hint_and_scope(out, row, bits);
  bool scoped = chip.family == Family::gfx942 && row.format != Format::smem;
  print_flag(out, scoped ? "sc0" : "glc", bits & cache::glc);
  print_flag(out, scoped ? "nt" : "slc", bits & cache::slc);
  print_flag(out, "dlc", bits & cache::dlc);
  print_flag(out, "sc1", bits & cache::sc1);
}

void print_image(Out& out, const Chip& chip, const Instruction& instruction) {
  static constexpr std::string_view dimensions[] = {"1D",       "2D",       "3D",      "CUBE",
                                                    "1D_ARRAY", "2D_ARRAY", "2D_MSAA", "2D_MSAA_ARRAY"};
  const Modifiers& modifiers = instruction.modifiers;
  print_hex(out << " dmask:", modifiers.dmask);
  if (layout::of(chip, layout::images).dim.exists())
    out << " dim:SQ_RSRC_IMG_" << dimensions[modifiers.dim];
  print_flag(out, "unorm", modifiers.unorm);
  print_cache(out, chip, instruction);
  print_flag(out, "a16", modifiers.a16);
  print_flag(out, "tfe", modifiers.tfe);
  print_flag(out, "lwe", modifiers.lwe);
  print_flag(out, "da", modifiers.da);
  print_flag(out, "d16", modifiers.d16);
}

} // namespace

void print_scalar_immediate(Out& out, const Chip& chip, const Instruction& instruction) {
  auto bits = static_cast<uint16_t>(instruction.immediate);
  switch (instruction.opcode) {
  case Opcode::s_waitcnt: return print_wait_counts(out, chip, bits);
  case Opcode::s_delay_alu: return print_delay(out, bits);
  case Opcode::s_getreg_b32:
  case Opcode::s_setreg_b32:
  case Opcode::s_setreg_imm32_b32:
    out << "hwreg(" << (bits & 63) << ", " << (bits >> 6 & 31) << ", " << (bits >> 11) + 1 << ')';
    return;
  default: break;
  }
  if (instruction.immediate <= 64 || info(instruction.opcode).has(flag::branch))
    out << instruction.immediate;
  else
    print_hex(out, bits);
}

void print_vector_modifiers(Out& out, const Chip& chip, const Instruction& instruction) {
  static constexpr std::string_view output_modifiers[] = {"", " mul:2", " mul:4", " div:2"};
  const OpcodeInfo& row = info(instruction.opcode);
  if (layout::mfma::is_used(chip, row))
    return print_matrix(out, chip, instruction);
  if (row.has(flag::truth_table))
    print_hex(out << " bitop3:", instruction.immediate);
  if (row.format == Format::vop3p)
    print_packed(out, chip, instruction);
  else if (instruction.modifiers.op_sel != 0 && has_op_sel_syntax(chip, instruction))
    print_op_sel(out, chip, instruction);
  print_flag(out, "clamp", instruction.modifiers.clamp);
  out << output_modifiers[instruction.modifiers.omod];

  if (instruction.encoding == Encoding::sdwa) {
    print_sdwa(out, instruction);
  } else if (is_dpp16(instruction.encoding)) {
    print_dpp16(out, chip, Dpp16Controls::unpack(instruction.immediate));
  } else if (is_dpp8(instruction.encoding)) {
    Dpp8Controls controls = Dpp8Controls::unpack(instruction.immediate);
    print_list(out, "dpp8", controls.selects, 8, 3);
    print_unless_zero(out, "fi", controls.fetch_inactive);
  }
}

void print_memory_modifiers(Out& out, const Chip& chip, const Instruction& instruction) {
  const OpcodeInfo& row = info(instruction.opcode);
  const Modifiers& modifiers = instruction.modifiers;
  if (row.format == Format::mimg)
    return print_image(out, chip, instruction);
  if (row.format == Format::mtbuf)
    out << " format:" << modifiers.format;
  print_flag(out, "idxen", modifiers.idxen);
  print_flag(out, "offen", modifiers.offen);
  if (row.format != Format::smem)
    print_unless_zero(out, row.has(flag::two_addresses) ? "offset0" : "offset", instruction.immediate);
  if (row.format == Format::ds)
    print_unless_zero(out, "offset1", modifiers.offset1);
  else
    print_cache(out, chip, instruction);
  print_flag(out, "gds", modifiers.gds || row.has(flag::wave_sync));
  print_flag(out, "lds", modifiers.lds || (row.has(flag::to_lds) && layout::of(chip, layout::flat).lds.exists()));
  print_flag(out, "tfe", modifiers.tfe);
}

} // namespace lanec::amdgpu
