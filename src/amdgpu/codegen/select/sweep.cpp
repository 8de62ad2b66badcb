// One walk backwards. What comes round a loop is taken to be needed, as the generic phase has seen to that.
#include "amdgpu/codegen/select/selector.h"

#include "mir/edges.h"

namespace lanec::amdgpu {

void sweep_unused(mir::Function& function) {
  Table<mir::ValueId, uint8_t> is_read(function.values.size());
  auto read_sources = [&](const mir::Instruction& instruction) {
    for (const mir::Operand& source : instruction.sources())
      if (source.is_value())
        is_read[source.value()] = 1;
  };
  for (mir::BlockId block : function.block_ids())
    if (llvm::any_of(function[block].logical.predecessors, [&](mir::BlockId other) { return other >= block; }))
      for (mir::InstructionId id : phis_of(function, block))
        read_sources(function[id]);

  auto is_wanted = [&](const mir::Operand& result) {
    return result.is_value() ? is_read[result.value()] != 0 : result.reg != reg::null.code;
  };
  for (mir::Block& block : llvm::reverse(function.blocks)) {
    bool is_scc_read = false;
    for (mir::InstructionId& id : llvm::reverse(block.instructions)) {
      const mir::Instruction& instruction = function[id];
      OpcodeFlags flags = instruction.has(mir::machine) ? info(machine_opcode(instruction)).flags : 0;
      bool writes_scc = (flags & flag::writes_scc) != 0;
      if (!function.has_effect(instruction) && !(writes_scc && is_scc_read) &&
          llvm::none_of(instruction.definitions(), is_wanted)) {
        id = {};
        continue;
      }
      is_scc_read = (is_scc_read && !writes_scc) || (flags & flag::reads_scc) != 0;
      read_sources(instruction);
    }
    std::erase(block.instructions, mir::InstructionId());
  }
}

} // namespace lanec::amdgpu
