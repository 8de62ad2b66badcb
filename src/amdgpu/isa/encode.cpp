// Instructions to machine code.
#include "amdgpu/isa/encode.h"

#include "amdgpu/isa/layouts.h"
#include "amdgpu/isa/rules.h"
#include "support/error.h"

#include <algorithm>

namespace lanec::amdgpu {
namespace {

using namespace layout;

class Encoder {
public:
  Encoder(const Chip& chip, const Instruction& instruction)
      : chip_(chip), instruction_(instruction), row_(info(instruction.opcode)), modifiers_(instruction.modifiers),
        number_(row_.number(chip.family)) {
    if (!has_opcode(chip, instruction.opcode))
      internal_error(llvm::Twine(chip.name) + " has no " + row_.name);
  }

  Words run() {
    if (is_vector_alu(row_.format))
      vector_alu();
    else if (is_scalar_alu(row_.format))
      scalar_alu();
    else
      memory();
    if (has_literal(instruction_))
      words_.dwords[words_.count++] = instruction_.literal;
    return words_;
  }

  void dual_half(Words& words, const vopd::Half& half) const {
    std::optional<unsigned> number = vopd::number_of(instruction_.opcode);
    if (!number)
      internal_error(llvm::Twine(row_.name) + " can't be half of a pair");
    words.put(half.opcode, *number);
    words.put(half.source0, source(0));
    words.put(half.source1, source(vop::second_source(row_)));
  }

private:
  // A field takes the low bits of this, so it also serves where only VGPRs can stand.
  unsigned code_of(Operand operand) const {
    if (operand.is_none())
      return 0;
    return operand.is_agpr() ? reg::vgpr(operand.index()).code : exchange_m0_and_null(chip_, operand.code);
  }
  unsigned source(unsigned index) const { return code_of(instruction_.sources[index]); }
  unsigned definition(unsigned index = 0) const { return code_of(instruction_.definitions[index]); }
  void put(Field field, unsigned value) { words_.put(field, value); }

  void scalar_alu() {
    using namespace sop;
    switch (row_.format) {
    case Format::sop1:
      start_scalar(sop1, sop1_opcode);
      put(destination, definition());
      return put(sources[0], row_.has(flag::has_immediate) ? instruction_.immediate : source(0));
    case Format::sop2:
      start_scalar(sop2, sop2_opcode);
      put(destination, definition());
      put(sources[0], source(0));
      return put(sources[1], source(vop::second_source(row_)));
    case Format::sopc:
      start_scalar(sopc, sopc_opcode);
      put(sources[0], source(0));
      return put(sources[1], row_.has(flag::has_immediate) ? instruction_.immediate : source(1));
    case Format::sopk:
      start_scalar(sopk, sopk_opcode);
      if (!has_literal(instruction_))
        put(destination, row_.definition_count != 0 ? definition() : source(0));
      return put(immediate, instruction_.immediate);
    default: start_scalar(sopp, sopp_opcode); return put(immediate, instruction_.immediate);
    }
  }

  void start_scalar(uint32_t pattern, Field opcode) {
    words_.dwords[0] = pattern;
    put(opcode, number_);
  }

  void vector_alu() {
    if (!is_wide(chip_, instruction_.opcode, instruction_.encoding))
      return narrow_vector();
    words_.count = 2;
    for (unsigned index = 1; index < 3; ++index)
      if (!row_.is_tied(index))
        put(vop3::sources[index], source(index));
    put(vop3::sources[0], first_source(source(0)));
    if (mfma::is_used(chip_, row_))
      matrix();
    else if (row_.format == Format::vop3p)
      packed_vector();
    else
      wide_vector();
  }

  unsigned with_half(unsigned code, unsigned op_sel_bit) const {
    return (modifiers_.op_sel & op_sel_bit) != 0 ? code | vop::high_half : code;
  }

  void narrow_vector() {
    Format format = format_on(chip_, instruction_.opcode);
    if (format == Format::vopc) {
      put(vop::vop2_opcode, vop::vopc);
      put(vop::vopc_opcode, number_);
    } else {
      put(vop::destination, with_half(definition(), op_sel_destination));
    }
    if (format == Format::vop1) {
      put(vop::vop2_opcode, vop::vop1);
      put(vop::vop1_opcode, number_ - first_vop1_number(chip_.family));
    } else {
      unsigned second = vop::second_source(row_);
      put(vop::source1, with_half(source(second), 1U << second));
    }
    if (format == Format::vop2)
      put(vop::vop2_opcode, number_ - first_vop2_number);
    put(vop::source0, first_source(with_half(source(0), 1)));
  }

