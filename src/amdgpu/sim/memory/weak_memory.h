// Global memory as weak as the AMDGPU memory model allows (AMDGPUUsage, "Memory Model").
//
// The chip has two clusters of two workgroup processors of two compute units. Each unit has a first-level cache,
// and a cluster has a second-level one on the families where that isn't coherent. An access waits in its unit's queue
// and happens at a random time, at the latest when its wave waits for it.
#pragma once

#include "amdgpu/sim/memory/cache.h"
#include "amdgpu/sim/memory/transfer.h"

#include <deque>
#include <list>
#include <random>

namespace lanec::amdgpu::sim {

class WeakMemory {
public:
  enum class Level : uint8_t { scalar, first, second };

  WeakMemory(const Dispatch& dispatch, uint64_t seed);

  // Below `limit`.
  size_t random(size_t limit) { return random_() % limit; }

  void issue(Wave& wave, Counter counter, const Transfer& transfer, LaneMask lanes, const Places& places);
  void issue_write_back(Wave& wave);
  void invalidate(const Wave& wave, Level level);
  void load_scalar(const Wave& wave, const uint8_t* place, unsigned size, void* bytes);

  // Performs some of the waiting accesses.
  void let_time_pass();
  // Performs the wave's accesses on a counter, up to that of instruction `serial`.
  void finish(const Wave& wave, Counter counter, uint64_t serial);
  void finish_writers(const Wave& wave, RegisterRange registers);
  // Ends the run.
  void write_back_everything();

private:
  struct Request {
    Wave* wave;
    uint64_t serial;
    Counter counter;
    std::optional<Transfer> transfer; // none for a write-back
    LaneMask lanes = 0;
    Places places{};
    std::array<LaneData, max_lanes> data{};
    std::pair<uintptr_t, uintptr_t> bounds{UINTPTR_MAX, 0}; // of all its places
    uint64_t number = 0;                                    // in the order of issue
    unsigned patience = 1;                                  // how seldom it happens of its own accord
    bool is_due = false;

    bool must_follow(const Request& earlier) const;
  };

  struct Unit {
    Cache* second; // null where the next cache is coherent
    Cache first;
    Cache scalar;
    std::list<Request> queue;
  };

  Unit& unit_of(const Wave& wave);
  Request& enqueue(Request request);
  template <typename Predicate>
  void perform_where(Unit& unit, Predicate is_due);
  void perform(Unit& unit, const Request& request) const;

  const Dispatch& dispatch_;
  uint64_t seed_;
  std::mt19937_64 random_;
  bool spreads_workgroups_; // over two compute units
  uint64_t requests_issued_ = 0;
  std::deque<Cache> second_level_;
  std::vector<Unit> units_;
};

} // namespace lanec::amdgpu::sim
