// Turns the constants that initialize variables into bytes and addresses.
#pragma once

#include "import/function_importer.h"
#include "mir/module.h"

namespace llvm {
class Constant;
class DataLayout;
class Type;
} // namespace llvm

namespace lanec::import {

struct ConstantContext {
  const llvm::DataLayout& layout;
  const SymbolMap& symbols;
  uint32_t spaces_with_all_ones_null;
  bool has_distances = false;
};

// A symbol's address plus an offset; without a symbol, a plain number.
struct ConstantAddress {
  mir::SymbolId symbol;
  uint64_t offset = 0;
};

// Refuses a value that has no symbol, such as an intrinsic.
mir::SymbolId symbol_of(const llvm::GlobalValue& value, const SymbolMap& symbols);

// The bytes that a variable of the type takes. Refuses a size that no address space could hold.
uint64_t checked_size(llvm::Type* type, const llvm::DataLayout& layout);

// Of a pointer or an integer.
ConstantAddress evaluate_address(const llvm::Constant& constant, const ConstantContext& context);

mir::Initializer import_initializer(const llvm::Constant& constant, const ConstantContext& context);

} // namespace lanec::import
