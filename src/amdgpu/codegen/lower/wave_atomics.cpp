// An atomic whose address is the same in all lanes is done once for the wave: one lane applies the combined operand,
// and each lane works out what it would have seen had the lanes gone in order.
#include "amdgpu/codegen/lower/wave_reductions.h"
#include "amdgpu/codegen/passes.h"
#include "amdgpu/codegen/subtarget.h"
#include "mir/atomics.h"
#include "transform/lane_expansion.h"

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

class Combiner {
public:
  Combiner(Builder& builder, const mir::Instruction& atomic)
      : builder_(builder), atomic_(atomic), operand_(atomic.source(1)),
        applied_(opcode_of(static_cast<AtomicOperation>(atomic.immediate))),
        combining_(applied_ == Op::sub ? Op::add : applied_) {}

  Value combine(bool is_operand_uniform) {
    Value active = active_lanes(builder_);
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
    if (combining_ == Op::add || combining_ == Op::xor_)
      return repeat(builder_, combining_, operand_, count);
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
  if (plan_of(function).largest_workgroup == 1)
    return;
  transform::expand_by_uniformity(
      function, [&](const mir::Instruction& instruction) { return is_combinable(function, instruction); },
      [](const mir::Instruction& atomic, transform::UniformityTest is_uniform) { return is_uniform(atomic.source(0)); },
      [](Builder& builder, const mir::Instruction& atomic, transform::UniformityTest is_uniform) {
        return mir::OperandList{Combiner(builder, atomic).combine(is_uniform(atomic.source(1)))};
      });
}

} // namespace lanec::amdgpu
