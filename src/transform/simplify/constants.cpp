// Integer operations on constants.
#include "transform/simplify/simplifier.h"

#include <llvm/ADT/APInt.h>

namespace lanec::transform {

using namespace mir;
using llvm::APInt;

namespace {

bool holds(Predicate predicate, const APInt& a, const APInt& b) {
  switch (predicate) {
  case Predicate::eq: return a == b;
  case Predicate::ult: return a.ult(b);
  case Predicate::ugt: return a.ugt(b);
  case Predicate::slt: return a.slt(b);
  case Predicate::sgt: return a.sgt(b);
  default: return !holds(inverse(predicate), a, b);
  }
}

std::optional<APInt> evaluate(const Expression& expression, const APInt& a, const APInt& b) {
  unsigned width = a.getBitWidth();
  unsigned amount = expression.sources.back().bits % width;
  switch (expression.opcode) {
  case Op::add: return a + b;
  case Op::sub: return a - b;
  case Op::mul: return a * b;
  case Op::umul_high: return llvm::APIntOps::mulhu(a, b);
  case Op::smul_high: return llvm::APIntOps::mulhs(a, b);
  // Dividing by zero is undefined, but only if it is reached.
  case Op::udiv: return b.isZero() ? b : a.udiv(b);
  case Op::sdiv: return b.isZero() ? b : a.sdiv(b);
  case Op::urem: return b.isZero() ? b : a.urem(b);
  case Op::srem: return b.isZero() ? b : a.srem(b);
  case Op::and_: return a & b;
  case Op::or_: return a | b;
  case Op::xor_: return a ^ b;
  case Op::shl: return a.shl(amount);
  case Op::lshr: return a.lshr(amount);
  case Op::ashr: return a.ashr(amount);
  case Op::funnel_right: return amount == 0 ? b : a.shl(width - amount) | b.lshr(amount);
  case Op::smin: return llvm::APIntOps::smin(a, b);
  case Op::smax: return llvm::APIntOps::smax(a, b);
  case Op::umin: return llvm::APIntOps::umin(a, b);
  case Op::umax: return llvm::APIntOps::umax(a, b);
  case Op::uadd_saturate: return a.uadd_sat(b);
  case Op::usub_saturate: return a.usub_sat(b);
  case Op::sadd_saturate: return a.sadd_sat(b);
  case Op::ssub_saturate: return a.ssub_sat(b);
  case Op::leading_zeros: return APInt(32, a.countl_zero());
  case Op::trailing_zeros: return APInt(32, a.countr_zero());
  case Op::count_ones: return APInt(32, a.popcount());
  case Op::reverse_bytes: return a.byteSwap();
  case Op::reverse_bits: return a.reverseBits();
  case Op::sign_extend: return a.trunc(expression.immediate).sext(width);
  case Op::compare: return APInt(1, holds(static_cast<Predicate>(expression.immediate), a, b) ? 1 : 0);
  case Op::join: return b.concat(a);
  case Op::low: return a.trunc(32);
  case Op::high: return a.lshr(32);
  case Op::pack: return b.trunc(16).concat(a.trunc(16));
  case Op::fneg: return a ^ APInt::getOneBitSet(width, expression.type == Type::f16 ? 15 : width - 1);
  case Op::fabs: return a & ~APInt::getOneBitSet(width, expression.type == Type::f16 ? 15 : width - 1);
  default: return std::nullopt;
  }
}

} // namespace

Operand fold_constants(const Expression& expression) {
  llvm::ArrayRef<Operand> sources = expression.sources;
  if (is_packed(expression.type) || !llvm::all_of(sources, [](const Operand& source) { return source.is_constant(); }))
    return {};
  const Operand& second = sources[sources.size() > 1 ? 1 : 0];
  std::optional<APInt> result =
      evaluate(expression, APInt(sources[0].width(), sources[0].bits), APInt(second.width(), second.bits));
  return result ? Operand::constant(expression.type, result->getZExtValue()) : Operand();
}

} // namespace lanec::transform
