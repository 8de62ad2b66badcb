// Conversions of bfloats, which are no type of the machine IR: one is the low half of an i32.
// The atomic `fadd` on a v2i16 adds two of them, where Target::has_packed says so.
#pragma once

#include "mir/builder.h"

namespace lanec::mir {

inline Operand widen_bfloat(Builder& builder, Operand number) {
  return builder.shl(number, 16).as(Type::f32);
}

// From an f32, to nearest even.
inline Operand round_to_bfloat(Builder& builder, Operand number) {
  Operand bits = number.as(Type::i32);
  Operand tie_to_even = builder.bit_and(builder.lshr(bits, 16), 1);
  Operand rounded = builder.add(builder.add(bits, tie_to_even), 0x7fff);
  Operand quiet_nan = builder.bit_or(bits, 0x400000);
  return builder.lshr(builder.select(builder.compare(FloatPredicate::uno, number, number), quiet_nan, rounded), 16);
}

} // namespace lanec::mir
