// The hazards that time doesn't resolve: each lasts until an instruction of some kind has come between.
// Those of results forwarded within the ALUs of gfx11 and gfx12 are in forwarding.cpp.
#include "amdgpu/check/checks.h"
#include "amdgpu/check/counters.h"
#include "amdgpu/check/dataflow.h"

namespace lanec::amdgpu::check {
namespace {

using enum Opcode;
using Test = bool (*)(const Step&);

// What an instruction does to a race, in the order of these members.
struct Race {
  bool (*holds_on)(const Chip&);
  Test loses;
  Test ends;
  Test starts;
  const char* rule;
};

bool writes_scalar(const Step& step) {
  return llvm::any_of(step.results,
                      [](Access result) { return result.is_scalar() && result.place != Access::implied; });
}

bool writes_vcc(const Step& step, unsigned count) {
  return llvm::any_of(step.results, [&](Access result) { return result.overlaps(vcc_mask) && result.count == count; });
}

constexpr Race races[] = {
    {[](const Chip& chip) { return chip.family < Family::gfx10; },
     [](const Step& step) { return step.is(s_cbranch_vccz, s_cbranch_vccnz); },
     [](const Step& step) { return writes_vcc(step, 2); }, [](const Step& step) { return writes_vcc(step, 1); },
     "VCCZ is stale after a write to half of VCC: that needs a write to all of it"},
    {[](const Chip& chip) { return chip.has_rdna1_hazards || chip.family >= Family::gfx11; },
     [](const Step& step) {
       return step.is(v_permlane16_b32, v_permlanex16_b32, v_permlane64_b32, v_permlane16_var_b32,
                      v_permlanex16_var_b32);
     },
     [](const Step& step) { return step.is_valu() && !step.is(v_nop); },
     [](const Step& step) { return step.row().format == Format::vopc && step.writes(exec_mask); },
     "permutes lanes after a comparison wrote EXEC: that needs a VALU instruction other than v_nop between"},
    {[](const Chip& chip) { return chip.has_rdna1_hazards; },
     [](const Step& step) { return step.is_valu() && step.writes(exec_mask); },
     [](const Step& step) { return (step.is_valu() && writes_scalar(step)) || drains(step, Dependency::sa_sdst); },
     [](const Step& step) { return !step.is_valu() && step.reads(exec_mask); },
     "overwrites EXEC while another unit may be reading it: that needs a wait for sa_sdst"},
};

class Races {
public:
  bool join(const Races& other) { return join_bits(running_, other.running_); }

  void pass(const Routine& routine, const Step& step, Report* report) {
    const Chip& chip = routine.chip;
    for (auto [index, race] : llvm::enumerate(races)) {
      if (!race.holds_on(chip))
        continue;
      if (running_[index]) {
        bool loses = race.loses(step);
        if (loses && report)
          report->add(routine, step, Topic::hazard, race.rule);
        running_[index] = !loses && !race.ends(step) && step.transfer != Transfer::call;
      }
      if (race.starts(step))
        running_.set(index);
    }
  }

private:
  std::bitset<std::size(races)> running_;
};

// On gfx10, a floating-point atomic reads the denormal mode late.
class ModeRace {
public:
  bool join(const ModeRace& other) { return std::exchange(left_, std::max(left_, other.left_)) < other.left_; }

  void pass(const Routine& routine, const Step& step, Report* report) {
    if (left_ > 0 && step.is(s_denorm_mode) && report)
      report->add(routine, step, Topic::hazard, "changes the mode within 3 wait states of a floating-point atomic");
    left_ -= step.is(s_nop) ? step.instruction.immediate + 1 : 1;
    if (left_ < 0 || step.is_valu() || Limits(routine.chip, step).waits())
      left_ = 0;
    if (step.is_vmem() && step.has(flag::atomic) &&
        (step.row().name.ends_with("_f32") || step.row().name.ends_with("_f64")))
      left_ = 3;
  }

private:
  int left_ = 0; // wait states
};

// On RDNA 1, memory instructions read their scalar operands late, and LDS and vector memory race across a branch.
class LateReads {
public:
  bool join(const LateReads& other) {
    bool changed = join_bits(by_vector_memory_, other.by_vector_memory_);
    changed |= join_bits(by_lds_, other.by_lds_);
    changed |= join_bits(by_scalar_memory_, other.by_scalar_memory_);
    changed |= join_bits(last_access_, other.last_access_);
    changed |= join_bits(before_branch_, other.before_branch_);
    return changed;
  }

