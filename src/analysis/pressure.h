// An estimate of how many registers of each bank generic code needs, at each instruction.
#pragma once

#include "mir/function.h"

namespace lanec::analysis {

// A value counts from its definition to its last use in the order of the blocks, and to the end of a loop that uses it.
// Needs: shaped loops, and values that have their banks.
class Pressure {
public:
  Pressure(const mir::Function& function, uint8_t bank);

  uint32_t highest() const { return highest_; }
  // The registers in use after each instruction of a block, as it was when this was made.
  std::span<uint32_t> in(mir::BlockId block) {
    return {after_.data() + starts_[block.index], after_.data() + starts_[block.index + 1]};
  }

private:
  std::vector<uint32_t> starts_;
  std::vector<uint32_t> after_;
  uint32_t highest_ = 0;
};

} // namespace lanec::analysis
