// Finds the kernels and functions of an ELF file. What a loader would refuse is left for the checks to report.
#include "amdgpu/check/binary.h"

#include "support/error.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <tuple>

namespace lanec::amdgpu::check {
namespace {

using namespace llvm::ELF;
using Section = ElfFile::Elf_Shdr;
using Symbol = ElfFile::Elf_Sym;

// Virtual addresses have 48 bits.
constexpr uint64_t address_limit = uint64_t(1) << 48;

class Reader {
public:
  explicit Reader(const ElfFile& elf) : elf_(elf) {}

  Binary run() {
    read_header();
    sections_ = well_formed(elf_.sections());
    for (const Section& section : sections_)
      if (section.sh_type == SHT_RELA)
        read_relocations(section);
    const Section* table = find_section(SHT_SYMTAB);
    if (const Section* symbols = table ? table : find_section(SHT_DYNSYM))
      read_symbols(*symbols);
    add_entries();
    separate_functions();
    return std::move(binary_);
  }

private:
  void read_header() {
    const auto& header = elf_.getHeader();
    if (header.getFileClass() != ELFCLASS64 || header.getDataEncoding() != ELFDATA2LSB || header.e_machine != EM_AMDGPU)
      refuse("not an AMDGPU object");
    if (header.e_ident[EI_OSABI] != ELFOSABI_AMDGPU_HSA)
      refuse("the object is not for the amdhsa triple");
    if (header.e_type != ET_REL && header.e_type != ET_DYN)
      refuse("the object is neither relocatable nor shared");
    unsigned abi = header.e_ident[EI_ABIVERSION];
    if (abi < ELFABIVERSION_AMDGPU_HSA_V4 || abi > ELFABIVERSION_AMDGPU_HSA_V6)
      refuse("only code object versions 4 to 6 are supported");
    if (header.e_phoff % 8 != 0 || header.e_shoff % 8 != 0)
      refuse("malformed object: its headers are misaligned");
    binary_.chip = find_chip_by_machine(header.e_flags & EF_AMDGPU_MACH);
    if (!binary_.chip)
      refuse("the object is for an unknown chip, 0x" + llvm::utohexstr(header.e_flags & EF_AMDGPU_MACH));
    binary_.version = 4 + abi - ELFABIVERSION_AMDGPU_HSA_V4;
    binary_.is_linked = header.e_type == ET_DYN;
    unsigned xnack = header.e_flags & EF_AMDGPU_FEATURE_XNACK_V4;
    binary_.may_replay_faults = xnack == EF_AMDGPU_FEATURE_XNACK_ANY_V4 || xnack == EF_AMDGPU_FEATURE_XNACK_ON_V4;
  }

  const Section* find_section(unsigned type) const {
    const Section* found = llvm::find_if(sections_, [&](const Section& section) { return section.sh_type == type; });
    return found == sections_.end() ? nullptr : found;
  }

  uint64_t address_of(const Section& section) const { return binary_.is_linked ? section.sh_addr : section.sh_offset; }

  const Section* section_of(const Symbol& symbol) const {
    bool has_one = symbol.isDefined() && symbol.st_shndx < SHN_LORESERVE;
    return has_one ? well_formed(elf_.getSection(symbol.st_shndx)) : nullptr;
  }

  std::optional<uint64_t> address_of(const Symbol* symbol) const {
    const Section* section = symbol ? section_of(*symbol) : nullptr;
    if (!section)
      return std::nullopt;
    return symbol->st_value + (binary_.is_linked ? 0 : address_of(*section));
  }

  // From the address to the section's end; nothing if it lies outside.
  llvm::ArrayRef<uint8_t> bytes_from(const Section& section, uint64_t address) const {
    if (section.sh_type == SHT_NOBITS || address - address_of(section) >= section.sh_size)
      return {};
    return well_formed(elf_.getSectionContents(section)).drop_front(address - address_of(section));
  }

  void read_relocations(const Section& section) {
    const Section& changed = binary_.is_linked ? section : *well_formed(elf_.getSection(section.sh_info));
    if (!(changed.sh_flags & SHF_ALLOC))
      return;
    const Section* table = well_formed(elf_.getSection(section.sh_link));
    for (const auto& entry : well_formed(elf_.relas(section))) {
      uint64_t address = entry.r_offset + (binary_.is_linked ? 0 : address_of(changed));
      if (address >= address_limit)
        refuse("malformed object: a relocation lies beyond any address");
      binary_.relocations[address] = {entry.getType(false),
                                      address_of(well_formed(elf_.getRelocationSymbol(entry, table))), entry.r_addend};
    }
  }

