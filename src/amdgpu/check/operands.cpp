// The rules that one instruction can break by itself: those of its encoding, and the errata of single opcodes.
#include "amdgpu/check/checks.h"
#include "amdgpu/check/counters.h"
#include "amdgpu/isa/rules.h"

namespace lanec::amdgpu::check {
namespace {

using enum Opcode;

const char* encoding_problem(const Routine& routine, const Step& step) {
  if (step.second)
    return dual_problem(routine.chip, routine.wave_size, step.instruction, *step.second);
  // The hardware ignores the modifiers that an opcode has no use for.
  Instruction instruction = step.instruction;
  Modifiers allowed = allowed_modifiers(routine.chip, instruction.opcode, instruction.encoding);
  instruction.modifiers = Modifiers::from_word(instruction.modifiers.word() & allowed.word());
  return operand_problem(routine.chip, routine.wave_size, instruction);
}

bool overwrites_unread_source(const Chip& chip, const Step& step) {
  bool multiplies = chip.has_wide_multiply_forwarding_bug && step.is(v_mad_u64_u32, v_mad_i64_i32);
  if (!multiplies && !step.is(v_qsad_pk_u16_u8, v_mqsad_pk_u16_u8, v_mqsad_u32_u8))
    return false;
  return llvm::any_of(step.sources, [&](Access source) {
    // Code that wants only the low half of the sum leaves the addend's high half undefined.
    return source.is_vector() && step.writes(multiplies ? Access{source.first} : source);
  });
}

// gfx90a misreads the amount of a 64-bit shift from the last VGPR that the wave has.
bool shifts_by_last_register(const Routine& routine, const Step& step) {
  if (routine.chip.family != Family::gfx90a || !step.is(v_lshlrev_b64, v_lshrrev_b64, v_ashrrev_i64) ||
      !routine.is_kernel())
    return false;
  unsigned count = 8 * (routine.function.kernel->descriptor.get(descriptor_field::vgpr_blocks) + 1);
  return count <= 256 && step.instruction.sources[0] == reg::vgpr(count - 1);
}

bool frees_vgprs_unprepared(const Routine& routine, const Step& step) {
  constexpr int free_vgprs = 3;
  return routine.chip.family >= Family::gfx11 && step.is(s_sendmsg) && step.instruction.immediate == free_vgprs &&
         (step.is_target || !step.previous()->is(s_nop));
}

bool overtakes_wave_sync(const Chip& chip, const Step& step) {
  return step.previous() && step.previous()->has(flag::wave_sync) && Limits(chip, step)[Counter::lds] != 0;
}

const char* erratum(const Routine& routine, const Step& step) {
  const Chip& chip = routine.chip;
  if (overwrites_unread_source(chip, step))
    return "the result is written before every source has been read, so it may overlap none";
  if (shifts_by_last_register(routine, step))
    return "the amount of a 64-bit shift is misread from the wave's last VGPR";
  if (chip.has_branch_offset_bug && step.has(flag::branch) && !step.is(s_call_b64) && step.instruction.immediate == 63)
    return "a branch by 63 dwords goes astray";
  if (overtakes_wave_sync(chip, step))
    return "a global wave synchronization needs a wait for lgkmcnt(0) straight after it";
  if (frees_vgprs_unprepared(routine, step))
    return "the message that frees the VGPRs needs an s_nop before it";
  return nullptr;
}

} // namespace

void check_operands(const Routine& routine, Report& report) {
  for (const Step& step : routine.steps) {
    if (!step.is_reachable || step.unit == Unit::unknown)
      continue;
    if (const char* problem = encoding_problem(routine, step))
      report.add(routine, step, Topic::operands, problem);
    if (const char* problem = erratum(routine, step))
      report.add(routine, step, Topic::hazard, problem);
  }
}

} // namespace lanec::amdgpu::check
