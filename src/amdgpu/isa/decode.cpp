// Machine code to instructions. Like the hardware, this ignores reserved bits and the fields that an opcode doesn't
// use.
#include "amdgpu/isa/decode.h"

#include "amdgpu/isa/layouts.h"
#include "amdgpu/isa/rules.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>

namespace lanec::amdgpu {
namespace {

using namespace layout;

// Each step returns false if the bits are no instruction that we know.
class Decoder {
public:
  Decoder(const Chip& chip, std::span<const uint32_t> code) : chip_(chip), available_(code.size()) {
    std::copy_n(code.begin(), std::min<size_t>(code.size(), Words::capacity), words_.dwords.begin());
  }

  std::optional<Decoded> run() {
    if (!dispatch() || !has_encoding(chip_, instruction_.opcode, instruction_.encoding))
      return std::nullopt;
    finish(instruction_);
    if (second_)
      finish(*second_);
    if (has_literal(instruction_) || (second_ && has_literal(*second_)))
      ++words_.count;
    if (words_.count > available_ || bad_operand_)
      return std::nullopt;
    return Decoded{instruction_, second_, 4 * words_.count};
  }

private:
  unsigned get(Field field) const { return words_.get(field); }
  int32_t get_signed(Field field) const { return llvm::SignExtend32(get(field), field.width); }

  bool select(Format format, unsigned number) {
    std::optional<Opcode> opcode = find_opcode(chip_, format, number);
    return opcode && select(*opcode);
  }

  bool select(Opcode opcode) {
    instruction_.opcode = opcode;
    row_ = &info(opcode);
    return has_opcode(chip_, opcode);
  }

  // The operand that a field of scalar or 9-bit codes names.
  Operand operand(unsigned code) {
    Operand result{static_cast<uint16_t>(exchange_m0_and_null(chip_, code))};
    bool known = result.is_vgpr() || result.is_scalar_register() || result.is_inline_constant() ||
                 result.is_aperture() || result.is_literal() || (result >= reg::vccz && result <= reg::scc);
    bad_operand_ |= !known;
    return result;
  }

  // The operand that a field of register numbers names, where the opcode says which file they count in.
  Operand of_kind(const OperandSpec& spec, unsigned number, bool in_agprs = false) {
    switch (spec.kind) {
    case OperandKind::none: return reg::none;
    case OperandKind::scalar:
    case OperandKind::scalar_register: return operand(number);
    case OperandKind::agpr: return reg::agpr(number);
    case OperandKind::vector: return in_agprs ? reg::agpr(number) : reg::vgpr(number);
    default: return reg::vgpr(number);
    }
  }

  void set_definition(unsigned number, bool in_agprs = false) {
    instruction_.definitions[0] = of_kind(row_->definitions[0], number, in_agprs);
  }
  void set_source(unsigned index, unsigned number, bool in_agprs = false) {
    instruction_.sources[index] = of_kind(row_->sources[index], number, in_agprs);
  }

  // Fills in the operands that have no field, and the literal.
  void finish(Instruction& instruction) const {
    const OpcodeInfo& row = info(instruction.opcode);
    for (unsigned index = 0; index < row.source_count; ++index) {
      Operand& source = instruction.sources[index];
      if (row.is_tied(index))
        source = instruction.definitions[0];
      else if (row.sources[index].kind == OperandKind::literal)
        source = reg::literal;
      else if (row.sources[index].type == OperandType::lane_mask && source.is_none())
        source = reg::vcc;
    }
    if (row.format != Format::vop3p)
      instruction.modifiers.op_sel = op_sel_with_accumulator(instruction);
    if (has_literal(instruction) && words_.count < Words::capacity)
      instruction.literal = words_.dwords[words_.count];
  }

  bool dispatch() {
    uint32_t first = words_.dwords[0];
    if (first < sop::sop2)
      return narrow_vector();
    if (first >> 30 == sop::sop2 >> 30)
      return scalar_alu(first);
    words_.count = 2;
    unsigned top = get(prefix);
    if (get(vop3p::prefix) == of(chip_, vop3p::prefixes))
      return packed_vector();
    if (top == of(chip_, vop3::prefixes))
      return wide_vector();
    if (top == vopd::prefix_value)
      return dual();
    if (top == of(chip_, smem).prefix)
      return scalar_memory(of(chip_, smem));
    if (top == Ds::prefix)
      return data_share(of(chip_, ds));
    if (top == of(chip_, flat).prefix)
      return flat_access(of(chip_, flat));
    for (Format format : {Format::mtbuf, Format::mubuf})
      if (const Buffer& fields = buffer(chip_, format);
          top == fields.prefix && get(fields.opcode) >= fields.first_opcode)
        return buffer_access(format, fields);
    return image_access();
  }

