// Types and operands.
#pragma once

#include "mir/ids.h"

#include <llvm/Support/MathExtras.h>

namespace lanec::mir {

// How an operand's bits are read. A value may be read as any type of its register width, so there is no bit cast.
// An f16 is the low half of 32 bits, whose high half is unspecified.
enum class Type : uint8_t { none, i1, i32, i64, f16, f32, f64, v2i16, v2f16, v2f32 };

constexpr unsigned register_bits(Type type) {
  switch (type) {
  case Type::none: return 0;
  case Type::i1: return 1;
  case Type::i64:
  case Type::f64:
  case Type::v2f32: return 64;
  default: return 32;
  }
}

constexpr bool is_packed(Type type) {
  return type >= Type::v2i16;
}

constexpr Type integer_type(unsigned bits) {
  return bits == 1 ? Type::i1 : bits <= 32 ? Type::i32 : Type::i64;
}

// A physical register, in the target's numbering. Every register is one unit wide.
using Register = uint16_t;

struct Operand {
  enum class Kind : uint8_t {
    none,      // a place in the instruction that is left empty
    value,     // a virtual register
    physical,  // `units` registers from `reg`
    constant,  // raw bits, zero-extended
    undefined, // any bits will do
    symbol,    // the address of a symbol plus `offset`, under the target's `relocation`
    slot,      // the place of a stack slot in the frame, plus `offset`
    block,
  };

  // Each value is one register wide. A wider operand of a machine instruction is a tuple: a run of operands, all but
  // the first marked `continues`, that the allocator puts in consecutive registers and then joins into one.
  enum Flag : uint8_t {
    continues = 1 << 0,
    fixed = 1 << 1,         // must be in `reg`
    tied = 1 << 2,          // a source that must be in the registers of the first definition
    early_clobber = 1 << 3, // a definition that may share no register with a source
    last_use = 1 << 4,      // set by liveness; on a definition it means that nothing reads it
    implicit = 1 << 5,      // read or written, but not encoded; listed after the explicit operands
    preferred = 1 << 6,     // a source whose register would suit the first definition
  };

  Kind kind = Kind::none;
  Type type = Type::none;
  uint8_t flags = 0;
  uint8_t units = 1;
  Register reg = 0;
  uint8_t bank = 0; // of a value; of a constant or undefined operand, the bank in which it must be placed, if any
  uint8_t relocation = 0;
  uint64_t bits = 0; // a constant, or an id in the low half and an offset in the high half

  static constexpr Operand of(ValueId value, Type type, uint8_t bank = 0) {
    return {.kind = Kind::value, .type = type, .bank = bank, .bits = value.index};
  }
  static constexpr Operand of(BlockId block) { return {.kind = Kind::block, .bits = block.index}; }
  static constexpr Operand of(SymbolId symbol, int32_t offset = 0) { return at(Kind::symbol, symbol.index, offset); }
  static constexpr Operand of(SlotId slot, int32_t offset = 0) { return at(Kind::slot, slot.index, offset); }
  static constexpr Operand physical(Register reg, unsigned units = 1) {
    return {.kind = Kind::physical, .units = static_cast<uint8_t>(units), .reg = reg};
  }
  static constexpr Operand constant(Type type, uint64_t bits) {
    unsigned width = type == Type::f16 ? 16 : register_bits(type);
    return {.kind = Kind::constant, .type = type, .bits = bits & llvm::maskTrailingOnes<uint64_t>(width)};
  }
  static constexpr Operand undefined(Type type) { return {.kind = Kind::undefined, .type = type}; }

  constexpr explicit operator bool() const { return kind != Kind::none; }
  constexpr bool is_value() const { return kind == Kind::value; }
  constexpr bool is_physical() const { return kind == Kind::physical; }
  constexpr bool is_constant() const { return kind == Kind::constant; }
  constexpr bool is_constant(uint64_t wanted) const { return is_constant() && bits == wanted; }
  constexpr bool is_all_ones() const { return is_constant(llvm::maskTrailingOnes<uint64_t>(width())); }
  constexpr bool is_undefined() const { return kind == Kind::undefined; }
  constexpr bool has(Flag flag) const { return (flags & flag) != 0; }
  constexpr unsigned width() const { return register_bits(type); }

  constexpr ValueId value() const { return ValueId(static_cast<uint32_t>(bits)); }
  constexpr BlockId block() const { return BlockId(static_cast<uint32_t>(bits)); }
  constexpr SymbolId symbol() const { return SymbolId(static_cast<uint32_t>(bits)); }
  constexpr SlotId slot() const { return SlotId(static_cast<uint32_t>(bits)); }
  constexpr int32_t offset() const { return static_cast<int32_t>(bits >> 32); }
  constexpr int64_t signed_constant() const { return llvm::SignExtend64(bits, width()); }

  // The same bits, read as another type.
  constexpr Operand as(Type other) const {
    if (is_constant())
      return constant(other, bits);
    Operand result = *this;
    result.type = other;
    return result;
  }
  constexpr Operand with(Flag flag) const {
    Operand result = *this;
    result.flags |= flag;
    return result;
  }
  constexpr Operand fixed_to(Register wanted) const {
    Operand result = with(fixed);
    result.reg = wanted;
    return result;
  }

  // Whether both name the same thing, whatever their types and constraints.
  constexpr bool same_as(const Operand& other) const {
    return kind == other.kind && bits == other.bits && (!is_physical() || (reg == other.reg && units == other.units));
  }
  constexpr bool overlaps(Register first, unsigned count) const {
    return is_physical() && reg < first + count && first < reg + units;
  }

private:
  static constexpr Operand at(Kind kind, uint32_t index, int32_t offset) {
    return {.kind = kind, .bits = index | uint64_t{static_cast<uint32_t>(offset)} << 32};
  }
};
static_assert(sizeof(Operand) == 16);

constexpr Operand i32(uint64_t bits) {
  return Operand::constant(Type::i32, bits);
}
constexpr Operand i64(uint64_t bits) {
  return Operand::constant(Type::i64, bits);
}
constexpr Operand boolean(bool truth) {
  return Operand::constant(Type::i1, truth ? 1 : 0);
}

} // namespace lanec::mir
