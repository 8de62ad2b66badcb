// Integer operations that are one instruction after extending their sources, or are written in terms of others.
#include "import/body/integers.h"

namespace lanec::import {

using namespace mir;

namespace {

bool reads_as_signed(Op opcode) {
  return opcode == Op::sdiv || opcode == Op::srem || opcode == Op::smin || opcode == Op::smax;
}

bool ignores_high_bits(Op opcode) {
  return opcode == Op::add || opcode == Op::sub || opcode == Op::mul || opcode == Op::and_ || opcode == Op::or_ ||
         opcode == Op::xor_;
}

bool saturates(Op opcode) {
  return opcode >= Op::uadd_saturate && opcode <= Op::ssub_saturate;
}

} // namespace

Integer Integers::constant(const llvm::APInt& number) {
  Integer result{{}, number.getBitWidth()};
  if (result.bits <= 32)
    result.limbs.push_back(i32(number.getSExtValue()));
  else
    for (unsigned index = 0; index < number.getNumWords(); ++index)
      result.limbs.push_back(i64(number.getRawData()[index]));
  return result;
}

Integer Integers::extended(Integer number, bool is_signed) {
  number.limbs.back() = builder_.extend_in_place(number.limbs.back(), (number.bits - 1) % 64 + 1, is_signed);
  return number;
}

Integer Integers::resize(const Integer& number, unsigned bits, bool is_signed) {
  Integer result = bits > number.bits ? extended(number, is_signed) : number;
  result.bits = bits;
  Operand& first = result.limbs[0];
  if (bits <= 32 && first.width() == 64)
    first = builder_.low(first);
  else if (bits > 32 && first.width() == 32)
    first = is_signed ? builder_.sign_extend(first) : builder_.zero_extend(first);
  size_t count = llvm::divideCeil(bits, 64);
  bool needs_sign = is_signed && count > result.limbs.size();
  result.limbs.resize(count, needs_sign ? builder_.ashr(result.limbs.back(), 63) : i64(0));
  return result;
}

Integer Integers::binary(Op opcode, const Integer& a, const Integer& b, uint16_t flags) {
  if (a.fills_register())
    return {{builder_.binary(opcode, a.limbs[0], b.limbs[0], flags)}, a.bits};
  if (saturates(opcode))
    return saturate(opcode, a, b);
  if (a.is_wide())
    return wide_binary(opcode, a, b);
  if (ignores_high_bits(opcode))
    return {{builder_.binary(opcode, a.limbs[0], b.limbs[0])}, a.bits};
  Operand left = extended(a, reads_as_signed(opcode)).limbs[0];
  Operand right = extended(b, reads_as_signed(opcode)).limbs[0];
  return {{builder_.binary(opcode, left, right)}, a.bits};
}

Integer Integers::saturate(Op opcode, const Integer& a, const Integer& b) {
  if (!a.is_wide()) {
    // At the top of a register, a narrow number overflows when the register does.
    unsigned spare = a.register_bits() - a.bits;
    Operand left = builder_.shl(a.limbs[0], spare);
    Operand right = builder_.shl(b.limbs[0], spare);
    return {{builder_.lshr(builder_.binary(opcode, left, right), spare)}, a.bits};
  }
  bool is_signed = opcode == Op::sadd_saturate || opcode == Op::ssub_saturate;
  bool adds = opcode == Op::sadd_saturate || opcode == Op::uadd_saturate;
  auto [result, overflowed] = with_overflow(adds ? Op::add : Op::sub, is_signed, a, b);
  if (!is_signed)
    return select(overflowed, constant(a.bits, adds ? -1 : 0), result);
  return select(overflowed, signed_limit(a), result);
}

// The end of the signed range on a number's side of zero.
Integer Integers::signed_limit(const Integer& a) {
  return select(is_negative(a), constant(llvm::APInt::getSignedMinValue(a.bits)),
                constant(llvm::APInt::getSignedMaxValue(a.bits)));
}

Integer Integers::saturating_shift(const Integer& a, const Integer& amount, bool is_signed) {
  Operand count = low_word(amount);
  Integer result = shift(Op::shl, a, count);
  Operand has_lost_bits = compare(Predicate::ne, shift(is_signed ? Op::ashr : Op::lshr, result, count), a);
  return select(has_lost_bits, is_signed ? signed_limit(a) : constant(a.bits, -1), result);
}

Overflowing Integers::with_overflow(Op opcode, bool is_signed, const Integer& a, const Integer& b) {
  Integer result = binary(opcode, a, b);
  if (opcode == Op::mul) {
    Integer left = resize(a, 2 * a.bits, is_signed);
    Integer exact = binary(opcode, left, resize(b, 2 * a.bits, is_signed));
    return {result, compare(Predicate::ne, exact, resize(result, 2 * a.bits, is_signed))};
  }
  if (!is_signed)
    return {result, opcode == Op::add ? compare(Predicate::ult, result, a) : compare(Predicate::ult, a, b)};
  Operand should_fall = compare(opcode == Op::add ? Predicate::slt : Predicate::sgt, b, constant(b.bits, 0));
  return {result, builder_.bit_xor(should_fall, compare(Predicate::slt, result, a))};
}

Integer Integers::shift(Op opcode, const Integer& a, Operand amount, uint16_t flags) {
  Integer source = opcode == Op::shl ? a : extended(a, opcode == Op::ashr);
  if (a.is_wide())
    return wide_shift(opcode, source, amount);
  return {{builder_.binary(opcode, source.limbs[0], amount, a.fills_register() ? flags : 0)}, a.bits};
}

Integer Integers::funnel_shift(bool is_left, const Integer& high, const Integer& low, const Integer& amount) {
  unsigned bits = high.bits;
  if (bits == 1)
    return is_left ? high : low;
  Operand count = low_word(binary(llvm::isPowerOf2_32(bits) ? Op::and_ : Op::urem, amount,
                                  constant(bits, llvm::isPowerOf2_32(bits) ? bits - 1 : bits)));
  if (high.fills_register()) {
    Operand upper = high.limbs[0];
    Operand lower = low.limbs[0];
    auto funnel = [&](Operand a, Operand b, Operand by) {
      return builder_.apply(Op::funnel_right, a.type, {a, b, by});
    };
    if (!is_left)
      return {{funnel(upper, lower, count)}, bits};
    if (amount.limbs[0].is_constant() && amount.limbs[0].bits % bits == 0)
      return high;
    if (amount.limbs[0].is_constant() || upper.same_as(lower))
      return {{funnel(upper, lower, builder_.negate(count))}, bits};
    Operand shifted_once = funnel(upper, lower, i32(1));
    return {{funnel(builder_.lshr(upper, 1), shifted_once, builder_.bit_not(count))}, bits};
  }
  // The other side moves by `bits - count` in two steps, since that may be the whole width.
  Op main_shift = is_left ? Op::shl : Op::lshr;
  Op other_shift = is_left ? Op::lshr : Op::shl;
  Integer main = shift(main_shift, is_left ? high : low, count);
  Integer other = shift(other_shift, is_left ? low : high, i32(1));
  other = shift(other_shift, other, builder_.sub(i32(bits - 1), count));
  return binary(Op::or_, main, other);
}

Integer Integers::negate_if(Operand condition, const Integer& a) {
  return select(condition, binary(Op::sub, constant(a.bits, 0), a), a);
}

Integer Integers::absolute(const Integer& a) {
  if (a.bits > 32)
    return negate_if(is_negative(a), a);
  Operand number = extended(a, true).limbs[0];
  return {{builder_.binary(Op::smax, number, builder_.negate(number))}, a.bits};
}

Integer Integers::count(Op opcode, const Integer& a, bool is_nonzero) {
  unsigned spare = a.register_bits() - a.bits;
  Integer source = extended(a, false);
  if (opcode == Op::trailing_zeros && spare != 0)
    source.limbs.back() = builder_.bit_or(source.limbs.back(), uint64_t{1} << (a.bits % 64));
  Operand found = a.is_wide() ? wide_count(opcode, source)
                              : builder_.apply(opcode, Type::i32, source.limbs[0], is_nonzero ? nonzero : 0);
  if (opcode == Op::leading_zeros && spare != 0)
    found = builder_.sub(found, spare);
  return resize({{found}, 32}, a.bits, false);
}

Integer Integers::reverse(Op opcode, const Integer& a) {
  Integer whole{{}, a.register_bits()};
  for (const Operand& limb : llvm::reverse(a.limbs))
    whole.limbs.push_back(builder_.unary(opcode, limb));
  if (whole.bits != a.bits)
    whole = shift(Op::lshr, whole, i32(whole.bits - a.bits));
  return {whole.limbs, a.bits};
}

Operand Integers::compare(Predicate predicate, const Integer& a, const Integer& b) {
  if (a.fills_register())
    return builder_.compare(predicate, a.limbs[0], b.limbs[0]);
  Integer left = extended(a, is_signed(predicate));
  Integer right = extended(b, is_signed(predicate));
  constexpr int to_unsigned = static_cast<int>(Predicate::slt) - static_cast<int>(Predicate::ult);
  auto below_top = static_cast<Predicate>(static_cast<int>(predicate) - (is_signed(predicate) ? to_unsigned : 0));
  // The highest limb that differs decides.
  Operand result;
  for (size_t index = 0; index < left.limbs.size(); ++index) {
    bool is_top = index + 1 == left.limbs.size();
    Operand here = builder_.compare(is_top ? predicate : below_top, left.limbs[index], right.limbs[index]);
    if (result)
      here = builder_.select(builder_.compare(Predicate::eq, left.limbs[index], right.limbs[index]), result, here);
    result = here;
  }
  return result;
}

Integer Integers::select(Operand condition, const Integer& if_true, const Integer& if_false) {
  Integer result{{}, if_true.bits};
  for (auto [yes, no] : llvm::zip(if_true.limbs, if_false.limbs))
    result.limbs.push_back(builder_.select(condition, yes, no));
  return result;
}

} // namespace lanec::import
