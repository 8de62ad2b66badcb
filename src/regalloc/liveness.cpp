#include "regalloc/liveness.h"

#include <numeric>

namespace lanec::regalloc {

using namespace mir;

namespace {

// Sorts items by a dense key, keeping their order within each key. `first` gets where each key's items begin.
template <typename Item>
void group_by_key(const std::vector<std::pair<uint32_t, Item>>& keyed, size_t key_count, std::vector<uint32_t>& first,
                  std::vector<Item>& items) {
  first.assign(key_count + 1, 0);
  for (const auto& [key, item] : keyed)
    ++first[key];
  std::partial_sum(first.begin(), first.end(), first.begin());
  items.resize(keyed.size());
  for (const auto& [key, item] : llvm::reverse(keyed))
    items[--first[key]] = item;
}

} // namespace

Liveness::Liveness(Function& function, uint8_t bank)
    : function(function), bank(bank),
      kind(function.target->banks[bank].per_lane ? EdgeKind::logical : EdgeKind::linear),
      first_register(function.target->banks[bank].first), lifetimes(function.values.size()),
      pressure(function.blocks.size()) {
  number();
  find_live_ins();
  Table<ValueId, BlockId> alive_in(function.values.size());
  for (BlockId block : function.block_ids())
    mark_last_uses(block, alive_in);
}

void Liveness::number() {
  std::vector<std::pair<uint32_t, Use>> found;
  found.reserve(function.instruction_count());
  Position position = 0;
  for (BlockId block : function.block_ids()) {
    auto use = [&](const Operand& source) {
      if (!is_tracked(source))
        return;
      found.emplace_back(source.value().index, Use{position, block});
      lifetimes[source.value()].end = position + 1;
    };
    starts_.push_back(position);
    for (InstructionId id : function[block].instructions) {
      const Instruction& instruction = function[id];
      if (!instruction.is_phi()) {
        position += 2;
        llvm::for_each(instruction.sources(), use);
      }
      if (instruction.has(calls))
        calls_.push_back(position);
      for (const Operand& definition : instruction.definitions())
        if (is_tracked(definition) && !lifetimes[definition.value()].block)
          lifetimes[definition.value()] = {position + 1, position + 2, block};
    }
    for (BlockId successor : edges(block).successors)
      for_each_phi_source(block, successor, [&](const Instruction&, const Operand& source) { use(source); });
    position += 2;
  }
  starts_.push_back(position);
  group_by_key(found, function.values.size(), first_use_, uses_);
}

// Walks back from each use to the definition, so the work is the size of the answer.
void Liveness::find_live_ins() {
  std::vector<std::pair<uint32_t, ValueId>> found;
  Table<BlockId, ValueId> latest(function.blocks.size());
  llvm::SmallVector<BlockId, 32> work;
  for (ValueId value : function.value_ids()) {
    Lifetime& lifetime = lifetimes[value];
    auto reach = [&](BlockId block) {
      if (block != lifetime.block && std::exchange(latest[block], value) != value)
        work.push_back(block);
    };
    for (const Use& use : uses(value))
      reach(use.block);
    while (!work.empty()) {
      BlockId block = work.pop_back_val();
      found.emplace_back(block.index, value);
      for (BlockId predecessor : edges(block).predecessors) {
        lifetime.end = std::max(lifetime.end, end_of(predecessor));
        reach(predecessor);
      }
    }
  }
  group_by_key(found, function.blocks.size(), first_live_in_, live_in_);
}

void Liveness::mark_last_uses(BlockId block, Table<ValueId, BlockId>& alive_in) {
  uint32_t alive = 0;
  auto revive = [&](ValueId value) { alive += std::exchange(alive_in[value], block) != block ? 1 : 0; };
  auto set_last_use = [&](Operand& operand) {
    operand.flags = (operand.flags & ~Operand::last_use) | (alive_in[operand.value()] != block ? Operand::last_use : 0);
  };
  for (BlockId successor : edges(block).successors) {
    llvm::for_each(live_in(successor), revive);
    for_each_phi_source(block, successor, [&](const Instruction&, const Operand& source) {
      if (is_tracked(source))
        revive(source.value());
    });
  }
  uint32_t highest = alive;
  Position position = end_of(block);
  for (InstructionId id : llvm::reverse(function[block].instructions)) {
    const Instruction& instruction = function[id];
    position = instruction.is_phi() ? start_of(block) : position - 2;
    for (Operand& definition : instruction.definitions()) {
      if (is_tracked(definition)) {
        set_last_use(definition);
        revive(definition.value());
      }
    }
    highest = std::max(highest, alive);
    if (instruction.is_phi())
      continue;
    for (const Operand& definition : instruction.definitions()) {
      if (is_tracked(definition) && lifetimes[definition.value()].start == position + 1) {
        alive_in[definition.value()] = {};
        --alive;
      }
    }
    for (Operand& source : instruction.sources())
      if (is_tracked(source))
        set_last_use(source);
    for (const Operand& source : instruction.sources())
      if (is_tracked(source))
        revive(source.value());
  }
  pressure[block] = std::max(highest, alive);
  highest_pressure = std::max(highest_pressure, pressure[block]);
}

Position Liveness::next_use(ValueId value, Position from) const {
  const Use* found = llvm::partition_point(uses(value), [&](const Use& use) { return use.position < from; });
  return found == uses(value).end() ? never : found->position;
}

bool Liveness::is_live_at(ValueId value, Position position, BlockId block) const {
  const Lifetime& lifetime = lifetimes[value];
  if (position < lifetime.start || position >= lifetime.end)
    return false;
  auto is_live_in = [&](BlockId other) { return llvm::binary_search(live_in(other), value); };
  if (lifetime.block != block && !is_live_in(block))
    return false;
  return position == lifetime.start || next_use(value, position) < end_of(block) ||
         llvm::any_of(edges(block).successors, is_live_in);
}

bool Liveness::has_call_within(Position start, Position end) const {
  auto call = llvm::upper_bound(calls_, start);
  return call != calls_.end() && *call + 1 < end;
}

} // namespace lanec::regalloc
