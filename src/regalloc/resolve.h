// The steps between the scan and plain physical code.
#pragma once

#include "regalloc/assignment.h"

namespace lanec::regalloc {

// Works out the moves that make the two ends of each edge agree.
void resolve_edges(const Liveness& liveness, const BankRules& rules, Assignment& assignment);

// Stores each value that has a slot after each of its definitions.
void store_at_definitions(const Liveness& liveness, Assignment& assignment);

// Lets values that are never alive together have one slot. Returns the new slot of each old one, from `first` on.
Table<mir::SlotId, mir::SlotId> share_slots(const Liveness& liveness, const BankRules& rules, Assignment& assignment,
                                            size_t first);

// Puts the moves of each edge into the code.
void insert_edge_code(const Liveness& liveness, const BankRules& rules, const Assignment& assignment);

} // namespace lanec::regalloc
