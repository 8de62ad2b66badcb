// Copies between registers of any two kinds.
#pragma once

#include "amdgpu/codegen/subtarget.h"
#include "mir/builder.h"
#include "regalloc/parallel_copy.h"

namespace lanec::amdgpu {

// Nothing that it emits needs a free register or changes SCC.
class Copier {
public:
  explicit Copier(mir::Builder& builder);

  void copy_in_parallel(const mir::Instruction& copy);
  void move(const mir::Operand& result, const mir::Operand& source);

private:
  void emit(Opcode opcode, llvm::ArrayRef<mir::Operand> results, llvm::ArrayRef<mir::Operand> sources);
  void swap(const mir::Operand& a, const mir::Operand& b);
  void move_to_agpr(const mir::Operand& result, const mir::Operand& source);
  bool widen_last_move(const mir::Operand& result, const mir::Operand& source, Opcode narrow, Opcode wide);

  mir::Builder& builder_;
  mir::Function& function_;
  const Chip& chip_;
  llvm::SmallVector<regalloc::CopyStep, 16> steps_;
};

} // namespace lanec::amdgpu