  void pass(const Routine& routine, const Step& step, Report* report) {
    Limits limits(routine.chip, step);
    pass_vector_reads(routine, step, limits, report);
    pass_scalar_reads(routine, step, limits, report);
    pass_branches(routine, step, limits, report);
    if (step.transfer == Transfer::call)
      *this = {};
  }

private:
  enum Accesses : uint8_t { lds = 1, vector_memory = 2 };

  void pass_vector_reads(const Routine& routine, const Step& step, const Limits& limits, Report* report) {
    // As in llc, only the destination that the instruction names counts.
    ScalarSet lost;
    if (!step.is_valu() && writes_scalar(step))
      lost = scalars_of(step.results.front()) & (by_vector_memory_ | by_lds_);
    if (lost.any() && report)
      report->add(routine, step, Topic::hazard,
                  "overwrites " + register_text(routine.chip, first_of(lost)) +
                      " while a vector access may be reading it: that needs a wait for vm_vsrc");
    bool ends = lost.any() || step.is_valu() || drains(step, Dependency::vm_vsrc);
    if (ends || (limits[Counter::load] == 0 && limits[Counter::lds] == 0))
      by_vector_memory_.reset();
    if (ends || limits[Counter::lds] == 0)
      by_lds_.reset();
    if (step.is_vmem_or_lds())
      (step.is_vmem() ? by_vector_memory_ : by_lds_) |= scalars_of(step.sources);
  }

  void pass_scalar_reads(const Routine& routine, const Step& step, const Limits& limits, Report* report) {
    ScalarSet lost = step.is_valu() ? scalars_of(step.results) & by_scalar_memory_ : ScalarSet();
    if (lost.any() && report)
      report->add(routine, step, Topic::hazard,
                  "overwrites " + register_text(routine.chip, first_of(lost)) +
                      " while a scalar load may be reading it: that needs a SALU instruction between");
    bool computes = step.is_salu() && step.row().format != Format::sopp && !limits.waits() && !step.is(s_version);
    if (lost.any() || computes || limits[Counter::lds] == 0)
      by_scalar_memory_.reset();
    if (step.unit == Unit::scalar_memory)
      by_scalar_memory_ |= scalars_of(step.sources);
  }

  void pass_branches(const Routine& routine, const Step& step, const Limits& limits, Report* report) {
    uint8_t access = step.unit == Unit::lds ? lds : step.unit == Unit::vector_memory ? vector_memory : 0;
    if (access != 0 && (before_branch_ & ~access) != 0 && report)
      report->add(routine, step, Topic::hazard,
                  "LDS and vector memory are accessed on either side of a branch: that needs vscnt(0) between");
    if (access != 0 || limits[Counter::store] == 0) {
      last_access_ = access;
      before_branch_ = 0;
    }
    if (step.target != Step::nowhere)
      before_branch_ |= last_access_;
  }

  ScalarSet by_vector_memory_, by_lds_, by_scalar_memory_;
  uint8_t last_access_ = 0, before_branch_ = 0; // sets of Accesses
};

} // namespace

void check_races(const Routine& routine, Report& report) {
  follow_paths(routine, Races(), report);
  if (routine.chip.family == Family::gfx10)
    follow_paths(routine, ModeRace(), report);
  if (routine.chip.has_rdna1_hazards)
    follow_paths(routine, LateReads(), report);
}

} // namespace lanec::amdgpu::check