  bool scalar_alu(uint32_t first) {
    using namespace sop;
    // The formats nest: each longer pattern takes some opcodes of a shorter one.
    bool known = first >= sopp   ? select(Format::sopp, get(sopp_opcode))
                 : first >= sopc ? select(Format::sopc, get(sopc_opcode))
                 : first >= sop1 ? select(Format::sop1, get(sop1_opcode))
                 : first >= sopk ? select(Format::sopk, get(sopk_opcode))
                                 : select(Format::sop2, get(sop2_opcode));
    if (!known)
      return false;
    set_definition(get(destination));
    if (row_->format == Format::sopk || row_->format == Format::sopp) {
      set_source(0, get(destination));
      if (row_->has(flag::signed_immediate | flag::branch))
        instruction_.immediate = get_signed(immediate);
      else if (row_->has(flag::has_immediate))
        instruction_.immediate = static_cast<int32_t>(get(immediate));
      return true;
    }
    set_source(0, get(sources[0]));
    if (row_->format != Format::sop1)
      set_source(vop::second_source(*row_), get(sources[1]));
    if (row_->has(flag::has_immediate))
      instruction_.immediate = static_cast<int32_t>(get(sources[row_->source_count]));
    return true;
  }

  bool select_narrow() {
    unsigned number = get(vop::vop2_opcode);
    Format format = number == vop::vopc ? Format::vopc : number == vop::vop1 ? Format::vop1 : Format::vop2;
    if (format == Format::vopc)
      number = get(vop::vopc_opcode);
    else if (format == Format::vop1)
      number = first_vop1_number(chip_.family) + get(vop::vop1_opcode);
    else
      number += first_vop2_number;
    return select(format, number) && format_on(chip_, instruction_.opcode) == format;
  }

  bool narrow_vector() {
    if (!select_narrow())
      return false;
    if (row_->format != Format::vopc)
      set_definition(get(vop::destination));
    else if (!writes_only_exec())
      instruction_.definitions[0] = reg::vcc;
    if (row_->definition_count == 2)
      instruction_.definitions[1] = reg::vcc;
    set_source(vop::second_source(*row_), get(vop::source1));
    if (get(vop::source0) == vop::sdwa)
      return read_sdwa();
    if (!first_source(get(vop::source0), Encoding::dpp16, Encoding::dpp8))
      return false;
    if (chip_.has_true16) {
      split_half(instruction_.definitions[0], row_->definitions[0], op_sel_destination);
      for (unsigned index = 0; index < 3; ++index)
        split_half(instruction_.sources[index], row_->sources[index], 1U << index);
    }
    return true;
  }

  bool writes_only_exec() const { return row_->has(flag::writes_exec) && chip_.compares_write_only_exec; }

  void split_half(Operand& operand, const OperandSpec& spec, unsigned op_sel_bit) {
    if (is_16_bit(spec.type) && operand.is_vgpr() && operand.index() >= vop::high_half) {
      operand.code -= vop::high_half;
      instruction_.modifiers.op_sel |= op_sel_bit;
    }
  }

  void set_wide_source(unsigned index, unsigned code, bool in_agprs = false) {
    if (!row_->sources[index].exists() || row_->is_tied(index))
      return;
    Operand source = operand(code);
    in_agprs |= row_->sources[index].kind == OperandKind::agpr;
    instruction_.sources[index] = in_agprs && source.is_vgpr() ? reg::agpr(source.index()) : source;
  }

