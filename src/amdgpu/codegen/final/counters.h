// The counters of memory operations in flight, and the instructions that wait on them.
#pragma once

#include "amdgpu/codegen/final/machine_code.h"
#include "amdgpu/isa/wait_counts.h"

namespace lanec::amdgpu {

// As gfx12 has them. Older chips count several of these kinds together: see shared_counter.
enum class Counter : uint8_t { load, store, sample, lds, scalar };
inline constexpr std::array all_counters{Counter::load, Counter::store, Counter::sample, Counter::lds, Counter::scalar};

// The counter on which the chip counts a kind of operation. `load` stands for VM_CNT, and `lds` for LGKM_CNT.
constexpr Counter shared_counter(const Chip& chip, Counter kind) {
  if (chip.has_split_counters || (kind == Counter::store && chip.has_store_counter))
    return kind;
  return kind >= Counter::lds ? Counter::lds : Counter::load;
}

template <typename Element>
struct PerCounter : std::array<Element, all_counters.size()> {
  constexpr Element& operator[](Counter counter) { return this->data()[static_cast<unsigned>(counter)]; }
  constexpr const Element& operator[](Counter counter) const { return this->data()[static_cast<unsigned>(counter)]; }
};

// How many operations may still be in flight on each of the chip's counters.
struct Wait {
  static constexpr uint8_t any = WaitCounts::no_wait;
  PerCounter<uint8_t> counts{{any, any, any, any, any}};

  bool is_needed() const { return counts != Wait{}.counts; }
  void require(Counter counter, unsigned count) { counts[counter] = std::min<unsigned>(counts[counter], count); }
  void require(const Wait& other) {
    for (Counter counter : all_counters)
      require(counter, other.counts[counter]);
  }
};

// A wait with this flag only states what must have completed. insert_waits drops it if that is so already.
inline constexpr mir::InstructionFlag soft_wait = mir::approximate;

// The largest count that still waits for something.
unsigned largest_count(const Chip& chip, Counter counter);

// What an instruction waits for; nothing if it is no wait.
Wait wait_of(const Chip& chip, const mir::Instruction& instruction);

// Appends the fewest instructions that make the wait.
void add_wait(const Chip& chip, Wait wait, CodeList& code, uint16_t flags = 0);

// The wait with which a function that isn't a kernel opens: for everything but stores, whatever its caller did.
void add_entry_wait(const Chip& chip, CodeList& code);

} // namespace lanec::amdgpu
