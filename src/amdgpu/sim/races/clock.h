// What a wave knows to have happened: a vector clock of bounded size.
#pragma once

#include <llvm/ADT/IntrusiveRefCntPtr.h>
#include <llvm/ADT/SmallVector.h>

#include <cstdint>

namespace lanec::amdgpu::sim {

// A point in the run of a wave. Time counts the accesses of the whole launch, from 1.
struct Moment {
  static constexpr uint8_t every_wave = UINT8_MAX;

  uint64_t time = 0;
  uint32_t group = 0;
  uint8_t wave = 0;

  bool covers(const Moment& other) const {
    return group == other.group && (wave == other.wave || wave == every_wave) && time >= other.time;
  }
};

// When it is full, it forgets its oldest moment and takes everything up to then as known. That can hide a race, but
// never makes one up.
class Clock : public llvm::RefCountedBase<Clock> {
public:
  bool knows(const Moment& moment) const;
  void learn(const Moment& moment);
  void learn(const Clock& other);

private:
  static constexpr unsigned capacity = 32;

  void raise_floor(uint64_t time);

  uint64_t floor_ = 0;
  llvm::SmallVector<Moment, 2> moments_;
};

// Clocks don't change once they are shared.
using SharedClock = llvm::IntrusiveRefCntPtr<const Clock>;

} // namespace lanec::amdgpu::sim
