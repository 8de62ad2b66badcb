// Variable-size stack objects. Scratch is private to each lane, so each lane keeps its own top of the stack, in a word
// of the frame, and divergent sizes and restores need no care. A callee may write the scratch of inactive lanes
// too, so its frame starts above the highest top that any lane has had.
#include "amdgpu/codegen/convention.h"
#include "amdgpu/codegen/passes.h"
#include "mir/builder.h"
#include "mir/edges.h"
#include "mir/module.h"
#include "transform/passes.h"

namespace lanec::amdgpu {

using mir::Builder;
using mir::MemoryOperand;
using mir::Op;
using mir::OperandList;
using mir::Type;
using Value = mir::Operand;

namespace {

bool moves_stack(const mir::Instruction& instruction) {
  return instruction.is(Op::allocate_stack) || instruction.is(Op::save_stack) || instruction.is(Op::restore_stack);
}

Value aligned(Builder& builder, Value number, uint64_t alignment) {
  return builder.bit_and(builder.add(number, alignment - 1), -alignment);
}

// Each round finds a lane that is higher than the highest so far.
Value highest_of_lanes(Builder& builder, Value number) {
  Type mask_type = mir::integer_type(subtarget_of(builder.function).wave_size);
  mir::LoopBuilder loop(builder, {builder.apply(op(Pseudo::ballot), mask_type, mir::boolean(true))});
  Value lane = builder.apply(Op::trailing_zeros, Type::i32, loop[0], mir::nonzero);
  Value highest = builder.apply(op(Pseudo::read_lane), Type::i32, {number, lane});
  Value higher = builder.apply(op(Pseudo::ballot), mask_type, builder.compare(mir::Predicate::ugt, number, highest));
  loop.repeat_if(builder.compare(mir::Predicate::ne, higher, 0), {higher});
  return highest;
}

class StackExpander {
public:
  StackExpander(mir::Function& function, bool makes_calls)
      : slot_(function.slots.add({4, 0, llvm::Align(4)})), makes_calls_(makes_calls) {}

  OperandList expand(Builder& builder, const mir::Instruction& instruction) const {
    switch (instruction.opcode) {
    case Op::arguments: return begin(builder, instruction);
    case Op::allocate_stack: return {allocate(builder, instruction)};
    case Op::save_stack: return {top(builder)};
    default: set_top(builder, instruction.source(0)); return {};
    }
  }

private:
  OperandList begin(Builder& builder, const mir::Instruction& arguments) const {
    OperandList results;
    for (const Value& result : arguments.definitions())
      results.push_back(builder.function.new_value(result.type));
    builder.emit(Op::arguments, results, {});
    Value end = builder.apply(op(Pseudo::frame_length), Type::i32, {});
    if (!plan_of(builder.function).is_kernel)
      end = builder.add(builder.apply(op(Pseudo::frame_base), Type::i32, {}), end);
    set_top(builder, end);
    if (makes_calls_)
      builder.emit(op(Pseudo::set_stack_top), {}, end);
    return results;
  }

  Value allocate(Builder& builder, const mir::Instruction& allocation) const {
    Value start = top(builder);
    if (uint64_t alignment = uint64_t{1} << allocation.immediate; alignment > stack_alignment.value())
      start = aligned(builder, start, alignment);
    Value end = builder.add(start, aligned(builder, allocation.source(0), stack_alignment.value()));
    set_top(builder, end);
    if (makes_calls_)
      builder.emit(op(Pseudo::set_stack_top), {}, highest_of_lanes(builder, end)).immediate = only_upwards;
    return start;
  }

  MemoryOperand record(uint16_t direction) const {
    return {.object = slot_.index,
            .size = 4,
            .flags = static_cast<uint16_t>(direction | MemoryOperand::offset_known),
            .object_kind = mir::ObjectKind::slot,
            .address_space = space::scratch,
            .alignment = llvm::Align(4)};
  }

  Value address(Builder& builder) const { return builder.apply(Op::address, Type::i32, Value::of(slot_)); }

  Value top(Builder& builder) const {
    Value place = address(builder);
    return builder.emit(Op::load, builder.function.new_value(Type::i32), place, record(MemoryOperand::load)).result();
  }

  void set_top(Builder& builder, Value top) const {
    builder.emit(Op::store, {}, {address(builder), top}, record(MemoryOperand::store));
  }

  mir::SlotId slot_;
  bool makes_calls_;
};

} // namespace

void expand_stack(mir::Function& function) {
  auto has_stack_moves = [&](const mir::Block& block) {
    return llvm::any_of(block.instructions, [&](mir::InstructionId id) { return moves_stack(function[id]); });
  };
  if (llvm::none_of(function.blocks, has_stack_moves))
    return;
  function.properties[has_dynamic_frame] = 1;
  const mir::Symbol& symbol = function.module->symbols[function.symbol];
  StackExpander expander(function, !symbol.callees.empty() || symbol.has_indirect_calls);
  expand_with_blocks(
      function,
      [](const mir::Instruction& instruction, mir::BlockId) {
        return moves_stack(instruction) || instruction.is(Op::arguments);
      },
      [&](Builder& builder, const mir::Instruction& instruction, mir::BlockId) {
        return expander.expand(builder, instruction);
      });
  transform::sort_blocks(function);
}

} // namespace lanec::amdgpu
