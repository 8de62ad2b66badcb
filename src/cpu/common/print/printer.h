// Writes assembly text: the pieces that code, data and a target's own operand styles are made of.
#pragma once

#include "cpu/common/processor.h"
#include "mir/module.h"

#include <charconv>

namespace lanec::cpu {

class Printer {
public:
  Printer(const Processor& processor, const Module& module, std::string& text, SymbolId function = {})
      : processor(processor), module(module), function(function), text_(text) {}

  const Processor& processor;
  const Module& module;
  SymbolId function; // whose labels are meant

  Printer& operator<<(std::string_view piece) {
    text_ += piece;
    return *this;
  }
  Printer& operator<<(char character) {
    text_ += character;
    return *this;
  }
  Printer& operator<<(std::integral auto number) {
    char digits[24];
    text_.append(digits, std::to_chars(std::begin(digits), std::end(digits), number).ptr);
    return *this;
  }
  Printer& operator<<(SymbolId symbol);
  // A register, a number, a name with its offset, or a label.
  Printer& operator<<(const Operand& operand);

  void print_name(llvm::StringRef name);
  void print_string(llvm::StringRef bytes);
  // The directive for a number or an address of 1, 2, 4 or 8 bytes.
  Printer& datum(unsigned size);
  // Linkage, visibility and type.
  void declare(SymbolId symbol);
  void print_form(std::string_view form, const Instruction& instruction);

private:
  std::string& text_;
};

// A displacement as the RISC assemblers spell it: of a name, what an earlier instruction has left out.
inline void print_low_part(Printer& out, const Operand& displacement) {
  out << (is_name(displacement) ? "%lo(" : "") << displacement << (is_name(displacement) ? ")" : "");
}

// Where a collector finds a function's roots, whenever one of its calls is under way.
struct SafePoints {
  uint32_t count = 0;
  uint32_t frame_bytes = 0;                   // without a pushed return address
  llvm::SmallVector<int32_t, 4> root_offsets; // from the stack pointer
};

struct FunctionText {
  std::string text;
  llvm::SmallVector<Operand, 2> pool; // the constants that it reads from memory
  SafePoints safe_points;
  uint32_t instructions = 0;
  uint32_t frame_bytes = 0;
};

using FunctionTexts = Table<SymbolId, FunctionText>;

FunctionText print_function(const Function& function);
std::string print_module(const Processor& processor, const Module& module, const FunctionTexts& functions);

void print_safe_point(Printer& out, SymbolId function, uint32_t number);
void print_collector_tables(Printer& out, const FunctionTexts& functions);
// The OCaml runtime wants symbols around a module's code and data.
void print_collector_bounds(Printer& out, const char* end);

} // namespace lanec::cpu