  // What stands in the field of source 0. SDWA and DPP move the operand to a dword that this appends.
  unsigned first_source(unsigned code) {
    if (instruction_.encoding <= Encoding::vop3)
      return code;
    if (instruction_.encoding == Encoding::sdwa)
      return append_sdwa(code);
    if (instruction_.encoding == Encoding::dual)
      internal_error(llvm::Twine(row_.name) + " lacks the other half of its pair");
    Words controls;
    controls.put(lanes::source0, code);
    unsigned marker = is_dpp8(instruction_.encoding) ? put_dpp8(controls) : put_dpp16(controls);
    words_.dwords[words_.count++] = controls.dwords[0];
    return marker;
  }

  unsigned put_dpp8(Words& dword) const {
    Dpp8Controls controls = Dpp8Controls::unpack(instruction_.immediate);
    dword.put(lanes::selects, controls.selects);
    return controls.fetch_inactive ? vop::dpp8_fetch_inactive : vop::dpp8;
  }

  unsigned put_dpp16(Words& dword) const {
    Dpp16Controls controls = Dpp16Controls::unpack(instruction_.immediate);
    dword.put(lanes::control, controls.control);
    dword.put(lanes::fetch_inactive, controls.fetch_inactive);
    dword.put(lanes::bound_control, controls.bound_control);
    dword.put(lanes::bank_mask, controls.bank_mask);
    dword.put(lanes::row_mask, controls.row_mask);
    for (unsigned index = 0; index < 2 && instruction_.encoding == Encoding::dpp16; ++index) {
      dword.put(lanes::neg[index], modifiers_.neg >> index);
      dword.put(lanes::abs[index], modifiers_.abs >> index);
    }
    return vop::dpp16;
  }

  unsigned append_sdwa(unsigned code) {
    SdwaControls controls = SdwaControls::unpack(instruction_.immediate);
    words_.count = 2;
    put(sdwa::source0, code);
    if (row_.format != Format::vopc) {
      put(sdwa::select, static_cast<unsigned>(controls.destination));
      put(sdwa::unused, static_cast<unsigned>(controls.unused));
      put(sdwa::clamp, modifiers_.clamp);
      put(sdwa::omod, modifiers_.omod);
    } else if (Operand result = instruction_.definitions[0]; !result.is_none() && result != reg::vcc) {
      put(sdwa::compare_result, definition());
      put(sdwa::has_compare_result, 1);
    }
    for (unsigned index = 0; index < 2 && index < row_.source_count; ++index) {
      const sdwa::Source& fields = sdwa::sources[index];
      put(fields.select, static_cast<unsigned>(controls.sources[index]));
      put(fields.sign_extend, controls.sign_extend >> index);
      put(fields.neg, modifiers_.neg >> index);
      put(fields.abs, modifiers_.abs >> index);
      put(fields.is_scalar, !instruction_.sources[index].is_vgpr());
    }
    return vop::sdwa;
  }

  void wide_vector() {
    put(prefix, of(chip_, vop3::prefixes));
    put(vop3::opcode, number_);
    bool only_exec = row_.has(flag::writes_exec) && chip_.compares_write_only_exec;
    put(vop3::destination, only_exec ? reg::exec.code : definition());
    if (row_.definition_count == 2) {
      put(vop3::carry, definition(1));
    } else {
      put(vop3::abs, modifiers_.abs);
      put(vop3::op_sel, modifiers_.op_sel & (row_.is_tied(2) ? ~op_sel_accumulator : ~0U));
    }
    put(vop3::clamp, modifiers_.clamp);
    put(vop3::omod, modifiers_.omod);
    put(vop3::neg, modifiers_.neg);
    if (row_.has(flag::truth_table)) {
      put(vop3::neg, instruction_.immediate);
      put(vop3::abs, instruction_.immediate >> 3);
      put(vop3::omod, instruction_.immediate >> 6);
    }
  }

  void start_packed() {
    put(vop3p::prefix, of(chip_, vop3p::prefixes));
    put(vop3p::opcode, number_);
    put(vop3::destination, definition());
  }

