// The instructions that move the elements of vectors and aggregates about.
#include "import/body/translator.h"

#include <llvm/IR/Constants.h>

namespace lanec::import {

using namespace mir;

namespace {

size_t count_parts(llvm::Type* type, const llvm::DataLayout& layout) {
  size_t count = 0;
  for (const Leaf& leaf : leaves_of(type, layout))
    count += leaf.shape.part_count();
  return count;
}

// Where a member's parts begin among those of its aggregate.
size_t first_part(llvm::Type* type, llvm::ArrayRef<unsigned> indices, const llvm::DataLayout& layout) {
  size_t first = 0;
  for (unsigned index : indices) {
    if (type->isArrayTy()) {
      type = type->getArrayElementType();
      first += index * count_parts(type, layout);
      continue;
    }
    for (unsigned earlier = 0; earlier < index; ++earlier)
      first += count_parts(type->getStructElementType(earlier), layout);
    type = type->getStructElementType(index);
  }
  return first;
}

// A tree of selects, with one condition for each bit of the index, from `first_bit` up.
Operand choose(Builder& builder, OperandList candidates, Operand index, unsigned first_bit) {
  for (unsigned bit = first_bit; candidates.size() > 1; ++bit) {
    Operand is_set = builder.compare(Predicate::ne, builder.bit_and(index, uint64_t{1} << bit), 0);
    size_t kept = 0;
    for (size_t pair = 0; pair < candidates.size(); pair += 2)
      candidates[kept++] = pair + 1 < candidates.size() ? builder.select(is_set, candidates[pair + 1], candidates[pair])
                                                        : candidates[pair];
    candidates.truncate(kept);
  }
  return candidates[0];
}

} // namespace

OperandList Translator::extract_element(const llvm::User& user) {
  Shape form = shape(user.getOperand(0));
  Parts vector = get(user.getOperand(0));
  if (const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(user.getOperand(1))) {
    uint64_t index = constant->getLimitedValue();
    return index < form.length ? OperandList(form.element(vector, index)) : filled(user.getType(), false);
  }
  Operand index = integers_.low_word(get_integer(user.getOperand(1)));
  if (form.element_bits == 8 || form.element_bits == 16) {
    // Choose the word and shift it. The shift ignores the bits of the index that chose the word.
    unsigned element_shift = llvm::Log2_32(form.element_bits);
    Operand word = choose(builder_, to_words(builder_, vector, form), index, 5 - element_shift);
    return {builder_.binary(Op::lshr, word, builder_.shl(index, element_shift)).as(form.part_type)};
  }
  OperandList parts;
  for (unsigned limb = 0; limb < form.limbs(); ++limb) {
    OperandList candidates;
    for (unsigned element = 0; element < form.length; ++element)
      candidates.push_back(form.element(vector, element)[limb]);
    if (form.length > 4) {
      parts.push_back(choose(builder_, candidates, index, 0));
      continue;
    }
    Operand chosen = candidates[0];
    for (unsigned element = 1; element < form.length; ++element)
      chosen = builder_.select(builder_.compare(Predicate::eq, index, element), candidates[element], chosen);
    parts.push_back(chosen);
  }
  return parts;
}

OperandList Translator::insert_element(const llvm::User& user) {
  Shape form = shape(&user);
  OperandList parts(get(user.getOperand(0)));
  Parts element = get(user.getOperand(1));
  if (const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(user.getOperand(2))) {
    if (uint64_t index = constant->getLimitedValue(); index < form.length)
      llvm::copy(element, parts.begin() + index * form.limbs());
    return parts;
  }
  Operand index = integers_.low_word(get_integer(user.getOperand(2)));
  for (size_t part = 0; part < parts.size(); ++part) {
    Operand is_here = builder_.compare(Predicate::eq, index, part / form.limbs());
    parts[part] = builder_.select(is_here, element[part % form.limbs()], parts[part]);
  }
  return parts;
}

OperandList Translator::shuffle(const llvm::User& user) {
  const auto* instruction = llvm::dyn_cast<llvm::ShuffleVectorInst>(&user);
  llvm::ArrayRef<int> mask =
      instruction ? instruction->getShuffleMask() : llvm::cast<llvm::ConstantExpr>(user).getShuffleMask();
  Shape form = shape(user.getOperand(0));
  Parts sources[] = {get(user.getOperand(0)), get(user.getOperand(1))};
  OperandList parts;
  parts.reserve(shape(&user).part_count());
  for (int index : mask) {
    if (index < 0)
      parts.append(form.limbs(), Operand::undefined(form.part_type));
    else
      llvm::append_range(parts, form.element(sources[index / form.length], index % form.length));
  }
  return parts;
}

OperandList Translator::extract_value(const llvm::ExtractValueInst& instruction) {
  const llvm::Value* aggregate = instruction.getAggregateOperand();
  size_t first = first_part(aggregate->getType(), instruction.getIndices(), layout_);
  return OperandList(get(aggregate).slice(first, count_parts(instruction.getType(), layout_)));
}

OperandList Translator::insert_value(const llvm::InsertValueInst& instruction) {
  OperandList parts(get(instruction.getAggregateOperand()));
  size_t first = first_part(instruction.getType(), instruction.getIndices(), layout_);
  llvm::copy(get(instruction.getInsertedValueOperand()), parts.begin() + first);
  return parts;
}

} // namespace lanec::import
