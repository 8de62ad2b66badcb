// Integers of any width, computed in 32-bit and 64-bit values.
#pragma once

#include "mir/builder.h"

#include <llvm/ADT/APInt.h>

namespace lanec::import {

// Up to 32 bits lie in one i32, and more in i64 limbs, lowest first. The bits above the width are unspecified.
struct Integer {
  llvm::SmallVector<mir::Operand, 2> limbs;
  unsigned bits;

  bool is_wide() const { return limbs.size() > 1; }
  bool fills_register() const { return bits == 32 || bits == 64; }
  unsigned register_bits() const { return limbs.size() * limbs[0].width(); }
};

struct Overflowing {
  Integer result;
  mir::Operand overflowed;
};

class Integers {
public:
  explicit Integers(mir::Builder& builder) : builder_(builder) {}

  static Integer constant(const llvm::APInt& number);
  static Integer constant(unsigned bits, int64_t number) { return constant(llvm::APInt(64, number).sextOrTrunc(bits)); }

  // The same number with the unspecified bits defined.
  Integer extended(Integer number, bool is_signed);
  Integer resize(const Integer& number, unsigned bits, bool is_signed);
  mir::Operand low_word(const Integer& number) { return resize(number, 32, false).limbs[0]; }

  // Any binary integer opcode. The flags are kept where they still hold.
  Integer binary(mir::Op opcode, const Integer& a, const Integer& b, uint16_t flags = 0);
  Integer shift(mir::Op opcode, const Integer& a, mir::Operand amount, uint16_t flags = 0);
  Integer funnel_shift(bool is_left, const Integer& high, const Integer& low, const Integer& amount);
  Integer saturating_shift(const Integer& a, const Integer& amount, bool is_signed);
  Integer absolute(const Integer& a);
  Integer count(mir::Op opcode, const Integer& a, bool is_nonzero);
  Integer reverse(mir::Op opcode, const Integer& a);
  Overflowing with_overflow(mir::Op opcode, bool is_signed, const Integer& a, const Integer& b);

  mir::Operand compare(mir::Predicate predicate, const Integer& a, const Integer& b);
  mir::Operand is_negative(const Integer& a) { return compare(mir::Predicate::slt, a, constant(a.bits, 0)); }
  Integer select(mir::Operand condition, const Integer& if_true, const Integer& if_false);

  mir::Operand to_float(const Integer& a, mir::Type type, bool is_signed);
  // An f64 that rounds to any much shorter type as the integer itself would.
  mir::Operand to_odd_double(const Integer& a, bool is_signed);
  Integer from_float(mir::Operand number, unsigned bits, bool is_signed);

private:
  Integer negate_if(mir::Operand condition, const Integer& a);
  Integer saturate(mir::Op opcode, const Integer& a, const Integer& b);
  Integer signed_limit(const Integer& a);
  Integer wide_binary(mir::Op opcode, const Integer& a, const Integer& b);
  Integer wide_add(mir::Op opcode, const Integer& a, const Integer& b);
  Integer wide_multiply(const Integer& a, const Integer& b);
  Integer wide_divide(const Integer& a, const Integer& b, bool wants_remainder);
  Integer wide_shift(mir::Op opcode, const Integer& a, mir::Operand amount);
  mir::Operand wide_count(mir::Op opcode, const Integer& a);

  mir::Builder& builder_;
};

} // namespace lanec::import
