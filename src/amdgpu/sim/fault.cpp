// Raises faults.
#include "amdgpu/sim/fault.h"

#include <llvm/ADT/StringExtras.h>

namespace lanec::amdgpu::sim {

void fault(const llvm::Twine& cause) {
  throw Fault(cause.str());
}

void fault_in_lane(unsigned lane, const llvm::Twine& cause) {
  fault("lane " + llvm::Twine(lane) + ": " + cause);
}

std::string hex(uint64_t value) {
  return "0x" + llvm::utohexstr(value, /*LowerCase=*/true);
}

} // namespace lanec::amdgpu::sim
