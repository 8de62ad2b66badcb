// Finds the loads of a kernel that see memory as it was when the kernel began, and may use a cache that stores bypass.
//
// Without a data race, a load sees a store of this kernel only if the store comes before it in this thread, or in
// another thread with which this one has synchronized. So a load is unclobbered if no store that may overlap it lies
// before it or in a loop with it; and, once there has been a fence, a barrier or an atomic, if there is no such store
// anywhere.
#include "transform/passes.h"

#include "analysis/aliasing.h"
#include "analysis/loops.h"
#include "mir/module.h"

namespace lanec::transform {

using namespace mir;

namespace {

// The first store to each object. Beyond a few objects the rest count as one store to anywhere.
class Stores {
public:
  explicit Stores(const Function& function) : function_(function) {}

  void add(const Instruction& instruction, uint32_t position) {
    constexpr size_t most_objects = 32;
    if (!instruction.memory || first_.size() == most_objects) {
      first_anywhere_ = std::min(first_anywhere_, position);
      return;
    }
    MemoryOperand object = function_[instruction.memory];
    object.flags &= ~MemoryOperand::offset_known;
    // Alias scopes may hold only within one iteration, and say nothing of other threads.
    object.alias_scopes = object.no_alias_scopes = 0;
    auto is_same = [&](const std::pair<MemoryOperand, uint32_t>& entry) {
      const MemoryOperand& other = entry.first;
      return other.object_kind == object.object_kind && other.object == object.object &&
             other.address_space == object.address_space;
    };
    if (llvm::none_of(first_, is_same))
      first_.emplace_back(object, position);
  }

  bool may_write_before(const MemoryOperand& load, uint32_t position) const {
    return first_anywhere_ < position ||
           llvm::any_of(
               first_,
               [&](const auto& entry) {
                 return entry.second < position && analysis::may_overlap(function_, load, entry.first);
               });
  }

private:
  const Function& function_;
  llvm::SmallVector<std::pair<MemoryOperand, uint32_t>, 8> first_;
  uint32_t first_anywhere_ = UINT32_MAX;
};

bool may_synchronize(const Function& function, const Instruction& instruction) {
  return instruction.has(side_effect) ? !instruction.is(Op::arguments)
                                      : instruction.memory && function[instruction.memory].is_atomic();
}

} // namespace

void find_unclobbered_loads(Function& function) {
  if (function.module->symbols[function.symbol].kind != Symbol::Kind::kernel)
    return;
  // Everything in a loop comes before everything else in it, so its instructions share one position.
  analysis::Loops loops(function);
  Stores stores(function);
  llvm::SmallVector<std::pair<MemoryId, uint32_t>, 32> loads;
  uint32_t first_synchronization = UINT32_MAX;
  uint32_t position = 0;
  for (BlockId block : function.block_ids()) {
    bool is_in_loop = static_cast<bool>(loops.innermost(block));
    for (InstructionId id : function[block].instructions) {
      const Instruction& instruction = function[id];
      position += is_in_loop ? 0 : 1;
      if (instruction.has(writes_memory) || instruction.has(calls))
        stores.add(instruction, position);
      if (may_synchronize(function, instruction))
        first_synchronization = std::min(first_synchronization, position);
      if (instruction.is(Op::load) && instruction.memory && !function[instruction.memory].has(MemoryOperand::invariant))
        loads.emplace_back(instruction.memory, position);
    }
  }
  for (auto [memory, place] : loads)
    if (function[memory].is_plain() &&
        !stores.may_write_before(function[memory], first_synchronization <= place ? UINT32_MAX : place + 1))
      function[memory].flags |= MemoryOperand::unclobbered;
}

} // namespace lanec::transform
