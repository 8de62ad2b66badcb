#include "import/body/shape.h"

#include "support/error.h"

#include <llvm/IR/DataLayout.h>
#include <llvm/IR/DerivedTypes.h>

namespace lanec::import {

using namespace mir;

namespace {

[[noreturn]] void refuse_size() {
  refuse("a value has more than " + llvm::Twine(most_parts) + " elements");
}

Shape scalar_shape(llvm::Type* type, const llvm::DataLayout& layout) {
  unsigned bits = 0;
  switch (type->getTypeID()) {
  case llvm::Type::FloatTyID: return {Type::f32, 32};
  case llvm::Type::DoubleTyID: return {Type::f64, 64};
  case llvm::Type::HalfTyID: return {Type::f16, 16};
  case llvm::Type::BFloatTyID: return {Type::i32, 16, 1, true};
  case llvm::Type::IntegerTyID: bits = type->getIntegerBitWidth(); break;
  case llvm::Type::PointerTyID:
    bits = layout.getPointerTypeSizeInBits(type);
    if (bits > 64 && layout.getIndexTypeSizeInBits(type) == 32)
      return {.part_type = Type::i32, .element_bits = bits, .is_described = true};
    break;
  default: {
    std::string name;
    llvm::raw_string_ostream stream(name);
    type->print(stream);
    refuse("values of type " + name + " are not supported");
  }
  }
  if (bits > widest_integer)
    refuse("an integer is wider than " + llvm::Twine(widest_integer) + " bits");
  return {integer_type(bits), bits};
}

class LeafCollector {
public:
  explicit LeafCollector(const llvm::DataLayout& layout) : layout_(layout) {}

  void visit(llvm::Type* type, uint64_t offset, unsigned depth) {
    if (depth > deepest_nesting)
      refuse("a type is nested more than " + llvm::Twine(deepest_nesting) + " deep");
    // Empty aggregates have no parts, but take time.
    if (++visited_ > 4 * most_parts)
      refuse_size();
    if (auto* structure = llvm::dyn_cast<llvm::StructType>(type)) {
      for (unsigned index = 0; index < structure->getNumElements(); ++index)
        visit(structure->getElementType(index), offset + layout_.getStructLayout(structure)->getElementOffset(index),
              depth + 1);
    } else if (auto* array = llvm::dyn_cast<llvm::ArrayType>(type)) {
      for (uint64_t index = 0; index < array->getNumElements(); ++index)
        visit(array->getElementType(), offset + index * layout_.getTypeAllocSize(array->getElementType()), depth + 1);
    } else if (!type->isVoidTy()) {
      leaves.push_back({shape_of(type, layout_), offset});
      parts_ += leaves.back().shape.part_count();
      if (parts_ > most_parts)
        refuse_size();
    }
  }

  llvm::SmallVector<Leaf, 1> leaves;

private:
  const llvm::DataLayout& layout_;
  unsigned visited_ = 0;
  unsigned parts_ = 0;
};

// The word that these bytes were all taken from, if there is one.
Operand word_of_bytes(const Function& function, Parts bytes) {
  for (size_t index = 1; index < bytes.size(); ++index) {
    const Instruction* shift = function.match(bytes[index], Op::lshr);
    if (!shift || !shift->source(0).same_as(bytes[0]) || !shift->source(1).is_constant(8 * index))
      return {};
  }
  return bytes[0];
}

// Collects fields of up to 32 bits into words.
class BitWriter {
public:
  explicit BitWriter(Builder& builder) : builder_(builder) {}

  void write(Operand field, unsigned bits) {
    unsigned start = position_ % 32;
    position_ += bits;
    if (start == 0) {
      words.push_back(field);
      return;
    }
    Operand below = is_clean_ ? words.back() : builder_.extend_in_place(words.back(), start, false);
    // A field that ends inside the word is masked now, which lets it be extracted and placed in one step.
    is_clean_ = start + bits < 32;
    Operand placed = builder_.shl(is_clean_ ? builder_.extend_in_place(field, bits, false) : field, start);
    words.back() = builder_.bit_or(below, placed);
    if (start + bits > 32)
      words.push_back(builder_.lshr(field, 32 - start));
  }

