// The arguments that arrive in SGPRs become Pseudo::scalar_argument, which every analysis knows to be uniform.
#include "amdgpu/codegen/convention.h"
#include "amdgpu/codegen/passes.h"
#include "mir/builder.h"
#include "mir/edges.h"
#include "transform/passes.h"

namespace lanec::amdgpu {

using mir::Builder;
using mir::MemoryOperand;
using mir::Op;
using mir::OperandList;
using mir::Type;
using Value = mir::Operand;

namespace {

Value word_in(Builder& builder, unsigned sgpr) {
  return builder.apply(op(Pseudo::scalar_argument), Type::i32, {}, 0, static_cast<int32_t>(sgpr));
}

Value part_in(Builder& builder, Type type, unsigned low_sgpr, unsigned high_sgpr) {
  Value low = word_in(builder, low_sgpr);
  return (register_bits(type) == 64 ? builder.join(low, word_in(builder, high_sgpr)) : low).as(type);
}

OperandList take_inreg_parts(Builder& builder, const mir::Instruction& arguments) {
  mir::Function& function = builder.function;
  OperandList parts;
  for (const Value& result : arguments.definitions())
    parts.push_back(function.new_value(result.type));
  builder.emit(Op::arguments, parts, {});

  ArgumentLayout layout = lay_out_arguments(subtarget_of(function).chip, function.signature);
  llvm::ArrayRef<Passage> passages = layout.passages;
  auto is_scalar = [](const Passage& passage) { return passage.reg && Operand{*passage.reg}.is_sgpr(); };
  for (Value& part : parts) {
    llvm::ArrayRef<Passage> own = passages.take_front(part.width() / 32);
    passages = passages.drop_front(own.size());
    if (llvm::all_of(own, is_scalar))
      part = part_in(builder, part.type, *own.front().reg, *own.back().reg);
  }
  return parts;
}

// A member of a packed vector may straddle two words, and is still read from memory.
bool is_preloaded(const mir::Function& function, const mir::Instruction& load) {
  if (!load.is(Op::load) || !load.memory)
    return false;
  const MemoryOperand& memory = function[load.memory];
  return memory.object_kind == mir::ObjectKind::kernel_arguments && memory.has(MemoryOperand::offset_known) &&
         memory.is_plain() && memory.offset >= 0 &&
         memory.offset + memory.size <= 4 * plan_of(function).preloaded_words &&
         memory.offset % 4 + std::min(memory.size, 4U) <= 4;
}

OperandList take_preloaded_words(Builder& builder, const mir::Instruction& load) {
  const MemoryOperand& memory = builder.function[load.memory];
  unsigned sgpr = plan_of(builder.function).first_preloaded_sgpr() + memory.offset / 4;
  if (memory.size < 4) {
    Value field = builder.lshr(word_in(builder, sgpr), memory.offset % 4 * 8);
    return {builder.extend_in_place(field, memory.size * 8, load.immediate != 0).as(load.result().type)};
  }
  OperandList parts;
  for (const Value& result : load.definitions()) {
    parts.push_back(part_in(builder, result.type, sgpr, sgpr + 1));
    sgpr += result.width() / 32;
  }
  return parts;
}

} // namespace

void take_scalar_arguments(mir::Function& function) {
  bool has_inreg = llvm::any_of(function.signature.parameters, [](const mir::Part& part) { return part.in_register; });
  if (!has_inreg && plan_of(function).preloaded_words == 0)
    return;
  expand_with_blocks(
      function,
      [&](const mir::Instruction& instruction, mir::BlockId) {
        return has_inreg ? instruction.is(Op::arguments) : is_preloaded(function, instruction);
      },
      [&](Builder& builder, const mir::Instruction& instruction, mir::BlockId) {
        return has_inreg ? take_inreg_parts(builder, instruction) : take_preloaded_words(builder, instruction);
      });
  transform::sort_blocks(function);
}

} // namespace lanec::amdgpu
