// What the ROCm loader asks of the ELF file.
#include "amdgpu/check/checks.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

namespace lanec::amdgpu::check {
namespace {

using namespace llvm::ELF;
using Segment = ElfFile::Elf_Phdr;

constexpr uint32_t loadable_relocations[] = {R_AMDGPU_ABS32_LO, R_AMDGPU_ABS32_HI, R_AMDGPU_ABS32, R_AMDGPU_ABS64,
                                             R_AMDGPU_RELATIVE64};

class LayoutCheck {
public:
  LayoutCheck(const ElfFile& elf, const Binary& binary, Report& report) : elf_(elf), binary_(binary), report_(report) {}

  void run() {
    check_flags();
    if (!binary_.is_linked)
      return;
    check_symbol_tables();
    if (!read_segments())
      return;
    for (const Kernel& kernel : binary_.kernels)
      if (!is_loaded(kernel.address, kernel.descriptor.bytes().size(), PF_R))
        report_.add(kernel.name(), Topic::layout, "the descriptor lies in no readable segment");
    for (const Function& function : binary_.functions)
      if (!is_loaded(function.address, function.code.size(), PF_X))
        report_.add(function.name, Topic::layout, "the code lies in no executable segment");
    check_relocations();
  }

private:
  bool require(bool holds, const llvm::Twine& rule) {
    if (!holds)
      report_.add("", Topic::layout, rule);
    return holds;
  }

  void check_flags() {
    const Chip& chip = *binary_.chip;
    uint32_t flags = elf_.getHeader().e_flags;
    require(chip.supports_xnack || (flags & EF_AMDGPU_FEATURE_XNACK_V4) < EF_AMDGPU_FEATURE_XNACK_OFF_V4,
            llvm::Twine(chip.name) + " has no xnack setting");
    require(chip.supports_sramecc || (flags & EF_AMDGPU_FEATURE_SRAMECC_V4) < EF_AMDGPU_FEATURE_SRAMECC_OFF_V4,
            llvm::Twine(chip.name) + " has no sramecc setting");
    require(chip.generic_version == 0 || (binary_.version >= 6 && (flags & EF_AMDGPU_GENERIC_VERSION) != 0),
            "a generic target needs code object version 6, and its own version in e_flags");
  }

  // The loader finds kernels in .symtab, and comgr in .dynsym.
  void check_symbol_tables() {
    auto sections = well_formed(elf_.sections());
    if (!require(!sections.empty(), "there are no section headers"))
      return;
    auto find = [&](unsigned type) {
      return llvm::find_if(sections, [&](const auto& section) { return section.sh_type == type; });
    };
    require(find(SHT_SYMTAB) != sections.end(), "there is no .symtab, so the loader finds no kernel");
    const auto* table = find(SHT_DYNSYM);
    if (!require(table != sections.end(), "there is no .dynsym"))
      return;
    llvm::StringRef names = well_formed(elf_.getStringTableForSymtab(*table));
    llvm::StringSet<> exported;
    for (const auto& symbol : well_formed(elf_.symbols(table)))
      if (symbol.isDefined())
        exported.insert(well_formed(symbol.getName(names)));
    for (const Kernel& kernel : binary_.kernels)
      if (!exported.contains(kernel.symbol))
        report_.add(kernel.name(), Topic::layout, "the descriptor is not in .dynsym");
  }

  bool read_segments() {
    uint64_t end = 0;
    for (const Segment& segment : well_formed(elf_.program_headers())) {
      if (segment.p_type != PT_LOAD)
        continue;
      bool in_file = segment.p_offset <= elf_.getBufSize() && segment.p_filesz <= elf_.getBufSize() - segment.p_offset;
      if (!require(segment.p_vaddr >= end, "the loaded segments overlap, or don't ascend") ||
          !require(in_file && segment.p_filesz <= segment.p_memsz, "a segment's contents exceed it or the file"))
        return false;
      end = llvm::SaturatingAdd<uint64_t>(segment.p_vaddr, segment.p_memsz);
      segments_.push_back(&segment);
    }
    return require(!segments_.empty(), "there is no segment to load");
  }

  bool is_loaded(uint64_t address, uint64_t size, unsigned permission) const {
    auto after = std::ranges::upper_bound(segments_, address, {},
                                          [](const Segment* segment) { return uint64_t(segment->p_vaddr); });
    if (after == segments_.begin())
      return false;
    const Segment& segment = **std::prev(after);
    return (segment.p_flags & permission) != 0 &&
           llvm::SaturatingAdd(address - segment.p_vaddr, size) <= segment.p_filesz;
  }

  void check_relocations() {
    auto addresses = llvm::to_vector(llvm::make_first_range(binary_.relocations));
    llvm::sort(addresses);
    for (uint64_t address : addresses) {
      uint32_t type = binary_.relocation_at(address)->type;
      std::string subject = "the relocation at 0x" + llvm::utohexstr(address, /*LowerCase=*/true);
      require(llvm::is_contained(loadable_relocations, type),
              subject + " is " + elf_.getRelocationTypeName(type) + ", which the loader can't apply");
      require(is_loaded(address, 4, PF_R), subject + " lies in no segment");
    }
  }

  const ElfFile& elf_;
  const Binary& binary_;
  Report& report_;
  std::vector<const Segment*> segments_; // the loaded ones, ascending
};

} // namespace

void check_layout(const ElfFile& elf, const Binary& binary, Report& report) {
  LayoutCheck(elf, binary, report).run();
}

} // namespace lanec::amdgpu::check
