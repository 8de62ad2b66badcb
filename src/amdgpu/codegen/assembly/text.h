// Puts the registers and numbers of its operands into the text of inline assembly.
#pragma once

#include "amdgpu/codegen/assembly/constraints.h"

namespace lanec::amdgpu {

// What the allocator has made of each output and input. Of one that is staged, this is the SGPRs that hold its value.
llvm::SmallVector<mir::Operand, 6> places_of(const Constraints& constraints, const mir::Instruction& statement);

// `unique` stands for ${:uid}.
std::string fill_in(const mir::Function& function, const mir::Instruction& statement, const Constraints& constraints,
                    unsigned unique);

// Whether it holds nothing but comments.
bool is_blank(llvm::StringRef text);

} // namespace lanec::amdgpu
