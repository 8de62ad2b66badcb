// The queues behind the wait counters.
#include "amdgpu/sim/counters.h"

namespace lanec::amdgpu::sim {

Counter counter_on(const Chip& chip, Counter counter) {
  if (counter == Counter::store && !chip.has_store_counter)
    return Counter::load;
  if (counter == Counter::scalar && !chip.has_split_counters)
    return Counter::lds;
  if (counter == Counter::sample && !chip.has_split_counters)
    return Counter::load;
  return counter;
}

const char* counter_name(const Chip& chip, Counter counter) {
  static constexpr std::array joined{"vmcnt", "vscnt", "lgkmcnt", "lgkmcnt", "vmcnt"};
  static constexpr std::array split{"loadcnt", "storecnt", "dscnt", "kmcnt", "samplecnt"};
  return (chip.has_split_counters ? split : joined)[unsigned(counter)];
}

void Counters::count(RegisterRange registers, int change) {
  for (unsigned index = 0; index < registers.count; ++index)
    awaited_[registers.first.code + index] += change;
  awaited_total_ += change * registers.count;
}

void Counters::add(Counter counter, const Outstanding& operation, bool in_order) {
  Queue& pending = queue(counter);
  if (in_order)
    pending.in_order[(pending.oldest + pending.size++) % capacity] = operation;
  else
    pending.unordered.push_back(operation);
  count(operation.destination, +1);
}

// Unordered operations may all have finished first, so they never help a wait to complete an ordered one.
Counters::Completed Counters::wait(Counter counter, unsigned remaining) {
  Queue& pending = queue(counter);
  Completed completed;
  auto complete = [&](const Outstanding& operation) {
    count(operation.destination, -1);
    completed.cycle = std::max(completed.cycle, operation.ready_cycle);
  };
  for (; pending.size > remaining; --pending.size) {
    const Outstanding& operation = pending.in_order[pending.oldest++ % capacity];
    complete(operation);
    completed.serial = operation.serial;
  }
  if (remaining == 0) {
    std::ranges::for_each(pending.unordered, complete);
    pending.unordered.clear();
  }
  return completed;
}

std::optional<std::pair<Counter, Outstanding>> Counters::find_writer(Operand operand, std::optional<Counter> except,
                                                                     bool overtakes_loads) const {
  for (Counter counter : all_counters) {
    const Queue& pending = queue(counter);
    for (const Outstanding& operation : pending.unordered)
      if (operation.destination.contains(operand))
        return {{counter, operation}};
    for (unsigned index = 0; index < pending.size; ++index)
      if (const Outstanding& operation = pending.in_order[(pending.oldest + index) % capacity];
          operation.destination.contains(operand) &&
          (counter != except || operation.overtakes_loads != overtakes_loads))
        return {{counter, operation}};
  }
  return std::nullopt;
}

} // namespace lanec::amdgpu::sim
