// Read-modify-write operations written out as arithmetic and compare-exchange loops.
#pragma once

#include "mir/builder.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace lanec::mir {

// The binary opcode of an operation that is just that, or else Op::copy.
Op opcode_of(AtomicOperation operation);

// What the operation leaves in memory. Integers of fewer than 32 bits have unspecified high bits.
Operand updated_value(Builder& builder, AtomicOperation operation, Operand old, Operand operand, unsigned bits);

// Replaces the integer at an address by `update` of it, atomically, and returns the old one.
Operand update_with_compare_exchange(Builder& builder, Operand address, const MemoryOperand& memory,
                                     llvm::function_ref<Operand(Operand)> update);

// The same, where `access` builds the load and the compare_exchange from all but their address.
using AccessBuilder =
    llvm::function_ref<void(Op opcode, Operand result, llvm::ArrayRef<Operand> data, const MemoryOperand& memory)>;
Operand update_with_compare_exchange(Builder& builder, AccessBuilder access, const MemoryOperand& memory,
                                     llvm::function_ref<Operand(Operand)> update);

} // namespace lanec::mir
