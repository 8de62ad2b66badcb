// Turns vector instructions, and gfx12's scalar float instructions, into operations.
#include "amdgpu/sim/alu/operation.h"
#include "amdgpu/sim/behaviour.h"

#include <llvm/ADT/STLExtras.h>

namespace lanec::amdgpu::sim {
namespace {

BitField half_of_dword(bool high) {
  return {uint8_t(high ? 16 : 0), 16};
}

BitField byte_of_dword(unsigned number) {
  return {uint8_t(number * 8), 8};
}

BitField selected_field(SdwaSelect select) {
  constexpr std::array<BitField, 8> fields{{{0, 8}, {8, 8}, {16, 8}, {24, 8}, {0, 16}, {16, 16}, {0, 32}, {0, 32}}};
  return fields[unsigned(select)];
}

bool is_packed(OperandType type) {
  using enum OperandType;
  return type == packed_i16 || type == packed_f16 || type == packed_bf16 || type == packed_f32;
}

bool uses_dpp(Encoding encoding) {
  using enum Encoding;
  return encoding == dpp16 || encoding == dpp8 || encoding == vop3_dpp16 || encoding == vop3_dpp8;
}

class OperationBuilder {
public:
  OperationBuilder(const Translation& from, const LaneFunction& function)
      : from_(from), instruction_(from.instruction), modifiers_(instruction_.modifiers), function_(function) {}

  // Of a packed instruction, `high` chooses the half of the result to compute.
  Operation build(bool high = false) const {
    Operation operation{.function = function_};
    operation.is_scalar = is_scalar_alu(from_.info.format) || from_.name.starts_with("v_s_");
    operation.clamps = modifiers_.clamp;
    operation.output_modifier = modifiers_.omod;
    operation.has_ieee_mode = behaviour_of(from_.chip).has_ieee_mode;
    if (from_.info.has(flag::truth_table))
      operation.function.variant = instruction_.immediate;
    if (uses_dpp(instruction_.encoding))
      operation.shuffle = make_shuffle(instruction_, from_.dispatch.wave_size);
    add_sources(operation, high);
    add_results(operation, high);
    note_floats(operation);
    return operation;
  }

private:
  static bool bit(unsigned bits, unsigned index) { return (bits >> index & 1) != 0; }
  bool is_sdwa() const { return instruction_.encoding == Encoding::sdwa; }
  bool computes_half_of_pair() const { return from_.name.starts_with("v_pk_"); }

  void add_sources(Operation& operation, bool high) const {
    auto* next = operation.sources.begin();
    for (unsigned index = 0; index < from_.info.source_count; ++index) {
      if (!is_packed(from_.info.sources[index].type)) {
        *next = whole_source(index, function_.sources[next - operation.sources.begin()]);
        ++next;
      } else if (computes_half_of_pair()) {
        *next++ = half_source(index, high);
      } else { // a dot product takes both halves
        *next++ = half_source(index, false);
        *next++ = half_source(index, true);
      }
    }
    // These dot products use `neg` to say that a source is signed.
    if (from_.name.contains("_iu")) {
      operation.function.variant = modifiers_.neg;
      for (OperationSource& source : operation.sources)
        source.negates = false;
    }
    for (OperationSource& source : operation.sources)
      source.is_modified = source.field.width != 32 || source.takes_absolute || source.negates;
  }

  OperationSource locate(unsigned index, OperandType type) const {
    if (instruction_.sources[index].is_vector_register())
      return {.is_vector = true, .row = uint16_t(from_.source_row(index))};
    return {.scalar = from_.scalar_source(index, type)};
  }

  OperationSource whole_source(unsigned index, LaneType type) const {
    bool is_mixed = from_.info.has(flag::mixed);
    bool is_mixed_single = is_mixed && !bit(modifiers_.op_sel_hi, index);
    OperationSource source = locate(index, is_mixed_single ? OperandType::f32 : from_.info.sources[index].type);
    source.negates = bit(modifiers_.neg, index);
    source.takes_absolute =
        bit(modifiers_.abs, index) || (from_.name.starts_with("v_dot4_f32") && bit(modifiers_.neg_hi, index));
    bool is_accumulator = from_.info.has(flag::tied) && index + 1 == from_.info.source_count;
    bool takes_high = is_accumulator ? writes_high_half() : bit(modifiers_.op_sel, index);
    if (is_sdwa() && index < 2) {
      SdwaControls controls = SdwaControls::unpack(instruction_.immediate);
      source.field = selected_field(controls.sources[index]);
      source.sign_extends = bit(controls.sign_extend, index);
    } else if (from_.info.has(flag::from_fp8) && type.width == 32) {
      source.field = byte_of_dword(bit(modifiers_.op_sel, 0) * 2 + bit(modifiers_.op_sel, 1));
    } else if (is_mixed && !is_mixed_single) {
      source.field = half_of_dword(takes_high);
      source.widens_half = true;
    } else if ((takes_high && (type.width == 16 || from_.name.starts_with("v_align"))) ||
               instruction_.opcode == Opcode::s_cvt_hi_f32_f16) {
      source.field = half_of_dword(true);
    }
    return source;
  }