  OperandList words;

private:
  Builder& builder_;
  unsigned position_ = 0;
  bool is_clean_ = false; // the last word has zeros above what has been written
};

Operand read_field(Builder& builder, Parts words, unsigned position, unsigned bits) {
  Operand first = words[position / 32];
  unsigned start = position % 32;
  if (start + bits <= 32)
    return first.is_undefined() ? first : builder.lshr(first, start);
  return builder.apply(Op::funnel_right, Type::i32, {words[position / 32 + 1], first, i32(start)});
}

} // namespace

Shape shape_of(llvm::Type* type, const llvm::DataLayout& layout) {
  auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  if (!vector)
    return scalar_shape(type, layout);
  Shape shape = scalar_shape(vector->getElementType(), layout);
  if (uint64_t{vector->getNumElements()} * shape.limbs() > most_parts)
    refuse_size();
  shape.length = vector->getNumElements();
  return shape;
}

llvm::SmallVector<Leaf, 1> leaves_of(llvm::Type* type, const llvm::DataLayout& layout) {
  LeafCollector collector(layout);
  collector.visit(type, 0, 0);
  return std::move(collector.leaves);
}

OperandList to_words(Builder& builder, Parts parts, const Shape& shape) {
  if (shape.is_described)
    return OperandList(parts);
  BitWriter writer(builder);
  for (unsigned index = 0; index < shape.length; ++index) {
    if (shape.element_bits == 16 && index + 1 < shape.length) {
      writer.write(builder.pack(parts[index], parts[index + 1]), 32);
      ++index;
      continue;
    }
    if (shape.element_bits == 8 && index % 4 == 0) {
      if (Operand word = word_of_bytes(builder.function, parts.drop_front(index).take_front(4))) {
        writer.write(word, 32);
        index += 3;
        continue;
      }
    }
    unsigned left = shape.element_bits;
    for (const Operand& limb : to_integer(builder, shape.element(parts, index), shape.element_bits).limbs) {
      writer.write(limb.width() == 64 ? builder.low(limb) : limb, std::min(left, 32U));
      if (left > 32)
        writer.write(builder.high(limb), std::min(left - 32, 32U));
      left -= std::min(left, 64U);
    }
  }
  return std::move(writer.words);
}

OperandList from_words(Builder& builder, Parts words, const Shape& shape) {
  if (shape.is_described) {
    // A bare descriptor points at the start of what it describes.
    OperandList parts(words.size() < shape.part_count() ? 1 : 0, i32(0));
    llvm::append_range(parts, words);
    return parts;
  }
  OperandList parts;
  unsigned position = 0;
  for (unsigned index = 0; index < shape.length; ++index) {
    unsigned end = position + shape.element_bits;
    auto next_word = [&] {
      unsigned bits = std::min(end - position, 32U);
      position += bits;
      return bits == 0 ? i32(0) : read_field(builder, words, position - bits, bits);
    };
    while (position < end) {
      Operand part = next_word();
      if (shape.element_bits == 1)
        part = builder.compare(Predicate::ne, builder.bit_and(part, 1), 0);
      else if (shape.element_bits > 32)
        part = builder.join(part, next_word());
      parts.push_back(part.as(shape.part_type));
    }
  }
  return parts;
}

OperandList with_offsets_last(Parts parts, const Shape& shape) {
  OperandList passed;
  for (unsigned index = 0; index < shape.length; ++index)
    llvm::append_range(passed, shape.element(parts, index).drop_front());
  for (unsigned index = 0; index < shape.length; ++index)
    passed.push_back(shape.element(parts, index).front());
  return passed;
}

OperandList with_offsets_first(Parts passed, const Shape& shape) {
  OperandList parts;
  for (const Operand& offset : passed.take_back(shape.length)) {
    parts.push_back(offset);
    llvm::append_range(parts, take(passed, shape.limbs() - 1));
  }
  return parts;
}

Integer to_integer(Builder& builder, Parts element, unsigned bits) {
  if (bits == 1)
    return {{builder.select(element[0], i32(1), i32(0))}, 1};
  if (bits > 64 && element[0].width() == 32)
    return {from_words(builder, element, {Type::i64, bits}), bits};
  Integer number{{}, bits};
  for (const Operand& limb : element)
    number.limbs.push_back(limb.as(integer_type(bits)));
  return number;
}

void append_integer(Builder& builder, const Integer& number, OperandList& parts) {
  if (number.bits == 1)
    parts.push_back(builder.compare(Predicate::ne, builder.bit_and(number.limbs[0], 1), 0));
  else
    parts.append(number.limbs);
}

} // namespace lanec::import
