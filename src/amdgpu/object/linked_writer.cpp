// Links a program into the shared object that ROCm's loader takes.
//
// The object has a read-only, an executable and a writable segment. Every symbol that the program defines is bound
// here, as the loader would bind it. What remains for the loader is to add its base to the addresses in data and in
// the global offset table, and to look up the variables that the runtime defines.
#include "amdgpu/object/writers.h"

#include "amdgpu/object/debug_sections.h"
#include "amdgpu/object/elf_file.h"
#include "support/error.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Object/ELF.h>

namespace lanec::amdgpu {
namespace {

using namespace llvm::ELF;
using Form = ProgramSymbol::Form;

constexpr uint64_t page_size = 0x1000;
constexpr unsigned segment_count = 6; // the headers, three to load, the dynamic section and the note
constexpr unsigned dynamic_entry_count = 9;
constexpr uint32_t no_slot = ~uint32_t{0};

class Linker {
public:
  explicit Linker(const Program& program)
      : program_(program), file_(program, ET_DYN), dynamic_indices_(program.symbols.size()),
        got_slots_(program.symbols.size(), no_slot) {}

  void run(llvm::raw_ostream& out) {
    scan_symbols();
    add_sections();
    std::vector<Elf64_Phdr> segments = assign_addresses();
    fill_dynamic_symbols();
    relocate();
    fill_dynamic_section();
    if (has_line_tables(program_))
      add_debug_sections();
    std::vector<uint32_t> indices;
    file_.add_symbol_table(indices);
    file_.write(segments, out);
  }

private:
  bool is_imported(uint32_t symbol) const { return program_.symbols[symbol].form == Form::undefined; }

  // A weak function that nothing defines is at address zero, and the loader need not hear of it.
  bool is_null(uint32_t index) const {
    const ProgramSymbol& symbol = program_.symbols[index];
    return is_imported(index) && symbol.binding == STB_WEAK && (symbol.is_function || symbol.visibility != STV_DEFAULT);
  }

  void check_import(const ProgramSymbol& user, uint32_t index) const {
    const ProgramSymbol& symbol = program_.symbols[index];
    if (!is_imported(index) || is_null(index) || (!symbol.is_function && symbol.visibility == STV_DEFAULT))
      return;
    refuse(llvm::Twine(user.is_function ? "in function '" : "in variable '") + user.name + "': the " +
           (symbol.is_function ? "function '" : "variable '") + symbol.name +
           "' is not defined; link its IR into the module, or write an object for a linker with -filetype=obj");
  }

  void scan_symbols() {
    for (auto [index, symbol] : llvm::enumerate(program_.symbols)) {
      if (symbol.form != Form::omitted && file_.binding_of(symbol) != STB_LOCAL && !is_null(index)) {
        exports_.push_back(index);
        dynamic_indices_[index] = exports_.size();
      }
      for (const CodeRelocation& relocation : symbol.relocations)
        scan_relocation(symbol, relocation);
    }
  }

  void scan_relocation(const ProgramSymbol& user, const CodeRelocation& relocation) {
    check_import(user, relocation.symbol);
    bool goes_through_got = relocation.type == R_AMDGPU_GOTPCREL32_LO || relocation.type == R_AMDGPU_GOTPCREL32_HI;
    bool needs_slot = goes_through_got && got_slots_[relocation.symbol] == no_slot;
    if (needs_slot) {
      got_slots_[relocation.symbol] = got_symbols_.size();
      got_symbols_.push_back(relocation.symbol);
    }
    if ((needs_slot || relocation.type == R_AMDGPU_ABS64) && !is_null(relocation.symbol))
      ++dynamic_relocation_count_;
  }

  // Adds a table whose size is known, and whose entries must wait for the addresses.
  uint32_t add_table(llvm::StringRef name, uint32_t type, uint64_t flags, uint64_t entry_size, uint64_t count) {
    uint32_t index = file_.add_section(name, type, SHF_ALLOC | flags, 8, entry_size);
    file_[index].header.sh_size = entry_size * count;
    return index;
  }

  // Readies such a table for its entries.
  ElfSection& refill(uint32_t table) {
    file_[table].header.sh_size = 0;
    return file_[table];
  }

