// Division, and the 64-bit operations that exist only in 32 bits.
#include "amdgpu/codegen/lower/expansions.h"

namespace lanec::amdgpu {

using mir::Expression;
using mir::Op;
using mir::Predicate;
using mir::Type;
using transform::Simplifier;
using Value = mir::Operand;

namespace {

Value to_float(Simplifier& builder, Value word) {
  return builder.apply(Op::unsigned_to_float, Type::f32, word);
}

// 2^width / divisor, rounded down and at most two short. The float estimate is scaled to stay below the true value, and
// each step of Newton's method doubles its 21 good bits.
Value scaled_reciprocal(Simplifier& builder, Value divisor) {
  bool is_wide = divisor.width() == 64;
  Value approximation = to_float(builder, is_wide ? builder.low(divisor) : divisor);
  if (is_wide)
    approximation =
        builder.fma(to_float(builder, builder.high(divisor)), float_constant(Type::f32, 0x1p32), approximation);
  Value scale = float_constant(Type::f32, is_wide ? 0x1.fffffp63 : 0x1.fffffcp31);
  Value estimate = builder.fmul(builder.unary(op(Pseudo::rcp), approximation), scale);
  Value reciprocal = builder.unary(Op::prefer_scalar, builder.apply(Op::float_to_unsigned, divisor.type, estimate));
  Value negated = builder.negate(divisor);
  for (unsigned step = 0; step < divisor.width() / 32; ++step)
    reciprocal = builder.add(reciprocal, builder.binary(Op::umul_high, reciprocal, builder.mul(negated, reciprocal)));
  return reciprocal;
}

Value divide_unsigned(Simplifier& builder, Value dividend, Value divisor, bool wants_remainder) {
  Value quotient = builder.binary(Op::umul_high, dividend, scaled_reciprocal(builder, divisor));
  Value remainder = builder.sub(dividend, builder.mul(quotient, divisor));
  for (unsigned correction = 0; correction < 2; ++correction) {
    Value is_short = builder.compare(Predicate::uge, remainder, divisor);
    quotient = builder.select(is_short, builder.add(quotient, 1), quotient);
    remainder = builder.select(is_short, builder.sub(remainder, divisor), remainder);
  }
  return wants_remainder ? remainder : quotient;
}

Value divide_signed(Simplifier& builder, Value dividend, Value divisor, bool wants_remainder) {
  auto sign_of = [&](Value number) { return builder.ashr(number, number.width() - 1); };
  auto with_sign = [&](Value number, Value sign) { return builder.sub(builder.bit_xor(number, sign), sign); };
  auto magnitude = [&](Value number) {
    if (number.width() == 64 || builder.known.is_non_negative(number))
      return with_sign(number, sign_of(number));
    return builder.binary(Op::smax, number, builder.negate(number));
  };
  Value numerator = magnitude(dividend);
  Value result = divide_unsigned(builder, numerator, magnitude(divisor), wants_remainder);
  return with_sign(result, sign_of(wants_remainder ? dividend : builder.bit_xor(dividend, divisor)));
}

// No partial sum overflows, since (2^32 - 1)^2 + 2 (2^32 - 1) < 2^64.
Value multiply_high(Simplifier& builder, Value a, Value b) {
  auto product = [&](Value x, Value y) {
    Value left = builder.zero_extend(x);
    return builder.mul(left, builder.zero_extend(y));
  };
  Value a0 = builder.low(a);
  Value a1 = builder.high(a);
  Value b0 = builder.low(b);
  Value b1 = builder.high(b);
  Value carry = builder.zero_extend(builder.binary(Op::umul_high, a0, b0));
  Value first = builder.add(product(a1, b0), carry);
  Value first_low = builder.zero_extend(builder.low(first));
  Value second = builder.add(product(a0, b1), first_low);
  Value first_high = builder.lshr(first, 32);
  Value upper = builder.add(product(a1, b1), first_high);
  return builder.add(upper, builder.lshr(second, 32));
}

Value saturate(Simplifier& builder, Op opcode, Value a, Value b) {
  if (opcode == Op::usub_saturate)
    return builder.sub(builder.binary(Op::umax, a, b), b);
  if (opcode == Op::uadd_saturate)
    return builder.add(builder.binary(Op::umin, a, builder.bit_not(b)), b);
  bool adds = opcode == Op::sadd_saturate;
  Value result = builder.binary(adds ? Op::add : Op::sub, a, b);
  Value should_fall = builder.compare(adds ? Predicate::slt : Predicate::sgt, b, 0);
  Value overflowed = builder.bit_xor(should_fall, builder.compare(Predicate::slt, result, a));
  return builder.select(overflowed, builder.bit_xor(builder.ashr(result, 63), uint64_t{1} << 63), result);
}

Value count_zeros(Simplifier& builder, Op opcode, Value number) {
  Value first = opcode == Op::leading_zeros ? builder.high(number) : builder.low(number);
  Value second = opcode == Op::leading_zeros ? builder.low(number) : builder.high(number);
  Value in_first = builder.unary(opcode, first, mir::nonzero);
  Value in_second = builder.add(builder.unary(opcode, second), 32);
  return builder.select(builder.compare(Predicate::ne, first, 0), in_first, in_second);
}

Value funnel(Simplifier& builder, Value upper, Value lower, Value amount) {
  Value is_far = builder.compare(Predicate::ne, builder.bit_and(amount, 32), 0);
  const Value words[] = {builder.low(lower), builder.high(lower), builder.low(upper), builder.high(upper)};
  const Value chosen[] = {builder.select(is_far, words[1], words[0]), builder.select(is_far, words[2], words[1]),
                          builder.select(is_far, words[3], words[2])};
  Value low = builder.apply(Op::funnel_right, Type::i32, {chosen[1], chosen[0], amount});
  return builder.join(low, builder.apply(Op::funnel_right, Type::i32, {chosen[2], chosen[1], amount}));
}

Value expand_wide(Simplifier& builder, const Expression& expression) {
  Op opcode = expression.opcode;
  Value a = expression.sources[0];
  Value b = expression.sources.back();
  switch (opcode) {
  case Op::umul_high: return multiply_high(builder, a, b);
  case Op::smul_high: {
    Value result = multiply_high(builder, a, b);
    result = builder.sub(result, builder.bit_and(builder.ashr(a, 63), b));
    return builder.sub(result, builder.bit_and(builder.ashr(b, 63), a));
  }
  case Op::smin: return builder.select(builder.compare(Predicate::slt, a, b), a, b);
  case Op::smax: return builder.select(builder.compare(Predicate::sgt, a, b), a, b);
  case Op::umin: return builder.select(builder.compare(Predicate::ult, a, b), a, b);
  case Op::umax: return builder.select(builder.compare(Predicate::ugt, a, b), a, b);
  case Op::uadd_saturate:
  case Op::usub_saturate:
  case Op::sadd_saturate:
  case Op::ssub_saturate: return saturate(builder, opcode, a, b);
  case Op::leading_zeros:
  case Op::trailing_zeros: return count_zeros(builder, opcode, a);
  case Op::funnel_right: return funnel(builder, a, expression.sources[1], b);
  case Op::count_ones: {
    Value lower = builder.unary(opcode, builder.low(a));
    return builder.add(lower, builder.unary(opcode, builder.high(a)));
  }
  case Op::reverse_bytes:
  case Op::reverse_bits: {
    Value lower = builder.unary(opcode, builder.high(a));
    return builder.join(lower, builder.unary(opcode, builder.low(a)));
  }
  default: return {};
  }
}

} // namespace

Value expand_integer(Simplifier& builder, const Expression& expression) {
  llvm::ArrayRef<Value> sources = expression.sources;
  switch (expression.opcode) {
  case Op::udiv:
  case Op::urem: return divide_unsigned(builder, sources[0], sources[1], expression.opcode == Op::urem);
  case Op::sdiv:
  case Op::srem: return divide_signed(builder, sources[0], sources[1], expression.opcode == Op::srem);
  default: return sources[0].type == Type::i64 ? expand_wide(builder, expression) : Value();
  }
}

} // namespace lanec::amdgpu
