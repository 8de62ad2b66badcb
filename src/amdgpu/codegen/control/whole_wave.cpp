// Whole-wave mode: a value is asked for as if it had been computed with all lanes on.
//
// An ordinary VGPR may hold, in its inactive lanes, the values of lanes that wait. So the computation is repeated where
// it is asked for, as one straight run between two marks, in a bank of its own:
//
//   to_whole_wave of each input      the active lanes are copied in, or a uniform value goes to an SGPR
//   enter_whole_wave                 all lanes on
//   the computation                  set_inactive has become a choice by the former mask
//   leave_whole_wave
//   whole_wave                       the active lanes are copied out
//
// The run names no ordinary VGPR, so their allocator puts no copy or spill inside it.
#include "amdgpu/codegen/control/whole_wave.h"

#include "amdgpu/codegen/direct.h"
#include "amdgpu/codegen/lower/wave_reductions.h"
#include "amdgpu/codegen/passes.h"
#include "analysis/uniformity.h"
#include "support/error.h"
#include "transform/passes.h"

#include <llvm/ADT/DenseMap.h>

namespace lanec::amdgpu {

using mir::BlockId;
using mir::i32;
using mir::InstructionId;
using mir::Op;
using mir::OperandList;
using mir::Type;
using Value = mir::Operand;

namespace {

constexpr size_t longest_run = 1024;

bool can_be_repeated(const mir::Instruction& instruction) {
  if (instruction.is_phi() || instruction.touches_memory() || instruction.has(mir::side_effect))
    return false;
  bool counts_lanes = instruction.is(op(Pseudo::count_low_lanes)) || instruction.is(op(Pseudo::count_high_lanes));
  return counts_lanes || instruction.has(mir::convergent) ||
         std::ranges::any_of(instruction.sources(), &Value::is_value);
}

class Expander {
public:
  explicit Expander(mir::Function& function)
      : function_(function), loops_(function), uniformity_(function, loops_), builder_(function) {}

  void run() {
    llvm::SmallVector<std::pair<mir::Instruction*, Value>, 4> requests;
    for (BlockId block : function_.block_ids()) {
      for (InstructionId id : builder_.rebuild(block)) {
        mir::Instruction& instruction = function_[id];
        builder_.line = instruction.line;
        if (instruction.is(op(Pseudo::whole_wave)) && instruction.source(0).is_value())
          requests.emplace_back(&instruction, repeat(instruction.source(0)));
        builder_.append(id);
      }
    }
    for (auto [request, repeated] : requests)
      request->source(0) = repeated;
  }

private:
  // The sources that must be computed in all lanes too.
  static std::span<Value> inner_sources(const mir::Instruction& instruction) {
    return instruction.sources().subspan(instruction.is(op(Pseudo::set_inactive)) ? 1 : 0);
  }

  // Brings in the inputs, and lists the instructions to repeat, each after those that it reads.
  llvm::SmallVector<const mir::Instruction*, 32> gather(const Value& root) {
    llvm::SmallVector<const mir::Instruction*, 32> order;
    llvm::SmallVector<std::pair<Value, bool>, 32> work{{root, false}};
    while (!work.empty()) {
      auto [value, has_its_sources] = work.pop_back_val();
      const mir::Instruction& definition = *function_.definition_of(value);
      if (has_its_sources) {
        order.push_back(&definition);
      } else if (repeated_.contains(value.value().index)) {
        continue;
      } else if (!can_be_repeated(definition)) {
        require_known_in_all_lanes(value, definition);
        repeated_[value.value().index] = bring_in(value);
      } else {
        for (const Value& result : definition.definitions())
          repeated_[result.value().index] = {};
        prepare(definition);
        work.emplace_back(value, true);
        for (const Value& source : inner_sources(definition))
          if (source.is_value())
            work.emplace_back(source, false);
      }
      if (repeated_.size() > longest_run)
        refuse("a computation in whole-wave mode is too long", builder_.line);
    }
    return order;
  }

  // LLVM leaves the inactive lanes of phis and arguments undefined. In a kernel's first block no lanes are waiting.
  void require_known_in_all_lanes(const Value& value, const mir::Instruction& definition) const {
    if (uniformity_.is_divergent(value) && !definition.is_phi() && !definition.is(Op::arguments) &&
        (builder_.block != BlockId(0) || !plan_of(function_).is_kernel))
      refuse("under a branch or in a called function, whole-wave mode takes work-item ids and divergent loads only "
             "through "
             "llvm.amdgcn.set.inactive",
             builder_.line);
  }

  void prepare(const mir::Instruction& instruction) {
    if (is_direct(instruction) && info(read_direct(instruction).opcode).has(flag::matrix))
      refuse("matrix instructions are not supported in whole-wave mode", builder_.line);
    if (!instruction.is(op(Pseudo::set_inactive)))
      return;
    if (uniformity_.block_of[instruction.result().value()] != builder_.block)
      refuse("llvm.amdgcn.set.inactive must be in the same block as the whole-wave result that uses it", builder_.line);
    Value active = bring_in(instruction.source(0));
    if (!instruction.source(1).is_undefined() && !was_active_)
      was_active_ = builder_.apply(op(Pseudo::inverse_ballot), Type::i1, active_lanes(builder_));
    repeated_[instruction.result().value().index] = active;
  }

