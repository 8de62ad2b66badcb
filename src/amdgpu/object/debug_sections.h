// Line tables, as version 4 of DWARF has them, and the one compilation unit through which tools find them.
#pragma once

#include "amdgpu/object/program.h"

#include <array>

namespace lanec::amdgpu {

// A place that is zero until it gets an address in a function, of 8 bytes, or the start of a debug section, of 4.
struct DebugReference {
  uint32_t offset = 0;
  bool is_to_function = false;
  uint32_t target = 0; // a symbol, or a DebugSection::Kind
  uint64_t addend = 0;

  unsigned size() const { return is_to_function ? 8 : 4; }
};

struct DebugSection {
  enum Kind : uint8_t { abbreviations, units, ranges, lines };
  static constexpr std::array<const char*, 4> names{".debug_abbrev", ".debug_info", ".debug_ranges", ".debug_line"};

  std::string bytes;
  std::vector<DebugReference> references; // by offset
};

bool has_line_tables(const Program& program);

std::array<DebugSection, DebugSection::names.size()> build_debug_sections(const Program& program);

// The name that a file has in the tables, where it can't be empty.
llvm::StringRef table_name(const SourceFileName& file);

} // namespace lanec::amdgpu
