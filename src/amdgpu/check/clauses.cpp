// The instructions that s_clause groups must be of one type (the RDNA manuals' "Instruction Clauses").
#include "amdgpu/check/checks.h"

namespace lanec::amdgpu::check {
namespace {

using enum Opcode;

struct ClauseType {
  Unit unit;
  OpcodeFlags direction = 0;
  bool is_image = false;
  bool samples = false;

  bool operator==(const ClauseType&) const = default;
};

// gfx11 tells loads, stores and atomics apart, and images and samples from the rest. gfx12 does only the first.
ClauseType type_of(const Chip& chip, const Step& step) {
  ClauseType type{step.unit};
  if (step.is_vmem() && chip.family >= Family::gfx11)
    type.direction = step.row().flags & (flag::store | flag::atomic);
  if (chip.family == Family::gfx11) {
    type.is_image = step.row().format == Format::mimg;
    type.samples = step.samples();
  }
  return type;
}

const Step* find_intruder(const Chip& chip, llvm::ArrayRef<Step> clause) {
  if (clause.front().is_salu() && !clause.front().is(s_trap))
    return clause.begin();
  ClauseType type = type_of(chip, clause.front());
  for (const Step& step : clause) {
    if (step.is(s_trap) || step.unit == Unit::unknown)
      break;
    bool is_filler = step.is(s_nop, s_sleep) || (step.is(s_delay_alu) && type.unit != Unit::vector_alu);
    if (!is_filler && type_of(chip, step) != type)
      return &step;
  }
  return nullptr;
}

} // namespace

void check_clauses(const Routine& routine, Report& report) {
  // On RDNA 1 an instruction of another type just ends the clause.
  if (routine.chip.has(Extension::rdna1))
    return;
  for (auto [index, step] : llvm::enumerate(routine.steps)) {
    if (!step.is(s_clause) || !step.is_reachable || !step.falls_through)
      continue;
    unsigned length = (step.instruction.immediate & 0x3f) + 1;
    if (const Step* intruder =
            find_intruder(routine.chip, llvm::ArrayRef(routine.steps).drop_front(index + 1).take_front(length)))
      report.add(routine, *intruder, Topic::control, "this is not of the type of the " + step_text(routine, step));
  }
}

} // namespace lanec::amdgpu::check
