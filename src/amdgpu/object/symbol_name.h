// The spelling of symbols in assembly.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/raw_ostream.h>

namespace lanec::amdgpu {

// Whether a character is written with a backslash between quotes.
constexpr bool needs_escape(char c) {
  return c == '"' || c == '\\' || c == '\n';
}

// Quotes a name that the assembler would not read as one identifier.
void print_symbol_name(llvm::raw_ostream& out, llvm::StringRef name);

} // namespace lanec::amdgpu
