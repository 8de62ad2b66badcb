// Looks ahead from each instruction, along every path, for one that comes too soon after it.
#include "amdgpu/check/checks.h"
#include "amdgpu/check/wait_state_rules.h"

#include <llvm/ADT/DenseMap.h>

namespace lanec::amdgpu::check {
namespace {

unsigned wait_states_of(const Step& step) {
  return step.is(Opcode::s_nop) ? (step.instruction.immediate & 15) + 1 : 1;
}

class Search {
public:
  explicit Search(const Routine& routine) : routine_(routine), visits_(routine.steps.size()) {
    for (const WaitStateRule& rule : llvm::concat<const WaitStateRule>(general_rules(), matrix_rules()))
      if (rule.holds_on(routine.chip))
        rules_.push_back(&rule);
  }

  void run(Report& report) {
    for (const Step& step : routine_.steps)
      if (step.is_reachable)
        look_ahead(step);
    for (const auto& [index, worst] : shortfalls_)
      report.add(routine_, routine_.steps[index], Topic::hazard,
                 llvm::Twine(worst.what) + " " + step_text(routine_, *worst.first) + " after " +
                     llvm::Twine(worst.distance) + " of " + llvm::Twine(worst.distance + worst.missing) +
                     " wait states");
  }

private:
  struct Visit {
    const Step* first = nullptr;
    unsigned distance = 0;
  };

  struct Shortfall {
    const Step* first = nullptr;
    const char* what = nullptr;
    unsigned distance = 0;
    unsigned missing = 0;
  };

  void look_ahead(const Step& first) {
    started_.clear();
    horizon_ = 0;
    for (const WaitStateRule* rule : rules_)
      if (rule->starts(first)) {
        started_.push_back(rule);
        horizon_ = std::max(horizon_, rule->most);
      }
    go_past(first, first, 0);
    while (!open_.empty()) {
      uint32_t index = open_.pop_back_val();
      const Step& second = routine_.steps[index];
      unsigned distance = visits_[index].distance;
      compare(first, index, distance);
      if (second.transfer != Transfer::call && !takes_over(first, second))
        go_past(first, second, distance + wait_states_of(second));
    }
  }

  void go_past(const Step& first, const Step& step, unsigned distance) {
    if (distance >= horizon_)
      return;
    uint32_t next = step.falls_through ? &step - routine_.steps.data() + 1 : Step::nowhere;
    for (uint32_t index : {next, step.target})
      if (index != Step::nowhere && (visits_[index].first != &first || distance < visits_[index].distance)) {
        visits_[index] = {&first, distance};
        open_.push_back(index);
      }
  }

  void compare(const Step& first, uint32_t index, unsigned distance) {
    for (const WaitStateRule* rule : started_) {
      unsigned needed = distance < rule->most ? rule->needs(routine_.chip, first, routine_.steps[index]) : 0;
      if (needed > distance && needed - distance > shortfalls_[index].missing)
        shortfalls_[index] = {&first, rule->what, distance, needed - distance};
    }
  }

  const Routine& routine_;
  llvm::SmallVector<const WaitStateRule*, 32> rules_, started_;
  unsigned horizon_ = 0;
  std::vector<Visit> visits_; // by step
  llvm::SmallVector<uint32_t> open_;
  llvm::DenseMap<uint32_t, Shortfall> shortfalls_; // the worst of each step
};

} // namespace

void check_wait_states(const Routine& routine, Report& report) {
  Search(routine).run(report);
}

} // namespace lanec::amdgpu::check
