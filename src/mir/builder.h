// Appends instructions to a block, so that a lowering reads like the formula that it computes.
#pragma once

#include "mir/function.h"

namespace lanec::mir {

// A computation with one result and no effect, before it becomes an instruction.
struct Expression {
  Op opcode;
  Type type;
  llvm::ArrayRef<Operand> sources;
  uint16_t flags = 0;
  int32_t immediate = 0;
};

using OperandList = llvm::SmallVector<Operand, 4>;

Operand float_constant(Type type, double number);

class Builder {
public:
  explicit Builder(Function& function, BlockId block = {}) : function(function), block(block) {}
  virtual ~Builder() = default;

  Function& function;
  BlockId block;
  uint32_t line = 0;

  Instruction& emit(Op opcode, llvm::ArrayRef<Operand> definitions, llvm::ArrayRef<Operand> sources) {
    InstructionId id = function.create(opcode, definitions, sources);
    append(id);
    function[id].line = line;
    return function[id];
  }
  Instruction& emit(Op opcode, llvm::ArrayRef<Operand> definitions, llvm::ArrayRef<Operand> sources,
                    const MemoryOperand& memory) {
    Instruction& instruction = emit(opcode, definitions, sources);
    instruction.memory = function.memory_operands.add(memory);
    return instruction;
  }
  void append(InstructionId id) { function[block].instructions.push_back(id); }

  // Empties a block so that it can be built again, and returns what it held. That stays good until the next call.
  std::span<const InstructionId> rebuild(BlockId id) {
    block = id;
    former_.clear();
    std::swap(former_, function[id].instructions);
    function[id].instructions.reserve(former_.size());
    return former_;
  }

  // The result may be any operand with the same value: a subclass folds and reuses.
  virtual Operand compute(const Expression& expression);

  Operand apply(Op opcode, Type type, llvm::ArrayRef<Operand> sources, uint16_t flags = 0, int32_t immediate = 0) {
    return compute({opcode, type, sources, flags, immediate});
  }
  Operand unary(Op opcode, Operand a, uint16_t flags = 0) { return apply(opcode, a.type, a, flags); }
  Operand binary(Op opcode, Operand a, Operand b, uint16_t flags = 0) { return apply(opcode, a.type, {a, b}, flags); }
  Operand binary(Op opcode, Operand a, uint64_t b) { return binary(opcode, a, Operand::constant(a.type, b)); }

  Operand add(Operand a, auto b) { return binary(Op::add, a, b); }
  Operand sub(Operand a, auto b) { return binary(Op::sub, a, b); }
  Operand mul(Operand a, auto b) { return binary(Op::mul, a, b); }
  Operand bit_and(Operand a, auto b) { return binary(Op::and_, a, b); }
  Operand bit_or(Operand a, auto b) { return binary(Op::or_, a, b); }
  Operand bit_xor(Operand a, auto b) { return binary(Op::xor_, a, b); }
  Operand bit_not(Operand a) { return bit_xor(a, ~uint64_t{0}); }
  Operand negate(Operand a) { return sub(Operand::constant(a.type, 0), a); }
  Operand shift(Op opcode, Operand a, unsigned amount) { return amount == 0 ? a : binary(opcode, a, i32(amount)); }
  Operand shl(Operand a, unsigned amount) { return shift(Op::shl, a, amount); }
  Operand lshr(Operand a, unsigned amount) { return shift(Op::lshr, a, amount); }
  Operand ashr(Operand a, unsigned amount) { return shift(Op::ashr, a, amount); }
  Operand offset(Operand address, int64_t bytes) {
    if (bytes == 0)
      return address;
    uint16_t flags = in_bounds | (bytes > 0 ? no_unsigned_wrap : 0);
    return binary(Op::add, address, Operand::constant(address.type, bytes), flags);
  }

  Operand compare(Predicate predicate, Operand a, Operand b) {
    return apply(Op::compare, Type::i1, {a, b}, 0, static_cast<int32_t>(predicate));
  }
  Operand compare(Predicate predicate, Operand a, uint64_t b) {
    return compare(predicate, a, Operand::constant(a.type, b));
  }
  Operand compare(FloatPredicate predicate, Operand a, Operand b) {
    return apply(Op::fcompare, Type::i1, {a, b}, 0, static_cast<int32_t>(predicate));
  }
  Operand select(Operand condition, Operand if_true, Operand if_false) {
    return apply(Op::select, if_true.type, {condition, if_true, if_false});
  }

  Operand join(Operand low, Operand high);
  Operand low(Operand wide) { return half(Op::low, wide); }
  Operand high(Operand wide) { return half(Op::high, wide); }
  Operand pack(Operand low, Operand high);
  Operand zero_extend(Operand word) { return join(word, i32(0)); }
  Operand sign_extend(Operand word) { return join(word, ashr(word, 31)); }
  // Defines the bits above the low `bits` of a register.
  Operand extend_in_place(Operand a, unsigned bits, bool is_signed);

  Operand fadd(Operand a, Operand b) { return binary(Op::fadd, a, b); }
  Operand fsub(Operand a, Operand b) { return binary(Op::fsub, a, b); }
  Operand fmul(Operand a, Operand b) { return binary(Op::fmul, a, b); }
  Operand fma(Operand a, Operand b, Operand c) { return apply(Op::fma, a.type, {a, b, c}); }
  Operand fneg(Operand a) { return unary(Op::fneg, a); }
  Operand fabs(Operand a) { return unary(Op::fabs, a); }
  Operand convert(Operand a, Type type) { return a.type == type ? a : apply(Op::fconvert, type, a); }

  // These end the block, and add its logical edges.
  void jump(BlockId target);
  void branch(Operand condition, BlockId if_true, BlockId if_false);

private:
  Operand half(Op opcode, Operand wide);

  std::vector<InstructionId> former_;
};

// A loop of one or more blocks that runs at least once. The builder is left in its body, and then after it.
class LoopBuilder {
public:
  LoopBuilder(Builder& builder, llvm::ArrayRef<Operand> initial);

  // The value that an iteration starts with.
  Operand operator[](size_t index) const { return phis_[index]->result(); }
  void repeat_if(Operand condition, llvm::ArrayRef<Operand> next);

private:
  Builder& builder_;
  BlockId header_;
  llvm::SmallVector<Instruction*, 8> phis_;
};

} // namespace lanec::mir
