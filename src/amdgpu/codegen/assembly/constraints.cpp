// Reads constraints as LLVM's language reference spells them for AMDGPU.
#include "amdgpu/codegen/assembly/constraints.h"

#include "amdgpu/codegen/convention.h"
#include "amdgpu/codegen/final/machine_code.h"

#include <llvm/ADT/StringExtras.h>

#include <bitset>

namespace lanec::amdgpu {
namespace {

constexpr unsigned widest_tuple = 32;

struct Range {
  mir::Register first;
  unsigned count;
};

constexpr std::pair<llvm::StringLiteral, Range> special_registers[] = {
    {"vcc", {reg::vcc.code, 2}},   {"vcc_lo", {reg::vcc.code, 1}},   {"vcc_hi", {reg::vcc_hi.code, 1}},
    {"exec", {reg::exec.code, 2}}, {"exec_lo", {reg::exec.code, 1}}, {"exec_hi", {reg::exec_hi.code, 1}},
    {"m0", {reg::m0.code, 1}},     {"scc", {reg::scc.code, 1}},
};

constexpr std::pair<llvm::StringLiteral, ImmediateKind> immediate_letters[] = {
    {"i", ImmediateKind::any},    {"n", ImmediateKind::any},          {"I", ImmediateKind::inline_integer},
    {"J", ImmediateKind::int16},  {"A", ImmediateKind::inline_any},   {"B", ImmediateKind::int32},
    {"C", ImmediateKind::uint32}, {"^DA", ImmediateKind::two_inline}, {"^DB", ImmediateKind::two_int32},
};

constexpr std::pair<llvm::StringLiteral, uint8_t> register_letters[] = {
    {"s", bank::scalar}, {"r", bank::scalar}, {"v", bank::vector}, {"^VA", bank::vector}, {"a", bank::accumulator},
};

uint8_t bank_of(mir::Register code) {
  return Operand{code}.is_agpr() ? bank::accumulator : Operand{code}.is_vgpr() ? bank::vector : bank::scalar;
}

// The first bank that the letters name, or zero.
uint8_t first_bank(llvm::StringRef code) {
  for (; !code.empty(); code = code.drop_front(code.starts_with("^") ? std::min<size_t>(code.size(), 3) : 1))
    for (auto [letters, bank] : register_letters)
      if (code.starts_with(letters))
        return bank;
  return 0;
}

bool fits(ImmediateKind kind, int64_t number, unsigned bits) {
  auto is_inline = [](uint64_t value, unsigned width) {
    OperandType type = width <= 16 ? OperandType::f16 : width <= 32 ? OperandType::f32 : OperandType::f64;
    return inline_constant(value, type).has_value();
  };
  bool is_inline_integer = number >= -16 && number <= 64;
  switch (kind) {
  case ImmediateKind::inline_integer: return is_inline_integer;
  case ImmediateKind::int16: return llvm::isInt<16>(number);
  case ImmediateKind::inline_any: return is_inline(number, bits);
  case ImmediateKind::int32: return llvm::isInt<32>(number);
  case ImmediateKind::uint32: return bits <= 32 || llvm::isUInt<32>(number) || is_inline_integer;
  case ImmediateKind::two_inline:
    return is_inline(llvm::Lo_32(number), std::min(bits, 32U)) && is_inline(llvm::Hi_32(number), std::min(bits, 32U));
  default: return true;
  }
}

class ConstraintParser {
public:
  ConstraintParser(const mir::Function& function, const mir::Instruction& statement)
      : function_(function), subtarget_(subtarget_of(function)), assembly_(function.assemblies[statement.immediate]),
        line_(statement.line) {}

  Constraints run() {
    for (llvm::StringRef code : llvm::split(assembly_.constraints, ',')) {
      code_ = code;
      if (code.consume_front("~"))
        add_clobber(code);
      else if (!code.empty())
        add_operand(code);
    }
    if (result_.operands.size() != assembly_.operand_bits.size())
      fail("leaves an operand without one");
    if (clobbered_.any())
      list_clobbers();
    number_outputs();
    return std::move(result_);
  }

private:
  [[noreturn]] void fail(const llvm::Twine& cause) const {
    refuse("in inline assembly: the constraint '" + code_ + "' " + cause, line_);
  }

