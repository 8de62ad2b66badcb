// Places the operands of the machine instructions that intrinsics have asked for.
#include "amdgpu/codegen/direct.h"

#include "amdgpu/codegen/select/selector.h"

namespace lanec::amdgpu {

using mir::i32;
using mir::MemoryOperand;
using mir::OperandList;
using Value = mir::Operand;
using enum Opcode;

namespace {

// Whether the instruction writes part of its result before it has read all its sources.
bool writes_early(const OpcodeInfo& row, size_t result_words) {
  if (row.has(flag::matrix))
    return result_words > 4 || row.definitions[0].kind == OperandKind::vgpr;
  return row.has(flag::writes_early);
}

bool is_zero(llvm::ArrayRef<Value> words) {
  return llvm::all_of(words, [](const Value& word) { return word.is_constant(0) || word.is_undefined(); });
}

void add_flag(std::span<Value> operands, Value::Flag flag) {
  for (Value& operand : operands)
    operand.flags |= flag;
}

Words words_of(std::span<const Value> list) {
  return {list[0], list.size() == 2 ? list[1] : Value()};
}

} // namespace

void Selector::set_m0(Value word) {
  emitter_.emit(s_mov_b32, Value::physical(reg::m0.code),
                word.is_constant() ? word : emitter_.in_bank(word, bank::scalar).low);
}

void Selector::select_direct(Generic instruction) {
  DirectInstruction direct = read_direct(instruction);
  const OpcodeInfo& row = info(direct.opcode);
  auto is_long = [](llvm::ArrayRef<Value> source) { return source.size() > 2; };
  size_t count = llvm::count_if(instruction.definitions(), [](const Value& result) { return result.width() != 1; });
  if (!direct.m0.empty())
    set_m0(word(direct.m0[0]));
  ManyWords results(count);
  mir::Instruction& machine =
      instruction.memory && !direct.sources[0].empty() ? emit_direct_access(instruction, direct, results)
      : is_scalar_alu(row.format)                      ? emit_on_scalar_unit(direct, results)
      : row.has(flag::swaps)                           ? emit_exchange(direct, results)
      : !is_vector_alu(row.format) || row.has(flag::matrix) || count > 2 || llvm::any_of(direct.sources, is_long)
          ? emit_on_tuples(direct, results)
          : emit_on_vector_unit(instruction, direct, results);
  machine.immediate |= direct.immediate;
  machine.modifiers |= direct.modifiers.word();
  machine.flags |= direct.encoding;
  machine.memory = instruction.memory;
  // On these chips the count must be in an even register, though it is no tuple.
  if (row.has(flag::wave_sync) && row.source_count != 0 && chip_.needs_aligned_vgpr_tuples)
    machine.source(0) = machine.source(0).fixed_to(reg::vgpr(0).code);
  if (direct.old.empty() && writes_early(row, count) &&
      llvm::none_of(machine.sources(), [](const Value& source) { return source.has(Value::tied); }))
    add_flag(machine.definitions(), Value::early_clobber);

  if (count < instruction.definition_count && row.has(flag::writes_scc)) {
    Words condition = emitter_.scalar(masks_.select, {Words::wide(-1), Words::wide(0)});
    results.append({condition.low, condition.high});
  }
  define(instruction.definitions(), results);
}

mir::Instruction& Selector::emit_direct_access(Generic instruction, const DirectInstruction& direct,
                                               ManyWords& results) {
  MemoryOperand memory = function_[instruction.memory];
  // The offset of a load into LDS counts for both addresses, so no constant may move into it.
  if (const Value& pointer = instruction.source(0); info(direct.opcode).has(flag::to_lds))
    return emit_access(direct.opcode, address_of({words(pointer), 0, match(pointer, Op::add)}, space::global), {}, {},
                       memory);
  OperandList data;
  append_words(data, direct.sources[1]);
  if (!data.empty() && llvm::none_of(instruction.definitions(), [&](const Value& result) { return is_used(result); })) {
    llvm::fill(results, i32(0));
    return emit_access(direct.opcode, address_of(place_of(instruction), memory.address_space), {}, data, memory);
  }
  return emit_access(direct.opcode, address_of(place_of(instruction), memory.address_space), results, data, memory);
}

mir::Instruction& Selector::emit_on_scalar_unit(const DirectInstruction& direct, ManyWords& results) {
  OperandList list;
  append_words(list, direct.sources[0]);
  // A barrier is named by a small constant, or else by M0.
  if (llvm::is_contained({s_barrier_signal, s_barrier_signal_isfirst, s_get_barrier_state}, direct.opcode) &&
      !(list[0].is_constant() && list[0].signed_constant() >= -16 && list[0].signed_constant() <= 64)) {
    set_m0(list[0]);
    list[0] = Value::physical(reg::m0.code);
  }
  // In a workgroup of one wave the signal does nothing, and that wave is the first.
  if (direct.opcode == s_barrier_signal_isfirst)
    emitter_.scalar(s_cmp_eq_u32, {i32(0), i32(0)});
  Opcode opcode = direct.opcode == s_setreg_b32 && list[0].is_constant() ? s_setreg_imm32_b32 : direct.opcode;
  Emitted emitted = list.empty() ? emitter_.scalar(opcode, {}) : emitter_.scalar(opcode, words_of(list));
  results.assign({emitted.result.low, emitted.result.high});
  results.resize(emitted.instruction->definition_count);
  return *emitted.instruction;
}

// The register that a result starts in. If the instruction writes early, no other source may share it.
Value Selector::old_value(Value old, bool must_be_alone) {
  if (old.is_undefined())
    old.bank = bank::vector;
  else if (must_be_alone || !Words(old).is_vector())
    old = emitter_.copy(old, bank::vector);
  return old.with(Value::tied).with(Value::implicit);
}

mir::Instruction& Selector::emit_on_vector_unit(Generic instruction, const DirectInstruction& direct,
                                                ManyWords& results) {
  const OpcodeInfo& row = info(direct.opcode);
  bool has_fields = direct.encoding != 0 || direct.modifiers.word() != 0;
  bool shares_old = false;
  llvm::SmallVector<Source, 4> sources;
  for (unsigned index = 0; index < row.source_count; ++index) {
    OperandList list;
    append_words(list, direct.sources[index]);
    OperandSpec spec = row.sources[index];
    Source source = spec.type == OperandType::f32 && row.has(flag::neg_abs) && row.definition_count == 1
                        ? float_source(direct.sources[index][0].as(mir::Type::f32))
                        : Source(words_of(list));
    // What a constant means to a packed operand, or to a part of one, differs between instructions and chips.
    bool takes_constants = (spec.type == OperandType::f32 || spec.type == OperandType::b32 || list.size() == 2) &&
                           !row.has(flag::picks_parts | flag::from_fp8);
    bool needs_vgpr = direct.encoding == uses_dpp8 ||
                      (source.is_constant() && !is_zero(list) && spec.kind == OperandKind::any &&
                       (!takes_constants || spec.type == OperandType::packed_f32 || (has_fields && list.size() == 2)));
    if (needs_vgpr)
      static_cast<Words&>(source) = emitter_.in_bank(source, bank::vector);
    shares_old |=
        !direct.old.empty() && (word(direct.old[0]).same_as(source.low) || word(direct.old[0]).same_as(source.high));
    sources.push_back(source);
  }
  Value old = direct.old.empty() ? Value() : old_value(word(direct.old[0]), shares_old && writes_early(row, 1));
  Emitted emitted = emitter_.vector(direct.opcode, sources, instruction.definition_count > results.size());
  if (old) {
    OperandList all(array_of(emitted.instruction->sources()));
    all.push_back(old);
    function_.set_sources(*emitted.instruction, all);
  }
  results.assign({emitted.result.low, emitted.result.high});
  results.resize(emitted.result.size());
  results.append({emitted.mask.low, emitted.mask.high});
  return *emitted.instruction;
}

// Both registers are read and written. The second result is implicit, since the source's field names it.
mir::Instruction& Selector::emit_exchange(const DirectInstruction& direct, ManyWords& results) {
  Value first = word(direct.old[0]);
  Value second = word(direct.sources[0][0]);
  if (!Words(second).is_vector() || second.same_as(first))
    second = emitter_.copy(second, bank::vector);
  results = {emitter_.new_word(bank::vector), emitter_.new_word(bank::vector)};
  return emitter_.emit(direct.opcode, {results[0], results[1].with(Value::implicit)},
                       {second.with(Value::tied), old_value(first, false)});
}

// An accumulator is tied to the result, so that it stays in place round a loop. One that starts at zero needs no
// registers, unless the instruction leaves half of each as it was.
mir::Instruction& Selector::emit_on_tuples(const DirectInstruction& direct, ManyWords& results) {
  const OpcodeInfo& row = info(direct.opcode);
  size_t tied_index = row.has(flag::matrix) ? accumulator_index(row) : direct.sources.size();
  ManyWords accumulator;
  if (row.has(flag::matrix))
    append_words(accumulator, direct.sources[tied_index]);
  bool starts_at_zero = is_zero(accumulator) && !row.has(flag::tied | flag::op_sel) && !chip_.has_matrix_constant_bug;

  OperandList sources;
  for (unsigned index = 0; index < row.source_count; ++index) {
    ManyWords list;
    append_words(list, direct.sources[index]);
    if (list.empty()) {
      sources.emplace_back();
    } else if (index == tied_index && starts_at_zero) {
      sources.push_back(i32(0));
    } else if (index == tied_index) {
      emitter_.append_tuple(sources, list, bank::vector);
      add_flag(std::span(sources.data(), sources.size()).last(list.size()), Value::tied);
    } else {
      for (Value& part : list)
        if (part.is_value() && llvm::any_of(accumulator, [&](const Value& other) { return other.same_as(part); }))
          part = emitter_.copy(part, bank::vector);
      emitter_.append_tuple(sources, list, row.format == Format::smem ? bank::scalar : bank::vector);
    }
  }
  ManyWords definitions;
  for (Value& result : results) {
    result = emitter_.new_word(row.format == Format::smem ? bank::scalar : bank::vector);
    definitions.push_back(definitions.empty() ? result : result.with(Value::continues));
  }
  return emitter_.emit(direct.opcode, definitions, sources);
}

} // namespace lanec::amdgpu
