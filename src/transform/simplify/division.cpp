// Division by constants, as a multiplication by a scaled reciprocal (Granlund and Montgomery).
#include "transform/simplify/simplifier.h"

#include <llvm/Support/DivisionByConstantInfo.h>

#include <bit>

namespace lanec::transform {

using namespace mir;

Operand Simplifier::fold_division(const Expression& expression) {
  const Operand& a = expression.sources[0];
  const Operand& b = expression.sources[1];
  bool is_signed = expression.opcode == Op::sdiv || expression.opcode == Op::srem;
  bool wants_remainder = expression.opcode == Op::urem || expression.opcode == Op::srem;
  if (is_signed && known.is_non_negative(a) && known.is_non_negative(b))
    return binary(wants_remainder ? Op::urem : Op::udiv, a, b);
  if (!b.is_constant() || (a.width() == 64 && known.fits_unsigned(a, 32) && known.fits_unsigned(b, 32)))
    return {};
  if (b.is_constant(0))
    return b;
  if (expression.opcode == Op::urem && llvm::isPowerOf2_64(b.bits))
    return bit_and(a, b.bits - 1);
  Operand quotient = is_signed ? divide_signed(a, b.signed_constant()) : divide_unsigned(a, b.bits);
  return wants_remainder ? sub(a, mul(quotient, b)) : quotient;
}

Operand Simplifier::divide_unsigned(Operand dividend, uint64_t divisor) {
  if (llvm::isPowerOf2_64(divisor))
    return lshr(dividend, llvm::Log2_64(divisor));
  llvm::APInt wide(dividend.width(), divisor);
  unsigned zeros = dividend.width() - std::bit_width(known.possible(dividend) | divisor);
  auto magic = llvm::UnsignedDivisionByConstantInfo::get(wide, zeros);
  Operand quotient = binary(Op::umul_high, lshr(dividend, magic.PreShift), magic.Magic.getZExtValue());
  // Where the multiplier has one bit more than a register, the dividend is added without overflowing.
  if (magic.IsAdd)
    quotient = add(lshr(sub(dividend, quotient), 1), quotient);
  return lshr(quotient, magic.PostShift);
}

Operand Simplifier::divide_signed(Operand dividend, int64_t divisor) {
  unsigned width = dividend.width();
  llvm::APInt wide(width, divisor, true);
  if (wide.abs().isPowerOf2()) {
    unsigned amount = wide.abs().logBase2();
    Operand quotient = dividend;
    if (amount != 0)
      quotient = ashr(add(dividend, lshr(ashr(dividend, width - 1), width - amount)), amount);
    return divisor < 0 ? negate(quotient) : quotient;
  }
  auto magic = llvm::SignedDivisionByConstantInfo::get(wide);
  Operand quotient = binary(Op::smul_high, dividend, magic.Magic.getZExtValue());
  if (magic.Magic.isNegative() != (divisor < 0))
    quotient = divisor > 0 ? add(quotient, dividend) : sub(quotient, dividend);
  quotient = ashr(quotient, magic.ShiftAmount);
  return add(quotient, lshr(quotient, width - 1));
}

} // namespace lanec::transform
