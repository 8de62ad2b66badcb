// Each function is one range of the unit, and one sequence of the line program (DWARF 4, sections 6.2 and 7.5).
#include "amdgpu/object/debug_sections.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/Support/EndianStream.h>
#include <llvm/Support/LEB128.h>

namespace lanec::amdgpu {
namespace {

using namespace llvm::dwarf;

constexpr uint16_t version = 4;
constexpr uint8_t address_size = 8;
constexpr uint8_t instruction_unit = 4;
// A special opcode advances both the address and the line.
constexpr int line_base = -5;
constexpr int line_range = 14;
constexpr uint8_t standard_opcode_lengths[] = {0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1};
constexpr int first_special_opcode = std::size(standard_opcode_lengths) + 1;

class SectionWriter {
public:
  explicit SectionWriter(DebugSection& section) : section_(section), out_(section.bytes) {}

  template <typename Number>
  void fixed(Number number) {
    llvm::support::endian::write(out_, number, llvm::endianness::little);
  }
  void byte(uint8_t number) { fixed(number); }
  void number(uint64_t number) { llvm::encodeULEB128(number, out_); }
  void signed_number(int64_t number) { llvm::encodeSLEB128(number, out_); }
  void string(llvm::StringRef text) { out_ << text.split('\0').first << '\0'; }
  void address(size_t function, uint64_t offset = 0) { refer({size(), true, static_cast<uint32_t>(function), offset}); }
  void start_of(DebugSection::Kind kind) { refer({size(), false, kind}); }

  // Writes the length of what `contents` writes, and then that.
  void counted(llvm::function_ref<void()> contents) {
    fixed<uint32_t>(0);
    uint32_t start = size();
    contents();
    llvm::support::endian::write32le(&section_.bytes[start - 4], size() - start);
  }

private:
  uint32_t size() const { return section_.bytes.size(); }

  void refer(const DebugReference& reference) {
    section_.references.push_back(reference);
    out_.write_zeros(reference.size());
  }

  DebugSection& section_;
  llvm::raw_string_ostream out_;
};

void write_abbreviations(SectionWriter out) {
  constexpr std::pair<Attribute, Form> attributes[] = {
      {DW_AT_producer, DW_FORM_string},      {DW_AT_language, DW_FORM_data2}, {DW_AT_name, DW_FORM_string},
      {DW_AT_comp_dir, DW_FORM_string},      {DW_AT_low_pc, DW_FORM_addr},    {DW_AT_ranges, DW_FORM_sec_offset},
      {DW_AT_stmt_list, DW_FORM_sec_offset},
  };
  out.number(1);
  out.number(DW_TAG_compile_unit);
  out.byte(DW_CHILDREN_no);
  for (auto [attribute, form] : attributes) {
    out.number(attribute);
    out.number(form);
  }
  out.fixed<uint16_t>(0); // ends the attributes
  out.byte(0);            // and the table
}

void write_unit(const SourceDescription& source, SectionWriter out) {
  out.counted([&] {
    out.fixed(version);
    out.start_of(DebugSection::abbreviations);
    out.byte(address_size);
    out.number(1);
    out.string(source.producer);
    out.fixed(source.language);
    out.string(table_name(source.files[0]));
    out.string(source.files[0].directory);
    out.fixed<uint64_t>(0);
    out.start_of(DebugSection::ranges);
    out.start_of(DebugSection::lines);
  });
}

void write_ranges(const Program& program, SectionWriter out) {
  for (auto [index, symbol] : llvm::enumerate(program.symbols)) {
    if (symbol.lines.empty())
      continue;
    out.address(index);
    out.address(index, symbol.size);
  }
  out.fixed<uint64_t>(0);
  out.fixed<uint64_t>(0);
}

void write_file_names(const SourceDescription& source, SectionWriter& out) {
  llvm::MapVector<llvm::StringRef, size_t> directories;
  auto directory_of = [](const SourceFileName& file) { return file.directory.split('\0').first; };
  for (const SourceFileName& file : source.files)
    if (!directory_of(file).empty() && directories.try_emplace(directory_of(file), directories.size() + 1).second)
      out.string(file.directory);
  out.byte(0);
  for (const SourceFileName& file : source.files) {
    out.string(table_name(file));
    out.number(directories.lookup(directory_of(file)));
    out.fixed<uint16_t>(0); // neither its time nor its size is known
  }
  out.byte(0);
}

void write_row(const LineRow& last, const LineRow& row, SectionWriter& out) {
  if (row.file != last.file) {
    out.byte(DW_LNS_set_file);
    out.number(row.file + 1);
  }
  if (row.column != last.column) {
    out.byte(DW_LNS_set_column);
    out.number(row.column);
  }
  int64_t lines = int64_t{row.line} - last.line;
  int64_t units = (row.offset - last.offset) / instruction_unit;
  if (lines < line_base || lines >= line_base + line_range) {
    out.byte(DW_LNS_advance_line);
    out.signed_number(std::exchange(lines, 0));
  }
  auto special_opcode = [&] { return first_special_opcode + lines - line_base + line_range * units; };
  if (special_opcode() > UINT8_MAX) {
    out.byte(DW_LNS_advance_pc);
    out.number(std::exchange(units, 0));
  }
  out.byte(special_opcode());
}

void write_sequence(const ProgramSymbol& function, size_t index, SectionWriter& out) {
  auto extended = [&](uint8_t opcode, unsigned operand_size) {
    out.byte(0);
    out.number(1 + operand_size);
    out.byte(opcode);
  };
  extended(DW_LNE_set_address, address_size);
  out.address(index);
  LineRow last{.line = 1};
  for (const LineRow& row : function.lines)
    write_row(std::exchange(last, row), row, out);
  out.byte(DW_LNS_advance_pc);
  out.number((function.size - last.offset) / instruction_unit);
  extended(DW_LNE_end_sequence, 0);
}

void write_lines(const Program& program, SectionWriter out) {
  out.counted([&] {
    out.fixed(version);
    out.counted([&] {
      out.byte(instruction_unit);
      out.byte(1); // operations in an instruction
      out.byte(1); // every row is a statement
      out.fixed<int8_t>(line_base);
      out.byte(line_range);
      out.byte(first_special_opcode);
      for (uint8_t length : standard_opcode_lengths)
        out.byte(length);
      write_file_names(program.source, out);
    });
    for (auto [index, symbol] : llvm::enumerate(program.symbols))
      if (!symbol.lines.empty())
        write_sequence(symbol, index, out);
  });
}

} // namespace

bool has_line_tables(const Program& program) {
  return llvm::any_of(program.symbols, [](const ProgramSymbol& symbol) { return !symbol.lines.empty(); });
}

std::array<DebugSection, DebugSection::names.size()> build_debug_sections(const Program& program) {
  std::array<DebugSection, DebugSection::names.size()> sections;
  write_abbreviations(SectionWriter(sections[DebugSection::abbreviations]));
  write_unit(program.source, SectionWriter(sections[DebugSection::units]));
  write_ranges(program, SectionWriter(sections[DebugSection::ranges]));
  write_lines(program, SectionWriter(sections[DebugSection::lines]));
  return sections;
}

llvm::StringRef table_name(const SourceFileName& file) {
  llvm::StringRef name = file.name.split('\0').first;
  return name.empty() ? "<unknown>" : name;
}

} // namespace lanec::amdgpu
