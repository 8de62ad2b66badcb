// Integer operations that a processor may lack, from those that all have.
#include "cpu/common/lower/expansions.h"

namespace lanec::cpu {
namespace {

// Alternating runs of `run` ones and zeros, with ones at the bottom.
uint64_t stripes(unsigned run) {
  return ~uint64_t{0} / ((uint64_t{1} << run) + 1);
}

Operand to_word(Builder& builder, Operand number) {
  return number.width() == 64 ? builder.low(number) : number;
}

Operand count_ones(Builder& builder, Operand x) {
  x = builder.sub(x, builder.bit_and(builder.lshr(x, 1), stripes(1)));
  Operand upper = builder.bit_and(builder.lshr(x, 2), stripes(2));
  x = builder.add(builder.bit_and(x, stripes(2)), upper);
  x = builder.bit_and(builder.add(x, builder.lshr(x, 4)), stripes(4));
  return to_word(builder, builder.lshr(builder.mul(x, 0x0101010101010101), x.width() - 8));
}

Operand count_zeros(Builder& builder, const Expression& expression) {
  Operand x = expression.sources[0];
  Expression of_nonzero = expression;
  of_nonzero.flags |= nonzero;
  if (processor_of(builder.function).is_native(of_nonzero)) {
    Operand count = builder.compute(of_nonzero);
    return builder.select(builder.compare(Predicate::eq, x, 0), i32(x.width()), count);
  }
  if (expression.opcode == Op::leading_zeros) {
    for (unsigned distance = 1; distance < x.width(); distance *= 2)
      x = builder.bit_or(x, builder.lshr(x, distance));
    return builder.apply(Op::count_ones, Type::i32, builder.bit_not(x));
  }
  Operand below = builder.sub(x, 1);
  below = builder.bit_and(below, builder.bit_not(x));
  if (processor_of(builder.function).is_native({Op::leading_zeros, Type::i32, below}))
    return builder.sub(i32(x.width()), builder.apply(Op::leading_zeros, Type::i32, below));
  return builder.apply(Op::count_ones, Type::i32, below);
}

// Swaps neighbouring runs of bits, of each length from `shortest` up to but without `limit`.
Operand swap_runs(Builder& builder, Operand x, unsigned shortest, unsigned limit) {
  for (unsigned run = shortest; run < limit; run *= 2) {
    bool is_half = 2 * run == x.width();
    Operand down = builder.bit_and(builder.lshr(x, run), stripes(run));
    x = builder.bit_or(down, builder.shl(is_half ? x : builder.bit_and(x, stripes(run)), run));
  }
  return x;
}

Operand funnel_right(Builder& builder, Operand high, Operand low, Operand amount) {
  Operand kept = builder.binary(Op::lshr, low, amount);
  if (amount.is_constant())
    return builder.bit_or(kept, builder.shl(high, high.width() - amount.bits));
  // The high part moves in two steps, since the two together may be the whole width.
  Operand doubled = builder.shl(high, 1);
  return builder.bit_or(kept, builder.binary(Op::shl, doubled, builder.bit_not(amount)));
}

Operand saturate_signed(Builder& builder, bool adds, Operand a, Operand b) {
  Operand result = builder.binary(adds ? Op::add : Op::sub, a, b);
  Operand has_flipped = builder.bit_xor(result, a);
  Operand may_overflow = builder.bit_xor(adds ? result : a, b);
  Operand limit = builder.bit_xor(builder.ashr(a, a.width() - 1), llvm::maxIntN(a.width()));
  return builder.select(builder.compare(Predicate::slt, builder.bit_and(has_flipped, may_overflow), 0), limit, result);
}

} // namespace

Operand expand_integer(Builder& builder, const Expression& expression) {
  Operand a = expression.sources[0];
  Operand b = expression.sources.size() > 1 ? expression.sources[1] : Operand();
  auto choose = [&](Predicate predicate) { return builder.select(builder.compare(predicate, a, b), a, b); };
  switch (expression.opcode) {
  case Op::urem: return builder.sub(a, builder.mul(builder.binary(Op::udiv, a, b), b));
  case Op::srem: return builder.sub(a, builder.mul(builder.binary(Op::sdiv, a, b), b));
  case Op::smin: return choose(Predicate::slt);
  case Op::smax: return choose(Predicate::sgt);
  case Op::umin: return choose(Predicate::ult);
  case Op::umax: return choose(Predicate::ugt);
  case Op::uadd_saturate: return builder.add(builder.binary(Op::umin, a, builder.bit_not(b)), b);
  case Op::usub_saturate: return builder.sub(builder.binary(Op::umax, a, b), b);
  case Op::sadd_saturate: return saturate_signed(builder, true, a, b);
  case Op::ssub_saturate: return saturate_signed(builder, false, a, b);
  case Op::funnel_right: return funnel_right(builder, a, b, expression.sources[2]);
  case Op::leading_zeros:
  case Op::trailing_zeros: return count_zeros(builder, expression);
  case Op::count_ones: return count_ones(builder, a);
  case Op::reverse_bytes: return swap_runs(builder, a, 8, a.width());
  case Op::reverse_bits: return swap_runs(builder, builder.unary(Op::reverse_bytes, a), 1, 8);
  case Op::pack: {
    Operand upper = builder.shl(b, 16);
    return builder.bit_or(builder.bit_and(a, 0xffff), upper);
  }
  default: return {};
  }
}

} // namespace lanec::cpu
