#include "mir/function.h"

#include "support/error.h"

namespace lanec::mir {

void Function::reset(const Target& new_target, const Module& new_module, SymbolId new_symbol) {
  target = &new_target;
  module = &new_module;
  symbol = new_symbol;
  phase = Phase::generic;
  blocks.clear();
  values.clear();
  memory_operands.clear();
  slots.clear();
  signature = {};
  call_signatures.clear();
  assemblies.clear();
  source_lines.assign(1, {});
  alias_domains.clear();
  properties = {};
  instruction_count_ = 0;
  operand_memory_.Reset();
}

InstructionId Function::create(Op opcode, llvm::ArrayRef<Operand> definitions, llvm::ArrayRef<Operand> sources) {
  if (instruction_count_ == pages_.size() * page_size)
    pages_.push_back(std::make_unique<std::array<Instruction, page_size>>());
  InstructionId id(instruction_count_++);
  Instruction& instruction = (*this)[id];
  instruction = {};
  set_opcode(instruction, opcode);
  set_operands(id, definitions, sources);
  return id;
}

void Function::set_opcode(Instruction& instruction, Op opcode) const {
  instruction.opcode = opcode;
  instruction.traits = target->describe(opcode).traits;
}

void Function::set_operands(InstructionId id, llvm::ArrayRef<Operand> definitions, llvm::ArrayRef<Operand> sources) {
  if (definitions.size() > UINT16_MAX)
    refuse("an instruction has more than 65535 results");
  Instruction& instruction = (*this)[id];
  Operand* next = operand_memory_.Allocate<Operand>(definitions.size() + sources.size());
  instruction.operand_data = next;
  instruction.definition_count = definitions.size();
  instruction.operand_count = definitions.size() + sources.size();
  for (const Operand& definition : definitions) {
    *next++ = definition;
    if (definition.is_value())
      values[definition.value()].definition = id;
  }
  for (const Operand& source : sources)
    *next++ = source;
}

void Function::set_sources(Instruction& instruction, llvm::ArrayRef<Operand> sources) {
  size_t count = instruction.definition_count + sources.size();
  if (count > instruction.operand_count) {
    Operand* larger = operand_memory_.Allocate<Operand>(count);
    std::ranges::copy(instruction.definitions(), larger);
    instruction.operand_data = larger;
  }
  instruction.operand_count = count;
  for (size_t index = 0; index < sources.size(); ++index)
    instruction.source(index) = sources[index];
}

bool Function::has_effect(const Instruction& instruction) const {
  if ((instruction.traits & (terminator | side_effect | writes_memory)) != 0)
    return true;
  // A load that goes straight to other memory says so only in its record.
  return instruction.memory &&
         (!(*this)[instruction.memory].is_plain() || (*this)[instruction.memory].has(MemoryOperand::store));
}

} // namespace lanec::mir