  void read_symbols(const Section& table) {
    llvm::StringRef names = well_formed(elf_.getStringTableForSymtab(table));
    for (const Symbol& symbol : well_formed(elf_.symbols(&table))) {
      const Section* section = section_of(symbol);
      if (!section)
        continue;
      llvm::StringRef name = well_formed(symbol.getName(names));
      uint64_t address = *address_of(&symbol);
      if (symbol.getType() == STT_FUNC && (section->sh_flags & SHF_EXECINSTR)) {
        llvm::ArrayRef<uint8_t> code = bytes_from(*section, address);
        binary_.functions.push_back({name, address, symbol.st_size != 0 ? code.take_front(symbol.st_size) : code});
      } else if (symbol.getType() == STT_OBJECT && name.ends_with(".kd")) {
        add_kernel(name, symbol.st_size, *section, address);
      }
    }
  }

  bool is_aligned(const Section& section, uint64_t address, unsigned alignment) const {
    if (binary_.is_linked)
      return address % alignment == 0;
    return section.sh_addralign >= alignment && (address - address_of(section)) % alignment == 0;
  }

  void add_kernel(llvm::StringRef name, uint64_t size, const Section& section, uint64_t address) {
    llvm::ArrayRef<uint8_t> bytes = bytes_from(section, address);
    if (bytes.size() < KernelDescriptor::size)
      refuse("malformed object: the descriptor " + name + " runs past its section");
    KernelDescriptor descriptor;
    llvm::copy(bytes.take_front(KernelDescriptor::size), descriptor.bytes().begin());
    uint64_t entry = address + descriptor.entry_offset();
    if (const Relocation* relocation = binary_.relocation_at(address + KernelDescriptor::entry_offset_position))
      entry = relocation->symbol.value_or(address_limit) + relocation->addend - KernelDescriptor::entry_offset_position;
    binary_.kernels.push_back(
        {name, size, address, entry, descriptor, is_aligned(section, address, KernelDescriptor::alignment)});
  }

  // A kernel's code is where its descriptor points, whether or not a symbol is there.
  void add_entries() {
    std::vector<const Section*> code;
    for (const Section& section : sections_)
      if ((section.sh_flags & SHF_EXECINSTR) && section.sh_size != 0)
        code.push_back(&section);
    auto start = [&](const Section* section) { return address_of(*section); };
    std::ranges::sort(code, {}, start);
    for (Kernel& kernel : binary_.kernels) {
      auto after = std::ranges::upper_bound(code, kernel.entry, {}, start);
      if (after == code.begin())
        continue;
      const Section& section = **std::prev(after);
      llvm::ArrayRef<uint8_t> bytes = bytes_from(section, kernel.entry);
      kernel.has_code = !bytes.empty();
      kernel.has_aligned_code = is_aligned(section, kernel.entry, KernelDescriptor::code_alignment);
      binary_.functions.push_back({kernel.name(), kernel.entry, bytes, &kernel});
    }
  }

  // Joins the names of one address, and ends each function where the next starts.
  void separate_functions() {
    std::vector<Function> all = std::move(binary_.functions);
    std::ranges::sort(all, {}, [](const Function& function) {
      return std::tuple(function.address, function.kernel != nullptr, function.name);
    });
    std::vector<Function>& kept = binary_.functions;
    kept.clear();
    for (const Function& function : all) {
      if (function.code.empty())
        continue;
      if (!kept.empty() && kept.back().address == function.address) {
        if (function.kernel)
          kept.back() = {function.name, function.address, kept.back().code, function.kernel};
        continue;
      }
      if (!kept.empty())
        kept.back().code = kept.back().code.take_front(function.address - kept.back().address);
      kept.push_back(function);
    }
  }

  const ElfFile& elf_;
  llvm::ArrayRef<Section> sections_;
  Binary binary_;
};

} // namespace

std::optional<unsigned> Binary::function_at(uint64_t address) const {
  auto found = std::ranges::lower_bound(functions, address, {}, &Function::address);
  if (found == functions.end() || found->address != address)
    return std::nullopt;
  return found - functions.begin();
}

const Relocation* Binary::relocation_at(uint64_t address) const {
  auto found = address < address_limit ? relocations.find(address) : relocations.end();
  return found == relocations.end() ? nullptr : &found->second;
}

Binary read_binary(const ElfFile& elf) {
  return Reader(elf).run();
}

void refuse_malformed(llvm::Error error) {
  refuse("malformed object: " + llvm::toString(std::move(error)));
}

} // namespace lanec::amdgpu::check
