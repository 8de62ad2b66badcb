// The intrinsics that the target imports by itself. Each function returns nothing for a name that it doesn't know, and
// refuses a call that it knows but can't compile. The names have no "amdgcn." in front.
#pragma once

#include "amdgpu/codegen/subtarget.h"
#include "mir/intrinsic_call.h"

#include <llvm/ADT/Twine.h>

namespace lanec::amdgpu {

using ImportedWords = std::optional<mir::OperandList>;

// Those that are one machine instruction: the rows of table.def.
ImportedWords import_direct(mir::Builder& builder, const mir::IntrinsicCall& call, llvm::StringRef name);

// Those that take a few instructions, or other intrinsics.
ImportedWords import_composed(mir::Builder& builder, const mir::IntrinsicCall& call, llvm::StringRef name);

// Buffers and images.
ImportedWords import_resource_access(mir::Builder& builder, const mir::IntrinsicCall& call, llvm::StringRef name);

mir::MemoryOperand record_of_load_to_lds(const mir::IntrinsicCall& call, uint32_t bytes, uint32_t policy);

// "the intrinsic NAME is not supported", and the reason.
[[noreturn]] void refuse_call(const mir::IntrinsicCall& call, const llvm::Twine& reason);
[[noreturn]] void refuse_on_chip(const mir::IntrinsicCall& call, const Chip& chip);

} // namespace lanec::amdgpu
