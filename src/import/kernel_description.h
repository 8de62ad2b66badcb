// Imports what a runtime must know to launch a kernel: the layout of its arguments, and OpenCL's notes.
#pragma once

#include "import/function_importer.h"
#include "mir/module.h"

namespace llvm {
class Module;
} // namespace llvm

namespace lanec::import {

// For any function; a kernel's are also laid out and described.
void import_parameters(const llvm::Function& function, mir::Symbol& symbol);

mir::KernelHints import_kernel_hints(const llvm::Function& kernel, const SymbolMap& symbols);

// The language version and the formats of printf.
void import_opencl_notes(const llvm::Module& source, mir::Module& module);

} // namespace lanec::import
