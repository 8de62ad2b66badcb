// Global, scratch and flat instructions (RDNA3 manual, chapter 11).
#include "amdgpu/sim/behaviour.h"
#include "amdgpu/sim/memory/transfer.h"
#include "amdgpu/sim/races/detector.h"
#include "amdgpu/sim/timing.h"

namespace lanec::amdgpu::sim {
namespace {

class AddressedStep : public VectorMemoryStep {
public:
  AddressedStep(const Translation& from, const Transfer& transfer)
      : VectorMemoryStep(from.chip, transfer), base_(from.scalar_source(1)), offset_(from.instruction.immediate),
        address_row_(from.has_source(0) ? from.source_row(0) : 0), address_dwords_(from.source_size(0)),
        behaviour_(behaviour_of(from.chip)) {}

protected:
  uint64_t vector_address(const Wave& wave, unsigned lane) const {
    uint64_t low = address_dwords_ > 0 ? wave.vectors[address_row_][lane] : 0;
    return address_dwords_ > 1 ? low | uint64_t(wave.vectors[address_row_ + 1][lane]) << 32 : low;
  }

  static void check_scratch_base(Wave& wave) {
    const uint32_t* base = wave.flat_scratch();
    if ((base[0] | uint64_t(base[1]) << 32) != scratch_backing + wave.scratch_wave_offset)
      fault("FLAT_SCRATCH doesn't point to the wave's scratch");
  }

  ScalarSource base_;
  int64_t offset_;
  unsigned address_row_;
  unsigned address_dwords_;
  const Behaviour& behaviour_;
};

class GlobalStep final : public AddressedStep {
public:
  using AddressedStep::AddressedStep;

  void run(Wave& wave) const override {
    ++wave.serial;
    uint64_t base = wave.read(base_) + offset_;
    GlobalPlacer placer(wave.dispatch.memory, transfer_);
    Places places;
    LaneMask lanes = transfer_.addressing_lanes(wave);
    for_each_lane(lanes, [&](unsigned lane) {
      // Only the `addtid` instructions have no address register.
      places[lane] = placer.place(lane, base + (address_dwords_ > 0 ? vector_address(wave, lane) : uint64_t(4) * lane));
    });
    perform_global(wave, transfer_, lanes, places);
    wave.count(counter_, vector_memory_latency, transfer_.result);
  }
};

class ScratchStep final : public AddressedStep {
public:
  using AddressedStep::AddressedStep;

  void run(Wave& wave) const override {
    ++wave.serial;
    if (wave.exec() != 0)
      check_scratch_base(wave);
    uint64_t base = wave.read(base_) + offset_;
    // Before gfx12 the registers are unsigned, so a negative one is not made good by the rest of the sum.
    uint64_t mask = behaviour_.has_signed_scratch_offsets ? UINT32_MAX : UINT64_MAX;
    Places places;
    for_each_lane(wave.exec(), [&](unsigned lane) {
      places[lane] = scratch_place(wave, lane, (base + vector_address(wave, lane)) & mask, transfer_);
    });
    perform_private(wave, transfer_, wave.exec(), places);
    wave.count(counter_, vector_memory_latency, transfer_.result);
  }
};

class FlatStep final : public AddressedStep {
public:
  using AddressedStep::AddressedStep;

  void run(Wave& wave) const override {
    ++wave.serial;
    GlobalPlacer placer(wave.dispatch.memory, transfer_);
    Places places;
    LaneMask in_lds = 0;
    LaneMask in_scratch = 0;
    for_each_lane(wave.exec(), [&](unsigned lane) {
      // The register alone picks the aperture, before the offset is added.
      uint64_t address = vector_address(wave, lane);
      uint64_t aperture = address >> 32 << 32;
      if (aperture == shared_aperture) {
        in_lds |= LaneMask(1) << lane;
        places[lane] = lds_place(wave, lane, address - aperture + offset_, transfer_);
      } else if (aperture == private_aperture) {
        in_scratch |= LaneMask(1) << lane;
        places[lane] = scratch_place(wave, lane, address - aperture + offset_, transfer_);
      } else {
        places[lane] = placer.place(lane, address + offset_);
      }
    });
    if (in_scratch != 0)
      check_scratch_base(wave);
    if (in_lds != 0)
      wave.land_lds_stores();
    if (RaceDetector* races = wave.dispatch.races) [[unlikely]]
      races->observe(wave, RaceDetector::Space::lds, transfer_, in_lds, places);
    perform_private(wave, transfer_, in_lds | in_scratch, places);
    perform_global(wave, transfer_, wave.exec() & ~(in_lds | in_scratch), places);
    count(wave, in_lds != 0, in_lds == 0 || in_lds != wave.exec());
  }

private:
  // The instruction counts on two counters, and its result waits for those of the paths that its lanes take.
  void count(Wave& wave, bool uses_lds, bool uses_memory) const {
    if (uses_memory || behaviour_.flat_counts_in_order)
      wave.count(counter_, uses_memory ? vector_memory_latency : 0, uses_memory ? transfer_.result : RegisterRange{});
    if (uses_lds || behaviour_.flat_counts_in_order)
      wave.count(Counter::lds, lds_latency, uses_lds ? transfer_.result : RegisterRange{});
  }
};

} // namespace

StepPointer translate_flat(const Translation& from) {
  Format format = from.info.format;
  if (format != Format::flat && format != Format::global && format != Format::scratch)
    return nullptr;
  std::optional<Transfer> transfer = describe_transfer(from, 2);
  if (!transfer)
    return nullptr;
  if (format == Format::global)
    return std::make_unique<GlobalStep>(from, *transfer);
  if (format == Format::scratch)
    return std::make_unique<ScratchStep>(from, *transfer);
  return std::make_unique<FlatStep>(from, *transfer);
}

} // namespace lanec::amdgpu::sim
