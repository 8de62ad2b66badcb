// Gives the operands of inline assembly their banks and registers. constraints.h has their order.
#pragma once

#include "amdgpu/codegen/select/emitter.h"

namespace lanec::amdgpu {

// Marks an operand that is selected in a VGPR, like all that is not scalar, and that must move to an AGPR.
inline constexpr mir::Operand::Flag for_accumulator = mir::Operand::preferred;

// Takes the words of all inputs, and returns those of all outputs.
mir::OperandList select_assembly(Emitter& emitter, const mir::Instruction& statement,
                                 llvm::ArrayRef<mir::Operand> words);

// Needs: selected code. Leaves: no operand marked `for_accumulator`.
void place_assembly_operands(mir::Function& function);

} // namespace lanec::amdgpu
