// Merges neighbouring loads and stores. There is one record for each access, and the target has a rule for each class.
#pragma once

#include "mir/builder.h"

namespace lanec::transform {

struct Access {
  mir::InstructionId id;
  mir::Operand base; // of kind `none` if the address is a constant
  int64_t offset = 0;
  uint32_t size = 0;
  uint32_t position = 0; // in the block
  llvm::Align alignment;
  uint8_t kind = 0; // the target's class of access; 0 if it is not to be merged
  bool is_store = false;

  int64_t end() const { return offset + size; }
};

class MergeRules {
public:
  virtual ~MergeRules() = default;

  virtual uint8_t classify(const mir::Function& function, const mir::Instruction& access) const = 0;
  // Whether one access may have this size and alignment, if it is to skip `gap` bytes in its middle.
  virtual bool allows(const Access& merged, uint32_t gap) const = 0;
  // The opcode that does two accesses which don't touch, or Op::copy. It takes the first one's address, and the
  // distance to the second as its immediate.
  virtual mir::Op paired_opcode(const Access& first, const Access& second) const = 0;
};

// Needs: generic code whose values have their banks. A load moves up to its partner and a store moves down, across
// whatever analysis::may_reorder allows.
void merge_accesses(mir::Function& function, const MergeRules& rules);

} // namespace lanec::transform
