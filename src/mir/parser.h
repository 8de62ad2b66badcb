// Text to machine IR, in any phase. docs/machine-ir.md describes the form.
#pragma once

#include "mir/function.h"
#include "mir/line_reader.h"
#include "mir/module.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <deque>

namespace lanec::mir {

// A target that a `target` line has described.
class TextTarget {
public:
  virtual ~TextTarget() = default;

  virtual const Target& target() const = 0;
  virtual llvm::ArrayRef<Pass> passes() const = 0;
  // Reads the rest of a `plan` line.
  virtual void read_plan(SymbolId symbol, LineReader& line) = 0;
  // Called once all the symbols are known.
  virtual void finish(const Module& module) = 0;
  // The `target_lines` of print_function.
  virtual std::string describe(const Function& function) const = 0;
  // The assembly of a function in the final phase.
  virtual std::string assemble(const Function& function) const = 0;
};

// What stands between one `mir` line and the next. Its parts point at each other, so it stays where it is made.
struct TextModule {
  std::unique_ptr<TextTarget> target;
  Module module;
  std::deque<Function> functions;
  std::vector<unsigned> first_lines; // by function
};

// Reads the rest of a `target` line.
using TargetReader = llvm::function_ref<std::unique_ptr<TextTarget>(LineReader& line)>;

// Refuses malformed text, with the number of the line in Error::line. The functions have yet to be verified.
std::deque<TextModule> parse_modules(llvm::StringRef text, TargetReader read_target);

} // namespace lanec::mir
