// Reads the wait instructions of each generation.
#include "amdgpu/check/counters.h"

#include "amdgpu/isa/wait_counts.h"

namespace lanec::amdgpu::check {

Limits::Limits(const Chip& chip, const Step& step) {
  using enum Opcode;
  if (!step.is_salu())
    return;
  unsigned immediate = step.instruction.immediate;
  unsigned count = immediate & 0x3f;
  // The forms with a register add its value to the count, so they promise nothing unless it is null.
  if (!step.sources.empty())
    return;
  switch (step.opcode()) {
  case s_waitcnt: {
    WaitCounts counts = unpack_wait_counts(chip, immediate);
    set(Counter::load, counts.vm);
    set(Counter::exports, counts.exp);
    set(Counter::lds, counts.lgkm);
    break;
  }
  case s_wait_idle:
    limits_.fill(0);
    waits_ = true;
    break;
  case s_waitcnt_vmcnt:
  case s_wait_loadcnt: set(Counter::load, count); break;
  case s_waitcnt_vscnt:
  case s_wait_storecnt: set(Counter::store, count); break;
  case s_waitcnt_lgkmcnt:
  case s_wait_dscnt: set(Counter::lds, count); break;
  case s_waitcnt_expcnt:
  case s_wait_expcnt: set(Counter::exports, count); break;
  case s_wait_samplecnt: set(Counter::sample, count); break;
  case s_wait_bvhcnt: set(Counter::ray, count); break;
  case s_wait_kmcnt: set(Counter::scalar, count); break;
  case s_wait_loadcnt_dscnt:
  case s_wait_storecnt_dscnt:
    set(step.is(s_wait_loadcnt_dscnt) ? Counter::load : Counter::store, immediate >> 8 & 0x3f);
    set(Counter::lds, count);
    break;
  default: break;
  }
}

void Limits::set(Counter counter, unsigned limit) {
  limits_[static_cast<unsigned>(counter)] = limit;
  waits_ = true;
}

} // namespace lanec::amdgpu::check
