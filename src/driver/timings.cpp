// The time that each step of a compilation takes, for --time-passes.
#include "driver/timings.h"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/raw_ostream.h>

namespace lanec::driver {

void Timings::restart() {
  if (is_enabled_)
    lap_start_ = Clock::now();
}

Timings::Step& Timings::find(llvm::StringRef name) {
  auto found = std::ranges::find(steps_, name, &Step::name);
  return found == steps_.end() ? steps_.emplace_back(name) : *found;
}

void Timings::record_lap(llvm::StringRef step) {
  Clock::time_point now = Clock::now();
  find(step).time += now - std::exchange(lap_start_, now);
}

void Timings::add(const Timings& other) {
  for (const Step& step : other.steps_)
    find(step.name).time += step.time;
}

void Timings::print(llvm::raw_ostream& out) const {
  using Milliseconds = std::chrono::duration<double, std::milli>;
  Milliseconds total{};
  for (const Step& step : steps_)
    total += step.time;
  auto print_row = [&](llvm::StringRef name, Milliseconds time) {
    out << llvm::formatv("{0,10:F3} ms {1,6:P1}  {2}\n", time.count(), time / total, name);
  };
  for (const Step& step : steps_)
    print_row(step.name, step.time);
  print_row("total", total);
}

} // namespace lanec::driver
