// The loads that go straight into LDS, sorted by what they write, so that an access waits only for those it may meet.
#pragma once

#include "amdgpu/codegen/final/machine_code.h"

namespace lanec::amdgpu {

inline bool loads_to_lds(const mir::Instruction& instruction) {
  return row_of(instruction).has(flag::to_lds) || modifiers_of(instruction).lds != 0;
}

class LdsRegions {
public:
  // The last region stands for all of LDS. It takes the loads that have no record, and those for which no other is
  // left.
  static constexpr unsigned count = 16;

  explicit LdsRegions(const mir::Function& function) : function_(function) {}

  unsigned written_by(const mir::Instruction& load);
  bool may_touch(const mir::Instruction& access, unsigned region) const;

private:
  const mir::Function& function_;
  llvm::SmallVector<mir::MemoryOperand, 0> regions_;
};

} // namespace lanec::amdgpu
