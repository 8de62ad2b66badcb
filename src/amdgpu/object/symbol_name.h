// The spelling of symbols in assembly.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace lanec::amdgpu {

// Quotes a name that the assembler would not read as one identifier.
void print_symbol_name(llvm::raw_ostream& out, llvm::StringRef name);

} // namespace lanec::amdgpu
