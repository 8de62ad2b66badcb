// The rules of a machine instruction, for the verifier: those of the codec, and the errata that restrict registers.
#include "amdgpu/codegen/final/machine_code.h"
#include "amdgpu/codegen/final/to_instruction.h"

namespace lanec::amdgpu {
namespace {

// Where v_mad_u64_u32 and v_mad_i64_i32 write part of their result before they have read all their sources.
constexpr bool wide_multiply_writes_early[family_count] = {false, false, false, false, true, false};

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
  if ((is(instruction, Opcode::v_mad_u64_u32) || is(instruction, Opcode::v_mad_i64_i32)) &&
      row_for(chip, wide_multiply_writes_early) && may_overwrite_source(instruction))
    return "on this chip the result must be early-clobber";
  return {};
}

} // namespace lanec::amdgpu
