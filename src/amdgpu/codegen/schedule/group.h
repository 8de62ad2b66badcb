// What llvm.amdgcn.sched.group.barrier asks for, as the immediate of Pseudo::scheduling_mark holds it.
#pragma once

#include "mir/function.h"

namespace lanec::amdgpu {

struct SchedulingGroup {
  uint16_t kinds = 0;
  uint16_t size = 0;

  static SchedulingGroup of(const mir::Instruction& mark) { return std::bit_cast<SchedulingGroup>(mark.immediate); }
  int32_t immediate() const { return std::bit_cast<int32_t>(*this); }
};

} // namespace lanec::amdgpu
