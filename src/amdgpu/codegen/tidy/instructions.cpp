// Small improvements that only become possible once registers are known.
#include "amdgpu/codegen/lane_masks.h"
#include "amdgpu/codegen/passes.h"

namespace lanec::amdgpu {

using Value = mir::Operand;
using enum Opcode;

namespace {

bool is_vgpr(const Value& operand) {
  return operand.is_physical() && Operand{operand.reg}.is_vgpr();
}

// A multiply-add into its own addend has a short form, which can also be paired.
void accumulate_in_place(mir::Function& function, mir::Instruction& instruction, Opcode accumulating) {
  if (instruction.modifiers != 0 || !instruction.source(2).same_as(instruction.result()) ||
      !is_vgpr(instruction.source(1)) || !has_opcode(subtarget_of(function).chip, accumulating))
    return;
  function.set_opcode(instruction, op(accumulating));
}

// The constant that each register is known to hold in the active lanes, within one block.
class HeldConstants {
public:
  // Returns true if the instruction only puts a constant where it already is.
  bool is_redundant(const mir::Instruction& instruction) {
    bool is_move = (instruction.is(op(v_mov_b32)) || instruction.is(op(s_mov_b32))) &&
                   instruction.source(0).is_constant() &&
                   (is_vgpr(instruction.result()) || Operand{instruction.result().reg}.is_sgpr());
    if (is_move && held_[instruction.result().reg] == entry(instruction.source(0)))
      return true;
    if (instruction.has(mir::side_effect))
      forget_all();
    for (const Value& result : instruction.definitions()) {
      if (result.overlaps(reg::exec.code, 2))
        forget_all();
      std::fill_n(held_.begin() + result.reg, result.units, is_move ? entry(instruction.source(0)) : 0);
    }
    return false;
  }

  void forget_all() { ++epoch_; }

private:
  uint64_t entry(const Value& constant) const { return epoch_ << 32 | constant.bits; }

  std::array<uint64_t, Operand::first_agpr + 256> held_{};
  uint64_t epoch_ = 1;
};

// Saving EXEC and narrowing it is one instruction. Mask arithmetic between the two reads the saved copy instead.
void fuse_exec_save(mir::Function& function, std::vector<mir::InstructionId>& instructions, size_t index) {
  const LaneMasks& masks = lane_masks(function);
  mir::Instruction& narrowing = function[instructions[index]];
  Value condition = narrowing.source(1);
  for (size_t before = index; before-- > 0 && before + 3 > index && instructions[before];) {
    mir::Instruction& earlier = function[instructions[before]];
    if (earlier.definition_count != 1 || earlier.result().overlaps(condition.reg, condition.units) ||
        earlier.result().overlaps(reg::exec.code, 2))
      return;
    Value saved = earlier.result();
    if (earlier.is(op(masks.move)) && earlier.source(0).same_as(masks.exec())) {
      std::span<mir::InstructionId> between(instructions.data() + before + 1, index - before - 1);
      if (llvm::any_of(between,
                       [&](mir::InstructionId id) { return function[id].result().overlaps(saved.reg, saved.units); }))
        return;
      function.set_opcode(earlier, op(masks.and_save_exec));
      earlier.source(0) = condition;
      for (mir::InstructionId id : between)
        for (Value& source : function[id].sources())
          source = source.same_as(masks.exec()) ? saved : source;
      instructions[index] = {};
      return;
    }
    if (!earlier.is(op(masks.bit_and)) && !earlier.is(op(masks.and_not)) && !earlier.is(op(masks.bit_or)))
      return;
  }
}

} // namespace

void tidy_instructions(mir::Function& function) {
  const LaneMasks& masks = lane_masks(function);
  HeldConstants constants;
  for (mir::Block& block : function.blocks) {
    constants.forget_all();
    for (size_t index = 0; index < block.instructions.size(); ++index) {
      mir::Instruction& instruction = function[block.instructions[index]];
      if (constants.is_redundant(instruction))
        block.instructions[index] = {};
      else if (instruction.is(op(v_fma_f32)))
        accumulate_in_place(function, instruction, v_fmac_f32);
      else if (instruction.is(op(v_fma_f64)))
        accumulate_in_place(function, instruction, v_fmac_f64);
      else if (instruction.is(op(masks.bit_and)) && instruction.result().same_as(masks.exec()))
        fuse_exec_save(function, block.instructions, index);
    }
    std::erase(block.instructions, mir::InstructionId());
  }
}

} // namespace lanec::amdgpu
