// Integer operations on more than one limb.
#include "import/body/integers.h"

namespace lanec::import {

using namespace mir;

Integer Integers::wide_binary(Op opcode, const Integer& a, const Integer& b) {
  switch (opcode) {
  case Op::add:
  case Op::sub: return wide_add(opcode, a, b);
  case Op::mul: return wide_multiply(a, b);
  case Op::udiv:
  case Op::urem: return wide_divide(a, b, opcode == Op::urem);
  case Op::sdiv:
  case Op::srem: {
    Operand is_result_negative = is_negative(opcode == Op::srem ? a : binary(Op::xor_, a, b));
    Integer dividend = absolute(a);
    Integer divisor = absolute(b);
    return negate_if(is_result_negative, wide_divide(dividend, divisor, opcode == Op::srem));
  }
  case Op::smin: return select(compare(Predicate::slt, a, b), a, b);
  case Op::smax: return select(compare(Predicate::sgt, a, b), a, b);
  case Op::umin: return select(compare(Predicate::ult, a, b), a, b);
  case Op::umax: return select(compare(Predicate::ugt, a, b), a, b);
  default: break;
  }
  Integer result{{}, a.bits};
  for (auto [left, right] : llvm::zip(a.limbs, b.limbs))
    result.limbs.push_back(builder_.binary(opcode, left, right));
  return result;
}

Integer Integers::wide_add(Op opcode, const Integer& a, const Integer& b) {
  auto carries = [&](Operand before, Operand after) {
    return builder_.compare(opcode == Op::add ? Predicate::ult : Predicate::ugt, after, before);
  };
  Integer result{{}, a.bits};
  Operand carry = boolean(false);
  for (auto [left, right] : llvm::zip(a.limbs, b.limbs)) {
    Operand partial = builder_.binary(opcode, left, right);
    Operand total = builder_.binary(opcode, partial, builder_.select(carry, i64(1), i64(0)));
    Operand first_carry = carries(left, partial);
    carry = builder_.bit_or(first_carry, carries(partial, total));
    result.limbs.push_back(total);
  }
  return result;
}

Integer Integers::wide_multiply(const Integer& a, const Integer& b) {
  size_t count = a.limbs.size();
  Integer zero = constant(a.bits, 0);
  Integer result = zero;
  for (size_t row = 0; row < count; ++row) {
    Integer lows = zero;
    Integer highs = zero;
    for (size_t place = row; place < count; ++place) {
      lows.limbs[place] = builder_.mul(a.limbs[row], b.limbs[place - row]);
      if (place + 1 < count)
        highs.limbs[place + 1] = builder_.binary(Op::umul_high, a.limbs[row], b.limbs[place - row]);
    }
    result = wide_add(Op::add, wide_add(Op::add, result, lows), highs);
  }
  return result;
}

// Long division, a bit at a time. The dividend leaves `quotient` at the top as the quotient enters at the bottom.
Integer Integers::wide_divide(const Integer& a, const Integer& b, bool wants_remainder) {
  unsigned bits = a.register_bits();
  size_t count = a.limbs.size();
  Integer divisor = resize(b, bits, false);
  OperandList state(extended(a, false).limbs);
  state.append(count, i64(0));
  state.push_back(i32(bits));

  LoopBuilder loop(builder_, state);
  Integer both{{}, 2 * bits};
  for (size_t index = 0; index < 2 * count; ++index)
    both.limbs.push_back(loop[index]);
  Operand lost_top_bit = is_negative(both);
  both = shift(Op::shl, both, i32(1));
  Integer quotient{{both.limbs.begin(), both.limbs.begin() + count}, bits};
  Integer remainder{{both.limbs.begin() + count, both.limbs.end()}, bits};
  Operand fits = builder_.bit_or(lost_top_bit, compare(Predicate::uge, remainder, divisor));
  remainder = select(fits, binary(Op::sub, remainder, divisor), remainder);
  quotient.limbs[0] = builder_.bit_or(quotient.limbs[0], builder_.select(fits, i64(1), i64(0)));

  state.assign(quotient.limbs);
  state.append(remainder.limbs);
  state.push_back(builder_.sub(loop[2 * count], 1));
  loop.repeat_if(builder_.compare(Predicate::ne, state.back(), 0), state);
  return {wants_remainder ? remainder.limbs : quotient.limbs, a.bits};
}

Integer Integers::wide_shift(Op opcode, const Integer& a, Operand amount) {
  auto count = static_cast<int>(a.limbs.size());
  int direction = opcode == Op::shl ? -1 : 1;
  Operand fill = opcode == Op::ashr ? builder_.ashr(a.limbs.back(), 63) : i64(0);
  auto moved = [&](const Integer& number, int distance) {
    Integer result{{}, a.bits};
    for (int index = 0; index < count; ++index) {
      int from = index + direction * distance;
      result.limbs.push_back(from >= 0 && from < count ? number.limbs[from] : fill);
    }
    return result;
  };

  Integer whole = a;
  for (int distance = 1; distance < count; distance *= 2) {
    Operand is_set = builder_.compare(Predicate::ne, builder_.bit_and(amount, 64 * distance), 0);
    whole = select(is_set, moved(whole, distance), whole);
  }
  Integer neighbours = moved(whole, 1);
  Integer result{{}, a.bits};
  for (auto [limb, neighbour] : llvm::zip(whole.limbs, neighbours.limbs)) {
    Integer here{{limb}, 64};
    Integer next{{neighbour}, 64};
    Integer by{{amount.is_constant() ? i64(amount.bits) : builder_.zero_extend(amount)}, 64};
    result.limbs.push_back(opcode == Op::shl ? funnel_shift(true, here, next, by).limbs[0]
                                             : funnel_shift(false, next, here, by).limbs[0]);
  }
  return result;
}

Operand Integers::wide_count(Op opcode, const Integer& a) {
  auto limbs = a.limbs;
  if (opcode == Op::trailing_zeros)
    std::reverse(limbs.begin(), limbs.end());
  Operand result = i32(0);
  for (const Operand& limb : limbs) {
    Operand here = builder_.apply(opcode, Type::i32, limb);
    if (opcode != Op::count_ones)
      result = builder_.select(builder_.compare(Predicate::eq, limb, 0), result, i32(0));
    result = builder_.add(result, here);
  }
  return result;
}

Operand Integers::to_float(const Integer& a, Type type, bool is_signed) {
  if (!a.is_wide())
    return builder_.apply(is_signed ? Op::signed_to_float : Op::unsigned_to_float, type,
                          extended(a, is_signed).limbs[0]);
  // Convert the top 64 significant bits, with a sticky bit for the rest, and scale.
  Integer magnitude = resize(is_signed ? absolute(a) : a, a.register_bits(), false);
  Operand zeros = builder_.binary(Op::umin, wide_count(Op::leading_zeros, magnitude), magnitude.bits - 64);
  Integer normal = shift(Op::shl, magnitude, zeros);
  Operand rest = i64(0);
  for (const Operand& limb : llvm::drop_end(normal.limbs))
    rest = builder_.bit_or(rest, limb);
  Operand sticky = builder_.select(builder_.compare(Predicate::ne, rest, 0), i64(1), i64(0));
  Type working = type == Type::f16 ? Type::f32 : type;
  Operand top = builder_.apply(Op::unsigned_to_float, working, builder_.bit_or(normal.limbs.back(), sticky));
  Operand result = builder_.binary(Op::ldexp, top, builder_.sub(i32(magnitude.bits - 64), zeros));
  if (is_signed) {
    Operand negated = builder_.fneg(result);
    result = builder_.select(is_negative(a), negated, result);
  }
  return builder_.convert(result, type);
}

// Keeps 40 significant bits, the last of them set if anything was dropped, so that the conversion itself is exact.
Operand Integers::to_odd_double(const Integer& a, bool is_signed) {
  constexpr unsigned kept_bits = 40;
  if (a.bits <= kept_bits)
    return to_float(a, Type::f64, is_signed);
  Operand zeros = low_word(count(Op::leading_zeros, is_signed ? absolute(a) : a, false));
  Operand dropped = builder_.binary(Op::usub_saturate, i32(a.bits - kept_bits), zeros);
  Integer top = shift(is_signed ? Op::ashr : Op::lshr, a, dropped);
  Operand is_inexact = compare(Predicate::ne, shift(Op::shl, top, dropped), a);
  top = resize(top, 64, is_signed);
  top.limbs[0] = builder_.bit_or(top.limbs[0], builder_.select(is_inexact, i64(1), i64(0)));
  return builder_.binary(Op::ldexp, to_float(top, Type::f64, is_signed), dropped);
}

Integer Integers::from_float(Operand number, unsigned bits, bool is_signed) {
  if (bits <= 64) {
    Op opcode = is_signed ? Op::float_to_signed : Op::float_to_unsigned;
    return {{builder_.apply(opcode, bits <= 32 ? Type::i32 : Type::i64, number)}, bits};
  }
  // Take off a limb at a time, highest first. Every step is exact.
  Operand wide = builder_.convert(number, Type::f64);
  Operand rest = builder_.fabs(wide);
  Integer result = constant(bits, 0);
  for (size_t index = result.limbs.size(); index-- > 0;) {
    Operand limb = builder_.unary(Op::truncate, builder_.binary(Op::ldexp, rest, i32(-64 * index)));
    result.limbs[index] = builder_.apply(Op::float_to_unsigned, Type::i64, limb);
    rest = builder_.fsub(rest, builder_.binary(Op::ldexp, limb, i32(64 * index)));
  }
  return is_signed ? negate_if(builder_.compare(FloatPredicate::olt, wide, float_constant(Type::f64, 0)), result)
                   : result;
}

} // namespace lanec::import
