// Inline assembly. Its operands become words, and the target reads the constraints when it selects instructions.
#include "import/body/translator.h"

#include "support/error.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InlineAsm.h>

namespace lanec::import {

using namespace mir;

// Equal statements share their entry.
const AssemblyForm& Translator::form_of_assembly(const llvm::CallBase& call) {
  const auto* source = llvm::cast<llvm::InlineAsm>(call.getCalledOperand());
  auto [entry, is_new] = tables_.assemblies.try_emplace(source);
  AssemblyForm& form = entry->second;
  if (!is_new)
    return form;
  for (const llvm::InlineAsm::ConstraintInfo& constraint : source->ParseConstraints()) {
    if (constraint.Type == llvm::InlineAsm::isClobber) {
      form.clobbers_memory |= llvm::is_contained(constraint.Codes, "{memory}");
      continue;
    }
    if (constraint.isIndirect)
      refuse("in inline assembly: operands in memory are not supported");
    std::string code = llvm::join(constraint.Codes, "");
    size_t output = 0;
    bool is_tied = !llvm::StringRef(code).getAsInteger(10, output) && output < form.is_uniform.size();
    form.is_uniform.push_back(is_tied ? form.is_uniform[output] : function_.target->is_uniform_constraint(code));
  }

  form.index = static_cast<int32_t>(function_.assemblies.size());
  InlineAssembly& assembly = function_.assemblies.emplace_back();
  assembly.text = source->getAsmString();
  assembly.constraints = source->getConstraintString();
  auto add_operand = [&](llvm::Type* type) {
    if (type->isAggregateType() || shape_of(type, layout_).bits() > UINT16_MAX)
      refuse("in inline assembly: an operand is an aggregate, or too large");
    assembly.operand_bits.push_back(shape_of(type, layout_).bits());
  };
  if (call.getType()->isStructTy())
    llvm::for_each(call.getType()->subtypes(), add_operand);
  else if (!call.getType()->isVoidTy())
    add_operand(call.getType());
  llvm::for_each(call.getFunctionType()->params(), add_operand);
  return form;
}

// A condition in registers that all lanes share is a lane mask, and stays a condition.
OperandList Translator::translate_assembly(const llvm::CallBase& call) {
  if (!function_.target->has_inline_assembly)
    refuse("inline assembly is not supported");
  const AssemblyForm& form = form_of_assembly(call);
  llvm::SmallVector<Leaf, 1> outputs = leaves_of(call.getType(), layout_);
  auto is_mask = [&](size_t number, const Shape& operand) { return operand.bits() == 1 && form.is_uniform[number]; };

  OperandList sources;
  for (const llvm::Use& argument : call.args()) {
    if (is_mask(outputs.size() + argument.getOperandNo(), shape(argument)))
      sources.push_back(get_one(argument));
    else
      sources.append(to_words(builder_, get(argument), shape(argument)));
  }
  OperandList results;
  for (auto [number, output] : llvm::enumerate(outputs))
    for (size_t word = 0; word < llvm::divideCeil(output.shape.bits(), 32); ++word)
      results.push_back(function_.new_value(is_mask(number, output.shape) ? Type::i1 : Type::i32));
  bool is_volatile = llvm::cast<llvm::InlineAsm>(call.getCalledOperand())->hasSideEffects() || form.clobbers_memory ||
                     !call.doesNotAccessMemory();
  builder_.emit(is_volatile ? Op::volatile_assembly : Op::assembly, results, sources).immediate = form.index;

  OperandList parts;
  Parts rest = results;
  for (auto [number, output] : llvm::enumerate(outputs)) {
    OperandList words(take(rest, llvm::divideCeil(output.shape.bits(), 32)));
    if (is_mask(number, output.shape)) {
      parts.append(words);
      continue;
    }
    if (form.is_uniform[number])
      for (Operand& word : words)
        word = builder_.unary(Op::assume_uniform, word);
    parts.append(from_words(builder_, words, output.shape));
  }
  return parts;
}

} // namespace lanec::import
