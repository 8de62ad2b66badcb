// Runs every check on an object.
#include "amdgpu/check/check.h"

#include "amdgpu/check/checks.h"
#include "support/error.h"

#include <llvm/Support/MemoryBuffer.h>

namespace lanec::amdgpu::check {

std::vector<Finding> check_object(llvm::StringRef file_contents) {
  if (!file_contents.starts_with(llvm::ELF::ElfMagic))
    refuse("not an ELF file");
  // The ELF structures are read in place, so they need an aligned copy.
  auto aligned = llvm::MemoryBuffer::getMemBufferCopy(file_contents);
  ElfFile elf = well_formed(ElfFile::create(aligned->getBuffer()));
  Binary binary = read_binary(elf);
  const Chip& chip = *binary.chip;

  Report report;
  check_layout(elf, binary, report);
  check_metadata(elf, binary, report);
  for (const Kernel& kernel : binary.kernels)
    check_descriptor(chip, kernel, report);
  report.sort_latest();

  unsigned common_wave_size = guess_wave_size(binary);
  std::vector<RegisterUse> uses;
  for (const Function& function : binary.functions) {
    bool has_own_size = function.kernel && chip.supports_wave_size(32);
    Routine routine =
        build_routine(binary, function, has_own_size ? function.kernel->wave_size() : common_wave_size, report);
    for (auto* check : {check_operands, check_clauses, check_waits, check_wait_states, check_replay_clauses,
                        check_races, check_forwarding})
      check(routine, report);
    report.sort_latest();
    uses.push_back(find_register_use(routine));
  }
  check_register_counts(binary, uses, report);
  return report.take();
}

} // namespace lanec::amdgpu::check
