// Loop-invariant code motion. The IR's own optimizer has done most of it; this catches what lowering has added.
#include "transform/passes.h"

#include "analysis/loops.h"
#include "analysis/users.h"
#include "mir/edges.h"

namespace lanec::transform {

using namespace mir;

namespace {

// These usually become part of their users, and in the preheader they could only cost a register.
bool is_free(const Instruction& instruction) {
  return instruction.is(Op::compare) || (instruction.is(Op::add) && instruction.source(1).is_constant());
}

} // namespace

void hoist_invariants(Function& function) {
  analysis::Loops loops(function);
  if (loops.all.empty())
    return;
  Table<ValueId, BlockId> block_of = analysis::defining_blocks(function);
  for (BlockId block : function.block_ids()) {
    analysis::LoopId loop = loops.innermost(block);
    if (!loop)
      continue;
    BlockId preheader = analysis::preheader_of(function, loops[loop]);
    auto is_invariant = [&](const Operand& source) {
      return !source.is_value() || block_of[source.value()] <= preheader;
    };
    std::erase_if(function[block].instructions, [&](InstructionId id) {
      const Instruction& instruction = function[id];
      if (!instruction.is_pure() || instruction.is_phi() || is_free(instruction) ||
          !llvm::all_of(instruction.sources(), is_invariant))
        return false;
      insert_before_terminators(function, preheader, id);
      for (const Operand& definition : instruction.definitions())
        block_of[definition.value()] = preheader;
      return true;
    });
  }
}

} // namespace lanec::transform
