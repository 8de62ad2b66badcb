// What a vector memory instruction moves between a lane's registers and memory, whatever the address space.
#pragma once

#include "amdgpu/sim/step.h"

namespace lanec::amdgpu::sim {

// Where each lane's bytes are on the host. Null is out of a buffer's range: it reads as zero and ignores writes.
using Places = std::array<uint8_t*, max_lanes>;

// One lane's data. An atomic has its operand in the first two dwords, and its second operand in the others.
using LaneData = std::array<uint32_t, 4>;

struct AtomicOperands {
  uint64_t old;
  uint64_t data;
  uint64_t second;
  bool flushes_denormals;
};

struct Atomic {
  uint64_t (*update)(const AtomicOperands&) = nullptr;
  unsigned size = 0;
};

// By the opcode's name without its prefix and `_rtn`, as in `add_u32`. The size is zero if there is none.
Atomic find_atomic(llvm::StringRef name);

struct Transfer {
  enum class Kind : uint8_t { load, store, atomic };
  enum class Part : uint8_t { whole, low_half, high_half };

  // Moves the data of these lanes at once.
  void perform(Wave& wave, LaneMask lanes, const Places& places) const;

  // The same in pieces, for accesses that happen later than their instruction.
  LaneData read_data(const Wave& wave, unsigned lane) const;
  LaneData updated(const Wave& wave, const LaneData& old, const LaneData& data) const;
  void write_result(Wave& wave, unsigned lane, const LaneData& loaded) const;

  bool writes() const { return kind != Kind::load; }
  bool returns() const { return result.count != 0; }
  // Faults unless an atomic's address is a multiple of its size.
  void check_alignment(unsigned lane, uint64_t address) const;

  Kind kind = Kind::load;
  unsigned size = 0; // in bytes
  bool sign_extends = false;
  Part part = Part::whole;
  bool keeps_other_half = true;
  RegisterRange result;
  unsigned result_row = 0;
  unsigned data_row = 0;
  unsigned second_row = 0;
  Atomic atomic;
  std::optional<bool> flushes_denormals; // by default the mode decides
  unsigned cache_bits = 0;
};

// Reads the kind, the size and the registers from an instruction whose data are source `data_index`.
std::optional<Transfer> describe_transfer(const Translation& from, unsigned data_index);

// These fault on an access that is out of range.
uint8_t* lds_place(Wave& wave, unsigned lane, uint64_t address, const Transfer& transfer);
uint8_t* scratch_place(Wave& wave, unsigned lane, uint64_t address, const Transfer& transfer);

// Finds places in global memory. It remembers the last region, where the next lane's address usually is too.
class GlobalPlacer {
public:
  GlobalPlacer(AddressSpace& memory, const Transfer& transfer) : memory_(memory), transfer_(transfer) {}

  uint8_t* place(unsigned lane, uint64_t address) {
    uint64_t offset = address - base_;
    return offset < limit_ ? host_ + offset : place_slowly(lane, address);
  }

private:
  uint8_t* place_slowly(unsigned lane, uint64_t address);

  AddressSpace& memory_;
  const Transfer& transfer_;
  uint64_t base_ = 0;
  uint64_t limit_ = 0;
  uint8_t* host_ = nullptr;
};

// What the flat, global, scratch and buffer instructions share: their counter, and the way through weak memory.
class VectorMemoryStep : public Step {
protected:
  VectorMemoryStep(const Chip& chip, const Transfer& transfer);

  void perform_global(Wave& wave, const Transfer& part, LaneMask lanes, const Places& places) const;
  void perform_private(Wave& wave, LaneMask lanes, const Places& places) const;

  Transfer transfer_;
  Counter counter_;
};

} // namespace lanec::amdgpu::sim
