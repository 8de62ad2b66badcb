// Which values and branches are the same for all active lanes of a wave.
#pragma once

#include "analysis/reconvergence.h"
#include "analysis/users.h"

#include <optional>

namespace lanec::analysis {

// Needs: generic code in the order of transform::shape_loops.
class Uniformity {
public:
  Uniformity(const mir::Function& function, const Loops& loops);

  bool is_divergent(const mir::Operand& operand) const {
    return operand.is_value() && is_divergent_[operand.value()] != 0;
  }
  bool branch_diverges(mir::BlockId block) const { return branch_diverges_[block] != 0; }
  // Whether a use sees the value as each lane left it in a loop.
  bool outlives_loop(const mir::Operand& operand, mir::BlockId use) const {
    return operand.is_value() && reconvergence.leaves_divergent_loop(block_of[operand.value()], use);
  }

  Reconvergence reconvergence;
  Table<mir::ValueId, mir::BlockId> block_of;

private:
  bool sweep(bool all_branches_diverge);
  bool is_source_of_divergence(const mir::Instruction& instruction, mir::BlockId block) const;
  void visit(const mir::Instruction& instruction, mir::BlockId block);
  void spread_from_back_edge(mir::BlockId latch, mir::BlockId header);
  bool mark(const mir::Instruction& instruction);

  const mir::Function& function_;
  Table<mir::ValueId, uint8_t> is_divergent_;
  Table<mir::BlockId, uint8_t> branch_diverges_;
  std::optional<Users> users_;
  bool must_repeat_ = false;
};

} // namespace lanec::analysis
