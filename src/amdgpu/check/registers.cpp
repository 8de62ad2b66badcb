// Compares the registers that a kernel and its callees name with those that its descriptor asks for.
#include "amdgpu/check/checks.h"

#include <llvm/ADT/Sequence.h>
#include <llvm/Support/MathExtras.h>

namespace lanec::amdgpu::check {
namespace {

namespace field = descriptor_field;

// Before gfx10 these lie at the end of the wave's SGPRs: VCC last, the XNACK mask before it, then FLAT_SCRATCH.
unsigned special_sgprs(Access access) {
  return access.overlaps({reg::flat_scratch, 2}) ? 6
         : access.overlaps({reg::xnack_mask, 2}) ? 4
         : access.overlaps(vcc_mask)             ? 2
                                                 : 0;
}

// For each function, the one among itself and all that it may call whose measure is the largest. The functions claim
// their callers from the largest down, so that each call is followed once.
template <typename Measure>
std::vector<unsigned> find_neediest(llvm::ArrayRef<RegisterUse> uses, Measure measure) {
  constexpr unsigned unclaimed = UINT_MAX;
  std::vector<std::vector<unsigned>> callers(uses.size());
  for (auto [caller, use] : llvm::enumerate(uses))
    for (unsigned callee : use.callees)
      callers[callee].push_back(caller);
  auto order = llvm::to_vector(llvm::seq<unsigned>(uses.size()));
  std::ranges::sort(order, std::greater(), [&](unsigned function) { return measure(uses[function]); });
  std::vector<unsigned> neediest(uses.size(), unclaimed);
  for (unsigned claimant : order)
    for (llvm::SmallVector<unsigned> open{claimant}; !open.empty();)
      if (unsigned function = open.pop_back_val(); neediest[function] == unclaimed) {
        neediest[function] = claimant;
        llvm::append_range(open, callers[function]);
      }
  return neediest;
}

struct Counts {
  unsigned sgprs, vgprs, agprs;
};

Counts counts_of(const Binary& binary, const Kernel& kernel, unsigned special) {
  const Chip& chip = *binary.chip;
  const KernelDescriptor& descriptor = kernel.descriptor;
  unsigned wave_size = chip.supports_wave_size(32) ? kernel.wave_size() : 64;
  unsigned vectors = (descriptor.get(field::vgpr_blocks) + 1) * chip.vgprs(wave_size).encoding_granule;
  Counts counts{chip.addressable_sgprs, vectors, vectors};
  if (chip.has_unified_vector_file) {
    counts.vgprs = std::min(vectors, 4 * (descriptor.get(field::accum_offset) + 1));
    counts.agprs = vectors - counts.vgprs;
  }
  if (chip.sgpr_file_size != 0) {
    special = std::max({special, binary.may_replay_faults ? 4U : 0U, chip.has_architected_flat_scratch ? 6U : 0U});
    counts.sgprs = llvm::alignTo(8 * (descriptor.get(field::sgpr_blocks) + 1), chip.sgpr_allocation_granule) - special;
  }
  return counts;
}

struct File {
  HighestUse RegisterUse::* use;
  unsigned Counts::* count;
  const char* name;
};
constexpr File files[] = {{&RegisterUse::sgprs, &Counts::sgprs, "SGPRs"},
                          {&RegisterUse::vgprs, &Counts::vgprs, "VGPRs"},
                          {&RegisterUse::agprs, &Counts::agprs, "AGPRs"}};

} // namespace

RegisterUse find_register_use(const Routine& routine) {
  RegisterUse use;
  use.callees = routine.callees;
  std::array<const Step*, std::size(files)> places{};
  for (const Step& step : routine.steps) {
    if (!step.is_reachable)
      continue;
    for (Access access : llvm::concat<const Access>(step.sources, step.results)) {
      if (access.is_scalar() && access.begin() >= routine.chip.addressable_sgprs) {
        use.special_sgprs = std::max(use.special_sgprs, special_sgprs(access));
        continue;
      }
      unsigned file = access.begin() / 256;
      if (unsigned& count = (use.*files[file].use).count; access.first.index() + access.count > count) {
        count = access.first.index() + access.count;
        places[file] = &step;
      }
    }
  }
  for (auto [file, step] : llvm::zip(files, places))
    if (step)
      (use.*file.use).place = place_of(routine, *step);
  return use;
}

void check_register_counts(const Binary& binary, llvm::ArrayRef<RegisterUse> uses, Report& report) {
  std::vector<unsigned> most_special = find_neediest(uses, [](const RegisterUse& use) { return use.special_sgprs; });
  for (const File& file : files) {
    std::vector<unsigned> neediest = find_neediest(uses, [&](const RegisterUse& use) { return (use.*file.use).count; });
    for (const Kernel& kernel : binary.kernels) {
      std::optional<unsigned> function = binary.function_at(kernel.entry);
      if (!function)
        continue;
      const HighestUse& highest = uses[neediest[*function]].*file.use;
      unsigned count = counts_of(binary, kernel, uses[most_special[*function]].special_sgprs).*file.count;
      if (highest.count > count)
        report.add(highest.place, Topic::registers,
                   "needs " + llvm::Twine(highest.count) + " " + file.name + ", but the descriptor of " +
                       kernel.name() + " provides " + llvm::Twine(count));
    }
  }
}

} // namespace lanec::amdgpu::check