  OperationSource half_source(unsigned index, bool high) const {
    OperandType type = from_.info.sources[index].type;
    OperationSource source = locate(index, type);
    bool takes_high = high;
    if (from_.info.format == Format::vop3p) {
      // v_pk_mov_b32 has a source for each half of its result, and op_sel alone chooses.
      bool is_move = instruction_.opcode == Opcode::v_pk_mov_b32;
      takes_high = bit(high && !is_move ? modifiers_.op_sel_hi : modifiers_.op_sel, index);
      source.negates = bit(high ? modifiers_.neg_hi : modifiers_.neg, index);
    } else {
      // Without op_sel_hi, an inline constant stands for both halves.
      takes_high &= !instruction_.sources[index].is_inline_constant();
      source.negates = bit(modifiers_.neg, index);
      source.takes_absolute = bit(modifiers_.abs, index);
    }
    if (takes_high && type == OperandType::packed_f32)
      move_to_high_dword(source);
    else if (takes_high)
      source.field = half_of_dword(true);
    return source;
  }

  static void move_to_high_dword(OperationSource& source) {
    ++source.row;
    source.scalar.constant >>= 32;
    source.scalar.register_mask >>= 32;
    ++source.scalar.slot;
  }

  bool writes_high_half() const {
    return from_.info.has(flag::mixed) ? from_.name.contains("mixhi") : (modifiers_.op_sel & op_sel_destination) != 0;
  }

  // On gfx9 the opcodes that gfx8 had clear the high half, except for the multiply-adds with an implied operand.
  bool clears_other_half() const {
    if (!behaviour_of(from_.chip).short_forms_clear_high_half || writes_high_half())
      return false;
    Format format = format_on(from_.chip, instruction_.opcode);
    bool is_short = format == Format::vop1 || format == Format::vop2;
    return (is_short && from_.info.source_count < 3) || from_.name.contains("_legacy_");
  }

  void add_results(Operation& operation, bool high) const {
    bool has_value = function_.result.width != 0;
    if (has_value && operation.is_scalar)
      operation.result.scalar = from_.scalar_result(0);
    else if (has_value)
      operation.result = vector_result(high);
    if (from_.info.has(flag::writes_scc))
      operation.flag_results.push_back({Wave::scc_slot});
    else if (function_.has_flag_result)
      operation.flag_results.push_back(from_.scalar_result(has_value ? 1 : 0));
    if (from_.info.has(flag::writes_exec))
      operation.flag_results.push_back(from_.exec_result());
  }

  OperationResult vector_result(bool high) const {
    OperationResult result{.row = from_.result_row()};
    if (is_sdwa() && !from_.info.has(flag::from_fp8)) {
      SdwaControls controls = SdwaControls::unpack(instruction_.immediate);
      result.field = selected_field(controls.destination);
      result.rest = controls.unused;
    } else if (from_.name.starts_with("v_cvt_sr_") && function_.result.width != 16) {
      result.field = byte_of_dword(modifiers_.op_sel >> 2);
      result.rest = SdwaUnused::preserve;
    } else if (function_.result.width != 16) {
      result.row = from_.result_row() + high;
    } else if (computes_half_of_pair() || !clears_other_half()) {
      result.field = half_of_dword(computes_half_of_pair() ? high : writes_high_half());
      result.rest = SdwaUnused::preserve;
    }
    return result;
  }

  // A conversion between single precision and another follows the other's rounding mode.
  void note_floats(Operation& operation) const {
    for (LaneType type : {function_.result, function_.sources[0]}) {
      operation.has_floats |= type.is_float;
      if (type.is_float && type.width != 32)
        operation.rounding_width = type.width;
    }
  }

  const Translation& from_;
  const Instruction& instruction_;
  const Modifiers& modifiers_;
  const LaneFunction& function_;
};

// The scalar and the packed forms compute what the plain vector instruction does.
const LaneFunction* find_function(const Translation& from) {
  llvm::StringRef name = from.name;
  if (is_scalar_alu(from.info.format))
    return name.contains("_f32") || name.contains("_f16") ? LaneTable::find(name.drop_front(2)) : nullptr;
  if (!name.consume_front("v_"))
    return nullptr;
  if (!name.consume_front("pk_"))
    name.consume_front("s_");
  if (behaviour_of(from.chip).has_fnuz_bytes && (name.contains("fp8") || name.contains("bf8")))
    return LaneTable::find((name + "_fnuz").str());
  return LaneTable::find(name);
}

// The result of v_mqsad_u32_u8 overlaps no source, so its four dwords can be computed in turn.
StepPointer repeat_for_each_byte(Operation operation) {
  std::array<StepPointer, 4> steps;
  for (StepPointer& step : steps) {
    step = make_operation_step(operation);
    operation.function.variant += 8;
    ++operation.sources[2].row;
    operation.result.row = operation.result.row.value_or(0) + 1;
  }
  return make_step([steps = std::move(steps)](Wave& wave) {
    for (const StepPointer& step : steps)
      step->run(wave);
  });
}

} // namespace

StepPointer translate_vector_alu(const Translation& from) {
  const LaneFunction* function = find_function(from);
  if (!function)
    return nullptr;
  OperationBuilder builder(from, *function);
  if (from.instruction.opcode == Opcode::v_mqsad_u32_u8)
    return repeat_for_each_byte(builder.build());
  if (!from.name.starts_with("v_pk_"))
    return make_operation_step(builder.build());
  Operation high = builder.build(true);
  if (from.instruction.opcode == Opcode::v_pk_mov_b32)
    high.sources[0] = high.sources[1];
  return make_packed_step(from, builder.build(false), high);
}

StepPointer translate_dual(const Translation& x, const Translation& y) {
  const LaneFunction* first = find_function(x);
  const LaneFunction* second = find_function(y);
  if (!first || !second)
    return nullptr;
  return make_operation_step(OperationBuilder(x, *first).build(), OperationBuilder(y, *second).build());
}

} // namespace lanec::amdgpu::sim
