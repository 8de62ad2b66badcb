// With XNACK, a page fault replays a whole run of memory instructions, which must then do the same again.
#include "amdgpu/check/checks.h"

#include <algorithm>
#include <utility>

namespace lanec::amdgpu::check {
namespace {

// The manuals state the rule for scalar loads, of which a run is as long as there are SGPRs at most. For vector
// accesses there is only llc to go by, and it looks back over five instructions.
constexpr unsigned longest_scalar_run = 106;
constexpr unsigned longest_vector_run = 5;

// Instructions of one kind form a run. gfx10 replays only scalar ones.
Unit kind_of_run(const Chip& chip, const Step& step) {
  if (!step.is_reachable)
    return Unit::unknown;
  if (step.is_vmem() && chip.family < Family::gfx10)
    return Unit::vector_memory;
  return step.unit == Unit::scalar_memory ? step.unit : Unit::unknown;
}

bool overwrites_source(const Step& writer, const Step& reader) {
  return llvm::any_of(writer.results, [&](Access result) { return reader.reads(result); });
}

const char* broken_rule(llvm::ArrayRef<Step> run, const Step& step) {
  if (llvm::all_of(run, [](const Step& earlier) { return earlier.results.empty(); }))
    return nullptr;
  if (step.has(flag::store))
    return "stores in a run of loads that XNACK may replay";
  auto conflicts = [&](const Step& earlier) {
    return overwrites_source(step, earlier) || overwrites_source(earlier, step) ||
           overwrites_source(earlier, earlier) || (&earlier != &run.back() && overwrites_source(run.back(), earlier));
  };
  if (overwrites_source(step, step) || llvm::any_of(run, conflicts))
    return "XNACK may replay this run of loads, which overwrites one of its own sources";
  return nullptr;
}

} // namespace

void check_replay_clauses(const Routine& routine, Report& report) {
  if (!routine.binary.may_replay_faults || !routine.chip.supports_xnack)
    return;
  Unit kind = Unit::unknown;
  size_t length = 0;
  for (const Step& step : routine.steps) {
    Unit previous = std::exchange(kind, kind_of_run(routine.chip, step));
    size_t longest = kind == Unit::scalar_memory ? longest_scalar_run : longest_vector_run;
    length = kind == previous && kind != Unit::unknown ? std::min(length + 1, longest) : 0;
    if (const char* rule = broken_rule({&step - length, length}, step)) {
      report.add(routine, step, Topic::hazard, rule);
      length = 0;
    }
  }
}

} // namespace lanec::amdgpu::check
