// The passes that all CPUs share, and the pipeline that a target makes of them and its own.
#pragma once

#include "cpu/common/instruction.h"

namespace lanec::cpu {

struct OwnPasses {
  void (*select)(Function& function);
  llvm::ArrayRef<Pass> before_frame; // on allocated code
  llvm::ArrayRef<Pass> after_frame;  // on machine instructions, in their final order of blocks
};

std::vector<Pass> make_pipeline(const OwnPasses& own);

// Writes out what takes new blocks: missing atomics, and the copies of byval arguments.
void expand_loops(Function& function);

// Simplifies, and rewrites what the processor has no instruction for: wide integers, helper calls, misaligned
// accesses, and stack objects of variable size or great alignment.
void lower(Function& function);

// Turns a branch on a conjunction or a disjunction into two, and gives a call before a shared return its own.
void shape_branches(Function& function);

void allocate_registers(Function& function);

// Lays the frame out, and writes the prologue, the epilogues, copies, spills and the addresses of slots.
void expand_pseudos(Function& function);

// Orders the blocks, leads branches past empty ones, and lets control fall through where it can.
void place_blocks(Function& function);

// Gives each branch, call and return the instruction that runs in its shadow: a nop, unless an earlier one is safe.
void fill_delay_slots(Function& function);

// Needs: every instruction in place. Replaces the branches that don't reach their targets.
void relax_branches(Function& function);

} // namespace lanec::cpu
