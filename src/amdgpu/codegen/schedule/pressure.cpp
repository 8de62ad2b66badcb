#include "amdgpu/codegen/schedule/pressure.h"

#include "analysis/loops.h"
#include "analysis/users.h"
#include "mir/edges.h"

namespace lanec::amdgpu {

using mir::BlockId;
using mir::InstructionId;
using Value = mir::Operand;

PressureCounter::PressureCounter(const mir::Function& function)
    : function_(function), ends_(function.values.size()), at_start_(function.blocks.size() + 1),
      uses_left_(function.values.size()) {
  if (function.blocks.size() == 1)
    return;
  analysis::Loops loops(function);
  Table<mir::ValueId, BlockId> block_of = analysis::defining_blocks(function);
  auto use = [&](const Value& source, BlockId block, bool is_at_end) {
    if (!source.is_value())
      return;
    uint32_t end = 2 * block.index + (is_at_end ? 1 : 0);
    BlockId home = block_of[source.value()];
    if (analysis::LoopId loop = home != block ? loops.outermost_left(block, home) : analysis::LoopId())
      end = 2 * loops[loop].last.index + 1;
    ends_[source.value()] = std::max(ends_[source.value()], end);
  };
  for (BlockId block : function.block_ids()) {
    for (InstructionId id : function[block].instructions) {
      bool is_phi = function[id].is_phi();
      for (auto [index, source] : llvm::enumerate(function[id].sources()))
        use(source, is_phi ? function[block].logical.predecessors[index] : block, is_phi);
    }
  }

  // The changes from one block to the next, and then their sums.
  for (mir::ValueId value : function.value_ids()) {
    if (!block_of[value])
      continue;
    uint32_t first = block_of[value].index + (function[function.values[value].definition].is_phi() ? 0 : 1);
    if (first > ends_[value] / 2)
      continue;
    Pressure one = Pressure::of(Value::of(value, mir::Type::i32, function.values[value].bank));
    at_start_[BlockId(first)] += one;
    at_start_[BlockId(ends_[value] / 2 + 1)] -= one;
  }
  for (BlockId block : function.block_ids())
    at_start_[BlockId(block.index + 1)] += at_start_[block];
}

void PressureCounter::begin(BlockId block, llvm::ArrayRef<InstructionId> instructions) {
  block_ = block;
  now_ = at_start_[block];
  for (InstructionId id : instructions)
    for (const Value& source : function_[id].sources())
      if (source.is_value())
        ++uses_left_[source.value()];
}

void PressureCounter::pass(const mir::Instruction& instruction) {
  for (const Value& source : instruction.sources())
    if (source.is_value() && --uses_left_[source.value()] == 0 && !outlives_block(source))
      now_ -= Pressure::of(source);
  for (const Value& result : instruction.definitions())
    if (result.is_value() && (uses_left(result) != 0 || outlives_block(result)))
      now_ += Pressure::of(result);
}

} // namespace lanec::amdgpu
