// Accesses on a CPU: one value each, in either byte order. Long block transfers go to the C library.
#include "import/body/translator.h"

#include <llvm/IR/IntrinsicInst.h>

#include <bit>

namespace lanec::import {

using namespace mir;

namespace {

Shape element_of(Shape vector) {
  vector.length = 1;
  return vector;
}

Shape as_one_integer(const Shape& shape) {
  return {integer_type(shape.bits()), shape.bits()};
}

OperandList reversed(Parts parts, const Shape& shape) {
  OperandList result;
  for (unsigned index = shape.length; index-- != 0;)
    llvm::append_range(result, shape.element(parts, index));
  return result;
}

} // namespace

// A bit cast. Where the most significant byte comes first, so does the first element.
OperandList Translator::reinterpret(Parts parts, const Shape& from, const Shape& to) {
  if (layout_.isLittleEndian())
    return from_words(builder_, to_words(builder_, parts, from), to);
  return reversed(from_words(builder_, to_words(builder_, reversed(parts, from), from), to), to);
}

// Where some bytes of a number lie, counted from its least significant.
Translator::Place Translator::place_of_bytes(const Place& place, unsigned total, unsigned lowest, unsigned count) {
  Place part = advanced(place, layout_.isLittleEndian() ? lowest : total - lowest - count);
  if (count != total)
    part.memory.maximum = ~uint64_t{0};
  return part;
}

OperandList Translator::load_scalar(const Place& place, const Shape& shape) {
  unsigned bytes = llvm::divideCeil(shape.bits(), 8);
  auto load_bytes = [&](Type type, unsigned lowest, unsigned count) {
    Operand value = function_.new_value(type);
    access(Op::load, count == bytes ? place : place_of_bytes(place, bytes, lowest, count), count, value);
    return value;
  };
  OperandList values;
  if (shape.fills_registers()) {
    for (unsigned lowest = 0; lowest < bytes; lowest += 8)
      values.push_back(load_bytes(shape.part_type, lowest, std::min(bytes, 8U)));
    return values;
  }
  for (unsigned lowest = 0; lowest < bytes; lowest += 4) {
    unsigned count = std::min(bytes - lowest, 4U);
    values.push_back(load_bytes(Type::i32, lowest, std::bit_floor(count)));
    if (count == 3)
      values.back() = builder_.pack(values.back(), load_bytes(Type::i32, lowest + 2, 1));
  }
  return from_words(builder_, values, shape);
}

void Translator::store_scalar(const Place& place, const Shape& shape, Parts parts) {
  unsigned bytes = llvm::divideCeil(shape.bits(), 8);
  auto store_bytes = [&](Operand value, unsigned lowest, unsigned count) {
    access(Op::store, place_of_bytes(place, bytes, lowest, count), count, value);
  };
  if (shape.fills_registers()) {
    for (auto [index, limb] : llvm::enumerate(parts))
      store_bytes(limb, 8 * index, std::min(bytes, 8U));
    return;
  }
  OperandList words = to_words(builder_, parts, shape);
  if (shape.bits() % 8 != 0)
    words.back() = builder_.extend_in_place(words.back(), shape.bits() % 32, false);
  for (unsigned lowest = 0; lowest < bytes; lowest += 4) {
    unsigned count = std::min(bytes - lowest, 4U);
    store_bytes(words[lowest / 4], lowest, std::bit_floor(count));
    if (count == 3)
      store_bytes(builder_.lshr(words.back(), 16), lowest + 2, 1);
  }
}

OperandList Translator::load_by_element(const Place& place, const Shape& shape) {
  if (shape.length == 1)
    return load_scalar(place, shape);
  if (shape.element_bits % 8 != 0)
    return reinterpret(load_scalar(place, as_one_integer(shape)), as_one_integer(shape), shape);
  OperandList parts;
  for (uint64_t index = 0; index < shape.length; ++index)
    parts.append(load_scalar(advanced(place, index * shape.element_bits / 8), element_of(shape)));
  return parts;
}

void Translator::store_by_element(const Place& place, const Shape& shape, Parts parts) {
  if (shape.length == 1)
    return store_scalar(place, shape, parts);
  if (shape.element_bits % 8 != 0)
    return store_scalar(place, as_one_integer(shape), reinterpret(parts, shape, as_one_integer(shape)));
  for (uint64_t index = 0; index < shape.length; ++index)
    store_scalar(advanced(place, index * shape.element_bits / 8), element_of(shape), shape.element(parts, index));
}

// Copies from `source`, or else fills with `byte`. Returns false if that would take too many accesses.
bool Translator::transfer_in_line(const Place& target, const Place* source, Operand byte, uint64_t length,
                                  bool may_overlap) {
  const CpuTraits& cpu = *function_.target->cpu;
  uint64_t widest = cpu.word_bits / 8;
  if (cpu.needs_alignment)
    widest = std::min({widest, target.memory.alignment.value(), source ? source->memory.alignment.value() : widest});
  constexpr uint64_t most_accesses = 8;
  if (length / widest + std::popcount(length % widest) > (source ? most_accesses / 2 : most_accesses))
    return false;

  Operand word = source ? Operand() : builder_.mul(builder_.bit_and(byte, 0xff), 0x01010101);
  llvm::SmallVector<std::tuple<uint64_t, unsigned, Operand>, most_accesses> waiting;
  for (uint64_t done = 0, size = 0; done < length; done += size) {
    size = std::bit_floor(std::min(widest, length - done));
    Operand data = source ? function_.new_value(integer_type(size * 8)) : size == 8 ? builder_.join(word, word) : word;
    if (source)
      access(Op::load, advanced(*source, done), size, data);
    if (may_overlap)
      waiting.emplace_back(done, size, data);
    else
      access(Op::store, advanced(target, done), size, data);
  }
  for (auto [offset, size, data] : waiting)
    access(Op::store, advanced(target, offset), size, data);
  return true;
}

void Translator::translate_c_transfer(const llvm::CallBase& call) {
  const auto& intrinsic = llvm::cast<llvm::MemIntrinsic>(call);
  if (const auto* length = llvm::dyn_cast<llvm::ConstantInt>(intrinsic.getLength())) {
    Place target = place_of(intrinsic.getRawDest(), intrinsic.getDestAlign().valueOrOne(), call);
    std::optional<Place> source;
    if (const auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&call))
      source = place_of(copy->getRawSource(), copy->getSourceAlign().valueOrOne(), call);
    if (transfer_in_line(target, source ? &*source : nullptr, source ? Operand() : get_one(call.getArgOperand(1)),
                         length->getLimitedValue(), llvm::isa<llvm::MemMoveInst>(call)))
      return;
  }
  if (intrinsic.isForceInlined())
    translate_transfer(call);
  else
    import_by_target(call);
}

} // namespace lanec::import
