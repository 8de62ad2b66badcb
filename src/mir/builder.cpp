#include "mir/builder.h"

#include "mir/edges.h"

#include <llvm/ADT/APFloat.h>

#include <bit>

namespace lanec::mir {

Operand float_constant(Type type, double number) {
  if (type == Type::f64)
    return Operand::constant(type, std::bit_cast<uint64_t>(number));
  if (type == Type::f32)
    return Operand::constant(type, std::bit_cast<uint32_t>(static_cast<float>(number)));
  llvm::APFloat half(number);
  bool is_inexact = false;
  half.convert(llvm::APFloat::IEEEhalf(), llvm::APFloat::rmNearestTiesToEven, &is_inexact);
  return Operand::constant(type, half.bitcastToAPInt().getZExtValue());
}

Operand Builder::compute(const Expression& expression) {
  Operand result = function.new_value(expression.type);
  Instruction& instruction = emit(expression.opcode, result, expression.sources);
  instruction.flags = expression.flags;
  instruction.immediate = expression.immediate;
  return result;
}

// Vectors are taken apart and put together again all the time, so these three undo each other at once.
Operand Builder::join(Operand low, Operand high) {
  // The result is a defined value, so its halves must be too.
  low = low.is_undefined() ? i32(0) : low;
  high = high.is_undefined() ? i32(0) : high;
  if (low.is_constant() && high.is_constant())
    return i64(low.bits | high.bits << 32);
  const Instruction* lower = function.match(low, Op::low);
  const Instruction* upper = lower ? function.match(high, Op::high) : nullptr;
  if (upper && lower->source(0).same_as(upper->source(0)))
    return lower->source(0).as(Type::i64);
  return apply(Op::join, Type::i64, {low.as(Type::i32), high.as(Type::i32)});
}

Operand Builder::half(Op opcode, Operand wide) {
  bool is_high = opcode == Op::high;
  if (wide.is_constant())
    return i32(is_high ? wide.bits >> 32 : wide.bits);
  if (const Instruction* joined = function.match(wide, Op::join))
    return joined->source(is_high ? 1 : 0);
  return apply(opcode, Type::i32, wide.as(Type::i64));
}

Operand Builder::pack(Operand low, Operand high) {
  if (low.is_constant() && high.is_constant())
    return i32((low.bits & 0xffff) | high.bits << 16);
  const Instruction* shift = function.match(high, Op::lshr);
  if (high.is_undefined() || (shift && shift->source(0).same_as(low) && shift->source(1).is_constant(16)))
    return low.as(Type::i32);
  return apply(Op::pack, Type::i32, {low.as(Type::i32), high.as(Type::i32)});
}

Operand Builder::extend_in_place(Operand a, unsigned bits, bool is_signed) {
  if (bits >= a.width())
    return a;
  if (a.is_constant())
    return Operand::constant(a.type, is_signed ? llvm::SignExtend64(a.bits, bits)
                                               : a.bits & llvm::maskTrailingOnes<uint64_t>(bits));
  if (!is_signed)
    return bit_and(a, llvm::maskTrailingOnes<uint64_t>(bits));
  if (a.width() == 32)
    return apply(Op::sign_extend, Type::i32, a, 0, static_cast<int32_t>(bits));
  if (bits <= 32)
    return sign_extend(extend_in_place(low(a), bits, true));
  return join(low(a), extend_in_place(high(a), bits - 32, true));
}

void Builder::jump(BlockId target) {
  emit(Op::jump, {}, {});
  add_edge(function, EdgeKind::logical, block, target);
}

void Builder::branch(Operand condition, BlockId if_true, BlockId if_false) {
  emit(Op::branch, {}, condition);
  add_edge(function, EdgeKind::logical, block, if_true);
  add_edge(function, EdgeKind::logical, block, if_false);
}

LoopBuilder::LoopBuilder(Builder& builder, llvm::ArrayRef<Operand> initial)
    : builder_(builder), header_(builder.function.new_block()) {
  builder.jump(header_);
  builder.block = header_;
  for (const Operand& start : initial)
    phis_.push_back(&builder.emit(Op::phi, builder.function.new_value(start.type), {start, start}));
}

void LoopBuilder::repeat_if(Operand condition, llvm::ArrayRef<Operand> next) {
  for (size_t index = 0; index < next.size(); ++index)
    phis_[index]->source(1) = next[index];
  BlockId exit = builder_.function.new_block();
  builder_.branch(condition, header_, exit);
  builder_.block = exit;
}

} // namespace lanec::mir
