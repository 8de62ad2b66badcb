// Finds data races in LDS and global memory. docs/simulator.md says what counts as synchronization.
//
// Each wave has a clock of the moments that are ordered before its next instruction. Barriers join the clocks of a
// workgroup, and atomic accesses pass them on through the bytes that they write.
#pragma once

#include "amdgpu/sim/memory/transfer.h"
#include "amdgpu/sim/races/history.h"

#include <llvm/ADT/DenseSet.h>

namespace lanec::amdgpu::sim {

class Program;

class RaceDetector {
public:
  enum class Space : uint8_t { global, lds };

  RaceDetector(Dispatch& dispatch, const Program& program) : dispatch_(dispatch), program_(program) {}

  void start_group(const Workgroup& group);
  void pass_barrier(const Workgroup& group);
  // A GWS instruction orders the wave after all that have run one.
  void synchronize_globally(const Wave& wave);

  // These come before the access has changed any register.
  void observe(const Wave& wave, Space space, const Transfer& transfer, LaneMask lanes, const Places& places);
  void observe_load_into_lds(const Wave& wave, unsigned lane, const LateStore& store);

  // Reports the races that had to wait for the end of the run.
  void finish() const;

private:
  struct GroupState {
    llvm::SmallVector<SharedClock> clocks; // by wave
    ShadowMemory lds;
  };

  SharedClock& clock_of(const Wave& wave) { return groups_[&wave.group].clocks[wave.index]; }
  ShadowMemory& shadow_of(const Wave& wave, Space space) {
    return space == Space::lds ? groups_[&wave.group].lds : global_;
  }

  AccessKind classify(Space space, const Transfer& transfer) const;
  Access begin_access(const Wave& wave, AccessKind kind);
  // `data` is null unless the access is a store.
  void record(const Wave& wave, Space space, Access access, const uint8_t* place, unsigned size, const LaneData* data);

  void report(const Wave& wave, Space space, uintptr_t place, const Access& earlier, const Access& later);
  std::string describe_place(const Wave& wave, Space space, uintptr_t place) const;
  Race::Side describe(const Access& access) const;

  Dispatch& dispatch_;
  const Program& program_;
  uint64_t time_ = 0;
  llvm::DenseMap<const Workgroup*, GroupState> groups_; // those that are resident
  ShadowMemory global_;
  Clock wave_sync_clock_;
  llvm::DenseSet<std::pair<uint32_t, uint32_t>> reported_; // pairs of instructions
  // Compilers start a compare-and-swap loop with a plain load, whose value is only a guess. That shows only after
  // the load has run, so races between a load and an atomic are held back.
  llvm::DenseSet<uint32_t> guessing_loads_;
  std::vector<std::pair<uint32_t, Race>> held_back_; // each with its load
};

} // namespace lanec::amdgpu::sim
