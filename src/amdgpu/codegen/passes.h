// AMDGPU's own passes up to allocated machine code. pipeline.cpp has their order, and final/passes.h those that follow.
#pragma once

#include "mir/function.h"

namespace lanec::amdgpu {

// Reads the arguments that arrive in SGPRs as uniform values: a function's `inreg` ones, and a kernel's preloaded ones.
void take_scalar_arguments(mir::Function& function);

void promote_arrays(mir::Function& function);

// Keeps the top of the stack for each lane, in a function that has variable-size objects.
void expand_stack(mir::Function& function);

// Writes out the atomics that the chip lacks, and floating-point remainders. Both need loops.
void expand_loops(mir::Function& function);

// Leaves: only those reads and writes of an element that the hardware can index.
void expand_indexing(mir::Function& function);

// Loops over the different descriptors or call targets that lanes may have. Leaves: those operands uniform.
void add_waterfalls(mir::Function& function);

// Does an atomic on a uniform address once for the whole wave.
void combine_atomics(mir::Function& function);

// Simplifies, and replaces what has no instruction. Gives stack objects and LDS variables their addresses.
void lower(mir::Function& function);

// Computes again, with all lanes on, what whole-wave intrinsics ask for. Needs: shaped loops; no later pass may move or
// share computations.
void expand_whole_wave(mir::Function& function);

// Needs: shaped loops and one exit. Leaves: each value with a bank, which says what unit computes it; the immediate of
// each branch 1 if it diverges; and a per_lane_copy wherever a value outlives a divergent loop.
void assign_banks(mir::Function& function);

void merge_accesses(mir::Function& function);

// Leaves: the selected phase, with linear edges that are still the logical ones.
void select_instructions(mir::Function& function);

void fold_halves(mir::Function& function);
void build_descriptors(mir::Function& function);

// Orders the instructions of each block: for few registers, and then for early loads.
void schedule(mir::Function& function);

// Moves to AGPRs the values that must, or had better, be there.
void place_accumulators(mir::Function& function);

// Leaves: the wave's own control flow, and the masks of waiting lanes.
void linearize(mir::Function& function);

// Leaves: the allocated phase, with the registers that a function must preserve saved.
void allocate_registers(mir::Function& function);

// Lays out the frame, and turns copies, spills and pseudo-instructions into machine instructions.
void expand_pseudos(mir::Function& function);

// Shortens and removes instructions where their registers allow it.
void tidy_instructions(mir::Function& function);

// Removes empty blocks and needless branches. Leaves: blocks that fall through.
void tidy_branches(mir::Function& function);

// Bundles the vector instructions that can issue together.
void pair_instructions(mir::Function& function);

// Needs: finished code. Adds s_clause and s_delay_alu.
void add_hints(mir::Function& function);

} // namespace lanec::amdgpu
