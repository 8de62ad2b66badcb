// The spelling of symbols in assembly.
#include "amdgpu/object/symbol_name.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/raw_ostream.h>

namespace lanec::amdgpu {

void print_symbol_name(llvm::raw_ostream& out, llvm::StringRef name) {
  auto is_plain = [](char c) { return llvm::isAlnum(c) || c == '_' || c == '.' || c == '$'; };
  if (!name.empty() && !llvm::isDigit(name.front()) && llvm::all_of(name, is_plain)) {
    out << name;
    return;
  }
  out << '"';
  for (char c : name) {
    if (needs_escape(c))
      out << '\\';
    out << (c == '\n' ? 'n' : c);
  }
  out << '"';
}

} // namespace lanec::amdgpu
