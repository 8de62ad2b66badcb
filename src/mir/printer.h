// Machine IR to text, in any phase. docs/machine-ir.md describes the form.
#pragma once

#include "mir/function.h"

#include <llvm/Support/raw_ostream.h>

namespace lanec::mir {

// The text opens with the format's version and the symbols that the function names. With `target_lines`, in which a
// target describes itself (see describe_target in its text_form.h), lanec-opt can read it back unaided.
// Broken functions print too, so that the verifier's complaints can be looked into.
void print_function(const Function& function, llvm::raw_ostream& out, llvm::StringRef target_lines = {});

// Without indentation or newline.
void print_instruction(const Function& function, const Instruction& instruction, llvm::raw_ostream& out);

// With its `@`, and in quotes unless it is one word.
void print_symbol(const Module& module, SymbolId id, llvm::raw_ostream& out);

// The function's own symbol, and then those that it names, in order of appearance.
llvm::SmallVector<SymbolId> named_symbols(const Function& function);

} // namespace lanec::mir