  void add_sections() {
    note_ = file_.add_metadata_note();
    symbols_ = add_table(".dynsym", SHT_DYNSYM, 0, sizeof(Elf64_Sym), exports_.size() + 1);
    add_hash_table();
    names_ = file_.add_string_table(".dynstr", SHF_ALLOC);
    for (uint32_t symbol : exports_)
      name_offsets_.push_back(file_[names_].append_string(program_.symbols[symbol].name));
    if (dynamic_relocation_count_ != 0) {
      relocations_ = add_table(".rela.dyn", SHT_RELA, 0, sizeof(Elf64_Rela), dynamic_relocation_count_);
      file_[relocations_].header.sh_link = symbols_;
    }
    file_.add_program_sections(SectionKind::read_only);
    file_.add_program_sections(SectionKind::code);
    dynamic_ = add_table(".dynamic", SHT_DYNAMIC, SHF_WRITE, sizeof(Elf64_Dyn), dynamic_entry_count);
    if (!got_symbols_.empty())
      got_ = add_table(".got", SHT_PROGBITS, SHF_WRITE, sizeof(uint64_t), got_symbols_.size());
    file_.add_program_sections(SectionKind::writable);
    file_.add_program_sections(SectionKind::zeros);

    file_[symbols_].header.sh_link = file_[dynamic_].header.sh_link = names_;
    file_[symbols_].header.sh_info = 1;
  }

  void add_hash_table() {
    uint32_t count = exports_.size() + 1;
    std::vector<uint32_t> buckets(count);
    std::vector<uint32_t> chains(count);
    for (uint32_t symbol : exports_) {
      uint32_t& bucket = buckets[llvm::object::hashSysV(program_.symbols[symbol].name) % count];
      chains[dynamic_indices_[symbol]] = std::exchange(bucket, dynamic_indices_[symbol]);
    }
    hash_ = file_.add_section(".hash", SHT_HASH, SHF_ALLOC, 4, 4);
    ElfSection& table = file_[hash_];
    table.header.sh_link = symbols_;
    table.append_entry(std::array{count, count});
    for (uint32_t word : llvm::concat<uint32_t>(buckets, chains))
      table.append_entry(word);
  }

  // The file has no gaps between segments; each begins a page further on in memory instead.
  std::vector<Elf64_Phdr> assign_addresses() {
    uint64_t alignment = page_size;
    for (uint32_t index = 1; index < file_.section_count(); ++index)
      alignment = std::max(alignment, file_[index].header.sh_addralign);

    constexpr uint64_t table_offset = sizeof(Elf64_Ehdr);
    uint64_t end = table_offset + segment_count * sizeof(Elf64_Phdr);
    std::vector<Elf64_Phdr> segments{{PT_PHDR, PF_R, table_offset, table_offset, table_offset, 0, 0, 8},
                                     {PT_LOAD, PF_R, 0, 0, 0, end, end, alignment}};
    uint64_t shift = 0;
    for (uint32_t index = 1; index < file_.section_count(); ++index) {
      Elf64_Shdr& section = file_[index].header;
      section.sh_offset = llvm::alignTo(end, section.sh_addralign);
      end = section.sh_offset + section.sh_size;
      bool starts_segment = permissions_of(section) != segments.back().p_flags;
      shift += starts_segment ? alignment : 0;
      section.sh_addr = section.sh_offset + shift;
      if (starts_segment)
        segments.push_back(segment_of(PT_LOAD, section, alignment));
      Elf64_Phdr& segment = segments.back();
      segment.p_memsz = end - segment.p_offset;
      if (section.sh_type == SHT_NOBITS)
        section.sh_offset = segment.p_offset + segment.p_filesz;
      else
        segment.p_filesz = segment.p_memsz;
    }
    segments.push_back(segment_of(PT_DYNAMIC, file_[dynamic_].header, 8));
    segments.push_back(segment_of(PT_NOTE, file_[note_].header, 4));
    segments[0].p_filesz = segments[0].p_memsz = segments.size() * sizeof(Elf64_Phdr);
    return segments;
  }

  static uint32_t permissions_of(const Elf64_Shdr& section) {
    return PF_R | (section.sh_flags & SHF_WRITE ? PF_W : 0) | (section.sh_flags & SHF_EXECINSTR ? PF_X : 0);
  }

  static Elf64_Phdr segment_of(uint32_t type, const Elf64_Shdr& section, uint64_t alignment) {
    return {type,
            permissions_of(section),
            section.sh_offset,
            section.sh_addr,
            section.sh_addr,
            section.sh_size,
            section.sh_size,
            alignment};
  }

  void fill_dynamic_symbols() {
    ElfSection& table = refill(symbols_);
    table.append_entry(Elf64_Sym{});
    for (auto [symbol, name_offset] : llvm::zip(exports_, name_offsets_))
      table.append_entry(file_.symbol_entry(symbol, name_offset));
  }

  void relocate() {
    if (relocations_ != 0)
      refill(relocations_);
    for (uint32_t symbol : got_symbols_)
      leave_to_loader(got_address(symbol), symbol, 0);
    for (auto [index, symbol] : llvm::enumerate(program_.symbols))
      for (const CodeRelocation& relocation : symbol.relocations) {
        Place place = file_.place_of(index);
        apply(relocation, file_[place.section], place.offset + relocation.offset);
      }
  }

