// The parts of LLVM's values and constants.
#include "import/body/translator.h"

#include "mir/module.h"
#include "support/error.h"

#include <llvm/IR/Constants.h>

namespace lanec::import {

using namespace mir;

Translation Translator::translation_of(const llvm::Value* value) {
  const auto* constant = llvm::dyn_cast<llvm::Constant>(value);
  if (!constant) {
    auto found = tables_.values.find(value);
    if (found == tables_.values.end())
      refuse("an operand is a label, metadata or inline assembly where a value is needed");
    return found->second;
  }
  // A constant is translated where it is used, since an expression needs instructions that dominate the use.
  if (++constant_depth_ > deepest_nesting)
    refuse("a constant is nested more than " + llvm::Twine(deepest_nesting) + " deep");
  Translation translation = translate_constant(constant);
  --constant_depth_;
  return translation;
}

Integer Translator::get_integer(const llvm::Value* value) {
  return to_integer(builder_, get(value), shape(value).element_bits);
}

Parts Translator::keep(Parts parts) {
  return parts.copy(tables_.part_memory);
}

void Translator::define(const llvm::Value* value, Parts parts, const Provenance& provenance) {
  if (!value->getType()->isVoidTy())
    tables_.values[value] = {keep(parts), provenance};
}

OperandList Translator::filled(llvm::Type* type, bool with_zeros) const {
  OperandList parts;
  for (const Leaf& leaf : leaves_of(type, layout_)) {
    Type part_type = leaf.shape.part_type;
    parts.append(leaf.shape.part_count(), with_zeros ? Operand::constant(part_type, 0) : Operand::undefined(part_type));
  }
  return parts;
}

// An alias is no object of its own, and neither is an array without a size: all those in LDS are the same memory.
Provenance Translator::provenance_of(const llvm::GlobalValue& global) const {
  auto found = tables_.symbols.find(&global);
  if (found == tables_.symbols.end() || !llvm::isa<llvm::GlobalObject>(global) ||
      function_.module->symbols[found->second].size == 0)
    return {};
  return {0, found->second.index, ObjectKind::symbol, true};
}

Translation Translator::translate_constant(const llvm::Constant* constant) {
  OperandList parts;
  auto append_bits = [&](const llvm::APInt& bits, const Shape& form) {
    if (form.element_bits <= 64)
      parts.push_back(Operand::constant(form.part_type, bits.getSExtValue()));
    else
      parts.append(Integers::constant(bits).limbs);
  };

  if (llvm::isa<llvm::ConstantInt, llvm::ConstantFP>(constant)) {
    Shape form = shape(constant);
    const auto* integer = llvm::dyn_cast<llvm::ConstantInt>(constant);
    for (unsigned index = 0; index < form.length; ++index)
      append_bits(integer ? integer->getValue() : llvm::cast<llvm::ConstantFP>(constant)->getValue().bitcastToAPInt(),
                  form);
  } else if (llvm::isa<llvm::UndefValue, llvm::ConstantAggregateZero, llvm::ConstantPointerNull>(constant)) {
    parts = filled(constant->getType(), !llvm::isa<llvm::UndefValue>(constant));
  } else if (const auto* data = llvm::dyn_cast<llvm::ConstantDataSequential>(constant)) {
    Shape form = leaves_of(constant->getType(), layout_)[0].shape;
    bool is_integer = data->getElementType()->isIntegerTy();
    for (uint64_t index = 0; index < data->getNumElements(); ++index)
      append_bits(is_integer ? data->getElementAsAPInt(index) : data->getElementAsAPFloat(index).bitcastToAPInt(),
                  form);
  } else if (llvm::isa<llvm::ConstantAggregate>(constant)) {
    leaves_of(constant->getType(), layout_); // refuses one that is too large
    for (const llvm::Use& element : constant->operands())
      llvm::append_range(parts, get(element));
  } else if (const auto* global = llvm::dyn_cast<llvm::GlobalValue>(constant)) {
    auto found = tables_.symbols.find(global);
    if (found == tables_.symbols.end() || global->isThreadLocal())
      refuse("the address of '" + global->getName() + "' can't be taken");
    Operand address = builder_.apply(Op::address, shape(global).part_type, Operand::of(found->second));
    return {keep(address), provenance_of(*global)};
  } else if (llvm::isa<llvm::ConstantExpr>(constant)) {
    return translate_operator(*llvm::cast<llvm::Operator>(constant));
  } else {
    refuse("block addresses, tokens and other special constants are not supported");
  }
  return {keep(parts)};
}

} // namespace lanec::import
