#include "mir/elements.h"

namespace lanec::mir {

// A tree, with one condition for each bit of the index.
Operand choose_element(Builder& builder, OperandList candidates, Operand index, unsigned first_bit) {
  for (unsigned bit = first_bit; candidates.size() > 1; ++bit) {
    Operand is_set = builder.compare(Predicate::ne, builder.bit_and(index, uint64_t{1} << bit), 0);
    size_t kept = 0;
    for (size_t pair = 0; pair < candidates.size(); pair += 2)
      candidates[kept++] = pair + 1 < candidates.size() ? builder.select(is_set, candidates[pair + 1], candidates[pair])
                                                        : candidates[pair];
    candidates.truncate(kept);
  }
  return candidates[0];
}

OperandList replace_element(Builder& builder, OperandList parts, Operand index, llvm::ArrayRef<Operand> element) {
  for (size_t part = 0; part < parts.size(); ++part) {
    Operand is_here = builder.compare(Predicate::eq, index, part / element.size());
    parts[part] = builder.select(is_here, element[part % element.size()], parts[part]);
  }
  return parts;
}

} // namespace lanec::mir
