// Asks and joins clocks.
#include "amdgpu/sim/races/clock.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace lanec::amdgpu::sim {

bool Clock::knows(const Moment& moment) const {
  return moment.time <= floor_ || llvm::any_of(moments_, [&](const Moment& known) { return known.covers(moment); });
}

void Clock::learn(const Moment& moment) {
  if (knows(moment))
    return;
  llvm::erase_if(moments_, [&](const Moment& known) { return moment.covers(known); });
  moments_.push_back(moment);
  if (moments_.size() > capacity)
    raise_floor(std::ranges::min(moments_, {}, &Moment::time).time);
}

void Clock::learn(const Clock& other) {
  if (other.floor_ > floor_)
    raise_floor(other.floor_);
  for (const Moment& moment : other.moments_)
    learn(moment);
}

void Clock::raise_floor(uint64_t time) {
  floor_ = time;
  llvm::erase_if(moments_, [&](const Moment& known) { return known.time <= time; });
}

} // namespace lanec::amdgpu::sim