  void packed_vector() {
    start_packed();
    unsigned op_sel_hi = modifiers_.op_sel_hi | fixed_op_sel_hi(chip_, instruction_.opcode);
    put(vop3p::op_sel, modifiers_.op_sel);
    put(vop3p::op_sel_hi, op_sel_hi);
    put(vop3p::third_op_sel_hi, op_sel_hi >> 2);
    put(vop3p::neg_hi, row_.has(flag::mixed) ? modifiers_.abs : modifiers_.neg_hi);
    put(vop3::neg, modifiers_.neg);
    put(vop3::clamp, modifiers_.clamp);
  }

  void matrix() {
    start_packed();
    MatrixControls controls = MatrixControls::unpack(instruction_.immediate);
    put(mfma::cbsz, controls.cbsz);
    put(mfma::abid, controls.abid);
    put(mfma::blgp, controls.blgp);
    put(mfma::result_in_agprs, chip_.has_unified_vector_file && instruction_.definitions[0].is_agpr());
    for (unsigned index = 0; index < 2; ++index)
      put(mfma::factor_in_agprs[index], instruction_.sources[index].is_agpr());
    if (row_.has(flag::scaled))
      prepend_scales();
  }

  void prepend_scales() {
    put(mfma::abid, 1);
    words_ = {.dwords = {0, 0, words_.dwords[0], words_.dwords[1]}, .count = 4};
    put(vop3p::prefix, of(chip_, vop3p::prefixes));
    put(vop3p::opcode, mfma::scales_number);
    put(vop3::sources[0], source(3));
    put(vop3::sources[1], source(4));
    put(vop3p::op_sel, modifiers_.op_sel);
    put(vop3p::op_sel_hi, modifiers_.op_sel_hi);
  }

  void memory() {
    switch (row_.format) {
    case Format::smem: return scalar_memory(of(chip_, smem));
    case Format::ds: return data_share(of(chip_, ds));
    case Format::mubuf:
    case Format::mtbuf: return buffer_access(buffer(chip_, row_.format));
    case Format::mimg: return image_access(image(chip_, row_));
    default: return flat_access(of(chip_, flat));
    }
  }

  void put_cache(const CacheBits& positions) {
    for (unsigned bits = cache_with_return_bit(instruction_); bits != 0; bits &= bits - 1)
      if (unsigned position = positions[std::countr_zero(bits)]; position != 0)
        put(bit(position), 1);
  }

  bool moves_agprs() const {
    return instruction_.definitions[0].is_agpr() || std::ranges::any_of(instruction_.sources, &Operand::is_agpr);
  }

  void scalar_memory(const Smem& fields) {
    words_.count = 2;
    put(prefix, fields.prefix);
    put(fields.opcode, number_);
    put(Smem::destination, row_.has(flag::prefetch) ? modifiers_.offset1 : definition());
    if (row_.source_count == 0)
      return;
    put(Smem::base, source(0) >> 1);
    put_cache(fields.cache);
    bool has_soffset = !instruction_.sources[1].is_none();
    if (has_soffset && fields.has_offset.exists() && instruction_.immediate == 0)
      return put(fields.offset, source(1));
    put(fields.offset, instruction_.immediate);
    put(fields.has_offset, 1);
    put(fields.has_soffset, has_soffset);
    put(Smem::soffset, has_soffset || fields.has_soffset.exists() ? source(1) : code_of(reg::null));
  }

  void data_share(const Ds& fields) {
    words_.count = 2;
    put(prefix, Ds::prefix);
    put(fields.opcode, number_);
    put(Ds::offset, instruction_.immediate);
    put(Ds::offset1, modifiers_.offset1);
    put(fields.gds, modifiers_.gds);
    put(bit(fields.opcode.start - 1), row_.has(flag::wave_sync));
    put(fields.in_agprs, moves_agprs());
    put(Ds::destination, definition());
    for (unsigned index = 0; index < 3; ++index)
      put(Ds::sources[index], source(index));
  }

  unsigned saddr(const Flat& fields) const {
    if (!instruction_.sources[1].is_none())
      return source(1);
    if (row_.format == Format::flat && !chip_.has_null_register)
      return 0;
    bool no_registers = row_.format == Format::scratch && instruction_.sources[0].is_none();
    return no_registers && !fields.has_vaddr.exists() ? Flat::no_registers : fields.no_saddr;
  }