  // Reads source 0, from the DPP dword if `code` announces one.
  bool first_source(unsigned code, Encoding with_dpp16, Encoding with_dpp8) {
    if (code != vop::dpp16 && code != vop::dpp8 && code != vop::dpp8_fetch_inactive) {
      set_wide_source(0, code);
      return true;
    }
    Words dword{{words_.dwords[words_.count++]}};
    instruction_.sources[0] = reg::vgpr(dword.get(lanes::source0));
    if (code != vop::dpp16) {
      instruction_.encoding = with_dpp8;
      instruction_.immediate = Dpp8Controls{dword.get(lanes::selects), code == vop::dpp8_fetch_inactive}.pack();
      return true;
    }
    Dpp16Controls controls;
    controls.control = dword.get(lanes::control);
    controls.row_mask = dword.get(lanes::row_mask);
    controls.bank_mask = dword.get(lanes::bank_mask);
    controls.bound_control = dword.get(lanes::bound_control);
    controls.fetch_inactive = chip_.has_dpp8 && dword.get(lanes::fetch_inactive);
    instruction_.encoding = with_dpp16;
    instruction_.immediate = controls.pack();
    for (unsigned index = 0; index < 2 && with_dpp16 == Encoding::dpp16; ++index) {
      instruction_.modifiers.neg |= dword.get(lanes::neg[index]) << index;
      instruction_.modifiers.abs |= dword.get(lanes::abs[index]) << index;
    }
    return has_dpp_control(chip_, controls.control);
  }

  bool read_sdwa() {
    words_.count = 2;
    instruction_.encoding = Encoding::sdwa;
    SdwaControls controls;
    if (row_->format != Format::vopc) {
      controls.destination = static_cast<SdwaSelect>(get(sdwa::select));
      controls.unused = static_cast<SdwaUnused>(get(sdwa::unused));
      instruction_.modifiers.clamp = get(sdwa::clamp);
      instruction_.modifiers.omod = get(sdwa::omod);
    } else if (get(sdwa::has_compare_result) && !writes_only_exec()) {
      set_definition(get(sdwa::compare_result));
    }
    for (unsigned index = 0; index < 2 && index < row_->source_count; ++index) {
      const sdwa::Source& fields = sdwa::sources[index];
      unsigned number = get(index == 0 ? sdwa::source0 : vop::source1);
      instruction_.sources[index] = get(fields.is_scalar) ? operand(number) : reg::vgpr(number);
      controls.sources[index] = static_cast<SdwaSelect>(get(fields.select));
      controls.sign_extend |= get(fields.sign_extend) << index;
      instruction_.modifiers.neg |= get(fields.neg) << index;
      instruction_.modifiers.abs |= get(fields.abs) << index;
    }
    instruction_.immediate = controls.pack();
    return controls.is_valid();
  }

  // What VOP3 and VOP3P share.
  bool wide_operands() {
    instruction_.encoding = Encoding::vop3;
    if (!writes_only_exec())
      set_definition(get(vop3::destination));
    instruction_.modifiers.clamp = get(vop3::clamp);
    instruction_.modifiers.neg = get(vop3::neg);
    for (unsigned index = 1; index < 3; ++index)
      set_wide_source(index, get(vop3::sources[index]));
    return first_source(get(vop3::sources[0]), Encoding::vop3_dpp16, Encoding::vop3_dpp8);
  }

  bool wide_vector() {
    if (!select(Format::vop3, get(vop3::opcode)))
      return false;
    if (row_->definition_count == 2) {
      instruction_.definitions[1] = operand(get(vop3::carry));
    } else {
      instruction_.modifiers.abs = get(vop3::abs);
      instruction_.modifiers.op_sel = get(vop3::op_sel);
    }
    instruction_.modifiers.omod = get(vop3::omod);
    if (!wide_operands())
      return false;
    if (Modifiers& modifiers = instruction_.modifiers; row_->has(flag::truth_table)) {
      instruction_.immediate = static_cast<int32_t>(modifiers.neg | modifiers.abs << 3 | modifiers.omod << 6);
      modifiers.neg = modifiers.abs = modifiers.omod = 0;
    }
    return true;
  }

  bool packed_vector() {
    if (get(vop3p::opcode) == mfma::scales_number)
      return scaled_matrix();
    if (!select(Format::vop3p, get(vop3p::opcode)))
      return false;
    if (mfma::is_used(chip_, *row_))
      return matrix();
    Modifiers& modifiers = instruction_.modifiers;
    modifiers.op_sel = get(vop3p::op_sel);
    modifiers.op_sel_hi = get(vop3p::op_sel_hi) | get(vop3p::third_op_sel_hi) << 2;
    if (row_->has(flag::mixed))
      modifiers.abs = get(vop3p::neg_hi);
    else
      modifiers.neg_hi = get(vop3p::neg_hi);
    return wide_operands();
  }

