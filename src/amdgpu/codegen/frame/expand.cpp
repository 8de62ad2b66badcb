// Turns what is left of the generic and pseudo-instructions into machine instructions. Jumps and fences stay.
#include "amdgpu/codegen/convention.h"
#include "amdgpu/codegen/frame/frame.h"
#include "amdgpu/codegen/passes.h"
#include "regalloc/parallel_copy.h"

namespace lanec::amdgpu {

using mir::Op;
using Value = mir::Operand;
using enum Opcode;

namespace {

class Expander {
public:
  explicit Expander(mir::Function& function)
      : function_(function), chip_(subtarget_of(function).chip), masks_(lane_masks(function)), builder_(function),
        frame_(builder_) {}

  void run() {
    for (mir::BlockId block : function_.block_ids())
      for (mir::InstructionId id : builder_.rebuild(block))
        expand(id);
  }

private:
  mir::Instruction& emit(Opcode opcode, llvm::ArrayRef<Value> results, llvm::ArrayRef<Value> sources) {
    return builder_.emit(op(opcode), results, sources);
  }

  void expand(mir::InstructionId id) {
    const mir::Instruction& instruction = function_[id];
    builder_.line = instruction.line;
    switch (instruction.opcode) {
    case Op::arguments: return frame_.emit_prologue();
    case Op::copy: return expand_copy(instruction);
    case Op::spill: return frame_.store(instruction.source(0).slot(), instruction.source(1).reg);
    case Op::reload: return frame_.load(instruction.source(0).slot(), instruction.result().reg);
    default: break;
    }
    if (instruction.is(op(Pseudo::load_address)))
      return expand_address(instruction);
    if (instruction.is(op(Pseudo::divergent_branch))) {
      if (instruction.immediate != no_lanes)
        emit(instruction.immediate == lanes_where_true ? masks_.bit_and : masks_.and_not, masks_.exec(),
             {masks_.exec(), instruction.source(0)});
      return;
    }
    if (instruction.has(mir::calls))
      return frame_.emit_call(id);
    if (instruction.is(op(s_setpc_b64)))
      frame_.emit_epilogue();
    builder_.append(id);
  }

  void expand_copy(const mir::Instruction& copy) {
    steps_.clear();
    regalloc::order_copy(copy, steps_);
    for (const auto& [target, source, is_swap] : steps_) {
      Value result = Value::physical(target);
      if (!is_swap) {
        move(result, source);
      } else if (Operand{target}.is_vgpr()) {
        emit(v_swap_b32, {result, source.with(Value::implicit)}, {source, result.with(Value::implicit)});
      } else {
        move(Value::physical(spare_offset), result);
        move(result, source);
        move(source, Value::physical(spare_offset));
      }
    }
  }

  void move(const Value& result, const Value& source) {
    bool is_vector = Operand{result.reg}.is_vgpr();
    if (!widen_last_move(result, source, is_vector ? v_mov_b32 : s_mov_b32, is_vector ? v_mov_b64 : s_mov_b64))
      emit(is_vector ? v_mov_b32 : s_mov_b32, result, source);
  }

  // Two moves into an aligned pair become one, if they read an aligned pair or make an inline constant.
  bool widen_last_move(const Value& result, const Value& source, Opcode narrow, Opcode wide) {
    const std::vector<mir::InstructionId>& instructions = function_[builder_.block].instructions;
    if (result.reg % 2 == 0 || instructions.empty() || !has_opcode(chip_, wide))
      return false;
    mir::Instruction& last = function_[instructions.back()];
    if (!last.is(op(narrow)) || last.flags != 0 || last.result().reg + 1 != result.reg)
      return false;
    Value& first = last.source(0);
    if (first.is_constant() && source.is_constant() &&
        inline_constant(first.bits | source.bits << 32, OperandType::b64))
      first = mir::i64(first.bits | source.bits << 32);
    else if (first.is_physical() && source.is_physical() && first.reg % 2 == 0 && first.reg + 1 == source.reg)
      first = Value::physical(first.reg, 2);
    else
      return false;
    last.result().units = 2;
    function_.set_opcode(last, op(wide));
    return true;
  }

  void expand_address(const mir::Instruction& instruction) {
    Value low = Value::physical(instruction.result().reg);
    Value high = Value::physical(low.reg + 1);
    Value upper_part = instruction.source(0);
    ++upper_part.relocation;
    emit(s_getpc_b64, instruction.result(), {});
    if (chip_.has_zero_extending_getpc)
      emit(s_sext_i32_i16, high, high).flags = mir::bundled;
    emit(s_add_u32, low, {low, instruction.source(0)}).flags = mir::bundled;
    emit(s_addc_u32, high, {high, upper_part}).flags = mir::bundled;
  }

  mir::Function& function_;
  const Chip& chip_;
  const LaneMasks& masks_;
  mir::Builder builder_;
  Frame frame_;
  llvm::SmallVector<regalloc::CopyStep, 16> steps_;
};

} // namespace

void expand_pseudos(mir::Function& function) {
  Expander(function).run();
}

} // namespace lanec::amdgpu
