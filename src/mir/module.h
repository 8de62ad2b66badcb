// The symbols of a module: everything about it but the bodies of its functions.
#pragma once

#include "mir/ids.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Alignment.h>

#include <string>

namespace lanec::mir {

// An argument as the IR declares it.
struct Parameter {
  uint32_t size = 0;
  uint32_t kernel_offset = 0; // of a kernel's argument, in the block of arguments
};

struct Symbol {
  enum class Kind : uint8_t { variable, function, kernel };

  std::string name;
  Kind kind = Kind::variable;
  bool is_defined = false;
  bool is_preemptible = false; // its address is not known until the object is loaded
  bool is_constant = false;
  uint8_t address_space = 0;
  llvm::Align alignment;
  uint64_t size = 0;

  std::vector<Parameter> parameters;
};

struct Module {
  Table<SymbolId, Symbol> symbols;
};

} // namespace lanec::mir