  bool matrix() {
    instruction_.encoding = Encoding::vop3;
    bool result_in_agprs = !chip_.has_unified_vector_file || get(mfma::result_in_agprs);
    set_definition(get(vop3::destination), result_in_agprs);
    for (unsigned index = 0; index < 2; ++index)
      set_wide_source(index, get(vop3::sources[index]), get(mfma::factor_in_agprs[index]));
    set_wide_source(2, get(vop3::sources[2]), result_in_agprs && !row_->has(flag::tied));
    instruction_.immediate =
        MatrixControls{uint8_t(get(mfma::cbsz)), uint8_t(mfma::has_formats(*row_) ? 0 : get(mfma::abid)),
                       uint8_t(get(mfma::blgp))}
            .pack();
    return true;
  }

  bool scaled_matrix() {
    Words scales = std::exchange(words_, {.dwords = {words_.dwords[2], words_.dwords[3]}, .count = 4});
    if (get(vop3p::prefix) != scales.get(vop3p::prefix) ||
        !select(Format::vop3p, mfma::first_scaled_number + get(vop3p::opcode)))
      return false;
    set_wide_source(3, scales.get(vop3::sources[0]));
    set_wide_source(4, scales.get(vop3::sources[1]));
    instruction_.modifiers.op_sel = scales.get(vop3p::op_sel) & 3;
    instruction_.modifiers.op_sel_hi = scales.get(vop3p::op_sel_hi);
    return matrix();
  }

  bool dual() {
    unsigned x_destination = get(vopd::x_destination);
    if (!dual_half(vopd::y, get(vopd::y_destination) << 1 | (~x_destination & 1)))
      return false;
    second_ = std::exchange(instruction_, {});
    return dual_half(vopd::x, x_destination);
  }

  bool dual_half(const vopd::Half& half, unsigned destination) {
    const auto* operation = std::ranges::find(vopd::operations, get(half.opcode), &vopd::Operation::number);
    if (operation == std::end(vopd::operations) || !select(operation->opcode))
      return false;
    instruction_.encoding = Encoding::dual;
    set_definition(destination);
    set_wide_source(0, get(half.source0));
    set_source(vop::second_source(*row_), get(half.source1));
    return true;
  }

  // Comes after the destination is set, since an atomic has one only if the first bit asks for it.
  void read_cache(const CacheBits& positions) {
    unsigned bits = 0;
    for (unsigned index = 0; index < positions.size(); ++index)
      if (positions[index] != 0)
        bits |= get(bit(positions[index])) << index;
    if (row_->has(flag::atomic) && (bits & 1) == 0)
      instruction_.definitions[0] = reg::none;
    instruction_.modifiers.cache = row_->has(flag::atomic) ? bits & ~1U : bits;
    // A cache control ignores the bits that it has no use for. llc sets glc on gfx90a's buffer_wbl2.
    if (!row_->has(flag::load | flag::store))
      instruction_.modifiers.cache &= allowed_modifiers(chip_, instruction_.opcode, Encoding::native).cache;
  }

  bool scalar_memory(const Smem& fields) {
    if (!select(Format::smem, get(fields.opcode)))
      return false;
    set_definition(get(Smem::destination));
    if (row_->source_count == 0)
      return true;
    set_source(0, get(Smem::base) << 1);
    if (row_->has(flag::prefetch))
      instruction_.modifiers.offset1 = get(Smem::destination);
    read_cache(fields.cache);
    bool has_offset = !fields.has_offset.exists() || get(fields.has_offset);
    if (has_offset)
      instruction_.immediate = get_signed(fields.offset);
    if (fields.has_soffset.exists() ? get(fields.has_soffset) : operand(get(Smem::soffset)) != reg::null)
      set_source(1, get(Smem::soffset));
    else if (!has_offset)
      set_source(1, get(fields.offset) & Smem::soffset.mask());
    return true;
  }

  bool data_share(const Ds& fields) {
    if (!select(Format::ds, get(fields.opcode)))
      return false;
    set_definition(get(Ds::destination), get(fields.in_agprs));
    for (unsigned index = 0; index < 3; ++index)
      set_source(index, get(Ds::sources[index]), get(fields.in_agprs));
    bool two_addresses = row_->has(flag::two_addresses);
    instruction_.immediate = static_cast<int32_t>(get(two_addresses ? Ds::offset0 : Ds::offset));
    instruction_.modifiers.offset1 = two_addresses ? get(Ds::offset1) : 0;
    instruction_.modifiers.gds = row_->has(flag::wave_sync) ? 0 : get(fields.gds);
    return true;
  }

