// A wave's wait counters. An operation stays outstanding until a wait proves it complete, so that touching the
// register of a load any earlier is caught, however the timing falls on real hardware.
#pragma once

#include "amdgpu/isa/chip.h"
#include "amdgpu/isa/operand.h"

#include <llvm/ADT/SmallVector.h>

#include <array>
#include <cstring>

namespace lanec::amdgpu::sim {

// As gfx12 has them. Earlier chips count scalar loads with LDS and samples with loads, and gfx9 counts stores with
// loads too.
enum class Counter : uint8_t { load, store, lds, scalar, sample };
inline constexpr std::array all_counters{Counter::load, Counter::store, Counter::lds, Counter::scalar, Counter::sample};

Counter counter_on(const Chip& chip, Counter counter);
const char* counter_name(const Chip& chip, Counter counter);

struct RegisterRange {
  Operand first{0};
  uint16_t count = 0;

  bool contains(Operand operand) const { return first <= operand && operand < first + count; }
};

// An operation in flight.
struct Outstanding {
  uint64_t serial = 0; // rises with each memory instruction of the wave
  uint64_t ready_cycle = 0;
  uint64_t pc = 0;
  RegisterRange destination;
  bool overtakes_loads = false; // it counts in order with them, but may write its registers earlier
};

class Counters {
public:
  // What a wait has shown to be complete.
  struct Completed {
    uint64_t serial = 0; // of the newest in-order operation
    uint64_t cycle = 0;
  };

  unsigned in_order_count(Counter counter) const { return queue(counter).size; }
  void add(Counter counter, const Outstanding& operation, bool in_order);
  Completed wait(Counter counter, unsigned remaining);

  bool any_register_awaited() const { return awaited_total_ != 0; }
  // `mask` has all bits set in a byte for each of up to eight registers.
  bool is_awaited(Operand first, uint64_t mask) const {
    uint64_t counts = 0;
    std::memcpy(&counts, &awaited_[first.code], sizeof counts);
    return (counts & mask) != 0;
  }

  // A load that has yet to write the register, leaving out the in-order ones of `except` that overtake as the caller
  // does.
  std::optional<std::pair<Counter, Outstanding>> find_writer(Operand operand, std::optional<Counter> except,
                                                             bool overtakes_loads) const;

  static constexpr unsigned capacity = 64;

private:
  struct Queue {
    std::array<Outstanding, capacity> in_order;
    unsigned oldest = 0;
    unsigned size = 0;
    llvm::SmallVector<Outstanding, 8> unordered; // only a wait for zero completes these
  };

  Queue& queue(Counter counter) { return queues_[unsigned(counter)]; }
  const Queue& queue(Counter counter) const { return queues_[unsigned(counter)]; }
  void count(RegisterRange registers, int change);

  std::array<Queue, all_counters.size()> queues_;
  std::array<uint8_t, Operand::first_agpr + 256 + 8> awaited_{}; // loads in flight, by operand code
  unsigned awaited_total_ = 0;
};

} // namespace lanec::amdgpu::sim
