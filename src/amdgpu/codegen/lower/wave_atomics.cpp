// An atomic whose address is the same in all lanes is done once for the wave: one lane applies the combined operand,
// and each lane works out what it would have seen had the lanes gone in order.
#include "amdgpu/codegen/passes.h"
#include "amdgpu/codegen/subtarget.h"
#include "analysis/uniformity.h"
#include "mir/atomics.h"
#include "mir/edges.h"
#include "transform/passes.h"

namespace lanec::amdgpu {

using mir::AtomicOperation;
using mir::Builder;
using mir::i32;
using mir::Op;
using mir::Predicate;
using mir::Type;
using Value = mir::Operand;

namespace {

bool is_combinable(const mir::Function& function, const mir::Instruction& instruction) {
  if (!instruction.is(Op::atomic))
    return false;
  auto operation = static_cast<AtomicOperation>(instruction.immediate);
  const mir::MemoryOperand& memory = function[instruction.memory];
  return operation >= AtomicOperation::add && operation <= AtomicOperation::umin &&
         operation != AtomicOperation::nand &&
         (memory.address_space == space::global || memory.address_space == space::local) && memory.size >= 4;
}

Value identity_of(Op opcode, Type type) {
  uint64_t sign = uint64_t{1} << (register_bits(type) - 1);
  switch (opcode) {
  case Op::and_:
  case Op::umin: return Value::constant(type, ~uint64_t{0});
  case Op::smax: return Value::constant(type, sign);
  case Op::smin: return Value::constant(type, sign - 1);
  default: return Value::constant(type, 0);
  }
}

class Combiner {
public:
  Combiner(Builder& builder, const mir::Instruction& atomic)
      : builder_(builder), atomic_(atomic), operand_(atomic.source(1)),
        applied_(opcode_of(static_cast<AtomicOperation>(atomic.immediate))),
        combining_(applied_ == Op::sub ? Op::add : applied_) {}

  Value combine(bool is_operand_uniform) {
    Value active =
        across_lanes(Pseudo::ballot, mir::integer_type(subtarget_of(builder_.function).wave_size), mir::boolean(true));
    Value rank = lanes_below(active);
    auto [total, before] =
        is_operand_uniform
            ? std::pair(repeated(builder_.apply(Op::count_ones, Type::i32, active), false), repeated(rank, true))
            : scan(active, rank);
    mir::BlockId leader = builder_.function.new_block();
    mir::BlockId done = builder_.function.new_block();
    builder_.branch(builder_.compare(Predicate::eq, rank, 0), leader, done);
    builder_.block = leader;
    Value old = builder_.function.new_value(operand_.type);
    mir::Instruction& single = builder_.emit(Op::atomic, old, {atomic_.source(0), total});
    single.memory = atomic_.memory;
    single.immediate = atomic_.immediate;
    builder_.jump(done);
    builder_.block = done;
    old = builder_.apply(Op::phi, old.type, {Value::undefined(old.type), old});
    return builder_.binary(applied_, across_lanes(Pseudo::read_first_lane, old.type, old), before);
  }

private:
  Value across_lanes(Pseudo opcode, Type type, llvm::ArrayRef<Value> sources) {
    return builder_.apply(op(opcode), type, sources);
  }

  Value lanes_below(Value mask) {
    Value lower =
        across_lanes(Pseudo::count_low_lanes, Type::i32, {mask.width() == 64 ? builder_.low(mask) : mask, i32(0)});
    return mask.width() == 64 ? across_lanes(Pseudo::count_high_lanes, Type::i32, {builder_.high(mask), lower}) : lower;
  }

  // The operand combined with itself, `count` in all.
  Value repeated(Value count, bool may_be_zero) {
    if (combining_ == Op::xor_)
      count = builder_.bit_and(count, 1);
    if (combining_ == Op::add || combining_ == Op::xor_)
      return builder_.mul(operand_, operand_.width() == 64 ? builder_.zero_extend(count) : count);
    return may_be_zero ? builder_.select(builder_.compare(Predicate::eq, count, 0),
                                         identity_of(combining_, operand_.type), operand_)
                       : operand_;
  }

  // The total of all lanes, and for each lane that of the lanes below it.
  std::pair<Value, Value> scan(Value active, Value rank) {
    Value identity = identity_of(combining_, operand_.type);
    mir::LoopBuilder loop(builder_, {active, identity, identity, i32(0)});
    Value lane = builder_.apply(Op::trailing_zeros, Type::i32, loop[0], mir::nonzero);
    Value before = builder_.select(builder_.compare(Predicate::eq, rank, loop[3]), loop[1], loop[2]);
    Value total =
        builder_.binary(combining_, loop[1], across_lanes(Pseudo::read_lane, operand_.type, {operand_, lane}));
    Value left = builder_.bit_and(loop[0], builder_.sub(loop[0], 1));
    Value next_rank = builder_.add(loop[3], 1);
    loop.repeat_if(builder_.compare(Predicate::ne, left, 0), {left, total, before, next_rank});
    return {total, before};
  }

  Builder& builder_;
  const mir::Instruction& atomic_;
  Value operand_;
  Op applied_;
  Op combining_;
};

} // namespace

void combine_atomics(mir::Function& function) {
  auto has_candidate = [&](const mir::Block& block) {
    return llvm::any_of(block.instructions,
                        [&](mir::InstructionId id) { return is_combinable(function, function[id]); });
  };
  if (plan_of(function).largest_workgroup == 1 || llvm::none_of(function.blocks, has_candidate))
    return;
  transform::make_reducible(function);
  transform::unify_exits(function);
  transform::shape_loops(function);
  analysis::Loops loops(function);
  analysis::Uniformity uniformity(function, loops);
  auto is_uniform = [&](const Value& source, mir::BlockId block) {
    return !uniformity.is_divergent(source) && !uniformity.outlives_loop(source, block);
  };
  expand_with_blocks(
      function,
      [&](const mir::Instruction& instruction, mir::BlockId block) {
        return is_combinable(function, instruction) && is_uniform(instruction.source(0), block);
      },
      [&](Builder& builder, const mir::Instruction& atomic, mir::BlockId block) {
        return Combiner(builder, atomic).combine(is_uniform(atomic.source(1), block));
      });
  transform::sort_blocks(function);
}

} // namespace lanec::amdgpu
