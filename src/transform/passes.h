// The passes on generic machine IR that any target may list. All leave the blocks in reverse postorder.
#pragma once

#include "mir/function.h"

namespace lanec::transform {

// Deletes unreachable blocks, and puts the others in reverse postorder.
void sort_blocks(mir::Function& function);

// Folds branches that can go only one way, and joins blocks that always run together.
void simplify_control_flow(mir::Function& function);

// Folds constants and identities, narrows by known and demanded bits, reuses equal computations, and moves constant
// terms of addresses to the end, where an access can take them.
void simplify(mir::Function& function);

// Deletes what no effect depends on.
void remove_dead_code(mir::Function& function);

// Gives every cycle a single entry.
void make_reducible(mir::Function& function);

// Leaves one block that returns, which every block can reach.
void unify_exits(mir::Function& function);

// Needs: a reducible graph. Leaves: each loop with a preheader and one latch that is in no inner loop; and an order in
// which a loop's blocks are together, as are the blocks that any one dominates within a loop.
void shape_loops(mir::Function& function);

// Needs: shaped loops. Moves computations that are the same in every iteration to the preheader.
void hoist_invariants(mir::Function& function);

// Marks the loads of a kernel that none of its stores can come before.
void find_unclobbered_loads(mir::Function& function);

} // namespace lanec::transform
