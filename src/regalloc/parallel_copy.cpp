#include "regalloc/parallel_copy.h"

namespace lanec::regalloc {

using namespace mir;

// A copy has at most as many moves as a bank has registers, so the quadratic search is bounded.
void order_copy(const Instruction& copy, llvm::SmallVectorImpl<CopyStep>& steps) {
  llvm::SmallVector<CopyStep, 16> waiting;
  for (auto [target, source] : llvm::zip(copy.definitions(), copy.sources()))
    if (!source.is_undefined() && !source.same_as(target))
      waiting.push_back({target.reg, source});
  llvm::sort(waiting, [](const CopyStep& a, const CopyStep& b) { return a.target < b.target; });

  while (!waiting.empty()) {
    size_t count = waiting.size();
    for (size_t index = 0; index < waiting.size();) {
      Register target = waiting[index].target;
      if (llvm::any_of(waiting, [&](const CopyStep& other) { return other.source.overlaps(target, 1); })) {
        ++index;
        continue;
      }
      steps.push_back(waiting[index]);
      waiting.erase(waiting.begin() + index);
    }
    if (waiting.size() < count)
      continue;
    // Only cycles are left. A swap finishes one move, and leaves the target's old value in the source.
    CopyStep swap = waiting.pop_back_val();
    steps.push_back({swap.target, swap.source, true});
    for (CopyStep& other : waiting)
      if (other.source.overlaps(swap.target, 1))
        other.source = swap.source;
    llvm::erase_if(waiting, [](const CopyStep& other) { return other.source.overlaps(other.target, 1); });
  }
}

} // namespace lanec::regalloc
