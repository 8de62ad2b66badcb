// What a function is given, what it passes on, and what it returns, as convention.h places them.
#include "amdgpu/codegen/select/selector.h"

#include "amdgpu/codegen/convention.h"
#include "mir/module.h"

namespace lanec::amdgpu {

using mir::i32;
using mir::OperandList;
using mir::Register;
using mir::StackSlot;
using enum Opcode;

namespace {

// The inputs that are values like any other. Those for scratch are the prologue's business.
constexpr Input passed_inputs[] = {Input::dispatch_pointer,   Input::queue_pointer, Input::kernel_arguments,
                                   Input::implicit_arguments, Input::dispatch_id,   Input::workgroup_id_x,
                                   Input::workgroup_id_y,     Input::workgroup_id_z};

unsigned size_of(Input input) {
  return input >= Input::workgroup_id_x ? 1 : 2;
}

uint8_t bank_of(Register first) {
  return Operand{first}.is_vgpr() ? bank::vector : bank::scalar;
}

mir::Operand argument_slot(mir::Function& function, StackSlot::Kind kind, uint32_t offset) {
  return mir::Operand::of(function.slots.add({4, static_cast<int32_t>(offset), llvm::Align(4), kind, bank::vector}));
}

} // namespace

// A constant goes straight into its register, and so does a word from the other bank.
void Selector::append_fixed(OperandList& operands, const Words& value, Register first) {
  for (unsigned index = 0; index < value.size(); ++index) {
    Value part = index == 0 ? value.low : value.high.with(Value::continues);
    if (part.is_value() && part.bank != bank_of(first))
      part =
          emitter_.copy(index == 0 ? value.low : value.high, bank_of(first)).with(static_cast<Value::Flag>(part.flags));
    part.bank = bank_of(first);
    operands.push_back(part.fixed_to(first + index).with(Value::implicit));
  }
}

OperandList Selector::in_return_address(const Words& address) {
  OperandList operands;
  append_fixed(operands, address, return_address_register);
  for (Value& part : operands)
    part.flags &= ~Value::implicit;
  return operands;
}

// With a swizzled buffer, the stack pointer counts the bytes of the whole wave.
Words Selector::frame_base() {
  Value pointer = Value::physical(stack_pointer);
  if (chip_.has_architected_flat_scratch)
    return emitter_.copy(pointer, bank::scalar);
  return emitter_.scalar(s_lshr_b32, {pointer, i32(llvm::Log2_32(emitter_.subtarget.wave_size))});
}

void Selector::select_stack_top(Generic instruction) {
  Value top = emitter_.in_bank(words(instruction.source(0)), bank::scalar).low;
  if (!chip_.has_architected_flat_scratch)
    top = emitter_.scalar(s_lshl_b32, {top, i32(llvm::Log2_32(emitter_.subtarget.wave_size))}).result.low;
  Value held = Value::physical(stack_top);
  if (instruction.immediate == only_upwards)
    emitter_.emit(s_max_u32, held, {held, top});
  else
    emitter_.emit(s_mov_b32, held, top);
}

void Selector::select_arguments(Generic arguments) {
  OperandList results;
  auto arrives = [&](Register first, unsigned size) {
    Words value = emitter_.new_words(bank_of(first), size);
    append_fixed(results, value, first);
    return value;
  };
  for (Input input : passed_inputs) {
    std::optional<Register> first = plan_.input(input);
    inputs_[static_cast<unsigned>(input)] = first ? arrives(*first, size_of(input)) : Words::wide(0);
  }
  for (unsigned dimension = 0; dimension < 3; ++dimension) {
    bool is_packed = chip_.has_packed_work_item_ids || !plan_.is_kernel;
    bool is_given = is_packed ? dimension == 0 : plan_.uses_work_item_id[dimension];
    work_item_ids_[dimension] =
        is_given ? arrives(plan_.is_kernel ? reg::vgpr(dimension).code : work_item_id_register, 1).low : i32(0);
  }
  if (!plan_.is_kernel)
    return_address_ = arrives(return_address_register, 2);
  ArgumentLayout layout = lay_out_arguments(chip_, function_.signature);
  OperandList list;
  for (const Passage& passage : layout.passages) {
    list.push_back(passage.reg ? arrives(*passage.reg, 1).low : Value());
    if (passage.reg && bank_of(*passage.reg) == bank::scalar)
      scalar_arguments_[*passage.reg] = list.back();
  }
  for (Register sgpr = plan_.first_preloaded_sgpr(); sgpr < plan_.user_sgpr_count; ++sgpr)
    scalar_arguments_[sgpr] = arrives(sgpr, 1).low;
  emitter_.builder.emit(Op::arguments, results, {});

  size_t next = 0;
  for (const mir::Part& part : function_.signature.parameters) {
    for (unsigned index = 0; index < word_count(part.type); ++index, ++next) {
      uint32_t offset = layout.passages[next].stack_offset;
      if (part.copy_size != 0) {
        list[next] = moved(frame_base(), offset).low;
      } else if (!list[next]) {
        list[next] = emitter_.new_word(bank::vector);
        emitter_.builder.emit(Op::reload, list[next],
                              argument_slot(function_, StackSlot::Kind::incoming_argument, offset));
      }
    }
  }
  define(arguments.definitions(), list);
}

Words Selector::select_input(Generic instruction) {
  if (instruction.is(op(Pseudo::work_item_ids)))
    return work_item_ids_[instruction.immediate];
  if (instruction.is(op(Pseudo::frame_base)))
    return frame_base();
  if (instruction.is(op(Pseudo::scalar_argument)))
    return scalar_arguments_[instruction.immediate];
  if (instruction.is(op(Pseudo::frame_length)))
    return emitter_.builder.emit(instruction.opcode, emitter_.new_word(bank::scalar), {}).result();
  if (instruction.is(op(Pseudo::aperture))) {
    // Only the 64-bit read gives the right value.
    Operand base = instruction.immediate == space::local ? reg::shared_base : reg::private_base;
    return emitter_.scalar(s_mov_b64, {Value::physical(base.code, 2)}).result.high;
  }
  auto input = static_cast<Input>(instruction.immediate);
  if (input >= Input::workgroup_id_x && chip_.has_architected_workgroup_ids)
    return emitter_.copy(Value::physical(reg::ttmp(input == Input::workgroup_id_x ? 9 : 7).code), bank::scalar);
  return inputs_[instruction.immediate];
}

// An unknown callee gets all that the caller has.
void Selector::pass_inputs(const FunctionPlan* callee, OperandList& operands) {
  for (Input input : passed_inputs) {
    std::optional<Register> first = callee ? callee->input(input) : convention_register(input);
    bool is_from_arguments = input == Input::implicit_arguments && plan_.is_kernel;
    Input source = is_from_arguments ? Input::kernel_arguments : input;
    if (first && plan_.input(source))
      append_fixed(
          operands,
          moved(inputs_[static_cast<unsigned>(source)], is_from_arguments ? plan_.implicit_argument_offset : 0),
          *first);
  }
  if (callee && llvm::none_of(callee->uses_work_item_id, std::identity()))
    return;
  Value ids = work_item_ids_[0];
  for (unsigned dimension = 1; dimension < 3; ++dimension)
    if (work_item_ids_[dimension].is_value())
      ids = emitter_.vector(v_lshl_or_b32, {work_item_ids_[dimension], i32(10 * dimension), ids}).result.low;
  append_fixed(operands, ids, work_item_id_register);
}

void Selector::pass_on_stack(Value word, uint32_t offset) {
  if (word.is_undefined())
    return;
  Value slot = argument_slot(function_, StackSlot::Kind::outgoing_argument, offset);
  emitter_.builder.emit(Op::spill, {}, {slot, emitter_.in_bank(word, bank::vector).low});
}

void Selector::pass_in_memory(const Value& pointer, const mir::Part& part, uint32_t offset) {
  auto read = [&](uint32_t start, uint32_t size) {
    OperandList list{Value::undefined(mir::Type::i32)};
    transfer({words(pointer), start},
             {.size = size,
              .flags = mir::MemoryOperand::load,
              .address_space = space::scratch,
              .alignment = llvm::Align(size)},
             list);
    return list[0];
  };
  for (uint32_t start = 0; start < part.copy_size; start += 4) {
    bool is_whole = start + 4 <= part.copy_size && part.copy_alignment.value() >= 4;
    Value word = read(start, is_whole ? 4 : 1);
    for (uint32_t byte = 1; !is_whole && byte < 4 && start + byte < part.copy_size; ++byte)
      word = emitter_.vector(v_lshl_or_b32, {read(start + byte, 1), i32(8 * byte), word}).result.low;
    pass_on_stack(word, offset + start);
  }
}

void Selector::select_call(Generic call) {
  const Value& callee = call.source(0);
  bool is_direct = callee.kind == Value::Kind::symbol;
  const mir::Signature& signature = function_.call_signatures[call.immediate];
  ArgumentLayout layout = lay_out_arguments(chip_, signature);
  function_.properties[makes_calls] = 1;
  function_.properties[outgoing_size] = std::max<int64_t>(function_.properties[outgoing_size], layout.stack_size);

  OperandList passed;
  llvm::ArrayRef<Passage> passages = layout.passages;
  for (auto [part, argument] : llvm::zip(signature.parameters, call.sources().subspan(1))) {
    OperandList list;
    append_words(list, {&argument, 1});
    for (const Value& word : list) {
      const Passage& passage = passages.consume_front();
      if (part.copy_size != 0)
        pass_in_memory(argument, part, passage.stack_offset);
      else if (!passage.reg)
        pass_on_stack(word, passage.stack_offset);
      else if (!word.is_undefined())
        append_fixed(passed, word, *passage.reg);
    }
  }
  const mir::Symbol* symbol = is_direct ? &function_.module->symbols[callee.symbol()] : nullptr;
  pass_inputs(symbol && symbol->has_body() ? &emitter_.subtarget.plan.functions[callee.symbol()] : nullptr, passed);

  // The target goes where the return address will, which no argument can need.
  OperandList sources = in_return_address(is_direct ? symbol_address(callee) : words(callee));
  if (is_direct)
    sources.push_back(callee.with(Value::implicit));
  sources.append(passed);
  OperandList results = in_return_address(emitter_.new_words(bank::scalar, 2));
  for (const mir::Part& part : signature.results)
    for (unsigned index = 0; index < word_count(part.type); ++index)
      append_fixed(results, emitter_.new_word(bank::vector), reg::vgpr(results.size() - 2).code);
  emitter_.emit(s_swappc_b64, results, sources);
  define(call.definitions(), llvm::ArrayRef(results).drop_front(2));
}

void Selector::select_return(Generic instruction) {
  if (plan_.is_kernel) {
    emitter_.emit(s_endpgm, {}, {});
    return;
  }
  OperandList sources = in_return_address(return_address_);
  OperandList list;
  append_words(list, instruction.sources());
  for (auto [index, word] : llvm::enumerate(list))
    if (!word.is_undefined())
      append_fixed(sources, word, reg::vgpr(index).code);
  emitter_.emit(s_setpc_b64, {}, sources);
}

} // namespace lanec::amdgpu