  void flat_access(const Flat& fields) {
    words_.count = fields.dwords;
    put(prefix, fields.prefix);
    put(fields.opcode, number_);
    put(fields.lds, number_ >> fields.opcode.width);
    put(fields.segment, std::ranges::find(Flat::segments, row_.format) - Flat::segments);
    put(fields.offset, instruction_.immediate);
    put(fields.destination, definition());
    put(fields.vaddr, source(0));
    put(fields.saddr, saddr(fields));
    put(fields.data, source(2));
    put(fields.has_vaddr, row_.format == Format::scratch && !instruction_.sources[0].is_none());
    put(fields.in_agprs, moves_agprs());
    put_cache(fields.cache);
  }

  void buffer_access(const Buffer& fields) {
    words_.count = fields.dwords;
    put(prefix, fields.prefix);
    put(fields.opcode, fields.first_opcode + number_);
    put(fields.opcode_top, number_ >> fields.opcode.width);
    put(fields.offset, instruction_.immediate);
    put(fields.data, code_of(shared_data(instruction_)));
    put(fields.vaddr, source(0));
    put(fields.resource, source(1) >> fields.resource_shift);
    put(fields.soffset, source(2));
    put(fields.offen, modifiers_.offen);
    put(fields.idxen, modifiers_.idxen);
    // gfx12 has the field in untyped accesses too, where llvm-mc keeps it from being the invalid format 0.
    put(fields.format, row_.format == Format::mtbuf ? modifiers_.format : 1);
    put(fields.lds, modifiers_.lds);
    put(fields.tfe, modifiers_.tfe);
    put(fields.in_agprs, moves_agprs());
    put_cache(fields.cache);
  }

  void image_access(const Image& fields) {
    put(prefix, fields.prefix);
    put(fields.opcode, number_);
    put(fields.opcode_top, number_ >> fields.opcode.width);
    put(fields.data, code_of(shared_data(instruction_)));
    put(fields.resource, source(1) >> fields.descriptor_shift);
    put(fields.sampler, source(2) >> fields.descriptor_shift);
    put(fields.dmask, modifiers_.dmask);
    put(fields.dim, modifiers_.dim);
    put(fields.da, modifiers_.da);
    put(fields.unorm, modifiers_.unorm);
    put(fields.a16, modifiers_.a16);
    put(fields.d16, modifiers_.d16);
    put(fields.tfe, modifiers_.tfe);
    put(fields.lwe, modifiers_.lwe);
    put(fields.in_agprs, moves_agprs());
    put_cache(fields.cache);

    ImageAddresses addresses = separate_addresses(chip_, instruction_);
    put(fields.vaddr, source(0));
    for (unsigned index = 0; index < addresses.count; ++index)
      put(fields.more_address(index), addresses.vgprs[index]);
    put(fields.address_dwords, (addresses.count + 3) / 4);
    words_.count = fields.dwords + words_.get(fields.address_dwords);
  }

  const Chip& chip_;
  const Instruction& instruction_;
  const OpcodeInfo& row_;
  const Modifiers modifiers_;
  const unsigned number_;
  Words words_;
};

void append(const Words& words, llvm::SmallVectorImpl<uint32_t>& code) {
  for (unsigned index = 0; index < words.count; ++index)
    code.push_back(words.dwords[index]);
}

} // namespace

void encode(const Chip& chip, const Instruction& instruction, llvm::SmallVectorImpl<uint32_t>& code) {
  append(Encoder(chip, instruction).run(), code);
}

void encode_dual(const Chip& chip, const Instruction& x, const Instruction& y, llvm::SmallVectorImpl<uint32_t>& code) {
  Words words{.count = 2};
  words.put(prefix, vopd::prefix_value);
  Encoder(chip, x).dual_half(words, vopd::x);
  Encoder(chip, y).dual_half(words, vopd::y);
  words.put(vopd::x_destination, x.definitions[0].index());
  words.put(vopd::y_destination, y.definitions[0].index() >> 1);
  if (has_literal(x) || has_literal(y))
    words.dwords[words.count++] = has_literal(x) ? x.literal : y.literal;
  append(words, code);
}

unsigned encoded_size(const Chip& chip, const Instruction& instruction) {
  return 4 * Encoder(chip, instruction).run().count;
}

} // namespace lanec::amdgpu
