#include "mir/atomics.h"

namespace lanec::mir {

Op opcode_of(AtomicOperation operation) {
  switch (operation) {
  case AtomicOperation::add: return Op::add;
  case AtomicOperation::sub: return Op::sub;
  case AtomicOperation::and_: return Op::and_;
  case AtomicOperation::or_: return Op::or_;
  case AtomicOperation::xor_: return Op::xor_;
  case AtomicOperation::smax: return Op::smax;
  case AtomicOperation::smin: return Op::smin;
  case AtomicOperation::umax: return Op::umax;
  case AtomicOperation::umin: return Op::umin;
  case AtomicOperation::fadd: return Op::fadd;
  case AtomicOperation::fsub: return Op::fsub;
  case AtomicOperation::fmax: return Op::fmax;
  case AtomicOperation::fmin: return Op::fmin;
  case AtomicOperation::fmaximum: return Op::fmaximum;
  case AtomicOperation::fminimum: return Op::fminimum;
  case AtomicOperation::sub_saturate: return Op::usub_saturate;
  default: return Op::copy;
  }
}

Operand updated_value(Builder& builder, AtomicOperation operation, Operand old, Operand operand, unsigned bits) {
  old = old.as(operand.type);
  if (operand.type == Type::i32) {
    bool is_signed = operation == AtomicOperation::smax || operation == AtomicOperation::smin;
    old = builder.extend_in_place(old, bits, is_signed);
    operand = builder.extend_in_place(operand, bits, is_signed);
  }
  switch (operation) {
  case AtomicOperation::exchange: return operand;
  case AtomicOperation::nand: return builder.bit_not(builder.bit_and(old, operand));
  case AtomicOperation::increment_wrap: {
    Operand wraps = builder.compare(Predicate::uge, old, operand);
    return builder.select(wraps, Operand::constant(old.type, 0), builder.add(old, 1));
  }
  case AtomicOperation::decrement_wrap: {
    Operand lower = builder.sub(old, 1);
    return builder.select(builder.compare(Predicate::uge, lower, operand), operand, lower);
  }
  case AtomicOperation::sub_if_enough: {
    Operand is_enough = builder.compare(Predicate::uge, old, operand);
    return builder.select(is_enough, builder.sub(old, operand), old);
  }
  default: return builder.binary(opcode_of(operation), old, operand);
  }
}

Operand update_with_compare_exchange(Builder& builder, Operand address, const MemoryOperand& memory,
                                     llvm::function_ref<Operand(Operand)> update) {
  auto access = [&](Op opcode, Operand result, llvm::ArrayRef<Operand> data, const MemoryOperand& record) {
    OperandList sources{address};
    llvm::append_range(sources, data);
    builder.emit(opcode, result, sources, record);
  };
  return update_with_compare_exchange(builder, access, memory, update);
}

Operand update_with_compare_exchange(Builder& builder, AccessBuilder access, const MemoryOperand& memory,
                                     llvm::function_ref<Operand(Operand)> update) {
  Function& function = builder.function;
  unsigned bits = memory.size * 8;
  Type type = integer_type(bits);

  // The first guess may be stale, so it needs no ordering.
  MemoryOperand plain = memory;
  plain.flags &= ~(MemoryOperand::store | MemoryOperand::one_address_space);
  plain.ordering = plain.failure_ordering = Ordering::none;
  plain.scope = Scope::system;
  Operand guess = function.new_value(type);
  access(Op::load, guess, {}, plain);

  MemoryOperand exchange = memory;
  if (exchange.failure_ordering == Ordering::none)
    exchange.failure_ordering = Ordering::monotonic;
  LoopBuilder loop(builder, guess);
  Operand wanted = update(loop[0]).as(type);
  Operand found = function.new_value(type);
  access(Op::compare_exchange, found, {loop[0], wanted}, exchange);
  found = builder.extend_in_place(found, bits, false);
  loop.repeat_if(builder.compare(Predicate::ne, found, loop[0]), found);
  return found;
}

} // namespace lanec::mir
