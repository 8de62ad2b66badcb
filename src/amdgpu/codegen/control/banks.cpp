// Chooses the unit that computes each value, so that nothing has to be moved between banks by repair afterwards.
//
// A condition always lies in SGPRs, as a mask whose inactive lanes are unspecified. Its bank is `scalar` if the scalar
// unit made it, so that it is all ones or all zeros. Masks of different moments can't be mixed for free, so a condition
// that lanes bring to a rejoin, or out of a divergent loop, travels as an integer in a VGPR.
#include "amdgpu/codegen/passes.h"
#include "amdgpu/codegen/resource_access.h"
#include "amdgpu/codegen/scalar_floats.h"
#include "analysis/uniformity.h"
#include "mir/builder.h"
#include "mir/edges.h"

namespace lanec::amdgpu {

using mir::BlockId;
using mir::i32;
using mir::InstructionId;
using mir::MemoryOperand;
using mir::Op;
using mir::Type;
using Value = mir::Operand;

namespace {

bool is_scalar_load(const MemoryOperand& memory) {
  return (memory.address_space == space::global || memory.address_space == space::constant) && memory.is_plain() &&
         (memory.has(MemoryOperand::invariant) || memory.has(MemoryOperand::unclobbered)) && memory.size >= 4 &&
         memory.alignment.value() >= 4;
}

bool has_scalar_form(const mir::Function& function, const mir::Instruction& instruction) {
  Op opcode = instruction.opcode;
  if (opcode == Op::load)
    return instruction.memory && is_scalar_load(function[instruction.memory]);
  if (opcode == op(Pseudo::buffer_load))
    return buffer_control(instruction).kind == BufferControl::scalar && function[instruction.memory].size >= 4;
  if (is_packed(instruction.result().type) && opcode != Op::phi)
    return false;
  if (opcode == Op::compare)
    return instruction.source(0).width() == 32 || instruction.immediate <= static_cast<int>(mir::Predicate::ne);
  if (opcode >= Op::uadd_saturate && opcode <= Op::ssub_saturate)
    return false;
  if (opcode >= Op::add && opcode <= Op::pack)
    return opcode != Op::reverse_bytes;
  if (scalar_float_opcode(subtarget_of(function).chip, instruction))
    return true;
  return llvm::is_contained({Op::phi, Op::copy, op(Pseudo::pinned), op(Pseudo::to_whole_wave), op(Pseudo::whole_wave),
                             Op::freeze, Op::fneg, Op::fabs, Op::address, Op::kernel_arguments, op(Pseudo::input),
                             op(Pseudo::frame_base), op(Pseudo::frame_length), op(Pseudo::scalar_argument),
                             op(Pseudo::aperture)},
                            opcode);
}

class BankChooser {
public:
  explicit BankChooser(mir::Function& function)
      : function_(function), loops_(function), uniformity_(function, loops_), builder_(function),
        original_values_(function.values.size()) {}

  void run() {
    for (mir::ValueId value : function_.value_ids())
      function_.values[value].bank =
          uniformity_.is_divergent(Value::of(value, Type::i32)) ? bank::vector : bank::scalar;
    for (BlockId block : function_.block_ids())
      if (function_.terminator_of(block).is(Op::branch))
        function_.terminator_of(block).immediate = uniformity_.branch_diverges(block) ? 1 : 0;
    if (!loops_.all.empty())
      carry_out_of_loops();
    widen_conditions();
    // Only a chain of uniform values in VGPRs round a loop needs more than two sweeps.
    constexpr unsigned most_exact_sweeps = 8;
    for (unsigned sweeps = 0; spread_vector_bank(sweeps >= most_exact_sweeps);)
      ++sweeps;
  }

private:
  Value per_lane(Op opcode, Type type, llvm::ArrayRef<Value> sources, int32_t immediate = 0) {
    Value result = builder_.apply(opcode, type, sources, 0, immediate);
    function_.values[result.value()].bank = bank::vector;
    return result;
  }

  Value as_integer(const Value& condition) {
    if (!condition.is_value())
      return condition.is_constant() ? i32(condition.bits) : Value::undefined(Type::i32);
    if (mir::ValueId value = condition.value(); widened_.contains(value) && widened_[value])
      return widened_[value];
    return per_lane(Op::select, Type::i32, {condition, i32(1), i32(0)});
  }

  Value as_condition(const Value& integer) {
    Value condition = per_lane(Op::compare, Type::i1, {integer, i32(0)}, static_cast<int32_t>(mir::Predicate::ne));
    widened_.grown_to(condition.value()) = integer;
    return condition;
  }

  // Calls `visit` on what a block reads: its instructions' sources, and at its end what it gives to phis.
  void for_each_use(BlockId block, mir::Instruction& instruction, auto visit) {
    if (instruction.is_phi())
      return;
    llvm::for_each(instruction.sources(), visit);
    if (!instruction.has(mir::terminator))
      return;
    for (BlockId successor : function_[block].logical.successors) {
      size_t edge = mir::index_of(function_[successor].logical.predecessors, block);
      for (InstructionId phi : phis_of(function_, successor))
        visit(function_[phi].source(edge));
    }
  }