  // A condition comes in as an integer, and a wide value as two words. `finish` undoes that, inside the run.
  Value bring_in(const Value& value) {
    if (!value.is_value())
      return value;
    auto copy = [&](Value word) {
      return builder_.apply(op(Pseudo::to_whole_wave), Type::i32, builder_.apply(Op::prefer_scalar, Type::i32, word));
    };
    if (value.width() == 32)
      return copy(value);
    Value whole = function_.new_value(mir::integer_type(value.width()));
    if (value.width() == 1)
      unfinished_.push_back(
          function_.create(Op::compare, whole, {copy(builder_.select(value, i32(1), i32(0))), i32(1)}));
    else
      unfinished_.push_back(function_.create(Op::join, whole, {copy(builder_.low(value)), copy(builder_.high(value))}));
    return whole;
  }

  Value repeated(const Value& source) const {
    return source.is_value() ? repeated_.lookup(source.value().index).as(source.type) : source;
  }

  void copy(const mir::Instruction& instruction) {
    uint32_t first = instruction.result().value().index;
    if (instruction.is(op(Pseudo::whole_wave))) {
      repeated_[first] = repeated(instruction.source(0));
    } else if (instruction.is(op(Pseudo::set_inactive))) {
      if (!instruction.source(1).is_undefined())
        repeated_[first] =
            builder_.select(was_active_, repeated_[first].as(Type::i32), repeated(instruction.source(1)));
    } else {
      OperandList sources(
          llvm::map_range(instruction.sources(), [&](const Value& source) { return repeated(source); }));
      OperandList results;
      for (const Value& result : instruction.definitions())
        results.push_back(repeated_[result.value().index] = function_.new_value(result.type));
      mir::Instruction& again = builder_.emit(instruction.opcode, results, sources);
      again.immediate = instruction.immediate;
      // Promises about the operands hold for the active lanes alone.
      again.flags = instruction.flags & ~(mir::no_unsigned_wrap | mir::no_signed_wrap | mir::in_bounds | mir::nonzero);
    }
  }

  Value repeat(const Value& root) {
    repeated_.clear();
    was_active_ = {};
    llvm::SmallVector<const mir::Instruction*, 32> order = gather(root);
    builder_.emit(op(Pseudo::enter_whole_wave), {}, {});
    for (InstructionId id : std::exchange(unfinished_, {}))
      builder_.append(id);
    for (const mir::Instruction* instruction : order)
      copy(*instruction);
    builder_.emit(op(Pseudo::leave_whole_wave), {}, {});
    return repeated(root);
  }

  mir::Function& function_;
  analysis::Loops loops_;
  analysis::Uniformity uniformity_;
  mir::Builder builder_;
  llvm::DenseMap<uint32_t, Value> repeated_; // by the original's id
  llvm::SmallVector<InstructionId, 4> unfinished_;
  Value was_active_;
};

void for_each_instruction(const mir::Function& function, auto visit) {
  for (const mir::Block& block : function.blocks)
    for (InstructionId id : block.instructions)
      visit(function[id]);
}

} // namespace

void expand_whole_wave(mir::Function& function) {
  bool is_used = false;
  for_each_instruction(function, [&](const mir::Instruction& instruction) {
    is_used |= instruction.is(op(Pseudo::whole_wave)) || instruction.is(op(Pseudo::set_inactive));
  });
  if (!is_used)
    return;
  Expander(function).run();
  for_each_instruction(function, [&](mir::Instruction& instruction) {
    if (!instruction.is(op(Pseudo::set_inactive)))
      return;
    function.set_opcode(instruction, Op::copy);
    function.set_sources(instruction, Value(instruction.source(0)));
  });
  transform::remove_dead_code(function);
}

// Each run lies in one block, so its values can be counted backwards. Tuples need some room to be aligned and copied.
unsigned whole_wave_register_count(const mir::Function& function) {
  if (llvm::none_of(function.values, [](const mir::Value& value) { return value.bank == bank::whole_wave; }))
    return 0;
  constexpr unsigned most_registers = 16;
  Table<mir::ValueId, uint8_t> is_live(function.values.size());
  unsigned live = 0;
  unsigned most = 0;
  unsigned tuple_room = 0;
  for (const mir::Block& block : function.blocks) {
    for (InstructionId id : llvm::reverse(block.instructions)) {
      unsigned members = 0;
      unsigned ending = 0;
      for (const Value& operand : function[id].operands()) {
        members += operand.bank == bank::whole_wave && operand.has(Value::continues) ? 3 : 0;
        if (operand.is_value() && operand.bank == bank::whole_wave)
          live += 1 - std::exchange(is_live[operand.value()], 1);
      }
      for (const Value& result : function[id].definitions())
        ending += result.bank == bank::whole_wave ? 1 : 0;
      most = std::max(most, live);
      tuple_room = std::max(tuple_room, members);
      live -= ending;
    }
  }
  return std::min(most + 1, most_registers) + tuple_room;
}

} // namespace lanec::amdgpu
