// Proves that an allocation is right, without trusting the allocator's own records: it follows what each register and
// slot holds along all paths, and requires every operand to find its value in its register.
#pragma once

#include "regalloc/assignment.h"

namespace lanec::regalloc {

// Needs: operands that still name their values, and the edges' moves not yet inserted. `slot_of` gives the slot of a
// phi that has no register.
void check_allocation(const Liveness& liveness, const BankRules& rules, const Assignment& assignment,
                      llvm::function_ref<mir::SlotId(mir::ValueId)> slot_of);

} // namespace lanec::regalloc
