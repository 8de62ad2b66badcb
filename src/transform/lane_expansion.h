// For the expansions that depend on what is uniform and add control flow, and so have to run before the main analysis.
#pragma once

#include "mir/builder.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace lanec::transform {

// Whether an operand of the instruction at hand is the same in all its lanes.
using UniformityTest = llvm::function_ref<bool(const mir::Operand&)>;

// Replaces each candidate that is chosen by the values that `expand` builds. A function with no candidate isn't
// analysed.
void expand_by_uniformity(
    mir::Function& function, llvm::function_ref<bool(const mir::Instruction&)> is_candidate,
    llvm::function_ref<bool(const mir::Instruction&, UniformityTest)> is_chosen,
    llvm::function_ref<mir::OperandList(mir::Builder&, const mir::Instruction&, UniformityTest)> expand);

} // namespace lanec::transform
