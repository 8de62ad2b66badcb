#include "amdgpu/codegen/frame/copies.h"

#include "amdgpu/codegen/frame/lanes.h"

namespace lanec::amdgpu {

using Value = mir::Operand;
using enum Opcode;

namespace {

bool is_vgpr(const Value& operand) {
  return operand.is_physical() && Operand{operand.reg}.is_vgpr();
}

bool is_agpr(const Value& operand) {
  return operand.is_physical() && Operand{operand.reg}.is_agpr();
}

} // namespace

Copier::Copier(mir::Builder& builder)
    : builder_(builder), function_(builder.function), chip_(subtarget_of(function_).chip) {}

void Copier::emit(Opcode opcode, llvm::ArrayRef<Value> results, llvm::ArrayRef<Value> sources) {
  builder_.emit(op(opcode), results, sources);
}

void Copier::copy_in_parallel(const mir::Instruction& copy) {
  steps_.clear();
  regalloc::order_copy(copy, steps_);
  for (const auto& [target, source, is_swap] : steps_) {
    if (is_swap)
      swap(Value::physical(target), source);
    else
      move(Value::physical(target), source);
  }
}

void Copier::swap(const Value& a, const Value& b) {
  if (is_vgpr(a))
    return emit(v_swap_b32, {a, b.with(Value::implicit)}, {b, a.with(Value::implicit)});
  // A move between AGPRs may itself need the first copy register.
  Value aside = is_agpr(a) ? copy_register(function_, function_.properties[copy_registers] - 1)
                           : Value::physical(spare_offset(function_));
  move(aside, a);
  move(a, b);
  move(b, aside);
}

void Copier::move(const Value& result, const Value& source) {
  if (is_agpr(result))
    return move_to_agpr(result, source);
  if (is_agpr(source))
    return emit(v_accvgpr_read_b32, result, source);
  Opcode narrow = is_vgpr(result) ? v_mov_b32 : s_mov_b32;
  if (!widen_last_move(result, source, narrow, is_vgpr(result) ? v_mov_b64 : s_mov_b64))
    emit(narrow, result, source);
}

// No chip writes a literal to an AGPR. Where AGPRs have a file of their own, only VGPRs and inline constants reach
// them.
void Copier::move_to_agpr(const Value& result, const Value& source) {
  bool is_inline = source.is_constant() && inline_constant(source.bits, OperandType::b32);
  if (is_vgpr(source) || is_inline || (source.is_physical() && !chip_.has_separate_agpr_file()))
    return emit(is_agpr(source) ? v_accvgpr_mov_b32 : v_accvgpr_write_b32, result, source);
  Value between =
      chip_.has_separate_agpr_file() ? copy_register(function_, 0) : Value::physical(spare_offset(function_));
  move(between, source);
  emit(v_accvgpr_write_b32, result, between);
}

// Two moves into an aligned pair become one, if they read an aligned pair or make an inline constant.
bool Copier::widen_last_move(const Value& result, const Value& source, Opcode narrow, Opcode wide) {
  const std::vector<mir::InstructionId>& instructions = function_[builder_.block].instructions;
  if (result.reg % 2 == 0 || instructions.empty() || !has_opcode(chip_, wide))
    return false;
  mir::Instruction& last = function_[instructions.back()];
  if (!last.is(op(narrow)) || last.flags != 0 || last.result().reg + 1 != result.reg)
    return false;
  Value& first = last.source(0);
  if (first.is_constant() && source.is_constant() && inline_constant(first.bits | source.bits << 32, OperandType::b64))
    first = mir::i64(first.bits | source.bits << 32);
  else if (first.is_physical() && source.is_physical() && first.reg % 2 == 0 && first.reg + 1 == source.reg)
    first = Value::physical(first.reg, 2);
  else
    return false;
  last.result().units = 2;
  function_.set_opcode(last, op(wide));
  return true;
}

} // namespace lanec::amdgpu
