// Questions about a machine instruction whose registers are assigned.
#pragma once

#include "amdgpu/codegen/subtarget.h"
#include "support/error.h"

#include <algorithm>

namespace lanec::amdgpu {

// One more than the highest register code.
inline constexpr unsigned register_code_count = Operand::first_agpr + 256;

inline const OpcodeInfo& row_of(const mir::Instruction& instruction) {
  return info(machine_opcode(instruction));
}

inline bool is(const mir::Instruction& instruction, Opcode opcode) {
  return instruction.opcode == op(opcode);
}

// A table with a row for each family.
template <typename Row>
constexpr const Row& row_for(const Chip& chip, const Row (&rows)[family_count]) {
  return rows[static_cast<unsigned>(chip.family)];
}

inline bool is_vector_register(const mir::Operand& operand) {
  return operand.is_physical() && operand.reg >= Operand::first_vgpr;
}

// NULL is none: nothing depends on it.
inline bool is_scalar_register(const mir::Operand& operand) {
  return operand.is_physical() && Operand{operand.reg}.is_scalar_register() && operand.reg != reg::null.code;
}

inline bool overlap(const mir::Operand& first, const mir::Operand& second) {
  return second.is_physical() && first.overlaps(second.reg, second.units);
}

inline bool any_overlaps(std::span<const mir::Operand> operands, const mir::Operand& other) {
  return std::ranges::any_of(operands, [&](const mir::Operand& operand) { return overlap(operand, other); });
}

// To a std::bitset that is indexed by register code.
void add_registers(auto& set, std::span<const mir::Operand> operands) {
  for (const mir::Operand& operand : operands)
    for (unsigned unit = 0; operand.is_physical() && unit < operand.units; ++unit)
      set[operand.reg + unit] = true;
}

// The operands whose registers the instruction writes: v_swap changes its source too.
inline std::span<const mir::Operand> written_operands(const mir::Instruction& instruction) {
  return row_of(instruction).has(flag::swaps) ? instruction.operands() : instruction.definitions();
}

inline bool uses_dpp(const mir::Instruction& instruction) {
  return (instruction.flags & (uses_dpp16 | uses_dpp8)) != 0;
}

// The operands whose registers it reads, with a destination of which it may keep a part.
inline std::span<const mir::Operand> read_operands(const mir::Instruction& instruction) {
  bool keeps = row_of(instruction).has(flag::partial | flag::swaps) || uses_dpp(instruction) ||
               ((instruction.flags & uses_sdwa) != 0 &&
                SdwaControls::unpack(instruction.immediate).unused == SdwaUnused::preserve);
  return keeps ? instruction.operands() : instruction.sources();
}

inline bool writes_exec(const mir::Instruction& instruction) {
  return row_of(instruction).has(flag::writes_exec) ||
         any_overlaps(instruction.definitions(), mir::Operand::physical(reg::exec.code, 2));
}

// A call or a return: what runs next is unknown.
inline bool leaves_function(const mir::Instruction& instruction) {
  return row_of(instruction).has(flag::jump);
}

inline mir::BlockId branch_target(const mir::Instruction& instruction) {
  for (const mir::Operand& source : instruction.sources())
    if (source.kind == mir::Operand::Kind::block)
      return source.block();
  return {};
}

inline bool falls_through(const mir::Instruction& instruction) {
  return !is(instruction, Opcode::s_branch) && !is(instruction, Opcode::s_endpgm) &&
         !is(instruction, Opcode::s_setpc_b64);
}

// The second half of a VOPD pair.
inline bool is_second_of_dual(const Chip& chip, const mir::Instruction& instruction) {
  return instruction.has(mir::bundled) && chip.has_dual_issue && is_vector_alu(row_of(instruction).format);
}

// For the passes that come after the memory model, which is the last to accept any other instruction.
inline void require_final_phase(const mir::Function& function) {
  auto is_finished = [&](const mir::Block& block) {
    return std::ranges::all_of(block.instructions,
                               [&](mir::InstructionId id) { return function[id].has(mir::machine); });
  };
  if (function.phase != mir::Phase::final || !std::ranges::all_of(function.blocks, is_finished))
    refuse("the pass needs a function in the final phase, without fences");
}

// One more than the highest VGPR that the function names.
inline unsigned count_vgprs(const mir::Function& function) {
  unsigned end = Operand::first_vgpr;
  for (const mir::Block& block : function.blocks)
    for (mir::InstructionId id : block.instructions)
      for (const mir::Operand& operand : function[id].operands())
        if (operand.is_physical() && Operand{operand.reg}.is_vgpr())
          end = std::max<unsigned>(end, operand.reg + operand.units);
  return end - Operand::first_vgpr;
}

// Appends new instructions to a block that is being rebuilt.
class CodeList {
public:
  explicit CodeList(mir::Function& function) : function_(function) {}

  mir::Instruction& add(Opcode opcode, int32_t immediate = 0, llvm::ArrayRef<mir::Operand> definitions = {},
                        llvm::ArrayRef<mir::Operand> sources = {}) {
    ids.push_back(function_.create(op(opcode), definitions, sources));
    mir::Instruction& instruction = function_[ids.back()];
    instruction.immediate = immediate;
    return instruction;
  }

  std::vector<mir::InstructionId> ids;

private:
  mir::Function& function_;
};

} // namespace lanec::amdgpu
