// Reductions over the active lanes. The scalar unit visits them one by one, unless all have the same operand.
#include "amdgpu/codegen/lower/wave_reductions.h"

#include "amdgpu/codegen/subtarget.h"

#include <cmath>

namespace lanec::amdgpu {

using mir::Builder;
using mir::Op;
using mir::Type;
using Value = mir::Operand;

Value identity_of(Op opcode, Type type) {
  uint64_t sign = uint64_t{1} << (register_bits(type) - 1);
  switch (opcode) {
  case Op::and_:
  case Op::umin: return Value::constant(type, ~uint64_t{0});
  case Op::smax:
  case Op::fadd: return Value::constant(type, sign);
  case Op::smin: return Value::constant(type, sign - 1);
  case Op::fmin:
  case Op::fmax: return float_constant(type, NAN);
  default: return Value::constant(type, 0);
  }
}

Value active_lanes(Builder& builder) {
  return builder.apply(op(Pseudo::ballot), mir::integer_type(subtarget_of(builder.function).wave_size),
                       mir::boolean(true));
}

Value repeat(Builder& builder, Op opcode, Value operand, Value count) {
  if (opcode == Op::fadd || opcode == Op::fsub)
    return builder.fmul(opcode == Op::fsub ? builder.fneg(operand) : operand,
                        builder.apply(Op::unsigned_to_float, operand.type, count));
  if (opcode != Op::add && opcode != Op::sub && opcode != Op::xor_)
    return operand;
  count = opcode == Op::xor_ ? builder.bit_and(count, 1) : count;
  return builder.mul(opcode == Op::sub ? builder.negate(operand) : operand,
                     operand.width() == 64 ? builder.zero_extend(count) : count);
}

Value reduce_lanes(Builder& builder, Op opcode, Value operand, bool is_uniform) {
  Value active = active_lanes(builder);
  auto in_scalars = [&](Value value) { return builder.unary(op(Pseudo::read_first_lane), value); };
  if (is_uniform)
    return in_scalars(repeat(builder, opcode, operand, builder.apply(Op::count_ones, Type::i32, active)));
  mir::LoopBuilder loop(builder, {active, identity_of(opcode, operand.type)});
  Value lane = builder.apply(Op::trailing_zeros, Type::i32, loop[0], mir::nonzero);
  Value total = builder.binary(opcode, loop[1], builder.binary(op(Pseudo::read_lane), operand, lane));
  Value left = builder.bit_and(loop[0], builder.sub(loop[0], 1));
  loop.repeat_if(builder.compare(mir::Predicate::ne, left, 0), {left, total});
  return in_scalars(total);
}

} // namespace lanec::amdgpu
