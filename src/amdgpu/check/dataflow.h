// Carries a state along every path through a routine.
#pragma once

#include "amdgpu/check/report.h"
#include "amdgpu/check/routine.h"

#include <llvm/ADT/DenseMap.h>

#include <algorithm>
#include <functional>
#include <queue>
#include <utility>
#include <vector>

namespace lanec::amdgpu::check {

// A state says what may be so on some path. It has two members:
//   bool join(const State&)                              adds another path's; says whether that changed it
//   void pass(const Routine&, const Step&, Report*)      moves it over an instruction, and reports if it may
// The states at the branch targets settle first, in sweeps from the top. One more sweep then reports.
template <typename State>
class Dataflow {
public:
  explicit Dataflow(const Routine& routine) : routine_(routine) {}

  void run(const State& at_entry, Report& report) {
    for (uint32_t entry : routine_.entries)
      arrive(entry, at_entry);
    while (!queue_.empty()) {
      position_ = queue_.top();
      queue_.pop();
      targets_.find(position_.second)->second.is_queued = false;
      walk(position_.second, nullptr);
    }
    for (const auto& [index, target] : targets_)
      walk(index, &report);
  }

private:
  struct Target {
    State state;
    bool is_queued = false;
  };
  using Position = std::pair<unsigned, uint32_t>; // a sweep and a step

  void arrive(uint32_t index, const State& state) {
    auto [found, is_new] = targets_.try_emplace(index, state);
    Target& target = found->second;
    if ((is_new || target.state.join(state)) && !std::exchange(target.is_queued, true))
      queue_.emplace(position_.first + (index <= position_.second), index);
  }

  // Up to the next branch target.
  void walk(uint32_t index, Report* report) {
    State state = targets_.find(index)->second.state;
    do {
      const Step& step = routine_.steps[index++];
      state.pass(routine_, step, report);
      if (!report && step.target != Step::nowhere)
        arrive(step.target, state);
      if (!step.falls_through)
        return;
    } while (!routine_.steps[index].is_target);
    if (!report)
      arrive(index, state);
  }

  const Routine& routine_;
  llvm::DenseMap<uint32_t, Target> targets_;
  std::priority_queue<Position, std::vector<Position>, std::greater<>> queue_;
  Position position_;
};

template <typename State>
void follow_paths(const Routine& routine, const State& at_entry, Report& report) {
  Dataflow<State>(routine).run(at_entry, report);
}

// Joins lists of facts that have a `key()` and an `age`. Of those with one key, the youngest stays.
template <typename Fact>
bool join_youngest(std::vector<Fact>& facts, const std::vector<Fact>& others) {
  auto settle = [&] {
    std::ranges::sort(facts, {}, [](const Fact& fact) { return std::pair(fact.key(), fact.age); });
    facts.erase(std::ranges::unique(facts, {}, &Fact::key).begin(), facts.end());
  };
  settle();
  size_t settled = facts.size();
  for (const Fact& other : others) {
    auto end = facts.begin() + settled;
    auto found = std::ranges::lower_bound(facts.begin(), end, other.key(), {}, &Fact::key);
    if (found == end || found->key() != other.key() || other.age < found->age)
      facts.push_back(other);
  }
  if (facts.size() == settled)
    return false;
  settle();
  return true;
}

// Joins sets of bits.
template <typename Bits>
bool join_bits(Bits& bits, const Bits& others) {
  Bits before = bits;
  bits |= others;
  return bits != before;
}

} // namespace lanec::amdgpu::check
