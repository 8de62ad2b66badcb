// Translates everything in an LLVM module but the bodies of its functions.
#pragma once

#include "import/function_importer.h"
#include "mir/module.h"

namespace llvm {
class Module;
} // namespace llvm

namespace lanec::import {

struct ImportedModule {
  mir::Module module;
  SymbolMap symbols;
  FileMap files;
  Table<mir::SymbolId, const llvm::GlobalValue*> sources;
};

ImportedModule import_module(const llvm::Module& source, const mir::ModuleConventions& conventions);

} // namespace lanec::import
