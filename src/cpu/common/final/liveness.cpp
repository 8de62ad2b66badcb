#include "cpu/common/final/liveness.h"

namespace lanec::cpu {

uint64_t live_before(const Processor& processor, const Instruction& instruction, uint64_t live_after) {
  uint64_t written =
      registers_in(instruction.definitions()) | (processor.has(instruction, writes_flags) ? flags_mask : 0);
  if (instruction.has(calls))
    written |= processor.allocatable & ~processor.preserved;
  uint64_t read = registers_in(instruction.sources()) | (processor.has(instruction, reads_flags) ? flags_mask : 0);
  if (processor.has(instruction, leaves))
    read |= processor.preserved;
  return (live_after & ~written) | read;
}

Table<BlockId, uint64_t> registers_live_out(const Function& function) {
  const Processor& processor = processor_of(function);
  Table<BlockId, uint64_t> live_in(function.blocks.size());
  Table<BlockId, uint64_t> passed_on(function.blocks.size(), ~uint64_t{0});
  for (BlockId block : function.block_ids()) {
    for (InstructionId id : llvm::reverse(function[block].instructions)) {
      live_in[block] = live_before(processor, function[id], live_in[block]);
      passed_on[block] = live_before(processor, function[id], passed_on[block]);
    }
  }
  // A block comes up again only when it gains a register, of which there are few.
  Table<BlockId, uint64_t> live_out(function.blocks.size());
  BlockList work;
  for (BlockId block : function.block_ids())
    work.push_back(block);
  while (!work.empty()) {
    BlockId block = work.pop_back_val();
    for (BlockId predecessor : function[block].linear.predecessors) {
      live_out[predecessor] |= live_in[block];
      uint64_t gained = live_out[predecessor] & passed_on[predecessor] & ~live_in[predecessor];
      live_in[predecessor] |= gained;
      if (gained != 0)
        work.push_back(predecessor);
    }
  }
  return live_out;
}

} // namespace lanec::cpu
