// Marks what effects depend on, and sweeps away the rest.
#include "transform/passes.h"

namespace lanec::transform {

using namespace mir;

void remove_dead_code(Function& function) {
  enum State : uint8_t { unknown, needed, passed };
  Table<InstructionId, State> states(function.instruction_count());
  llvm::SmallVector<InstructionId, 32> work;
  // Going backwards meets users first. Only what is needed round a loop has been passed, and is visited again.
  auto need_sources = [&](InstructionId id) {
    for (const Operand& source : function[id].sources()) {
      if (!source.is_value())
        continue;
      InstructionId definition = function.values[source.value()].definition;
      if (std::exchange(states[definition], needed) == passed)
        work.push_back(definition);
    }
  };
  for (const Block& block : llvm::reverse(function.blocks)) {
    for (InstructionId id : llvm::reverse(block.instructions)) {
      bool is_needed = states[id] == needed || function.has_effect(function[id]);
      states[id] = is_needed ? needed : passed;
      if (is_needed)
        need_sources(id);
    }
  }
  while (!work.empty())
    need_sources(work.pop_back_val());
  for (Block& block : function.blocks)
    std::erase_if(block.instructions, [&](InstructionId id) { return states[id] != needed; });
}

} // namespace lanec::transform
