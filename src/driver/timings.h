// The time that each step of a compilation takes, for --time-passes.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/raw_ostream.h>

#include <chrono>
#include <vector>

namespace lanec::driver {

// One thread's stopwatch. If it isn't enabled, it never reads the clock.
class Timings {
public:
  explicit Timings(bool is_enabled) : is_enabled_(is_enabled) { restart(); }

  // Charges the time since the previous lap to a step, whose name must outlive this object.
  void lap(llvm::StringRef step) {
    if (is_enabled_)
      record_lap(step);
  }
  void restart();
  void add(const Timings& other);
  void print(llvm::raw_ostream& out) const;

private:
  using Clock = std::chrono::steady_clock;
  struct Step {
    llvm::StringRef name;
    Clock::duration time{};
  };

  void record_lap(llvm::StringRef step);
  Step& find(llvm::StringRef name);

  bool is_enabled_;
  Clock::time_point lap_start_;
  std::vector<Step> steps_; // in the order of their first laps
};

} // namespace lanec::driver