  bool outlives_loop(const Value& source, BlockId block) const {
    return source.is_value() && source.value().index < original_values_ && uniformity_.outlives_loop(source, block);
  }

  void carry_out_of_loops() {
    Table<mir::ValueId, Value> carried;
    for (BlockId block : function_.block_ids())
      for (InstructionId id : function_[block].instructions)
        for_each_use(block, function_[id], [&](const Value& source) {
          if (outlives_loop(source, block))
            carried.grown_to(source.value()) = source;
        });
    if (carried.empty())
      return;

    llvm::SmallVector<Value, 8> defined;
    for (BlockId block : function_.block_ids()) {
      for (InstructionId id : builder_.rebuild(block)) {
        mir::Instruction& instruction = function_[id];
        if (!instruction.is_phi())
          for (const Value& value : std::exchange(defined, {}))
            carried[value.value()] = value.type == Type::i1 ? per_lane(Op::per_lane_copy, Type::i32, as_integer(value))
                                                            : per_lane(Op::per_lane_copy, value.type, value);
        for_each_use(block, instruction, [&](Value& source) {
          if (outlives_loop(source, block))
            source = source.type == Type::i1 ? as_condition(carried[source.value()])
                                             : carried[source.value()].as(source.type);
        });
        builder_.append(id);
        for (const Value& result : instruction.definitions())
          if (carried.contains(result.value()) && carried[result.value()])
            defined.push_back(result);
      }
    }
  }

  void widen_conditions() {
    for (BlockId block : function_.block_ids()) {
      auto is_condition = [&](InstructionId id) { return function_[id].result().type == Type::i1; };
      if (!uniformity_.reconvergence.is_rejoin(block) || llvm::none_of(phis_of(function_, block), is_condition))
        continue;
      llvm::SmallVector<InstructionId, 4> tests;
      for (InstructionId id : llvm::make_filter_range(phis_of(function_, block), is_condition)) {
        mir::OperandList integers;
        for (auto [source, predecessor] : llvm::zip(function_[id].sources(), function_[block].logical.predecessors)) {
          builder_.block = predecessor;
          InstructionId ending = function_[predecessor].instructions.back();
          function_[predecessor].instructions.pop_back();
          integers.push_back(as_integer(source));
          builder_.append(ending);
        }
        Value condition = function_[id].result();
        Value integer = function_.new_value(Type::i32, bank::vector);
        function_.set_operands(id, integer, integers);
        tests.push_back(function_.create(Op::compare, condition, {integer, i32(0)}));
        function_[tests.back()].immediate = static_cast<int32_t>(mir::Predicate::ne);
        widened_.grown_to(condition.value()) = integer;
      }
      std::vector<InstructionId>& instructions = function_[block].instructions;
      instructions.insert(instructions.begin() + std::ssize(phis_of(function_, block)), tests.begin(), tests.end());
    }
  }

  // The scalar unit can test a uniform mask whoever made it, but it can't read a VGPR.
  bool needs_vector_unit(const mir::Instruction& instruction) const {
    if (instruction.has(mir::wave_wide) || instruction.is(Op::prefer_scalar) || instruction.is(op(Pseudo::descriptor)))
      return false;
    bool makes_condition = instruction.result().type == Type::i1;
    return !has_scalar_form(function_, instruction) || llvm::any_of(instruction.sources(), [&](const Value& source) {
      return source.is_value() && function_.values[source.value()].bank == bank::vector &&
             (makes_condition || source.type != Type::i1);
    });
  }

  bool update(const mir::Instruction& instruction, bool is_forced) {
    if (instruction.definition_count == 0 || function_.values[instruction.result().value()].bank == bank::vector ||
        !(is_forced || needs_vector_unit(instruction)))
      return false;
    for (const Value& result : instruction.definitions())
      function_.values[result.value()].bank = bank::vector;
    return true;
  }

  // Returns true if what comes round a loop has changed a phi.
  bool spread_vector_bank(bool gives_up) {
    for (const mir::Block& block : function_.blocks)
      for (InstructionId id : block.instructions)
        update(function_[id], false);
    bool changed = false;
    for (const analysis::Loop& loop : loops_.all)
      for (InstructionId id : phis_of(function_, loop.header))
        changed |= update(function_[id], gives_up);
    return changed;
  }

  mir::Function& function_;
  analysis::Loops loops_;
  analysis::Uniformity uniformity_;
  mir::Builder builder_;
  size_t original_values_;
  Table<mir::ValueId, Value> widened_; // the integer that a condition was made from
};

} // namespace

void assign_banks(mir::Function& function) {
  BankChooser(function).run();
}

} // namespace lanec::amdgpu
