#include "amdgpu/codegen/pipeline.h"

#include "amdgpu/codegen/assembly/expand.h"
#include "amdgpu/codegen/assembly/select.h"
#include "amdgpu/codegen/final/passes.h"
#include "amdgpu/codegen/passes.h"
#include "transform/passes.h"
#include "transform/sink.h"

namespace lanec::amdgpu {

llvm::ArrayRef<mir::Pass> pipeline() {
  // clang-format off
  static constexpr mir::Pass passes[] = {
      {"take-scalar-arguments", take_scalar_arguments},
      {"promote-arrays",        promote_arrays, 1},
      {"expand-stack",          expand_stack},
      {"expand-loops",          expand_loops},
      {"expand-indexing",       expand_indexing},
      {"add-waterfalls",        add_waterfalls},
      {"combine-atomics",       combine_atomics, 1},
      {"lower",                 lower},
      {"simplify-control-flow", transform::simplify_control_flow},
      {"make-reducible",        transform::make_reducible},
      {"unify-exits",           transform::unify_exits},
      {"shape-loops",           transform::shape_loops},
      {"remove-dead-code",      transform::remove_dead_code},
      {"hoist-invariants",      transform::hoist_invariants, 1},
      {"sink",                  transform::sink_computations, 2},
      {"expand-whole-wave",     expand_whole_wave},
      {"find-unclobbered",      transform::find_unclobbered_loads, 1},
      {"assign-banks",          assign_banks},
      {"merge-accesses",        merge_accesses, 1},
      {"select",                select_instructions},
      {"fold-halves",           fold_halves, 1},
      {"build-descriptors",     build_descriptors, 1},
      {"schedule",              schedule, 2},
      {"place-accumulators",    place_accumulators},
      {"place-assembly",        place_assembly_operands},
      {"linearize",             linearize},
      {"allocate",              allocate_registers},
      {"expand-pseudos",        expand_pseudos},
      {"tidy-instructions",     tidy_instructions, 1},
      {"tidy-branches",         tidy_branches},
      {"pair-instructions",     pair_instructions, 2},
      {"expand-assembly",       expand_assembly},
      {"memory-model",          apply_memory_model},
      {"waits",                 insert_waits},
      {"hazards",               resolve_hazards},
      {"hints",                 add_hints, 2},
  };
  // clang-format on
  return passes;
}

} // namespace lanec::amdgpu
