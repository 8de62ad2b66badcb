// Writes a program as an object for a linker.
#include "amdgpu/object/writers.h"

#include "amdgpu/object/debug_sections.h"
#include "amdgpu/object/elf_file.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Twine.h>

namespace lanec::amdgpu {
namespace {

using namespace llvm::ELF;

class RelocatableWriter {
public:
  explicit RelocatableWriter(const Program& program) : program_(program), file_(program, ET_REL) {}

  void run(llvm::raw_ostream& out) {
    add_groups();
    for (SectionKind kind : {SectionKind::code, SectionKind::read_only, SectionKind::writable, SectionKind::zeros})
      file_.add_program_sections(kind);
    file_.add_metadata_note();
    file_.add_section(".note.GNU-stack", SHT_PROGBITS, 0, 1);
    bool has_lines = has_line_tables(program_);
    uint32_t first_debug_section = file_.section_count();
    if (has_lines)
      for (const char* name : DebugSection::names)
        file_.add_section(name, SHT_PROGBITS, 0, 1);
    relocations_of_.resize(file_.section_count());
    symbol_table_ = file_.add_symbol_table(symbol_indices_, /*names_sections=*/has_lines);

    fill_groups();
    for (auto [index, symbol] : llvm::enumerate(program_.symbols))
      for (const CodeRelocation& relocation : symbol.relocations) {
        Place place = file_.place_of(index);
        relocate({place.section, place.offset + relocation.offset}, relocation.type, symbol_indices_[relocation.symbol],
                 relocation.addend);
      }
    if (has_lines)
      fill_debug_sections(first_debug_section);
    file_.write({}, out);
  }

private:
  // A group's section must come before its members.
  void add_groups() {
    for (const ProgramSymbol& symbol : program_.symbols) {
      if (!symbol.group || groups_.contains(*symbol.group))
        continue;
      uint32_t group = groups_[*symbol.group] = file_.add_section(".group", SHT_GROUP, 0, 4, sizeof(uint32_t));
      file_[group].append_entry(uint32_t{GRP_COMDAT});
    }
  }

  void join_group(uint32_t section, uint32_t group) {
    file_[section].header.sh_flags |= SHF_GROUP;
    file_[group].append_entry(section);
    group_of_[section] = group;
  }

  void fill_groups() {
    for (auto [signature, group] : groups_) {
      file_[group].header.sh_link = symbol_table_;
      file_[group].header.sh_info = symbol_indices_[signature];
    }
    for (auto [index, symbol] : llvm::enumerate(program_.symbols))
      if (symbol.group)
        join_group(file_.place_of(index).section, groups_[*symbol.group]);
  }

  void relocate(Place place, uint32_t type, uint32_t symbol, int64_t addend) {
    uint32_t& table = relocations_of_[place.section];
    if (table == 0) {
      table = file_.add_section(".rela" + file_[place.section].name, SHT_RELA, SHF_INFO_LINK, 8, sizeof(Elf64_Rela));
      file_[table].header.sh_link = symbol_table_;
      file_[table].header.sh_info = place.section;
      if (uint32_t group = group_of_.lookup(place.section))
        join_group(table, group);
    }
    Elf64_Rela entry{.r_offset = place.offset, .r_addend = addend};
    entry.setSymbolAndType(symbol, type);
    file_[table].append_entry(entry);
  }

  // These name sections, since another object's function may take over a name.
  void fill_debug_sections(uint32_t first) {
    for (auto [kind, section] : llvm::enumerate(build_debug_sections(program_))) {
      auto index = static_cast<uint32_t>(first + kind);
      file_[index].append(section.bytes);
      for (const DebugReference& reference : section.references) {
        Place target = reference.is_to_function ? file_.place_of(reference.target) : Place{first + reference.target};
        relocate({index, reference.offset}, reference.is_to_function ? R_AMDGPU_ABS64 : R_AMDGPU_ABS32,
                 file_[target.section].symbol, static_cast<int64_t>(target.offset + reference.addend));
      }
    }
  }

  const Program& program_;
  ElfFile file_;
  uint32_t symbol_table_ = 0;
  std::vector<uint32_t> symbol_indices_;
  std::vector<uint32_t> relocations_of_;        // by section
  llvm::DenseMap<uint32_t, uint32_t> groups_;   // by the symbol that names each
  llvm::DenseMap<uint32_t, uint32_t> group_of_; // by section
};

} // namespace

void write_relocatable_object(const Program& program, llvm::raw_ostream& out) {
  RelocatableWriter(program).run(out);
}

} // namespace lanec::amdgpu
