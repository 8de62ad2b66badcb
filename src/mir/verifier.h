// Checks a function against the rules of its phase, which docs/machine-ir.md lists.
#pragma once

#include "mir/function.h"

namespace lanec::mir {

// Calls internal_error with the first rule that is broken, and the block and the instruction that break it.
void verify_function(const Function& function);

// The rule that an instruction with a generic opcode breaks in its operands' widths or its immediate, or null.
// Its operand counts must be the opcode's.
const char* broken_generic_rule(const Function& function, const Instruction& instruction);

// The same for any instruction's memory operand.
const char* broken_memory_rule(const Function& function, const Instruction& instruction);

} // namespace lanec::mir
