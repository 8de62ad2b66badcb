// The `$` escapes are those of LLVM's language reference, "Inline Assembler Expressions".
#include "amdgpu/codegen/assembly/text.h"

#include "amdgpu/isa/print.h"
#include "support/error.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>

namespace lanec::amdgpu {
namespace {

class Filler {
public:
  Filler(const mir::Function& function, const mir::Instruction& statement, const Constraints& constraints,
         unsigned unique)
      : chip_(subtarget_of(function).chip), constraints_(constraints), places_(places_of(constraints, statement)),
        unique_(unique), line_(statement.line), rest_(function.assemblies[statement.immediate].text) {}

  std::string run() {
    while (!rest_.empty()) {
      if (!rest_.consume_front("$"))
        out() << take(rest_.find('$'));
      else if (rest_.consume_front("$"))
        out() << '$';
      else if (rest_.consume_front("("))
        is_other_dialect_ = false;
      else if (rest_.consume_front("|"))
        is_other_dialect_ = true;
      else if (rest_.consume_front(")"))
        is_other_dialect_ = false;
      else if (rest_.consume_front("{"))
        print_braced();
      else
        print_operand(take(rest_.find_if_not(llvm::isDigit)), "");
    }
    return std::move(text_);
  }

private:
  [[noreturn]] void fail(const llvm::Twine& cause) const { refuse("in inline assembly: " + cause, line_); }

  llvm::raw_ostream& out() { return is_other_dialect_ ? static_cast<llvm::raw_ostream&>(nowhere_) : out_; }

  llvm::StringRef take(size_t count) {
    llvm::StringRef taken = rest_.take_front(count);
    rest_ = rest_.substr(taken.size());
    return taken;
  }

  void print_braced() {
    auto [number, modifier] = take(rest_.find('}')).split(':');
    if (!rest_.consume_front("}"))
      fail("`${` has no `}`");
    if (!number.empty())
      print_operand(number, modifier);
    else if (modifier == "uid")
      out() << unique_;
    else if (modifier == "comment")
      out() << ';';
    else if (modifier == "private")
      out() << ".L";
    else
      fail("`${:" + modifier + "}` has no meaning");
  }

  void print_operand(llvm::StringRef digits, llvm::StringRef modifier) {
    size_t number = 0;
    if (digits.getAsInteger(10, number) || number >= places_.size())
      fail("`$" + digits + "` names no operand");
    const mir::Operand& place = places_[number];
    const Constraint& constraint = constraints_.operands[number];
    bool is_plain = modifier.empty() || modifier == "r";
    if (place.is_constant() && (is_plain || modifier == "c" || modifier == "a" || modifier == "n"))
      print_number(static_cast<int64_t>(modifier == "n" ? -place.bits : place.bits), is_plain);
    else if (!is_plain)
      fail("operand " + digits + " can't have the modifier '" + modifier + "'");
    else if (constraint.named == reg::scc.code)
      out() << "scc";
    else
      amdgpu::print_operand(out(), chip_, {constraint.named.value_or(place.reg)}, constraint.words);
  }

  void print_number(int64_t number, bool may_be_hexadecimal) {
    if (may_be_hexadecimal && (number < -16 || number > 64))
      out() << llvm::format_hex(number, 0);
    else
      out() << number;
  }

  const Chip& chip_;
  const Constraints& constraints_;
  llvm::SmallVector<mir::Operand, 6> places_;
  unsigned unique_;
  uint32_t line_;
  llvm::StringRef rest_;
  bool is_other_dialect_ = false; // in `$( a $| b $)`, only the first choice counts
  std::string text_;
  llvm::raw_string_ostream out_{text_};
  llvm::raw_null_ostream nowhere_;
};

} // namespace

llvm::SmallVector<mir::Operand, 6> places_of(const Constraints& constraints, const mir::Instruction& statement) {
  llvm::SmallVector<mir::Operand, 6> places;
  size_t next_source = 0;
  for (auto [number, constraint] : llvm::enumerate(constraints.operands)) {
    bool is_output = number < constraints.output_count;
    std::span<const mir::Operand> side = is_output ? statement.definitions() : statement.sources();
    size_t position = is_output ? constraint.position : next_source;
    next_source += is_output ? 0 : constraint.is_fixed() ? constraint.words : 1;
    if (position >= side.size() || constraints.kept.size() > statement.definition_count)
      internal_error("inline assembly has too few operands");
    places.push_back(constraint.is_fixed() ? mir::Operand::physical(*constraint.named, constraint.words)
                                           : side[position]);
  }
  return places;
}

std::string fill_in(const mir::Function& function, const mir::Instruction& statement, const Constraints& constraints,
                    unsigned unique) {
  return Filler(function, statement, constraints, unique).run();
}

bool is_blank(llvm::StringRef text) {
  return llvm::all_of(llvm::split(text, '\n'), [](llvm::StringRef line) {
    line = line.trim();
    return line.empty() || line.starts_with(";") || line.starts_with("//");
  });
}

} // namespace lanec::amdgpu
