#include "amdgpu/codegen/subtarget.h"

#include <bit>

namespace lanec::amdgpu {

namespace {

constexpr mir::BankDescription bank_descriptions[] = {
    {"", 0, 0, false},
    {"scalar", 0, reg::vcc_hi.code + 1, false},
    {"vector", Operand::first_vgpr, 256, true},
    {"accumulator", Operand::first_agpr, 256, true},
    {"whole_wave", Operand::first_vgpr, 256, true},
};

// clang-format off
constexpr mir::RegisterName names_of_registers[] = {
    {"s", 0, 106}, {"vcc", reg::vcc.code, 1}, {"vcc_hi", reg::vcc_hi.code, 1}, {"ttmp", Operand::first_ttmp, 16},
    {"m0", reg::m0.code, 1}, {"null", reg::null.code, 1}, {"exec", reg::exec.code, 1}, {"exec_hi", reg::exec_hi.code, 1},
    {"shared_base", reg::shared_base.code, 1}, {"private_base", reg::private_base.code, 1}, {"scc", reg::scc.code, 1},
    {"v", Operand::first_vgpr, 256}, {"a", Operand::first_agpr, 256},
};
// clang-format on

constexpr auto fields_of_modifiers = [] {
#define LANEC_FIELD(name, width) mir::ModifierField{#name, 0, width},
  std::array fields{LANEC_AMDGPU_MODIFIERS(LANEC_FIELD)};
#undef LANEC_FIELD
  for (size_t index = 1; index < fields.size(); ++index)
    fields[index].shift = fields[index - 1].shift + fields[index - 1].width;
  return fields;
}();

constexpr const char* names_of_properties[] = {
    "frame_size",  "makes_calls",         "spilled_scalars", "spilled_vectors",   "spare_scalars",
    "spill_lanes", "first_lane_register", "outgoing_size",   "has_dynamic_frame", "copy_registers"};
constexpr const char* names_of_relocations[] = {"", "rel32_low", "rel32_high", "got32_low", "got32_high"};

constexpr mir::AccessPromise promises_of_accesses[] = {
    {"amdgpu.noclobber", mir::MemoryOperand::unclobbered},
    {"amdgpu.no.fine.grained.memory", mir::MemoryOperand::not_fine_grained},
    {"amdgpu.no.remote.memory", mir::MemoryOperand::not_remote},
    {"amdgpu.ignore.denormal.mode", mir::MemoryOperand::any_denormal_mode},
};

constexpr mir::FenceTag tags_of_fences[] = {
    {"amdgpu-synchronize-as", "global", space::global},
    {"amdgpu-synchronize-as", "local", space::local},
    {"amdgpu-as", "global", space::global},
    {"amdgpu-as", "local", space::local},
};

bool is_global_memory(unsigned address_space) {
  return address_space != space::local && address_space != space::region && address_space != space::scratch;
}

} // namespace

Subtarget::Subtarget(const Chip& chip, unsigned wave_size) : chip(chip), wave_size(wave_size) {
  opcodes = opcode_descriptions();
  banks = bank_descriptions;
  register_names = names_of_registers;
  modifier_fields = fields_of_modifiers;
  property_names = names_of_properties;
  relocation_names = names_of_relocations;
  access_promises = promises_of_accesses;
  fence_tags = tags_of_fences;
  kernel_argument_space = space::constant;
  stack_space = space::scratch;
  most_result_registers = 32;
  has_inline_assembly = true;
  most_indexed_registers = 32;
  has_dynamic_stack = true;
}

unsigned Subtarget::vgprs_at_same_occupancy(unsigned count) const {
  const VectorFile& file = chip.vgprs(wave_size);
  unsigned waves = file.size / llvm::alignTo(std::max(count, 1U), file.allocation_granule);
  waves = std::clamp<unsigned>(waves, 1, chip.max_waves_per_simd);
  return std::min<unsigned>(llvm::alignDown(file.size / waves, file.allocation_granule), chip.addressable_vgprs);
}

bool Subtarget::has_packed(mir::Op opcode, mir::Type type) const {
  using enum mir::Op;
  if (opcode == atomic)
    return true;
  if (opcode == fminimum || opcode == fmaximum)
    return type == mir::Type::v2f16 && has_opcode(chip, Opcode::v_pk_minimum_f16);
  if (type == mir::Type::v2i16)
    return llvm::is_contained({add, sub, mul, shl, lshr, ashr, smin, smax, umin, umax, uadd_saturate, usub_saturate,
                               sadd_saturate, ssub_saturate},
                              opcode);
  if (opcode == fmin || opcode == fmax)
    return type == mir::Type::v2f16;
  return llvm::is_contained({fadd, fsub, fmul, fma, fmuladd}, opcode) &&
         (type == mir::Type::v2f16 || has_opcode(chip, Opcode::v_pk_fma_f32));
}

bool Subtarget::spaces_may_overlap(unsigned first, unsigned second) const {
  return first == second || first == space::flat || second == space::flat ||
         (is_global_memory(first) && is_global_memory(second));
}

bool Subtarget::is_read_only_space(unsigned address_space) const {
  return address_space == space::constant || address_space == space::constant32;
}

bool Subtarget::is_per_lane_space(unsigned address_space) const {
  return address_space == space::scratch || address_space == space::flat;
}

uint64_t Subtarget::possible_bits(const mir::Function& function, const mir::Instruction& instruction) const {
  constexpr uint64_t anything = ~uint64_t{0};
  if (instruction.is(op(Pseudo::frame_base)))
    return 0xfffff0; // aligned to 16, and no chip has more scratch for a lane
  if (instruction.is(op(Pseudo::input)))
    return instruction.result().width() == 64 && instruction.immediate != static_cast<int>(Input::dispatch_id)
               ? ~uint64_t{7}
               : anything;
  if (instruction.is(op(Pseudo::work_item_ids))) {
    // A kernel's registers hold only the ids that it asks for.
    const FunctionPlan& own = plan_of(function);
    bool holds_several = chip.has_packed_work_item_ids && (own.uses_work_item_id[1] || own.uses_work_item_id[2]);
    if (own.is_kernel && !holds_several)
      return llvm::maskTrailingOnes<uint64_t>(std::bit_width(own.largest_work_item_id[instruction.immediate]));
  }
  return anything;
}

} // namespace lanec::amdgpu
