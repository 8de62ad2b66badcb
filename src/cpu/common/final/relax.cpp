// Branch relaxation, for processors whose instructions are four bytes each and whose branches have delay slots.
#include "cpu/common/passes.h"
#include "cpu/common/processor.h"

namespace lanec::cpu {
namespace {

constexpr int64_t instruction_bytes = 4;

class Relaxer {
public:
  explicit Relaxer(Function& function)
      : function_(function), processor_(processor_of(function)), builder_(function), starts_(function.blocks.size()) {}

  // Growth can put further branches out of range. After a few rounds, those near the limit are taken along.
  void run() {
    int64_t reach = llvm::maxIntN(processor_.branch_bits) - instruction_bytes;
    constexpr unsigned exact_rounds = 4;
    for (unsigned round = 0; measure() > reach && relax(reach); ++round)
      if (round >= exact_rounds)
        reach /= 2;
  }

private:
  int64_t size_of(InstructionId id) const { return instruction_bytes * processor_.form_of(function_[id]).length; }

  int64_t measure() {
    int64_t position = 0;
    for (BlockId block : function_.block_ids()) {
      starts_[block] = position;
      for (InstructionId id : function_[block].instructions)
        position += size_of(id);
    }
    return position;
  }

  bool relax(int64_t reach) {
    bool changed = false;
    for (BlockId block : function_.block_ids()) {
      int64_t position = starts_[block];
      std::span<const InstructionId> former = builder_.rebuild(block);
      for (size_t index = 0; index < former.size(); position += size_of(former[index++])) {
        const Instruction& branch = function_[former[index]];
        bool has_target = (processor_.has(branch, conditional) || branch.is(processor_.common.jump)) &&
                          branch.sources().back().kind == Operand::Kind::block;
        if (!has_target || std::abs(starts_[branch.sources().back().block()] - position) <= reach) {
          builder_.append(former[index]);
          continue;
        }
        lengthen(former[index], former[index + 1]);
        position += size_of(former[index++]);
        changed = true;
      }
    }
    return changed;
  }

  // The slot's instruction runs on both paths, as before. The far jump brings its own slot.
  void lengthen(InstructionId id, InstructionId slot) {
    Instruction& branch = function_[id];
    InstructionId far_jump = function_.create(processor_.common.far_jump, {}, branch.sources().back());
    if (processor_.has(branch, conditional)) {
      branch.immediate ^= 1;
      branch.sources().back() = reference_to(Reference::distance, i32(size_of(id) + size_of(slot) + size_of(far_jump)));
      builder_.append(id);
    } else {
      function_[slot].flags &= ~bundled;
    }
    builder_.append(slot);
    builder_.append(far_jump);
  }

  Function& function_;
  const Processor& processor_;
  Builder builder_;
  Table<BlockId, int64_t> starts_;
};

} // namespace

void relax_branches(Function& function) {
  Relaxer(function).run();
}

} // namespace lanec::cpu
