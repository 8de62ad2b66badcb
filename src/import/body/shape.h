// How LLVM's types lie in values, and the conversions between them and plain words.
//
// Vectors and aggregates don't exist in the machine IR: a value of such a type is the list of its elements' parts.
// That makes shuffles, insertions and extractions free, and lets each element be uniform, constant or dead by itself.
#pragma once

#include "import/body/integers.h"

namespace llvm {
class DataLayout;
class Type;
} // namespace llvm

namespace lanec::import {

using Parts = llvm::ArrayRef<mir::Operand>;

// Removes the first parts from a list, and returns them.
inline Parts take(Parts& parts, size_t count) {
  Parts taken = parts.take_front(count);
  parts = parts.drop_front(count);
  return taken;
}

inline constexpr unsigned widest_integer = 4096;
inline constexpr unsigned most_parts = 16384;
inline constexpr unsigned deepest_nesting = 256;

// A scalar or vector type. Pointers are integers, and a bfloat is the low half of an i32.
// A described pointer is a 32-bit offset and then the words of a descriptor, each a part, so that the descriptor can be
// uniform where the offset is not.
struct Shape {
  mir::Type part_type;
  unsigned element_bits;
  unsigned length = 1;
  bool is_bfloat = false;
  bool is_described = false;

  unsigned limbs() const { return llvm::divideCeil(element_bits, is_described ? 32 : 64); }
  unsigned part_count() const { return length * limbs(); }
  unsigned bits() const { return length * element_bits; }
  bool fills_registers() const { return is_described || element_bits == 32 || element_bits % 64 == 0; }
  Parts element(Parts parts, unsigned index) const { return parts.slice(size_t{index} * limbs(), limbs()); }
};

Shape shape_of(llvm::Type* type, const llvm::DataLayout& layout);

// A scalar or vector inside an aggregate.
struct Leaf {
  Shape shape;
  uint64_t offset;
};

// The leaves of any type, in order. A type with too many parts is refused.
llvm::SmallVector<Leaf, 1> leaves_of(llvm::Type* type, const llvm::DataLayout& layout);

// The bits of a value as i32 words, lowest first. What the last word has beyond them is unspecified.
mir::OperandList to_words(mir::Builder& builder, Parts parts, const Shape& shape);
mir::OperandList from_words(mir::Builder& builder, Parts words, const Shape& shape);

// Described pointers cross calls as all their descriptors, and then all their offsets.
mir::OperandList with_offsets_last(Parts parts, const Shape& shape);
mir::OperandList with_offsets_first(Parts passed, const Shape& shape);

// An i1 is a condition, and as an Integer it is a bit of an i32.
Integer to_integer(mir::Builder& builder, Parts element, unsigned bits);
void append_integer(mir::Builder& builder, const Integer& number, mir::OperandList& parts);

} // namespace lanec::import
