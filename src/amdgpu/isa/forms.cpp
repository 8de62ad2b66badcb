// The encodings and modifiers that an opcode has on a chip, and the choice of the shortest. Declared in rules.h.
#include "amdgpu/isa/layouts.h"
#include "amdgpu/isa/rules.h"

namespace lanec::amdgpu {
namespace {

using namespace layout;

bool has_vop3_form(const Chip& chip, Opcode opcode) {
  bool accumulating_dot = opcode == Opcode::v_dot2acc_f32_f16 || opcode == Opcode::v_dot4c_i32_i8;
  return !info(opcode).has(flag::no_vop3) && !(accumulating_dot && chip.family >= Family::gfx10);
}

// A bit for each source whose type passes the test.
unsigned sources_where(const OpcodeInfo& row, bool (*test)(OperandType)) {
  unsigned mask = 0;
  for (unsigned index = 0; index < 3; ++index)
    if (test(row.sources[index].type) && !row.is_tied(index))
      mask |= 1U << index;
  return mask;
}

// Where the table gives no source a float type, as for v_cndmask and WMMA, they are the first two.
unsigned negatable_sources(const OpcodeInfo& row) {
  // WMMA can negate a floating-point accumulator, of which `neg_hi` takes the absolute value.
  if (row.has(flag::matrix) && !row.has(flag::tied | flag::signedness))
    return row.has(flag::neg_abs) ? 0b111 : 0b100;
  if (!row.has(flag::neg_abs | flag::signedness))
    return 0;
  unsigned floats = sources_where(row, is_float);
  return floats != 0 ? floats : 0b11;
}

// Opcodes whose op_sel bits mean something other than halves of their operands.
std::optional<unsigned> special_op_sel(const Chip& chip, Opcode opcode) {
  const OpcodeInfo& row = info(opcode);
  if (row.has(flag::matrix) && row.has(flag::tied)) // the index key
    return 0b0011;
  switch (opcode) {
  // Fetch inactive lanes, and bound control.
  case Opcode::v_permlane16_b32:
  case Opcode::v_permlanex16_b32:
  case Opcode::v_permlane16_swap_b32:
  case Opcode::v_permlane32_swap_b32:
  case Opcode::v_permlane16_var_b32:
  case Opcode::v_permlanex16_var_b32: return 0b0011;
  // The half or the byte to write.
  case Opcode::v_cvt_pk_fp8_f32:
  case Opcode::v_cvt_pk_bf8_f32: return 0b1000;
  case Opcode::v_cvt_sr_fp8_f32:
  case Opcode::v_cvt_sr_bf8_f32: return 0b1100;
  case Opcode::v_cvt_scalef32_pk_fp4_f16:
  case Opcode::v_cvt_scalef32_pk_fp4_bf16: return 0b1111;
  // The byte to read.
  case Opcode::v_cvt_f32_fp8:
  case Opcode::v_cvt_f32_bf8: return chip.has_sdwa ? 0 : 0b0011;

  // The half of each accumulator register.
  case Opcode::v_wmma_f16_16x16x16_f16:
  case Opcode::v_wmma_bf16_16x16x16_bf16: return 0b0100;
  case Opcode::v_dot2_f32_f16:
  case Opcode::v_dot2_f32_bf16:
  case Opcode::v_dot2_i32_i16:
  case Opcode::v_dot2_u32_u16: return chip.family == Family::gfx942 ? 0 : 0b0111;
  default: break;
  }
  if (row.has(flag::picks_parts))
    return ((1U << row.source_count) - 1) | op_sel_destination;
  return std::nullopt;
}

unsigned sixteen_bit_operands(const OpcodeInfo& row) {
  if (row.definitions[0].kind == OperandKind::scalar_register && row.format != Format::vopc)
    return 0;
  unsigned accumulator = row.is_tied(2) && is_16_bit(row.sources[2].type) ? op_sel_accumulator : 0;
  return sources_where(row, is_16_bit) | accumulator | (is_16_bit(row.definitions[0].type) ? op_sel_destination : 0);
}

unsigned wide_op_sel(const Chip& chip, Opcode opcode) {
  const OpcodeInfo& row = info(opcode);
  if (std::optional<unsigned> special = special_op_sel(chip, opcode))
    return *special;
  if (row.format == Format::vop3p)
    return row.has(flag::op_sel) ? (1U << row.source_count) - 1 : 0;
  bool selects = chip.has_true16 || (row.has(flag::op_sel) && format_on(chip, opcode) == Format::vop3);
  return selects ? sixteen_bit_operands(row) : 0;
}

Modifiers wide_modifiers(const Chip& chip, Opcode opcode) {
  const OpcodeInfo& row = info(opcode);
  Modifiers allowed;
  if (mfma::is_used(chip, row)) {
    allowed.op_sel = allowed.op_sel_hi = row.has(flag::scaled) ? 3 : 0;
    return allowed;
  }
  allowed.neg = negatable_sources(row);
  allowed.clamp = row.has(flag::clamp);
  allowed.omod = row.has(flag::omod) ? 3 : 0;
  allowed.op_sel = wide_op_sel(chip, opcode);
  if (row.format == Format::vop3p)
    allowed.op_sel_hi = 7;
  if (row.format == Format::vop3p && !row.has(flag::mixed))
    allowed.neg_hi = row.has(flag::signedness) ? 0 : allowed.neg;
  else if (row.definition_count != 2) // the carry takes the place of the bits
    allowed.abs = allowed.neg;
  return allowed;
}

Modifiers narrow_modifiers(const Chip& chip, const OpcodeInfo& row, Encoding encoding) {
  Modifiers allowed;
  if (chip.has_true16)
    allowed.op_sel = sixteen_bit_operands(row);
  if (encoding == Encoding::sdwa || encoding == Encoding::dpp16)
    allowed.neg = allowed.abs = negatable_sources(row);
  if (encoding == Encoding::sdwa && row.format != Format::vopc && !row.has(flag::from_fp8)) {
    allowed.clamp = 1;
    allowed.omod = row.has(flag::omod) && is_float(row.definitions[0].type) ? 3 : 0;
  }
  return allowed;
}

unsigned cache_mask(const Chip& chip, const OpcodeInfo& row, const CacheBits& positions) {
  unsigned mask = 0;
  for (unsigned index = 0; index < positions.size(); ++index)
    mask |= unsigned{positions[index] != 0} << index;
  // Atomics bypass the cache that dlc controls on gfx10.
  if (row.has(flag::atomic))
    return mask & ~(cache::glc | (chip.family == Family::gfx10 ? cache::dlc : 0));
  if (row.has(flag::load | flag::store))
    return mask;
  // Invalidations and write-backs take a scope on the chips that have scopes.
  if (row.format == Format::global)
    return cache::scope_mask;
  return row.format == Format::mubuf && chip.family == Family::gfx942 ? cache::sc0 | cache::sc1 : 0;
}

Modifiers buffer_modifiers(const Chip& chip, const OpcodeInfo& row) {
  const Buffer& fields = buffer(chip, row.format);
  bool untyped_load = row.format == Format::mubuf && row.has(flag::load) && !row.has(flag::atomic);
  Modifiers allowed;
  allowed.cache = cache_mask(chip, row, fields.cache);
  allowed.offen = allowed.idxen = row.source_count != 0;
  allowed.format = row.format == Format::mtbuf ? fields.format.mask() : 0;
  bool fits_lds = row.definitions[0].type == OperandType::b32 || chip.has_wide_lds_loads;
  allowed.lds = untyped_load && row.definitions[0].optional && fits_lds && fields.lds.exists();
  allowed.tfe = untyped_load && fields.tfe.exists();
  return allowed;
}

Modifiers image_modifiers(const Chip& chip, const OpcodeInfo& row) {
  const Image& fields = image(chip, row);
  Modifiers allowed;
  allowed.cache = cache_mask(chip, row, fields.cache);
  allowed.dmask = 0xf;
  allowed.dim = 7;
  allowed.da = fields.da.exists();
  allowed.unorm = fields.unorm.exists();
  allowed.a16 = 1;
  allowed.d16 = row.has(flag::d16);
  allowed.tfe = fields.tfe.exists() && !row.has(flag::store | flag::gather);
  allowed.lwe = fields.lwe.exists() && !row.has(flag::store);
  return allowed;
}

bool fits_half_field(Operand operand, const OperandSpec& spec, bool high) {
  if (is_16_bit(spec.type) && operand.is_vgpr())
    return operand.index() < vop::high_half;
  return !high;
}

// With true16, the top bit of a 16-bit operand's register number picks the half.
bool halves_fit(const Instruction& instruction, const OpcodeInfo& row) {
  unsigned op_sel = instruction.modifiers.op_sel;
  for (unsigned index = 0; index < 3; ++index)
    if (!row.is_tied(index) && !fits_half_field(instruction.sources[index], row.sources[index], op_sel >> index & 1))
      return false;
  return fits_half_field(instruction.definitions[0], row.definitions[0], op_sel & op_sel_destination);
}

} // namespace

bool has_64bit_operand(const OpcodeInfo& row) {
  auto is_wide = [](OperandType type) { return type == OperandType::f64 || type == OperandType::b64; };
  return is_wide(row.definitions[0].type) || is_wide(row.sources[0].type);
}

bool has_encoding(const Chip& chip, Opcode opcode, Encoding encoding) {
  const OpcodeInfo& row = info(opcode);
  if (!has_opcode(chip, opcode) || !is_vector_alu(row.format))
    return has_opcode(chip, opcode) && encoding == Encoding::native;
  bool narrow = format_on(chip, opcode) < Format::vop3;
  bool dpp = !row.has(flag::no_dpp) && (row.format != Format::vopc || chip.has_vop3_dpp);
  switch (encoding) {
  case Encoding::native: return true;
  case Encoding::vop3: return has_vop3_form(chip, opcode);
  case Encoding::sdwa: return narrow && chip.has_sdwa && !row.has(flag::no_sdwa);
  case Encoding::dpp16:
    return narrow && (dpp || (chip.has_64bit_dpp && has_64bit_operand(row) && row.format != Format::vopc));
  case Encoding::dpp8: return narrow && dpp && chip.has_dpp8;
  case Encoding::vop3_dpp16:
  case Encoding::vop3_dpp8: return dpp && chip.has_vop3_dpp && has_vop3_form(chip, opcode);
  case Encoding::dual: return chip.has_dual_issue && vopd::number_of(opcode).has_value();
  }
  return false;
}

Modifiers allowed_modifiers(const Chip& chip, Opcode opcode, Encoding encoding) {
  const OpcodeInfo& row = info(opcode);
  if (is_vector_alu(row.format))
    return is_wide(chip, opcode, encoding) ? wide_modifiers(chip, opcode) : narrow_modifiers(chip, row, encoding);
  Modifiers allowed;
  switch (row.format) {
  case Format::smem:
    allowed.cache = cache_mask(chip, row, of(chip, smem).cache);
    allowed.offset1 = row.has(flag::prefetch) ? 31 : 0;
    break;
  case Format::ds:
    allowed.offset1 = row.has(flag::two_addresses) ? 0xff : 0;
    allowed.gds = of(chip, ds).gds.exists() && row.has(flag::load | flag::store);
    break;
  case Format::flat:
  case Format::global:
  case Format::scratch: allowed.cache = cache_mask(chip, row, of(chip, flat).cache); break;
  case Format::mubuf:
  case Format::mtbuf: return buffer_modifiers(chip, row);
  case Format::mimg: return image_modifiers(chip, row);
  default: break;
  }
  return allowed;
}

unsigned fixed_op_sel_hi(const Chip& chip, Opcode opcode) {
  if (info(opcode).has(flag::scaled))
    return 0;
  return info(opcode).has(flag::matrix) ? 7 : 7 & ~wide_op_sel(chip, opcode);
}

bool has_dpp_control(const Chip& chip, unsigned control) {
  if (control < dpp::wave_shl)
    return control < dpp::row_shl || control % 16 != 0;
  if (control == dpp::mirror_row || control == dpp::mirror_half_row)
    return true;
  if (control < dpp::mirror_row)
    return chip.has_dpp_wave_controls && control % 4 == 0;
  if (control < dpp::row_share)
    return chip.has_dpp_wave_controls && control <= dpp::broadcast31;
  if (control < dpp::row_xmask)
    return chip.family != Family::gfx9;
  return !chip.has_dpp_wave_controls && control < dpp::row_xmask + 16U;
}

OffsetRange offset_range(const Chip& chip, Opcode opcode) {
  const OpcodeInfo& row = info(opcode);
  if (row.source_count == 0 && !row.has(flag::load | flag::wave_sync))
    return {};
  switch (row.format) {
  case Format::smem: return row.sources[0].type == OperandType::b128 ? chip.scalar_buffer_offsets : chip.scalar_offsets;
  case Format::ds: return {0, row.has(flag::two_addresses) ? 0xff : 0xffff};
  case Format::flat: return chip.flat_offsets;
  case Format::global: return chip.global_offsets;
  case Format::scratch: return chip.scratch_offsets;
  case Format::mubuf:
  case Format::mtbuf: return chip.buffer_offsets;
  default: return {};
  }
}

unsigned constant_bus_limit(const Chip& chip, Opcode opcode) {
  bool wide_shift =
      opcode == Opcode::v_lshlrev_b64 || opcode == Opcode::v_lshrrev_b64 || opcode == Opcode::v_ashrrev_i64;
  return wide_shift ? 1 : chip.constant_bus_limit;
}

bool fits_32_bits(const Chip& chip, const Instruction& instruction) {
  const OpcodeInfo& row = info(instruction.opcode);
  const Modifiers& modifiers = instruction.modifiers;
  if (format_on(chip, instruction.opcode) >= Format::vop3 || modifiers.clamp || modifiers.omod)
    return false;
  if ((modifiers.neg || modifiers.abs) && !is_dpp16(instruction.encoding))
    return false;
  if (row.source_count >= 2 && !instruction.sources[vop::second_source(row)].is_vgpr())
    return false;
  Operand mask = instruction.definitions[row.format == Format::vopc ? 0 : 1];
  if (!mask.is_none() && mask != reg::vcc)
    return false;
  if (row.sources[2].type == OperandType::lane_mask && instruction.sources[2] != reg::vcc)
    return false;
  return chip.has_true16 ? halves_fit(instruction, row) : modifiers.op_sel == 0;
}

Encoding shortest_encoding(const Chip& chip, unsigned /*wave_size*/, const Instruction& instruction) {
  Encoding encoding = instruction.encoding;
  if (!is_vector_alu(info(instruction.opcode).format) || encoding == Encoding::sdwa || encoding == Encoding::dual)
    return encoding;
  bool narrow = fits_32_bits(chip, instruction) || !has_vop3_form(chip, instruction.opcode);
  if (is_dpp16(encoding))
    return narrow ? Encoding::dpp16 : Encoding::vop3_dpp16;
  if (is_dpp8(encoding))
    return narrow ? Encoding::dpp8 : Encoding::vop3_dpp8;
  return narrow ? Encoding::native : Encoding::vop3;
}

} // namespace lanec::amdgpu
