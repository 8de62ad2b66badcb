// Gathers the lane functions into one table.
#include "amdgpu/sim/alu/lane_function.h"

#include <llvm/ADT/StringExtras.h>

namespace lanec::amdgpu::sim {

void LaneTable::add(llvm::StringRef names, llvm::StringRef suffix, LaneFunction function, u32 variant) {
  function.variant = variant;
  for (llvm::StringRef name : llvm::split(names, ' '))
    functions_[(name + suffix).str()] = function;
}

const LaneFunction* LaneTable::find(llvm::StringRef name) {
  static const LaneTable table = [] {
    LaneTable all;
    for (auto add_rows : {add_integer_functions, add_float_functions, add_conversions, add_comparisons,
                          add_division_steps, add_dot_products})
      add_rows(all);
    return all;
  }();
  auto found = table.functions_.find(name);
  return found == table.functions_.end() ? nullptr : &found->second;
}

} // namespace lanec::amdgpu::sim
