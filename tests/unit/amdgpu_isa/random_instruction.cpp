// Seeded instructions: draws every field at random, and keeps what operand_problem accepts.
#include "random_instruction.h"

#include "amdgpu/isa/rules.h"

#include <algorithm>

namespace lanec::amdgpu {

std::optional<Instruction> RandomInstructions::make(Opcode opcode, Encoding encoding) {
  for (unsigned attempts = 0; attempts < 20000; ++attempts)
    if (Instruction instruction = attempt(opcode, encoding); !operand_problem(chip_, wave_size_, instruction))
      return instruction;
  return std::nullopt;
}

Operand RandomInstructions::scalar_register(unsigned dwords) {
  constexpr Operand special[] = {reg::vcc, reg::vcc_hi, reg::m0, reg::null, reg::exec, reg::exec_hi, reg::ttmp(4)};
  if (one_in(4) && dwords != 3) // llvm-mc has no name for three trap temporaries
    return special[below(std::size(special))];
  return reg::sgpr(below(106) & (dwords > 2 ? ~3U : dwords > 1 ? ~1U : ~0U));
}

Operand RandomInstructions::constant(OperandType type) {
  Operand candidate = one_in(2) ? reg::integer(static_cast<int>(below(81)) - 16) : Operand{240} + below(9);
  return inline_constant(inline_constant_bits(candidate, type), type).value_or(reg::integer(1));
}

Operand RandomInstructions::operand(const OperandSpec& spec, bool in_agprs) {
  if (spec.optional && one_in(2))
    return reg::none;
  unsigned dwords = dword_count(spec.type, wave_size_);
  Operand vector = in_agprs ? reg::agpr(below(256)) : reg::vgpr(below(256));
  switch (spec.kind) {
  case OperandKind::none: return reg::none;
  case OperandKind::literal: return reg::literal;
  case OperandKind::vgpr: return reg::vgpr(below(256));
  case OperandKind::agpr: return reg::agpr(below(256));
  case OperandKind::vector: return vector;
  case OperandKind::vector_or_constant: return one_in(4) ? constant(spec.type) : vector;
  case OperandKind::scalar_register:
    return spec.type == OperandType::lane_mask && one_in(2) ? reg::vcc : scalar_register(dwords);
  case OperandKind::any:
    if (one_in(2))
      return reg::vgpr(below(256));
    [[fallthrough]];
  case OperandKind::scalar: break;
  }
  switch (below(8)) {
  case 0:
  case 1: return constant(spec.type);
  case 2: return reg::literal;
  case 3: return one_in(2) ? reg::scc : reg::shared_base + below(4);
  default: return scalar_register(dwords);
  }
}

uint32_t RandomInstructions::literal(const OpcodeInfo& row) {
  // High bits in a 16-bit literal print as .long, which would leave llvm-mc little to check.
  bool narrow = std::ranges::any_of(row.sources, is_16_bit, &OperandSpec::type) && !one_in(8);
  return one_in(8) ? below(64) : static_cast<uint32_t>(random_()) >> (narrow ? 16 : 0);
}

Modifiers RandomInstructions::modifiers(Opcode opcode, Encoding encoding) {
  const OpcodeInfo& row = info(opcode);
  uint64_t bits = one_in(4) ? 0 : random_();
  Modifiers result = Modifiers::from_word(bits & allowed_modifiers(chip_, opcode, encoding).word());
  if (allowed_modifiers(chip_, opcode, encoding).op_sel_hi != 0)
    result.op_sel_hi |= fixed_op_sel_hi(chip_, opcode);
  if (row.is_tied(2))
    result.op_sel = (result.op_sel & ~0b100U) | (result.op_sel & op_sel_destination) >> 1;
  if (row.format == Format::mimg && chip_.family < Family::gfx10)
    result.dim = 0;
  return result;
}

SdwaControls RandomInstructions::sdwa_controls(const Instruction& instruction) {
  const OpcodeInfo& row = info(instruction.opcode);
  SdwaControls controls;
  if (row.format != Format::vopc && !row.has(flag::from_fp8)) {
    controls.destination = static_cast<SdwaSelect>(below(7));
    controls.unused = static_cast<SdwaUnused>(below(3));
  }
  for (unsigned index = 0; index < 2 && index < row.source_count; ++index) {
    controls.sources[index] = static_cast<SdwaSelect>(below(7));
    controls.sign_extend |= (one_in(2) && !instruction.sources[index].is_inline_constant()) << index;
  }
  return controls;
}

int32_t RandomInstructions::immediate(const Instruction& instruction) {
  const OpcodeInfo& row = info(instruction.opcode);
  auto bits = static_cast<int32_t>(random_());
  if (instruction.encoding == Encoding::sdwa)
    return sdwa_controls(instruction).pack();
  if (is_dpp16(instruction.encoding))
    return Dpp16Controls::unpack(bits).pack();
  if (is_dpp8(instruction.encoding))
    return Dpp8Controls::unpack(bits).pack();
  if (row.has(flag::matrix) && chip_.addressable_agprs != 0)
    return MatrixControls::unpack(row.has(flag::tied) ? bits & 0xff : bits).pack();
  if (row.has(flag::truth_table))
    return bits & 0xff;
  if (row.has(flag::signed_immediate | flag::branch))
    return static_cast<int16_t>(bits);
  if (row.has(flag::has_immediate))
    return static_cast<uint16_t>(bits) >> below(16);
  OffsetRange range = offset_range(chip_, instruction.opcode);
  const int32_t choices[] = {0, range.min, range.max,
                             range.min + static_cast<int32_t>(below(range.max - range.min + 1))};
  return choices[below(std::size(choices))];
}

void RandomInstructions::separate_addresses(Instruction& instruction) {
  unsigned dwords = image_address_dwords(chip_, instruction);
  if (chip_.family != Family::gfx12 && one_in(2))
    return;
  // gfx12 has a place fewer in instructions that sample.
  unsigned places = chip_.max_image_addresses - (chip_.family == Family::gfx12 ? below(2) : 0);
  instruction.more_addresses.count = std::min(dwords, places) - 1;
  for (unsigned index = 0; index < instruction.more_addresses.count; ++index)
    instruction.more_addresses.vgprs[index] = below(256);
}

Instruction RandomInstructions::attempt(Opcode opcode, Encoding encoding) {
  const OpcodeInfo& row = info(opcode);
  Instruction instruction{.opcode = opcode, .encoding = encoding, .modifiers = modifiers(opcode, encoding)};
  bool has_agprs = chip_.addressable_agprs != 0;
  for (unsigned index = 0; index < row.definition_count; ++index)
    instruction.definitions[index] = operand(row.definitions[index], has_agprs && one_in(2));
  for (unsigned index = 0; index < row.source_count; ++index)
    instruction.sources[index] =
        row.is_tied(index) ? instruction.definitions[0] : operand(row.sources[index], has_agprs && one_in(2));
  if (row.has(flag::atomic) && row.format >= Format::mubuf && !instruction.definitions[0].is_none())
    instruction.definitions[0] = instruction.sources[3];
  if (has_literal(instruction))
    instruction.literal = literal(row);
  instruction.immediate = immediate(instruction);
  if (row.format == Format::mimg)
    separate_addresses(instruction);
  return instruction;
}

} // namespace lanec::amdgpu
