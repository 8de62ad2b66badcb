// Makes text of what a kernel's printf has left for the host.
#pragma once

#include "amdgpu/sim/simulator.h"

namespace lanec::amdgpu::sim {

// A message of HIP's: the format, and the arguments in eight bytes each. Strings are padded to eight bytes.
std::string format_message(llvm::StringRef message);

// Prints the records of the printf buffer, whose formats are those of the metadata key amdhsa.printf.
void print_records(llvm::StringRef records, llvm::ArrayRef<std::string> formats, const Printer& print);

} // namespace lanec::amdgpu::sim
