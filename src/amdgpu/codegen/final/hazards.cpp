// Runs the hazard passes that a chip needs. The two that need no state across branches are here.
#include "amdgpu/codegen/final/hazards.h"

#include "amdgpu/codegen/final/counters.h"
#include "amdgpu/codegen/final/lds_loads.h"
#include "amdgpu/codegen/final/passes.h"

#include <bitset>

namespace lanec::amdgpu {
namespace {

// Consecutive scalar, or consecutive vector, memory instructions form a clause. After a page fault the hardware
// replays all of it, so none of them may overwrite a source of any, nor store after a load.
class ClauseBreaker {
public:
  explicit ClauseBreaker(mir::Function& function) : function_(function), code_(function) {}

  // A branch ends a clause, so layout order is the only path that matters.
  void run() {
    for (mir::Block& block : function_.blocks) {
      code_.ids.clear();
      for (mir::InstructionId id : block.instructions) {
        visit(function_[id]);
        code_.ids.push_back(id);
      }
      if (code_.ids.size() != block.instructions.size())
        block.instructions = code_.ids;
    }
  }

private:
  enum class Kind : uint8_t { none, scalar, vector };
  using Registers = std::bitset<register_code_count>;

  void visit(const mir::Instruction& instruction) {
    const OpcodeInfo& row = row_of(instruction);
    Kind kind = row.format == Format::smem ? Kind::scalar : is_vector_memory(row.format) ? Kind::vector : Kind::none;
    bool continues = std::exchange(kind_, kind) == kind;
    if (kind == Kind::none)
      return;
    if (continues) {
      bool stores_after_load = (row.has(flag::store) || loads_to_lds(instruction)) && written_.any();
      add_registers(read_, instruction.sources());
      add_registers(written_, instruction.definitions());
      if (!stores_after_load && (read_ & written_).none())
        return;
      code_.add(Opcode::s_nop);
    }
    add_registers(read_.reset(), instruction.sources());
    add_registers(written_.reset(), instruction.definitions());
  }

  mir::Function& function_;
  CodeList code_;
  Kind kind_ = Kind::none;
  Registers read_;
  Registers written_;
};

// A 64-bit shift reads the VGPR after its amount too, and misbehaves if that one lies outside the wave's allocation.
bool has_amount_at_end(const mir::Instruction& instruction) {
  if (!is(instruction, Opcode::v_lshlrev_b64) && !is(instruction, Opcode::v_lshrrev_b64) &&
      !is(instruction, Opcode::v_ashrrev_i64))
    return false;
  return is_vector_register(instruction.source(0)) && instruction.source(0).reg % 8 == 7;
}

// Swaps the amount's pair of registers with a low pair for the length of the shift. Any of them may await a load.
void move_shift_amount(const Chip& chip, mir::Function& function, mir::InstructionId id, CodeList& code) {
  mir::Instruction& shift = function[id];
  mir::Register high = shift.source(0).reg - 1;
  mir::Register low = Operand::first_vgpr;
  while (any_overlaps(shift.operands(), mir::Operand::physical(low, 2)))
    low += 2;
  auto swap_pairs = [&] {
    for (unsigned half : {0, 1})
      code.add(Opcode::v_swap_b32, 0, mir::Operand::physical(low + half), mir::Operand::physical(high + half));
  };

  Wait wait;
  wait.require(Counter::load, 0);
  wait.require(Counter::lds, 0);
  add_wait(chip, wait, code);
  swap_pairs();
  for (mir::Operand& operand : shift.operands())
    if (operand.overlaps(high, 2))
      operand.reg -= high - low;
  code.ids.push_back(id);
  swap_pairs();
}

void move_shift_amounts(const Chip& chip, mir::Function& function) {
  unsigned last_vgpr = Operand::first_vgpr + count_vgprs(function) - 1;
  if (last_vgpr % 8 != 7)
    return;
  CodeList code(function);
  for (mir::Block& block : function.blocks) {
    code.ids.clear();
    for (mir::InstructionId id : block.instructions) {
      if (has_amount_at_end(function[id]) && function[id].source(0).reg == last_vgpr)
        move_shift_amount(chip, function, id, code);
      else
        code.ids.push_back(id);
    }
    block.instructions = code.ids;
  }
}

} // namespace

void resolve_hazards(mir::Function& function) {
  require_final_phase(function);
  const Subtarget& subtarget = subtarget_of(function);
  const HazardFeatures& features = hazard_features(subtarget.chip);
  if (features.shift_reads_past_allocation)
    move_shift_amounts(subtarget.chip, function);
  insert_wait_states(function);
  if (subtarget.may_replay_faults)
    ClauseBreaker(function).run();
  if (has_scalar_read_hazard(subtarget))
    resolve_scalar_forwarding(function);
  if (subtarget.chip.has_rdna1_hazards)
    resolve_unit_races(function);
  if (features.needs_vector_spacing || subtarget.chip.has_rdna1_hazards)
    resolve_vector_forwarding(function);
}

} // namespace lanec::amdgpu
