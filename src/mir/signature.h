// The arguments and results of a function or a call, split into parts that each fit a register.
#pragma once

#include "mir/operand.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/Alignment.h>

#include <optional>

namespace lanec::mir {

struct Part {
  Type type = Type::none;
  bool in_register = false; // LLVM's inreg
  llvm::Align copy_alignment;
  uint32_t copy_size = 0; // if not zero, the part points at this many bytes that are passed by value
};

struct Signature {
  llvm::SmallVector<Part, 4> parameters;
  llvm::SmallVector<Part, 2> results;
  std::optional<uint32_t> fixed_parameters; // how many parts precede the `...`, if there is one
};

} // namespace lanec::mir
