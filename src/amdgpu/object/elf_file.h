// The parts of an ELF file that relocatable and linked objects have in common.
#pragma once

#include "amdgpu/object/program.h"

#include <llvm/BinaryFormat/ELF.h>
#include <llvm/Support/raw_ostream.h>

#include <bit>

namespace lanec::amdgpu {

static_assert(std::endian::native == std::endian::little, "structures and code are written as they lie in memory");

struct ElfSection {
  std::string name;
  llvm::ELF::Elf64_Shdr header{};
  std::string contents; // zeros follow, up to the size in the header
  uint32_t symbol = 0;  // its own entry in .symtab, if it has one

  void append(llvm::StringRef bytes) {
    contents.resize(header.sh_size);
    contents += bytes;
    header.sh_size = contents.size();
  }
  template <typename Entry>
  void append_entry(const Entry& entry) {
    append({reinterpret_cast<const char*>(&entry), sizeof entry});
  }
  // For a string table. Returns the string's offset.
  uint32_t append_string(llvm::StringRef text);
};

struct Place {
  uint32_t section = 0; // 0 for a symbol that isn't defined
  uint64_t offset = 0;
};

// Sections are named by their index. Adding one invalidates references to the others.
class ElfFile {
public:
  ElfFile(const Program& program, uint16_t type); // ET_REL or ET_DYN

  ElfSection& operator[](uint32_t section) { return sections_[section]; }
  uint32_t section_count() const { return sections_.size(); }

  uint32_t add_section(const llvm::Twine& name, uint32_t type, uint64_t flags, uint64_t alignment,
                       uint64_t entry_size = 0);
  uint32_t add_string_table(llvm::StringRef name, uint64_t flags);
  uint32_t add_metadata_note();
  // Adds the program's sections of one kind, with their contents not yet relocated.
  void add_program_sections(SectionKind kind);

  // A link makes hidden symbols local, and every descriptor global: the runtime finds a kernel by its descriptor.
  uint8_t binding_of(const ProgramSymbol& symbol) const;

  // These follow the program's sections, and in a linked object their addresses too.
  Place place_of(uint32_t symbol) const;
  uint64_t address_of(uint32_t symbol) const;
  llvm::ELF::Elf64_Sym symbol_entry(uint32_t symbol, uint32_t name_offset) const;
  // Adds .symtab and .strtab. Returns .symtab's index, and sets each symbol's index in it.
  uint32_t add_symbol_table(std::vector<uint32_t>& indices, bool names_sections = false);

  // Sections that have no offset yet go after those that do.
  void write(llvm::ArrayRef<llvm::ELF::Elf64_Phdr> segments, llvm::raw_ostream& out);

private:
  void add_definition(uint32_t symbol, uint32_t section);
  void pad_code(ElfSection& section, uint64_t end, uint32_t word);
  llvm::ELF::Elf64_Ehdr file_header() const;

  const Program& program_;
  uint16_t type_;
  std::vector<ElfSection> sections_;
  std::vector<Place> places_;
};

} // namespace lanec::amdgpu
