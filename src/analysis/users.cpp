#include "analysis/users.h"

#include <numeric>

namespace lanec::analysis {

using namespace mir;

namespace {

void for_each_use(const Function& function, auto visit) {
  for (const Block& block : function.blocks)
    for (InstructionId id : block.instructions)
      for (const Operand& source : function[id].sources())
        if (source.is_value())
          visit(source.value(), id);
}

} // namespace

Table<ValueId, uint32_t> count_uses(const Function& function) {
  Table<ValueId, uint32_t> counts(function.values.size());
  for_each_use(function, [&](ValueId value, InstructionId) { ++counts[value]; });
  return counts;
}

Table<ValueId, BlockId> defining_blocks(const Function& function) {
  Table<ValueId, BlockId> blocks(function.values.size());
  for (BlockId block : function.block_ids())
    for (InstructionId id : function[block].instructions)
      for (const Operand& definition : function[id].definitions())
        if (definition.is_value())
          blocks[definition.value()] = block;
  return blocks;
}

Users::Users(const Function& function) : first_(count_uses(function)) {
  first_.push_back(0);
  std::partial_sum(first_.begin(), first_.end(), first_.begin());
  users_.resize(first_.back());
  for_each_use(function, [&](ValueId value, InstructionId user) { users_[--first_[value.index]] = user; });
}

} // namespace lanec::analysis
