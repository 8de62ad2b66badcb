// What a vector memory instruction moves between a lane's registers and memory, whatever the address space.
#pragma once

#include "amdgpu/sim/memory/texel_format.h"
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

// A load whose data go to LDS, each lane's at M0 + offset + lane * stride.
struct LdsTarget {
  uint32_t offset;
  unsigned stride;
};

// A load that transposes: in each `lanes` lanes, the data lie side by side as rows of that many items, and each lane
// gets a column.
struct Transposition {
  unsigned item_width;
  unsigned lanes;
  bool spreads = false; // only the first 32 lanes load, and the others get the later half of each column
};

struct Transfer {
  enum class Kind : uint8_t { load, store, atomic };
  enum class Part : uint8_t { whole, low_half, high_half };

  // Moves the data of these lanes at once.
  void perform(Wave& wave, LaneMask lanes, const Places& places) const;

  // The lanes whose addresses count. Faults if a load that transposes runs on only some lanes.
  LaneMask addressing_lanes(const Wave& wave) const;
  // Ends a load into LDS or one that transposes, for which all lanes' data must be at hand.
  void deliver(Wave& wave, LaneMask lanes, const std::array<LaneData, max_lanes>& loaded) const;
  bool needs_all_lanes() const { return lds_target || transposition; }

  // The same in pieces, for accesses that happen later than their instruction.
  LaneData read_data(const Wave& wave, unsigned lane) const;
  LaneData updated(const Wave& wave, const LaneData& old, const LaneData& data) const;
  void write_result(Wave& wave, unsigned lane, const LaneData& loaded) const;

  // Makes it convert between the channels in registers and a texel.
  void use_format(TexelFormat texel_format, Swizzle texel_swizzle);

  bool writes() const { return kind != Kind::load; }
  bool returns() const { return result.count != 0; }
  // Faults unless an atomic's address is a multiple of its size.
  void check_alignment(unsigned lane, uint64_t address) const;

  Kind kind = Kind::load;
  unsigned size = 0; // in bytes
  bool sign_extends = false;
  Part part = Part::whole;
  RegisterRange result;
  unsigned result_row = 0;
  unsigned data_row = 0;
  unsigned second_row = 0;
  Atomic atomic;
  std::optional<bool> flushes_denormals; // by default the mode decides
  unsigned cache_bits = 0;
  ChannelRegisters channels;
  std::optional<TexelFormat> format;
  Swizzle swizzle;
  bool reports_residency = false; // in a last register
  std::optional<LdsTarget> lds_target;
  std::optional<Transposition> transposition;
};

// Reads the kind and the registers from an instruction whose data are source `data_index`.
Transfer describe_registers(const Translation& from, unsigned data_index);
// The same, with what the opcode's name says of the data.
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

// What the flat, global, scratch, buffer and image instructions share: their counter, and the way through weak memory.
class VectorMemoryStep : public Step {
protected:
  VectorMemoryStep(const Chip& chip, const Transfer& transfer);

  void perform_global(Wave& wave, const Transfer& part, LaneMask lanes, const Places& places) const;
  void perform_private(Wave& wave, const Transfer& part, LaneMask lanes, const Places& places) const;
  // With weak memory, lets those loads happen that would later overwrite the result.
  void finish_earlier_loads(Wave& wave) const;
  // All memory is resident, so TFE and LWE report zero.
  void report_residency(Wave& wave) const;

  Transfer transfer_;
  Counter counter_;
};

} // namespace lanec::amdgpu::sim
