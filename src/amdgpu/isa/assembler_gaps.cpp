// Legal instructions that llvm-mc 22 has no syntax for, or assembles to other bits.
#include "amdgpu/isa/assembler_gaps.h"

#include "amdgpu/isa/layouts.h"

namespace lanec::amdgpu {
namespace {

bool can_express_halves(const Chip& chip, const Instruction& instruction) {
  unsigned op_sel = instruction.modifiers.op_sel;
  if (op_sel == 0 || !chip.has_true16 || has_op_sel_syntax(chip, instruction))
    return true;
  // That leaves the suffix .h, which only VGPRs take.
  for (unsigned index = 0; index < 3; ++index)
    if ((op_sel >> index & 1) != 0 && !instruction.sources[index].is_vgpr())
      return false;
  return chip.assembly_names_halves;
}

bool can_express_literal(const Instruction& instruction, unsigned index) {
  OperandType type = info(instruction.opcode).sources[index].type;
  if (is_16_bit(type) && instruction.literal > UINT16_MAX)
    return false;
  // It can't parse lit() here.
  if (instruction.opcode == Opcode::v_dot2acc_f32_f16 && instruction.encoding != Encoding::dual &&
      looks_inline(instruction.literal, type))
    return false;
  // It refuses neg and abs on the bits of a double, and ignores lit() under them.
  bool modified = ((instruction.modifiers.neg | instruction.modifiers.abs) >> index & 1) != 0;
  return !modified || (type != OperandType::f64 && !looks_inline(instruction.literal, type));
}

bool can_express_constants(const Instruction& instruction) {
  for (unsigned index = 0; index < 3; ++index)
    if (instruction.sources[index].is_literal() && !can_express_literal(instruction, index))
      return false;
  // It refuses this accumulator in several WMMA instructions.
  return !info(instruction.opcode).has(flag::matrix) || instruction.sources[2] != reg::inverse_two_pi;
}

bool can_express_atomic(const Chip& chip, const Instruction& instruction) {
  // It takes this hint for the "bypass" of loads and stores, which atomics lack.
  if (chip.family == Family::gfx12)
    return layout::cache_with_return_bit(instruction) != (cache::hint_last_use | cache::scope_system);
  switch (instruction.opcode) {
  // With AGPRs, it drops sc1 from these or refuses them.
  case Opcode::flat_atomic_add_f64:
  case Opcode::flat_atomic_min_f64:
  case Opcode::flat_atomic_max_f64:
  case Opcode::global_atomic_add_f32:
  case Opcode::global_atomic_pk_add_f16:
  case Opcode::global_atomic_add_f64:
  case Opcode::global_atomic_min_f64:
  case Opcode::global_atomic_max_f64: return chip.family != Family::gfx942 || !instruction.definitions[0].is_agpr();
  default: return true;
  }
}

} // namespace

bool assembler_can_express(const Chip& chip, const Instruction& instruction) {
  const OpcodeInfo& row = info(instruction.opcode);
  if (!can_express_constants(instruction))
    return false;
  if (is_vector_alu(row.format))
    return can_express_halves(chip, instruction);
  return !row.has(flag::atomic) || can_express_atomic(chip, instruction);
}

bool has_op_sel_syntax(const Chip& chip, const Instruction& instruction) {
  if (instruction.opcode == Opcode::v_cndmask_b16 || !layout::is_wide(chip, instruction.opcode, instruction.encoding))
    return false;
  return chip.assembly_names_halves || info(instruction.opcode).has(flag::op_sel | flag::from_fp8 | flag::picks_parts);
}

bool looks_inline(uint32_t literal, OperandType type) {
  return inline_constant(literal, type) || inline_constant(literal, OperandType::b32) ||
         inline_constant(literal_bits(literal, type), type);
}

} // namespace lanec::amdgpu