  void apply(const CodeRelocation& relocation, ElfSection& section, uint64_t offset) {
    uint64_t address = section.header.sh_addr + offset;
    uint64_t bias = relocation.addend - address;
    auto patch = [&](auto value) {
      section.contents.resize(std::max(section.contents.size(), offset + sizeof value));
      std::memcpy(&section.contents[offset], &value, sizeof value);
    };
    switch (relocation.type) {
    case R_AMDGPU_REL32_LO: return patch(llvm::Lo_32(file_.address_of(relocation.symbol) + bias));
    case R_AMDGPU_REL32_HI: return patch(llvm::Hi_32(file_.address_of(relocation.symbol) + bias));
    case R_AMDGPU_REL64: return patch(file_.address_of(relocation.symbol) + bias);
    case R_AMDGPU_GOTPCREL32_LO: return patch(llvm::Lo_32(got_address(relocation.symbol) + bias));
    case R_AMDGPU_GOTPCREL32_HI: return patch(llvm::Hi_32(got_address(relocation.symbol) + bias));
    case R_AMDGPU_ABS64:
      if (is_null(relocation.symbol))
        return patch(relocation.addend);
      return leave_to_loader(address, relocation.symbol, relocation.addend);
    default: internal_error("relocation of type " + llvm::Twine(relocation.type));
    }
  }

  uint64_t got_address(uint32_t symbol) { return file_[got_].header.sh_addr + got_slots_[symbol] * sizeof(uint64_t); }

  void leave_to_loader(uint64_t address, uint32_t symbol, int64_t addend) {
    if (is_null(symbol))
      return;
    Elf64_Rela entry{.r_offset = address, .r_addend = addend};
    if (is_imported(symbol)) {
      entry.setSymbolAndType(dynamic_indices_[symbol], R_AMDGPU_ABS64);
    } else {
      entry.setSymbolAndType(0, R_AMDGPU_RELATIVE64);
      entry.r_addend += static_cast<int64_t>(file_.address_of(symbol));
    }
    file_[relocations_].append_entry(entry);
  }

  // A reference to the start of another debug section stays zero.
  void add_debug_sections() {
    auto sections = build_debug_sections(program_);
    for (auto [name, section] : llvm::zip(DebugSection::names, sections)) {
      for (const DebugReference& reference : section.references)
        if (reference.is_to_function)
          llvm::support::endian::write64le(&section.bytes[reference.offset],
                                           file_.address_of(reference.target) + reference.addend);
      file_[file_.add_section(name, SHT_PROGBITS, 0, 1)].append(section.bytes);
    }
  }

  // Entries that aren't needed stay DT_NULL.
  void fill_dynamic_section() {
    ElfSection& table = refill(dynamic_);
    auto add = [&](int64_t tag, uint64_t value) { table.append_entry(Elf64_Dyn{tag, {value}}); };
    add(DT_SYMTAB, file_[symbols_].header.sh_addr);
    add(DT_SYMENT, sizeof(Elf64_Sym));
    add(DT_STRTAB, file_[names_].header.sh_addr);
    add(DT_STRSZ, file_[names_].header.sh_size);
    add(DT_HASH, file_[hash_].header.sh_addr);
    if (relocations_ != 0) {
      add(DT_RELA, file_[relocations_].header.sh_addr);
      add(DT_RELASZ, file_[relocations_].header.sh_size);
      add(DT_RELAENT, sizeof(Elf64_Rela));
    }
    table.header.sh_size = dynamic_entry_count * sizeof(Elf64_Dyn);
  }

  const Program& program_;
  ElfFile file_;

  std::vector<uint32_t> exports_; // the symbols of .dynsym, after its null entry
  std::vector<uint32_t> name_offsets_;
  std::vector<uint32_t> dynamic_indices_; // by symbol
  std::vector<uint32_t> got_symbols_;
  std::vector<uint32_t> got_slots_; // by symbol
  uint32_t dynamic_relocation_count_ = 0;

  // Section indices; zero for a section that isn't needed.
  uint32_t note_ = 0;
  uint32_t symbols_ = 0;
  uint32_t hash_ = 0;
  uint32_t names_ = 0;
  uint32_t relocations_ = 0;
  uint32_t dynamic_ = 0;
  uint32_t got_ = 0;
};

} // namespace

void write_linked_object(const Program& program, llvm::raw_ostream& out) {
  Linker(program).run(out);
}

} // namespace lanec::amdgpu
