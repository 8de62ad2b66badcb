#include "cpu/common/passes.h"
#include "transform/passes.h"

namespace lanec::cpu {

std::vector<Pass> make_pipeline(const OwnPasses& own) {
  // clang-format off
  std::vector<Pass> passes = {
      {"expand-loops",          expand_loops},
      {"lower",                 lower},
      {"simplify-control-flow", transform::simplify_control_flow},
      {"remove-dead-code",      transform::remove_dead_code},
      {"shape-branches",        shape_branches, 1},
      {"make-reducible",        transform::make_reducible},
      {"shape-loops",           transform::shape_loops},
      {"select",                own.select},
      {"allocate",              allocate_registers},
  };
  llvm::append_range(passes, own.before_frame);
  passes.push_back({"expand-pseudos", expand_pseudos});
  passes.push_back({"place-blocks",   place_blocks});
  llvm::append_range(passes, own.after_frame);
  // clang-format on
  return passes;
}

} // namespace lanec::cpu
