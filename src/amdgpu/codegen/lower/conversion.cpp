// Conversions between floats and integers. The hardware has those between f32 or f64 and 32 bits.
#include "amdgpu/codegen/lower/expansions.h"

namespace lanec::amdgpu {

using mir::Op;
using mir::Type;
using transform::Simplifier;
using Value = mir::Operand;

namespace {

Value wide_to_float(Simplifier& builder, Value number, Type type, bool is_signed) {
  Op opcode = is_signed ? Op::signed_to_float : Op::unsigned_to_float;
  if (builder.known.fits_unsigned(number, 32))
    return builder.apply(Op::unsigned_to_float, type, builder.low(number));
  if (is_signed && builder.known.fits_signed(number, 32))
    return builder.apply(opcode, type, builder.low(number));
  if (type == Type::f64) {
    Value upper = builder.apply(opcode, type, builder.high(number));
    return builder.fma(upper, float_constant(type, 0x1p32),
                       builder.apply(Op::unsigned_to_float, type, builder.low(number)));
  }
  if (is_signed) {
    Value sign = builder.ashr(number, 63);
    Value magnitude = wide_to_float(builder, builder.sub(builder.bit_xor(number, sign), sign), type, false);
    return builder.binary(Op::copysign, magnitude, builder.high(number).as(type));
  }
  // Convert the top 32 significant bits, with a sticky bit for the rest, and scale.
  Value zeros = builder.unary(Op::leading_zeros, builder.high(number));
  Value normal = builder.binary(Op::shl, number, zeros);
  Value sticky = builder.binary(Op::umin, builder.low(normal), 1);
  Value top = builder.apply(Op::unsigned_to_float, type, builder.bit_or(builder.high(normal), sticky));
  return builder.binary(Op::ldexp, top, builder.sub(mir::i32(32), zeros));
}

Value float_to_wide(Simplifier& builder, Value number, bool is_signed) {
  Type type = number.type;
  if (is_signed && type == Type::f32) {
    // The low word of a negative number has more significant bits than an f32.
    Value sign = builder.sign_extend(builder.ashr(number.as(Type::i32), 31));
    return builder.sub(builder.bit_xor(float_to_wide(builder, builder.fabs(number), false), sign), sign);
  }
  Value whole = builder.unary(Op::truncate, number);
  Value upper = builder.unary(Op::floor, builder.fmul(whole, float_constant(type, 0x1p-32)));
  Value lower =
      builder.apply(Op::float_to_unsigned, Type::i32, builder.fma(upper, float_constant(type, -0x1p32), whole));
  return builder.join(lower, builder.apply(is_signed ? Op::float_to_signed : Op::float_to_unsigned, Type::i32, upper));
}

} // namespace

Value expand_conversion(Simplifier& builder, const mir::Expression& expression) {
  Op opcode = expression.opcode;
  Value source = expression.sources[0];
  // Going through f32 rounds only once: it holds every f16, and every integer that doesn't overflow one.
  if (source.type == Type::f16 && expression.type != Type::f32)
    return builder.apply(opcode, expression.type, builder.convert(source, Type::f32));
  if (expression.type == Type::f16 && source.type != Type::f32)
    return builder.convert(builder.apply(opcode, Type::f32, source), Type::f16);
  if (source.type == Type::i64)
    return wide_to_float(builder, source, expression.type, opcode == Op::signed_to_float);
  if (expression.type == Type::i64)
    return float_to_wide(builder, source, opcode == Op::float_to_signed);
  return {};
}

} // namespace lanec::amdgpu
