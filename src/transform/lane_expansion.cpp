#include "transform/lane_expansion.h"

#include "analysis/uniformity.h"
#include "mir/edges.h"
#include "transform/passes.h"

namespace lanec::transform {

using namespace mir;

void expand_by_uniformity(Function& function, llvm::function_ref<bool(const Instruction&)> is_candidate,
                          llvm::function_ref<bool(const Instruction&, UniformityTest)> is_chosen,
                          llvm::function_ref<OperandList(Builder&, const Instruction&, UniformityTest)> expand) {
  auto has_candidate = [&](const Block& block) {
    return llvm::any_of(block.instructions, [&](InstructionId id) { return is_candidate(function[id]); });
  };
  if (llvm::none_of(function.blocks, has_candidate))
    return;
  make_reducible(function);
  unify_exits(function);
  shape_loops(function);
  analysis::Loops loops(function);
  analysis::Uniformity uniformity(function, loops);
  auto test_in = [&](BlockId block) {
    return [&, block](const Operand& source) {
      return !uniformity.is_divergent(source) && !uniformity.outlives_loop(source, block);
    };
  };
  expand_with_blocks(
      function,
      [&](const Instruction& instruction, BlockId block) {
        return is_candidate(instruction) && is_chosen(instruction, test_in(block));
      },
      [&](Builder& builder, const Instruction& instruction, BlockId block) {
        return expand(builder, instruction, test_in(block));
      });
  sort_blocks(function);
}

} // namespace lanec::transform
