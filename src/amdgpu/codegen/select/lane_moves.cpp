// A DPP move that writes every lane is an operand that its user can read from the other lane by itself. The two must be
// in one block, so that the same lanes are active.
#include "amdgpu/codegen/select/selector.h"

#include "amdgpu/isa/rules.h"
#include "analysis/users.h"

namespace lanec::amdgpu {

namespace {

bool is_lane_move(const mir::Instruction& instruction) {
  return instruction.is(op(Opcode::v_mov_b32)) && (instruction.flags & uses_dpp16) != 0 &&
         instruction.sources().size() == 1;
}

// The short form with two VGPR sources, which has DPP on every chip.
bool may_read_other_lane(const Chip& chip, const mir::Instruction& user, Opcode opcode) {
  auto is_vgpr = [](const mir::Operand& operand) {
    return operand.is_value() && operand.bank != bank::scalar && operand.flags == 0;
  };
  return user.definition_count == 1 && user.sources().size() == 2 && llvm::all_of(user.operands(), is_vgpr) &&
         user.modifiers == 0 && user.flags < uses_sdwa && has_opcode(chip, opcode) &&
         format_on(chip, opcode) == Format::vop2 && has_encoding(chip, opcode, Encoding::dpp16) &&
         !is_16_bit(info(opcode).sources[0].type) && !is_16_bit(info(opcode).sources[1].type);
}

} // namespace

void fold_lane_moves(mir::Function& function) {
  const Chip& chip = subtarget_of(function).chip;
  Table<mir::ValueId, uint32_t> uses = analysis::count_uses(function);
  Table<mir::ValueId, mir::BlockId> moved_in(function.values.size());
  for (mir::BlockId block : function.block_ids()) {
    for (mir::InstructionId id : function[block].instructions) {
      mir::Instruction& user = function[id];
      if (is_lane_move(user) && uses[user.result().value()] == 1)
        moved_in[user.result().value()] = block;
      if (!user.has(mir::machine) || user.sources().size() != 2)
        continue;
      const OpcodeInfo& row = info(machine_opcode(user));
      for (unsigned side = 0; side < (row.has(flag::commutative) ? 2 : 1); ++side) {
        mir::Operand moved = user.source(side);
        Opcode opcode = side == 0 ? machine_opcode(user) : row.swapped;
        if (!moved.is_value() || moved_in[moved.value()] != block || moved.bank != user.operands()[0].bank ||
            !may_read_other_lane(chip, user, opcode))
          continue;
        const mir::Instruction& move = *function.definition_of(moved);
        user.source(1) = user.source(1 - side);
        user.source(0) = move.source(0);
        user.flags |= uses_dpp16;
        user.immediate = move.immediate;
        function.set_opcode(user, op(opcode));
        break;
      }
    }
  }
}

} // namespace lanec::amdgpu
