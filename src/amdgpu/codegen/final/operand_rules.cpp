// The rules of a machine instruction, for the verifier: those of the codec, and the errata that restrict registers.
#include "amdgpu/codegen/final/machine_code.h"
#include "amdgpu/codegen/final/to_instruction.h"

namespace lanec::amdgpu {
namespace {

// Whether it writes part of its result before it has read all its sources.
bool writes_early(const Chip& chip, const mir::Instruction& instruction) {
  if (is(instruction, Opcode::v_mad_u64_u32) || is(instruction, Opcode::v_mad_i64_i32))
    return chip.has_wide_multiply_forwarding_bug;
  return row_of(instruction).has(flag::writes_early) && !row_of(instruction).has(flag::partial);
}

bool may_overwrite_source(const mir::Instruction& instruction) {
  const mir::Operand& result = instruction.result();
  return result.is_value() ? !result.has(mir::Operand::early_clobber) : any_overlaps(instruction.sources(), result);
}

} // namespace

llvm::StringRef Subtarget::broken_rule(const mir::Function&, const mir::Instruction& instruction) const {
  for (const mir::Operand& operand : instruction.operands())
    if (operand.is_physical() && operand.reg + operand.units > register_code_count)
      return "the register doesn't exist";
  Instruction converted;
  if (const char* problem = to_instruction(*this, instruction, converted))
    return problem;
  if (writes_early(chip, instruction) && may_overwrite_source(instruction))
    return "on this chip the result must be early-clobber";
  return {};
}

} // namespace lanec::amdgpu