  bool flat_access(const Flat& fields) {
    words_.count = fields.dwords;
    unsigned segment = get(fields.segment);
    unsigned number = get(fields.opcode) | get(fields.lds) << fields.opcode.width;
    if (segment >= std::size(Flat::segments) || !select(Flat::segments[segment], number))
      return false;
    unsigned saddr = get(fields.saddr);
    if (saddr != fields.no_saddr && saddr != Flat::no_registers)
      set_source(1, saddr);
    bool scratch_has_vaddr = fields.has_vaddr.exists() ? get(fields.has_vaddr) : saddr == fields.no_saddr;
    if (row_->format != Format::scratch || scratch_has_vaddr)
      set_source(0, get(fields.vaddr));
    set_source(2, get(fields.data), get(fields.in_agprs));
    set_definition(get(fields.destination), get(fields.in_agprs));
    instruction_.immediate = get_signed(fields.offset);
    read_cache(fields.cache);
    return true;
  }

  bool buffer_access(Format format, const Buffer& fields) {
    words_.count = fields.dwords;
    if (!select(format, (get(fields.opcode) | get(fields.opcode_top) << fields.opcode.width) - fields.first_opcode))
      return false;
    Modifiers& modifiers = instruction_.modifiers;
    modifiers.offen = get(fields.offen);
    modifiers.idxen = get(fields.idxen);
    modifiers.format = format == Format::mtbuf ? get(fields.format) : 0;
    modifiers.lds = get(fields.lds);
    modifiers.tfe = get(fields.tfe);
    if (!modifiers.lds)
      set_definition(get(fields.data), get(fields.in_agprs));
    if (modifiers.offen || modifiers.idxen)
      set_source(0, get(fields.vaddr));
    set_source(1, get(fields.resource) << fields.resource_shift);
    set_source(2, get(fields.soffset));
    set_source(3, get(fields.data), get(fields.in_agprs));
    instruction_.immediate = static_cast<int32_t>(get(fields.offset));
    read_cache(fields.cache);
    return !has_literal(instruction_);
  }

  bool image_access() {
    const Image& common = of(chip_, images);
    if (!select(Format::mimg, get(common.opcode) | get(common.opcode_top) << common.opcode.width))
      return false;
    const Image& fields = image(chip_, *row_);
    if (get(prefix) != fields.prefix || get(fields.r128))
      return false;
    Modifiers& modifiers = instruction_.modifiers;
    modifiers.dmask = get(fields.dmask);
    modifiers.dim = get(fields.dim);
    modifiers.da = get(fields.da);
    modifiers.unorm = get(fields.unorm);
    modifiers.a16 = get(fields.a16);
    modifiers.d16 = get(fields.d16);
    modifiers.tfe = get(fields.tfe);
    modifiers.lwe = get(fields.lwe);
    set_definition(get(fields.data), get(fields.in_agprs));
    set_source(0, get(fields.vaddr));
    set_source(1, get(fields.resource) << fields.descriptor_shift);
    set_source(2, get(fields.sampler) << fields.descriptor_shift);
    set_source(3, get(fields.data), get(fields.in_agprs));
    read_cache(fields.cache);
    return image_addresses(fields) && !has_literal(instruction_);
  }

  bool image_addresses(const Image& fields) {
    unsigned more_dwords = get(fields.address_dwords);
    words_.count = fields.dwords + more_dwords;
    if (more_dwords == 0 && !fields.always_separates_addresses())
      return true;
    ImageAddresses& addresses = instruction_.more_addresses;
    addresses.count = std::min<unsigned>(image_address_dwords(chip_, instruction_), fields.address_places) - 1;
    for (unsigned index = 0; index < addresses.count; ++index)
      addresses.vgprs[index] = get(fields.more_address(index));
    return fields.always_separates_addresses() || more_dwords == (addresses.count + 3U) / 4;
  }

  const Chip& chip_;
  const size_t available_;
  Words words_;
  const OpcodeInfo* row_ = nullptr;
  Instruction instruction_;
  std::optional<Instruction> second_;
  bool bad_operand_ = false;
};

} // namespace

std::optional<Decoded> decode(const Chip& chip, std::span<const uint32_t> code) {
  return Decoder(chip, code).run();
}

} // namespace lanec::amdgpu
