// Turns what is left of the generic and pseudo-instructions into machine instructions. Jumps and fences stay.
#include "amdgpu/codegen/convention.h"
#include "amdgpu/codegen/frame/copies.h"
#include "amdgpu/codegen/frame/frame.h"
#include "amdgpu/codegen/passes.h"

namespace lanec::amdgpu {

using mir::Op;
using Value = mir::Operand;
using enum Opcode;

namespace {

class Expander {
public:
  explicit Expander(mir::Function& function)
      : function_(function), chip_(subtarget_of(function).chip), masks_(lane_masks(function)), builder_(function),
        frame_(builder_), copier_(builder_) {}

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
    case Op::copy: return copier_.copy_in_parallel(instruction);
    case Op::spill: return frame_.store(instruction.source(0).slot(), instruction.source(1).reg);
    case Op::reload: return frame_.load(instruction.source(0).slot(), instruction.result().reg);
    default: break;
    }
    if (instruction.is(op(Pseudo::load_address)))
      return expand_address(instruction);
    if (instruction.is(op(Pseudo::scheduling_mark)))
      return;
    if (instruction.is(op(Pseudo::frame_length)))
      return copier_.move(instruction.result(), mir::i32(frame_.size()));
    if (instruction.is(op(Pseudo::read_indexed)) || instruction.is(op(Pseudo::write_indexed)))
      return expand_indexing(instruction);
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

  // M0 holds the index. Chips without v_movrel add it to the operands of ordinary instructions, while in index mode.
  void expand_indexing(const mir::Instruction& instruction) {
    constexpr int32_t indexes_source = 1;
    constexpr int32_t indexes_result = 8;
    bool writes = instruction.is(op(Pseudo::write_indexed));
    Value tuple = instruction.source(0).with(Value::implicit);
    Value first = Value::physical(tuple.reg);
    Opcode opcode = chip_.has_index_mode ? v_mov_b32 : writes ? v_movreld_b32 : v_movrels_b32;
    if (chip_.has_index_mode)
      emit(s_set_gpr_idx_on, {}, instruction.source(1)).immediate = writes ? indexes_result : indexes_source;
    else
      emit(s_mov_b32, Value::physical(reg::m0.code), instruction.source(1));
    if (writes)
      emit(opcode, {first, tuple}, {instruction.source(2), tuple});
    else
      emit(opcode, instruction.result(), {first, tuple});
    if (chip_.has_index_mode)
      emit(s_set_gpr_idx_off, {}, {});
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
  Copier copier_;
};

} // namespace

void expand_pseudos(mir::Function& function) {
  Expander(function).run();
}

} // namespace lanec::amdgpu
