#include "cpu/common/processor.h"

#include "mir/module.h"
#include "support/error.h"

#include <llvm/ADT/StringExtras.h>

namespace lanec::cpu {
namespace {

constexpr const char* reference_names[] = {"", "helper", "pool", "table", "distance"};
constexpr const char* function_properties[] = {"used_registers",      "first_edge_block", "moves_stack_pointer",
                                               "shows_frame_pointer", "frame_bytes",      "is_windowless"};
constexpr ModifierField modifiers[] = {
    {"scale", 0, 2}, {"size", size_shift, 2}, {"passes_argument", 8, 1}, {"argument_bytes", argument_bytes_shift, 32}};

} // namespace

std::optional<bool> Settings::feature(llvm::StringRef name) const {
  std::optional<bool> state;
  for (llvm::StringRef entry : llvm::split(features, ',')) {
    bool is_on = !entry.consume_front("-");
    entry.consume_front("+");
    if (entry == name)
      state = is_on;
  }
  return state;
}

Processor::Processor(Settings chosen) : settings(std::move(chosen)) {
  relocation_names = reference_names;
  property_names = function_properties;
  modifier_fields = modifiers;
  has_dynamic_stack = true;
  has_soft_float = settings.has("soft-float");
}

bool Processor::is_near(const Function& function, const Operand& name) const {
  if (!settings.is_position_independent)
    return true;
  if (name.kind != Operand::Kind::symbol)
    return reference_of(name) != Reference::helper;
  // Nothing can take the place of what an executable defines.
  const Symbol& symbol = function.module->symbols[name.symbol()];
  return !symbol.is_preemptible || (symbol.is_defined && function.module->flag("PIE Level").value_or(0) != 0);
}

llvm::StringRef Processor::broken_rule(const Function& /*function*/, const Instruction& instruction) const {
  for (std::string_view text = form_of(instruction).text; text.find('}') != std::string_view::npos;) {
    text.remove_prefix(text.find('}') - 1);
    if (llvm::isDigit(text[0]) && static_cast<unsigned>(text[0] - '0') >= instruction.operand_count)
      return "an operand is missing";
    text.remove_prefix(2);
  }
  return {};
}

void Processor::place_results(CallLayout& layout, const Signature& signature,
                              llvm::ArrayRef<Register> registers) const {
  CallLayout words;
  WordStream stream(words, registers, 0, is_big_endian());
  Register next_float = banks[float_bank].first;
  for (const Part& part : signature.results)
    layout.results.push_back(bank_for(part.type) == float_bank ? Placement{Location::in(next_float++)}
                                                               : stream.take_words(part.type));
  if (words.stack_bytes > 4 * registers.size())
    refuse("the results don't fit the registers");
}

void Processor::swap_through(Builder& builder, Register spare, Register first, Register second) const {
  Op move = bank_of(spare) == float_bank ? common.float_move : common.move;
  builder.emit(move, reg(spare), reg(first));
  builder.emit(move, reg(first), reg(second));
  builder.emit(move, reg(second), reg(spare));
}

Instruction& emit_at(Builder& builder, AnyOpcode opcode, llvm::ArrayRef<Operand> results,
                     llvm::ArrayRef<Operand> sources, const Address& address) {
  llvm::SmallVector<Operand, 8> all(sources);
  all.append({address.base, address.index, address.displacement});
  Instruction& instruction = builder.emit(opcode, results, all);
  instruction.modifiers = address.scale;
  return instruction;
}

} // namespace lanec::cpu
