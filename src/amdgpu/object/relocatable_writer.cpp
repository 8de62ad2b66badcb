// Writes a program as an object for a linker.
#include "amdgpu/object/writers.h"

#include "amdgpu/object/elf_file.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Twine.h>

namespace lanec::amdgpu {

using namespace llvm::ELF;

void write_relocatable_object(const Program& program, llvm::raw_ostream& out) {
  ElfFile file(program, ET_REL);
  for (SectionKind kind : {SectionKind::code, SectionKind::read_only, SectionKind::writable, SectionKind::zeros})
    file.add_program_sections(kind);
  std::vector<uint32_t> relocations_of(file.section_count());
  file.add_metadata_note();
  file.add_section(".note.GNU-stack", SHT_PROGBITS, 0, 1);
  std::vector<uint32_t> symbol_indices;
  uint32_t symbol_table = file.add_symbol_table(symbol_indices);

  for (auto [index, symbol] : llvm::enumerate(program.symbols))
    for (const CodeRelocation& relocation : symbol.relocations) {
      Place place = file.place_of(index);
      uint32_t& table = relocations_of[place.section];
      if (table == 0) {
        table = file.add_section(".rela" + symbol.section, SHT_RELA, SHF_INFO_LINK, 8, sizeof(Elf64_Rela));
        file[table].header.sh_link = symbol_table;
        file[table].header.sh_info = place.section;
      }
      Elf64_Rela entry{.r_offset = place.offset + relocation.offset, .r_addend = relocation.addend};
      entry.setSymbolAndType(symbol_indices[relocation.symbol], relocation.type);
      file[table].append_entry(entry);
    }
  file.write({}, out);
}

} // namespace lanec::amdgpu
