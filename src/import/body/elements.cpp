// The instructions that move the elements of vectors and aggregates about.
#include "import/body/translator.h"

#include "mir/elements.h"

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

// Whether a vector is long enough that indexing its registers beats selects, and short enough for the target.
bool is_indexable(const Shape& form, const Target& target) {
  constexpr unsigned most_words_selected = 8;
  unsigned words = form.bits() / 32;
  return (form.element_bits == 32 || form.element_bits == 64) && words > most_words_selected &&
         words <= target.most_indexed_registers;
}

Operand word_index(Builder& builder, Operand index, const Shape& form, unsigned word) {
  return form.element_bits == 32 ? index : builder.bit_or(builder.shl(index, 1), word);
}

OperandList read_indexed(Builder& builder, Parts vector, const Shape& form, Operand index) {
  OperandList sources{Operand()};
  sources.append(to_words(builder, vector, form));
  OperandList words;
  for (unsigned word = 0; word < form.element_bits / 32; ++word) {
    sources[0] = word_index(builder, index, form, word);
    words.push_back(builder.emit(Op::read_element, builder.function.new_value(Type::i32), sources).result());
  }
  return from_words(builder, words, {form.part_type, form.element_bits});
}

OperandList write_indexed(Builder& builder, Parts vector, const Shape& form, Operand index, Parts element) {
  OperandList row = to_words(builder, vector, form);
  for (auto [word, value] : llvm::enumerate(to_words(builder, element, {form.part_type, form.element_bits}))) {
    OperandList sources{word_index(builder, index, form, word), value};
    sources.append(row);
    for (Operand& result : row)
      result = builder.function.new_value(Type::i32);
    builder.emit(Op::write_element, row, sources);
  }
  return from_words(builder, row, form);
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
  if (is_indexable(form, *function_.target))
    return read_indexed(builder_, vector, form, index);
  if (form.element_bits == 8 || form.element_bits == 16) {
    // Choose the word and shift it. The shift ignores the bits of the index that chose the word.
    unsigned element_shift = llvm::Log2_32(form.element_bits);
    Operand word = choose_element(builder_, to_words(builder_, vector, form), index, 5 - element_shift);
    return {builder_.binary(Op::lshr, word, builder_.shl(index, element_shift)).as(form.part_type)};
  }
  OperandList parts;
  for (unsigned limb = 0; limb < form.limbs(); ++limb) {
    OperandList candidates;
    for (unsigned element = 0; element < form.length; ++element)
      candidates.push_back(form.element(vector, element)[limb]);
    if (form.length > 4) {
      parts.push_back(choose_element(builder_, candidates, index));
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
  if (is_indexable(form, *function_.target))
    return write_indexed(builder_, parts, form, index, element);
  return replace_element(builder_, parts, index, element);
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
