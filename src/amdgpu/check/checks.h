// The checks, one to a file.
#pragma once

#include "amdgpu/check/binary.h"
#include "amdgpu/check/report.h"
#include "amdgpu/check/routine.h"

#include <llvm/ADT/ArrayRef.h>

#include <vector>

namespace lanec::amdgpu::check {

// Of the object.
void check_layout(const ElfFile& elf, const Binary& binary, Report& report);
void check_metadata(const ElfFile& elf, const Binary& binary, Report& report);
void check_descriptor(const Chip& chip, const Kernel& kernel, Report& report);

// Of one function's code.
void check_operands(const Routine& routine, Report& report);
void check_clauses(const Routine& routine, Report& report);
void check_waits(const Routine& routine, Report& report);
void check_wait_states(const Routine& routine, Report& report);
void check_replay_clauses(const Routine& routine, Report& report);
void check_races(const Routine& routine, Report& report);
void check_forwarding(const Routine& routine, Report& report);

// The first use of the highest register of one file.
struct HighestUse {
  unsigned count = 0; // its number plus one
  Finding place;
};

struct RegisterUse {
  HighestUse sgprs, vgprs, agprs;
  unsigned special_sgprs = 0; // those that follow the numbered ones before gfx10
  std::vector<unsigned> callees;
};

RegisterUse find_register_use(const Routine& routine);
// `uses` has an entry for each of the binary's functions.
void check_register_counts(const Binary& binary, llvm::ArrayRef<RegisterUse> uses, Report& report);

} // namespace lanec::amdgpu::check
