#include "regalloc/assignment.h"

namespace lanec::regalloc {

using namespace mir;

void Assignment::record(BlockId block, bool is_start, const RegisterFile& file) {
  Range& range = is_start ? borders_[block].start : borders_[block].end;
  range.first = residents_.size();
  for (unsigned reg : file.occupied)
    residents_.push_back({file.occupant(reg), reg});
  range.count = residents_.size() - range.first;
}

const Operand* Assignment::constant_of(ValueId value) const {
  InstructionId id = function_.values[value].definition;
  if (!id || !function_[id].is(Op::copy) || function_[id].definition_count != 1)
    return nullptr;
  return function_[id].source(0).is_constant() ? &function_[id].source(0) : nullptr;
}

SlotId Assignment::new_slot() {
  return function_.slots.add(
      {.size = 4, .alignment = llvm::Align(4), .kind = StackSlot::Kind::spill, .bank = liveness_.bank});
}

SlotId Assignment::slot_of(ValueId value) {
  if (!has_slot(value)) {
    slots_.grown_to(value) = new_slot();
    stored_values.push_back(value);
  }
  return slots_[value];
}

InstructionId Assignment::copy(unsigned reg, const Operand& source) {
  return function_.create(Op::copy, physical(reg), source.is_constant() ? i32(source.bits) : source);
}

InstructionId Assignment::spill(SlotId slot, unsigned reg) {
  return function_.create(Op::spill, {}, {Operand::of(slot), physical(reg)});
}

InstructionId Assignment::reload(unsigned reg, SlotId slot) {
  return function_.create(Op::reload, physical(reg), Operand::of(slot));
}

InstructionId Assignment::restore(unsigned reg, ValueId value) {
  const Operand* constant = constant_of(value);
  return constant ? copy(reg, *constant) : reload(reg, slot_of(value));
}

} // namespace lanec::regalloc
