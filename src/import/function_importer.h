// Translates the bodies of LLVM functions into generic machine IR.
#pragma once

#include "mir/function.h"

#include <llvm/ADT/DenseMap.h>

namespace llvm {
class DIFile;
class Function;
class GlobalValue;
} // namespace llvm

namespace lanec::import {

using SymbolMap = llvm::DenseMap<const llvm::GlobalValue*, mir::SymbolId>;
using FileMap = llvm::DenseMap<const llvm::DIFile*, uint32_t>; // to indices of Module::source_files

// One serves a thread for a whole module, and keeps its memory from one function to the next.
class FunctionImporter {
public:
  FunctionImporter(const SymbolMap& symbols, const FileMap& files);
  ~FunctionImporter();

  // Fills `function`, which has just been reset.
  void run(const llvm::Function& source, mir::Function& function);

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace lanec::import
