// Resolves an instruction's operands, and finds who translates it.
#include "amdgpu/sim/step.h"

namespace lanec::amdgpu::sim {
namespace {

uint64_t aperture_value(Operand operand) {
  bool is_shared = operand == reg::shared_base || operand == reg::shared_limit;
  bool is_limit = operand == reg::shared_limit || operand == reg::private_limit;
  return (is_shared ? shared_aperture : private_aperture) | (is_limit ? UINT32_MAX : 0);
}

} // namespace

Translation::Translation(const Dispatch& dispatch, const Instruction& instruction)
    : dispatch(dispatch), chip(dispatch.chip), instruction(instruction), info(amdgpu::info(instruction.opcode)),
      name(info.name) {}

unsigned Translation::source_size(unsigned index) const {
  return source_dwords(chip, dispatch.wave_size, instruction, index);
}

unsigned Translation::result_size(unsigned index) const {
  return definition_dwords(chip, dispatch.wave_size, instruction, index);
}

ScalarSource Translation::scalar_source(unsigned index) const {
  return scalar_source(index, info.sources[index].type);
}

ScalarSource Translation::scalar_source(unsigned index, OperandType type) const {
  Operand operand = instruction.sources[index];
  if (operand.is_none() || operand == reg::null)
    return {};
  uint64_t mask = dword_count(type, dispatch.wave_size) > 1 ? UINT64_MAX : UINT32_MAX;
  if (operand.is_scalar_register())
    return {.register_mask = mask, .slot = operand.code};
  if (operand == reg::scc)
    return {.register_mask = 1, .slot = Wave::scc_slot};
  if (operand.is_inline_constant())
    return {inline_constant_bits(operand, type) & mask};
  if (operand.is_literal())
    return {mask == UINT32_MAX ? instruction.literal : literal_bits(instruction.literal, type)};
  if (operand.is_aperture())
    return {aperture_value(operand) & mask};
  fault("the simulator can't read operand " + llvm::Twine(operand.code));
}

ScalarDestination Translation::scalar_result(unsigned index) const {
  Operand operand = instruction.definitions[index];
  if (operand.is_none() || operand == reg::null)
    return {Wave::discard_slot};
  return {operand.code, result_size(index) > 1};
}

unsigned Translation::row(Operand vector_register) const {
  return vector_register.index() + (vector_register.is_agpr() ? dispatch.vgpr_count : 0);
}

RegisterRange Translation::result_registers() const {
  if (!has_result() || instruction.definitions[0] == reg::null)
    return {};
  return {instruction.definitions[0], uint16_t(result_size(0))};
}

StepPointer translate(const Translation& from) {
  for (auto translator :
       {translate_control, translate_scalar_alu, translate_cross_lane, translate_vector_alu, translate_matrix,
        translate_scaled_conversion, translate_cache_control, translate_scalar_memory, translate_lds,
        translate_wave_sync, translate_flat, translate_buffer, translate_image})
    if (StepPointer step = translator(from))
      return step;
  return nullptr;
}

} // namespace lanec::amdgpu::sim
