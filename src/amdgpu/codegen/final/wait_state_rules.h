// The pairs of instructions that need other instructions, or nops, between them.
#pragma once

#include "amdgpu/codegen/final/machine_code.h"

namespace lanec::amdgpu {

// A bit for each row of the table.
using RuleSet = uint64_t;

// What the table says about one chip.
class WaitStateRules {
public:
  explicit WaitStateRules(const Chip& chip);

  struct Roles {
    RuleSet as_first = 0;
    RuleSet as_second = 0;
    uint8_t reach = 0; // the most wait states that any later instruction can need after this one
  };

  bool is_empty() const { return active_ == 0; }
  Roles roles_of(const mir::Instruction& instruction, bool follows_accumulator_move) const;

  // How many wait states must lie between two instructions, of which `shared` are the rules that both have a role in.
  unsigned wait_states(RuleSet shared, const mir::Instruction& first, const mir::Instruction& second) const;

private:
  const Chip& chip_;
  unsigned column_;
  RuleSet active_ = 0;
  std::array<Roles, 32> by_class_{};
};

bool is_accumulator_move(const mir::Instruction& instruction);

// The rows for MFMA instructions, whose counts depend on how many passes they take.
unsigned wait_states_after_matrix(const Chip& chip, const mir::Instruction& first, const mir::Instruction& second);

} // namespace lanec::amdgpu
