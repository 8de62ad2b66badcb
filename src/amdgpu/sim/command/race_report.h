// Prints races, with the source lines that the code object's DWARF gives for their instructions.
#pragma once

#include "amdgpu/sim/simulator.h"

#include <llvm/Support/MemoryBufferRef.h>

#include <memory>

namespace llvm {
class DWARFContext;
namespace object {
class ObjectFile;
} // namespace object
} // namespace llvm

namespace lanec::amdgpu::sim {

class RaceReport {
public:
  RaceReport(llvm::MemoryBufferRef object_file, Printer print);
  ~RaceReport();

  void add(const Race& race);
  // Faults if there was a race.
  void finish() const;

private:
  void write_source_lines(llvm::raw_ostream& out, uint64_t address) const;

  Printer print_;
  std::unique_ptr<llvm::object::ObjectFile> object_;
  std::unique_ptr<llvm::DWARFContext> dwarf_;
  uint64_t count_ = 0;
};

} // namespace lanec::amdgpu::sim
