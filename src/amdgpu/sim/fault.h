// How a run stops when the kernel does something that hardware would get silently wrong.
#pragma once

#include "support/error.h"

#include <cstdint>
#include <string>

namespace lanec::amdgpu::sim {

// The kernel is at fault. A wrong call is a plain Error.
class Fault : public Error {
public:
  using Error::Error;
};

// The scheduler catches these, and adds the instruction and the wave to the message.
[[noreturn]] void fault(const llvm::Twine& cause);
[[noreturn]] void fault_in_lane(unsigned lane, const llvm::Twine& cause);

std::string hex(uint64_t value);

} // namespace lanec::amdgpu::sim
