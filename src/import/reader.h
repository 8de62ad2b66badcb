// Reads and verifies LLVM IR, as text or as bitcode.
#pragma once

#include "import/source_module.h"

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace lanec::import {

// The module gets the chosen triple and that triple's data layout, whatever it states itself.
std::unique_ptr<llvm::Module> read_module(llvm::MemoryBufferRef input, llvm::LLVMContext& context,
                                          TripleChooser choose_triple);

// Refuses invalid IR. Invalid debug information is only dropped.
void verify_module(llvm::Module& module);

} // namespace lanec::import