  // {v5}, {s[4:7]} or {vcc}. Nothing if it is no register's name.
  std::optional<Range> find_register(llvm::StringRef name) const {
    if (!name.consume_front("{") || !name.consume_back("}"))
      return std::nullopt;
    for (auto [special, range] : special_registers)
      if (name.equals_insensitive(special))
        return range;
    const Chip& chip = subtarget_.chip;
    Range file = name.consume_front("v")   ? Range{Operand::first_vgpr, chip.addressable_vgprs}
                 : name.consume_front("a") ? Range{Operand::first_agpr, chip.addressable_agprs}
                 : name.consume_front("s") ? Range{0, chip.addressable_sgprs}
                                           : Range{Operand::absent, 0};
    if (name.starts_with("[") && name.ends_with("]"))
      name = name.drop_front().drop_back();
    auto [first_text, last_text] = name.split(':');
    unsigned first = 0;
    unsigned last = 0;
    if (file.first == Operand::absent || first_text.getAsInteger(10, first) ||
        (name.contains(':') ? last_text : first_text).getAsInteger(10, last))
      return std::nullopt;
    if (last < first || last >= file.count)
      fail("names a register that " + llvm::StringRef(chip.name) + " doesn't have");
    return Range{static_cast<mir::Register>(file.first + first), last - first + 1};
  }

  void clobber(Range range) {
    for (unsigned code = range.first; code < range.first + range.count; ++code)
      clobbered_[code] = code <= reg::vcc_hi.code || Operand{static_cast<uint16_t>(code)}.is_vector_register();
  }

  // Memory, and what no value lives in, such as the mode register, need nothing.
  void add_clobber(llvm::StringRef name) {
    if (std::optional<Range> range = find_register(name))
      clobber(*range);
  }

  void add_operand(llvm::StringRef code) {
    size_t number = result_.operands.size();
    bool is_output = code.consume_front("=");
    if (number == assembly_.operand_bits.size() || (is_output && number != result_.output_count))
      fail("has no operand");
    result_.output_count += is_output ? 1 : 0;
    Constraint constraint{.code = code_, .bits = assembly_.operand_bits[number]};
    constraint.is_early_clobber = code.consume_front("&");
    code.consume_front("%");
    bool is_mask = constraint.bits == 1 && subtarget_.is_uniform_constraint(code);
    if (constraint.bits == 0 || constraint.bits > 32 * widest_tuple)
      fail("is for an operand of " + llvm::Twine(constraint.bits) + " bits");
    constraint.words = is_mask ? subtarget_.mask_registers() : llvm::divideCeil(constraint.bits, 32);

    if (unsigned output = 0; !is_output && !code.getAsInteger(10, output))
      tie(constraint, output);
    else if (code.starts_with("{"))
      read_name(constraint, code);
    else
      read_letters(constraint, code);
    if (is_output && constraint.bank == 0)
      fail("is no place for an output");
    if (constraint.bank == bank::accumulator && subtarget_.chip.addressable_agprs == 0)
      fail("needs AGPRs, which " + llvm::StringRef(subtarget_.chip.name) + " doesn't have");
    if (constraint.named)
      claim(constraint, is_output ? named_outputs_ : named_inputs_);
    result_.operands.push_back(constraint);
  }

  void tie(Constraint& input, unsigned number) {
    if (number >= result_.output_count || result_.operands[number].tied)
      fail("names no output of its own");
    Constraint& output = result_.operands[number];
    if (llvm::divideCeil(input.bits, 32) != llvm::divideCeil(output.bits, 32) ||
        (input.bits == 1) != (output.bits == 1))
      fail("ties operands of different sizes");
    output.tied = result_.operands.size();
    input.tied = number;
    input.words = output.words;
    input.bank = output.bank;
    input.named = output.named;
    input.is_staged = output.is_staged;
  }

  bool describes_stack(unsigned code) const {
    return (code - scratch_resource_register < 4 && !subtarget_.chip.has_architected_flat_scratch) ||
           (code == stack_top && function_.properties[has_dynamic_frame] != 0);
  }

