// Where values are defined and used.
#pragma once

#include "mir/function.h"

namespace lanec::analysis {

// How often each value is a source.
Table<mir::ValueId, uint32_t> count_uses(const mir::Function& function);

Table<mir::ValueId, mir::BlockId> defining_blocks(const mir::Function& function);

// The instructions that read each value.
class Users {
public:
  explicit Users(const mir::Function& function);

  llvm::ArrayRef<mir::InstructionId> of(mir::ValueId value) const {
    return {users_.data() + first_[value.index], users_.data() + first_[value.index + 1]};
  }

private:
  std::vector<uint32_t> first_;
  std::vector<mir::InstructionId> users_;
};

} // namespace lanec::analysis
