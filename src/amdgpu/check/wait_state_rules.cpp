// The wait states of all but the matrix instructions (the manuals' "Manually Inserted Wait States", and llc).
#include "amdgpu/check/wait_state_rules.h"

namespace lanec::amdgpu::check {
namespace {

using enum Opcode;

bool before_rdna(const Chip& chip) {
  return chip.family < Family::gfx10;
}
bool before_cdna3(const Chip& chip) {
  return chip.family < Family::gfx942;
}
bool cdna3_or_4(const Chip& chip) {
  return chip.family == Family::gfx942;
}
bool rdna1(const Chip& chip) {
  return chip.has_rdna1_hazards;
}
bool rdna4(const Chip& chip) {
  return chip.family == Family::gfx12;
}

// First instructions.

constexpr unsigned mode_register = 1, trap_status_register = 3, vskip_bit = 28;

unsigned hardware_register(const Step& step) {
  return step.instruction.immediate & 0x3f;
}

bool sets_register(const Step& step) {
  return step.is(s_setreg_b32, s_setreg_imm32_b32);
}

bool sets_trap_status(const Step& step) {
  return sets_register(step) && hardware_register(step) == trap_status_register;
}

bool sets_vskip(const Step& step) {
  unsigned first_bit = step.instruction.immediate >> 6 & 31;
  unsigned last_bit = first_bit + (step.instruction.immediate >> 11 & 31);
  return sets_register(step) && hardware_register(step) == mode_register && first_bit <= vskip_bit &&
         vskip_bit <= last_bit;
}

bool sets_wave_state(const Step& step) {
  return step.is(s_sethalt, s_setprio);
}

bool salu_writes_m0(const Step& step) {
  return step.is_salu() && step.writes({reg::m0});
}

bool valu_writes_scalar(const Step& step) {
  return step.is_valu() && llvm::any_of(step.results, [](Access result) { return result.is_scalar(); });
}

bool is_transcendental(const Step& step) {
  return step.has(flag::transcendental);
}

// llc counts a packed instruction among these if the high half of its first source feeds that of its result.
bool shifts_result(const Step& step) {
  const Instruction& instruction = step.instruction;
  if (!valu_writes_vector(step) || step.has(flag::matrix | flag::swaps) || is_dot(step))
    return false;
  if (instruction.encoding == Encoding::sdwa)
    return SdwaControls::unpack(instruction.immediate).destination != SdwaSelect::dword;
  if (step.row().format == Format::vop3p)
    return step.has(flag::op_sel) && (instruction.modifiers.op_sel_hi & 1) != 0;
  bool picks_byte = step.has(flag::partial) && !is_16_bit(step.row().definitions[0].type);
  return (instruction.modifiers.op_sel & (picks_byte ? 0b1100 : op_sel_destination)) != 0;
}

// Data of more than 64 bits is read late, unless the instruction has a scalar offset or an image to read first.
std::optional<Access> late_data(const Step& step) {
  Format format = step.row().format;
  if (!step.is_vmem() || !step.has(flag::store) || format == Format::mimg)
    return std::nullopt;
  bool is_buffer = format == Format::mubuf || format == Format::mtbuf;
  std::optional<Access> data = step.source(is_buffer ? 3 : 2);
  return data && data->count > 2 && !(is_buffer && step.source(2)) ? data : std::nullopt;
}

bool is_wide_store(const Step& step) {
  return late_data(step).has_value();
}

bool has_long_address_list(const Step& step) {
  return step.row().format == Format::mimg && step.size >= 16;
}

// Second instructions.

bool uses_same_register(const Step& first, const Step& second) {
  return (second.is(s_getreg_b32) || sets_register(second)) && hardware_register(first) == hardware_register(second);
}

bool gets_wave_state(const Step& first, const Step& second) {
  constexpr unsigned status = 2, private_state = 4;
  unsigned number = hardware_register(second);
  return second.is(s_getreg_b32) && (number == private_state || (number == status && first.is(s_sethalt)));
}

bool returns_from_trap(const Step& /*first*/, const Step& second) {
  return second.is(s_rfe_b64);
}

bool is_vector(const Step& /*first*/, const Step& second) {
  return second.is_valu() || second.is_vmem_or_lds();
}

bool needs_m0_early(const Step& /*first*/, const Step& second) {
  return second.loads_into_lds() || second.instruction.modifiers.gds || second.has(flag::wave_sync) ||
         second.is(s_sendmsg, s_sendmsghalt, s_ttracedata, s_movrels_b32, s_movrels_b64, s_movreld_b32, s_movreld_b64,
                   ds_load_addtid_b32, ds_store_addtid_b32);
}

bool vmem_reads_scalar(const Step& first, const Step& second) {
  return second.is_vmem() &&
         llvm::any_of(first.results, [&](Access result) { return result.is_scalar() && second.reads(result); });
}

bool valu_reads_scalar(const Step& first, const Step& second) {
  return second.is_valu() && llvm::any_of(second.sources, [&](Access source) {
           return source.is_scalar() && source.place != Access::implied && first.writes(source);
         });
}

bool selects_lane(const Step& first, const Step& second) {
  std::optional<Access> lane = second.is(v_readlane_b32, v_writelane_b32) ? second.source(1) : std::nullopt;
  return lane && first.writes(*lane);
}

bool scales_by_vcc(const Step& first, const Step& second) {
  return second.is(v_div_fmas_f32, v_div_fmas_f64) && first.writes(vcc_mask);
}

bool reads_zero_flag(const Step& first, const Step& second) {
  auto names = [&](Operand flag) { return llvm::is_contained(second.instruction.sources, flag); };
  return second.is_valu() &&
         ((names(reg::vccz) && first.writes(vcc_mask)) || (names(reg::execz) && first.writes(exec_mask)));
}

bool is_dpp(const Step& /*first*/, const Step& second) {
  return is_dpp16(second.instruction.encoding);
}

// A lane that DPP leaves out keeps its value by reading the destination.
bool dpp_reads(const Step& first, const Step& second) {
  if (!is_dpp(first, second))
    return false;
  Dpp16Controls controls = Dpp16Controls::unpack(second.instruction.immediate);
  bool writes_all = controls.bound_control && controls.row_mask == 0xf && controls.bank_mask == 0xf;
  return reads_vector_result(first, second) || (!writes_all && overwrites_vector_result(first, second));
}

bool accesses_lane(const Step& /*first*/, const Step& second) {
  return second.is(v_readlane_b32, v_readfirstlane_b32, v_writelane_b32);
}

bool reads_lane(const Step& first, const Step& second) {
  return second.is(v_readlane_b32, v_readfirstlane_b32) && reads_vector_result(first, second);
}

bool other_valu_reads(const Step& first, const Step& second) {
  return second.is_valu() && !is_transcendental(second) && reads_vector_result(first, second);
}

bool valu_touches(const Step& first, const Step& second) {
  return second.is_valu() && (reads_vector_result(first, second) || overwrites_vector_result(first, second));
}

bool overwrites_data(const Step& first, const Step& second) {
  return second.is_valu() && second.writes(*late_data(first));
}

bool swaps_lanes(const Step& /*first*/, const Step& second) {
  return second.is(v_permlane16_swap_b32, v_permlane32_swap_b32);
}

bool swaps_result(const Step& first, const Step& second) {
  return swaps_lanes(first, second) && reads_vector_result(first, second);
}

bool has_odd_buffer_offset(const Step& /*first*/, const Step& second) {
  Format format = second.row().format;
  return (format == Format::mubuf || format == Format::mtbuf) && (second.instruction.immediate & 6) != 0;
}

// clang-format off
constexpr WaitStateRule rules[] = {
    fixed_rule<2, uses_same_register>(before_rdna, sets_register, "uses the hardware register set by"),
    fixed_rule<1, returns_from_trap>(before_rdna, sets_trap_status, "needs the trap status set by"),
    fixed_rule<2, is_vector>(before_rdna, sets_vskip, "depends on VSKIP, set by"),
    fixed_rule<1, needs_m0_early>(before_rdna, salu_writes_m0, "reads M0, written by"),
    fixed_rule<5, vmem_reads_scalar>(before_rdna, valu_writes_scalar, "reads a scalar result of"),
    fixed_rule<4, selects_lane>(before_rdna, valu_writes_scalar, "selects a lane by the result of"),
    fixed_rule<4, scales_by_vcc>(before_rdna, valu_writes_scalar, "reads VCC, written by"),
    fixed_rule<5, reads_zero_flag>(before_rdna, valu_writes_scalar, "reads VCCZ or EXECZ, changed by"),
    fixed_rule<5, is_dpp>(before_rdna, valu_writes_exec, "uses DPP under the EXEC written by"),
    fixed_rule<2, dpp_reads>(before_rdna, valu_writes_vector, "uses DPP on the result of"),
    fixed_rule<1, overwrites_data>(before_cdna3, is_wide_store, "overwrites the data of"),
    fixed_rule<2, overwrites_data>(cdna3_or_4, is_wide_store, "overwrites the data of"),
    fixed_rule<2, valu_reads_scalar>(cdna3_or_4, valu_writes_scalar, "reads a scalar result of"),
    fixed_rule<4, accesses_lane>(cdna3_or_4, valu_writes_exec, "accesses a lane under the EXEC written by"),
    fixed_rule<1, reads_lane>(cdna3_or_4, valu_writes_vector, "reads a lane of the result of"),
    fixed_rule<1, other_valu_reads>(cdna3_or_4, is_transcendental, "reads the result of the transcendental"),
    fixed_rule<1, valu_touches>(cdna3_or_4, shifts_result, "uses the partial or packed result of"),
    fixed_rule<4, swaps_lanes>(cdna3_or_4, valu_writes_exec, "swaps lanes under the EXEC written by"),
    fixed_rule<2, swaps_result>(cdna3_or_4, valu_writes_vector, "swaps lanes of the result of"),
    fixed_rule<1, has_odd_buffer_offset>(rdna1, has_long_address_list, "has bit 1 or 2 in its offset, and follows"),
    fixed_rule<1, gets_wave_state>(rdna4, sets_wave_state, "reads the state set by"),
};
// clang-format on

} // namespace

llvm::ArrayRef<WaitStateRule> general_rules() {
  return rules;
}

} // namespace lanec::amdgpu::check
