// The module stage that comes before the functions.
#pragma once

#include "amdgpu/codegen/module/call_graph.h"
#include "amdgpu/codegen/module/plan.h"
#include "amdgpu/codegen/module/settings.h"

namespace lanec::amdgpu {

ModulePlan plan_module(const mir::Module& module, const Settings& settings, const CallGraph& graph);

// Its steps that have a file of their own.
void plan_inputs(const mir::Symbol& function, const Settings& settings, FunctionPlan& plan);
void lay_out_lds(const mir::Module& module, const Chip& chip, const CallGraph& graph, ModulePlan& plan);

// The numbers of an attribute such as "1,256". Those that it lacks are zero.
std::array<uint32_t, 2> numeric_attribute(const mir::Symbol& function, llvm::StringRef key);

} // namespace lanec::amdgpu