  bool can_hold_value(unsigned code) const {
    if (code > reg::vcc_hi.code)
      return Operand{static_cast<uint16_t>(code)}.is_vector_register();
    return !describes_stack(code) && code != stack_pointer && code - spare_pair(function_) >= 4;
  }

  void read_name(Constraint& constraint, llvm::StringRef name) {
    std::optional<Range> range = find_register(name);
    if (!range)
      fail("names no register that is supported");
    if (range->first == reg::scc.code && constraint.bits == 1)
      range->count = constraint.words;
    bool is_low_half = constraint.words == 1 && (range->first == reg::vcc.code || range->first == reg::exec.code);
    if (range->count != constraint.words && !is_low_half)
      fail("doesn't have the size of its operand");
    constraint.named = range->first;
    constraint.bank = bank_of(range->first);
    for (unsigned word = 0; word < constraint.words; ++word)
      constraint.is_staged |= !can_hold_value(range->first + word);
    if (constraint.is_staged)
      clobber({range->first, constraint.words});
  }

  void read_letters(Constraint& constraint, llvm::StringRef code) {
    constraint.bank = first_bank(code);
    constraint.has_either_bank = constraint.bank == bank::scalar && code.contains('v');
    while (!code.empty()) {
      auto consumes = [&](const auto& row) { return code.consume_front(row.first); };
      if (const auto* row = llvm::find_if(immediate_letters, consumes); row != std::end(immediate_letters))
        constraint.immediates.push_back(row->second);
      else if (llvm::none_of(register_letters, consumes) && !code.consume_front("|"))
        fail("is not supported");
    }
  }

  void claim(const Constraint& constraint, auto& claimed) const {
    for (unsigned word = 0; word < constraint.words; ++word) {
      if (claimed[*constraint.named + word])
        fail("names a register that another operand has");
      claimed[*constraint.named + word] = true;
    }
  }

  void list_clobbers() {
    for (const Constraint& output : result_.outputs())
      for (unsigned word = 0; output.is_fixed() && word < output.words; ++word)
        clobbered_[*output.named + word] = false;
    for (unsigned code = 0; code < clobbered_.size(); ++code)
      if (clobbered_[code])
        (describes_stack(code) ? result_.kept : result_.clobbers).push_back(code);
  }

  void number_outputs() {
    auto outputs = llvm::MutableArrayRef(result_.operands).take_front(result_.output_count);
    unsigned next = 0;
    for (const Constraint& input : llvm::reverse(result_.inputs()))
      if (input.tied && !input.is_fixed())
        outputs[*input.tied].position = next++;
    for (const Constraint& output : outputs)
      next += output.is_fixed() ? output.words : 0;
    next += result_.clobbers.size();
    for (Constraint& output : outputs)
      if (!output.tied && !output.is_fixed())
        output.position = next++;
  }

  const mir::Function& function_;
  const Subtarget& subtarget_;
  const mir::InlineAssembly& assembly_;
  uint32_t line_;
  llvm::StringRef code_; // what is being read
  Constraints result_;
  std::bitset<register_code_count> clobbered_;
  std::bitset<register_code_count> named_outputs_;
  std::bitset<register_code_count> named_inputs_;
};

} // namespace

Constraints parse_constraints(const mir::Function& function, const mir::Instruction& statement) {
  return ConstraintParser(function, statement).run();
}

bool Subtarget::is_uniform_constraint(llvm::StringRef code) const {
  if (!code.consume_front("{"))
    return first_bank(code) == bank::scalar;
  return code.starts_with_insensitive("vcc") || !(code.starts_with("v") || code.starts_with("a"));
}

std::optional<int64_t> immediate_for(const Constraint& constraint, uint64_t bits) {
  if (constraint.bits > 64)
    return std::nullopt;
  int64_t number = constraint.bits == 1 ? static_cast<int64_t>(bits & 1) : llvm::SignExtend64(bits, constraint.bits);
  for (ImmediateKind kind : constraint.immediates) {
    if (!fits(kind, number, constraint.bits))
      continue;
    bool keeps_sign = kind == ImmediateKind::any || (number >= -16 && number <= 64);
    return keeps_sign ? number : static_cast<int64_t>(number & llvm::maskTrailingOnes<uint64_t>(constraint.bits));
  }
  return std::nullopt;
}

} // namespace lanec::amdgpu
