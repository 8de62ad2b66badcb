// Combining the operands of a wave's active lanes with a generic opcode.
#pragma once

#include "mir/builder.h"

namespace lanec::amdgpu {

mir::Operand identity_of(mir::Op opcode, mir::Type type);
mir::Operand active_lanes(mir::Builder& builder);

// The total of `count` equal operands, of which there is at least one. Subtractions start from zero.
mir::Operand repeat(mir::Builder& builder, mir::Op opcode, mir::Operand operand, mir::Operand count);

// The total over the active lanes. It may add blocks.
mir::Operand reduce_lanes(mir::Builder& builder, mir::Op opcode, mir::Operand operand, bool is_uniform);

} // namespace lanec::amdgpu
