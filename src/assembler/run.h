// One run of LLVM's assembler.
#pragma once

#include "assembler/assembler.h"

#include <optional>

namespace lanec::assembler {

struct Fault {
  std::string message;          // with the faulty line
  std::optional<size_t> offset; // in the text; of the use, if the fault is in a macro
};

// Returns the first error, if there is one. Warnings are dropped.
std::optional<Fault> run(const Machine& machine, llvm::StringRef text, Object& object);

} // namespace lanec::assembler
