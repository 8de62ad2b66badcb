#include "analysis/pressure.h"

#include "analysis/loops.h"

#include <numeric>

namespace lanec::analysis {

using namespace mir;

Pressure::Pressure(const Function& function, uint8_t bank) : starts_{0} {
  for (const Block& block : function.blocks)
    starts_.push_back(starts_.back() + block.instructions.size());
  after_.resize(starts_.back() + 1);

  Loops loops(function);
  Table<ValueId, uint32_t> ends(function.values.size());
  Table<ValueId, BlockId> block_of(function.values.size());
  auto registers = [&](const Operand& operand) {
    return operand.is_value() && function.values[operand.value()].bank == bank ? operand.width() / 32 : 0;
  };
  uint32_t position = 0;
  for (BlockId block : function.block_ids()) {
    for (InstructionId id : function[block].instructions) {
      const Instruction& instruction = function[id];
      for (auto [index, source] : llvm::enumerate(instruction.sources())) {
        if (registers(source) == 0)
          continue;
        uint32_t end = position;
        if (instruction.is_phi())
          end = starts_[function[block].logical.predecessors[index].index + 1] - 1;
        else if (LoopId loop = loops.outermost_left(block, block_of[source.value()]))
          end = starts_[loops[loop].last.index + 1] - 1;
        ends[source.value()] = std::max(ends[source.value()], end);
      }
      for (const Operand& result : instruction.definitions()) {
        block_of[result.value()] = block;
        ends[result.value()] = std::max(ends[result.value()], position);
        after_[position] += registers(result);
      }
      ++position;
    }
  }
  for (ValueId value : function.value_ids())
    if (block_of[value])
      after_[ends[value]] -= registers(Operand::of(value, function.values[value].type));
  std::partial_sum(after_.begin(), after_.end(), after_.begin());
  highest_ = *llvm::max_element(after_);
}

} // namespace lanec::analysis
