// Opcodes, what passes may assume about them, and the meanings of their immediates.
#pragma once

#include <cstdint>

namespace lanec::mir {

// A target numbers its own opcodes from `first_target`.
enum class Op : uint16_t {
#define OP(enumerator, name, definitions, sources, traits) enumerator,
#include "mir/opcodes.def"
  first_target
};

enum Trait : uint16_t {
  commutative = 1 << 0,
  terminator = 1 << 1,
  side_effect = 1 << 2, // is never removed, and keeps its place among memory accesses
  reads_memory = 1 << 3,
  writes_memory = 1 << 4,
  calls = 1 << 5,
  convergent = 1 << 6, // depends on which lanes are active, so it stays in its block
  per_lane = 1 << 7,   // lanes get different results from equal sources
  wave_wide = 1 << 8,  // lanes get the same result from different sources
  machine = 1 << 9,    // a real instruction
  intrinsic = 1 << 10, // a target's operation in the generic phase, named as in LLVM IR without "llvm."
};

struct OpcodeDescription {
  const char* name;
  int8_t definitions; // -1: any number
  int8_t sources;
  uint16_t traits;
};

inline constexpr OpcodeDescription generic_opcodes[] = {
#define OP(enumerator, name, definitions, sources, traits) {name, definitions, sources, traits},
#include "mir/opcodes.def"
};

// Promises and permissions on one instruction.
enum InstructionFlag : uint16_t {
  no_unsigned_wrap = 1 << 0,
  no_signed_wrap = 1 << 1,
  in_bounds = 1 << 2, // an address and a sum that lie in one object
  nonzero = 1 << 3,   // the source of a count or of an address cast is not zero or null
  no_nans = 1 << 4,
  no_infinities = 1 << 5,
  no_signed_zeros = 1 << 6,
  allow_reciprocal = 1 << 7,
  allow_contraction = 1 << 8,
  approximate = 1 << 9,
  within_1_ulp = 1 << 10,
  within_3_ulp = 1 << 11, // 2.5 for a division, and 2 or more for a square root
  bundled = 1 << 12,      // issues together with the instruction before it
};

enum class Predicate : uint8_t { eq, ne, ult, ule, ugt, uge, slt, sle, sgt, sge };

// A bit for each outcome that makes the comparison true: 1 equal, 2 greater, 4 less, 8 unordered.
enum class FloatPredicate : uint8_t {
  never,
  oeq,
  ogt,
  oge,
  olt,
  ole,
  one,
  ord,
  uno,
  ueq,
  ugt,
  uge,
  ult,
  ule,
  une,
  always
};

constexpr Predicate inverse(Predicate predicate) {
  using enum Predicate;
  constexpr Predicate table[] = {ne, eq, uge, ugt, ule, ult, sge, sgt, sle, slt};
  return table[static_cast<int>(predicate)];
}

constexpr Predicate swapped(Predicate predicate) {
  using enum Predicate;
  constexpr Predicate table[] = {eq, ne, ugt, uge, ult, ule, sgt, sge, slt, sle};
  return table[static_cast<int>(predicate)];
}

constexpr bool is_signed(Predicate predicate) {
  return predicate >= Predicate::slt;
}

constexpr FloatPredicate inverse(FloatPredicate predicate) {
  return static_cast<FloatPredicate>(static_cast<int>(predicate) ^ 15);
}

enum class AtomicOperation : uint8_t {
  exchange,
  add,
  sub,
  and_,
  nand,
  or_,
  xor_,
  smax,
  smin,
  umax,
  umin,
  fadd,
  fsub,
  fmax,
  fmin,
  fmaximum,
  fminimum,
  increment_wrap,
  decrement_wrap,
  sub_if_enough,
  sub_saturate,
};

} // namespace lanec::mir
