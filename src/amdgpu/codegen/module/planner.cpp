// Settles each function's workgroup size, floating-point modes and register limits from its attributes.
#include "amdgpu/codegen/module/planner.h"

#include "amdgpu/codegen/module/occupancy.h"
#include "amdgpu/codegen/subtarget.h"

#include <llvm/ADT/FloatingPointMode.h>

namespace lanec::amdgpu {
namespace {

using mir::Symbol;

constexpr uint32_t largest_workgroup = 1024;
// Attributes that ask for fewer registers than these are met as far as the code allows. Calls have fixed places up to
// s34 and v31, and need callee-saved registers beyond them.
constexpr unsigned fewest_vgprs = 12;
constexpr unsigned fewest_sgprs = 26;
constexpr unsigned fewest_vgprs_with_calls = 64;
constexpr unsigned fewest_sgprs_with_calls = 64;

void check_symbol(const mir::Module& module, const Symbol& symbol) {
  if (symbol.foreign_convention != 0 && (symbol.is_defined || symbol.is_used))
    refuse_symbol(symbol,
                  "calling convention " + llvm::Twine(symbol.foreign_convention) +
                      " is not supported: only compute kernels and ordinary functions are, not graphics shaders");
  for (mir::SymbolId callee : symbol.callees)
    if (module.symbols[callee].kind == Symbol::Kind::kernel)
      refuse_symbol(symbol, "it calls the kernel '" + module.symbols[callee].name + "'");
  constexpr uint8_t spaces[] = {space::flat, space::global, space::local, space::constant, space::constant32};
  if ((symbol.is_defined || symbol.is_used) && !llvm::is_contained(spaces, symbol.address_space))
    refuse_symbol(symbol,
                  "symbols in address space " + llvm::Twine(unsigned{symbol.address_space}) + " are not supported");
}

void plan_workgroup(const Symbol& function, FunctionPlan& plan) {
  auto [smallest, largest] = numeric_attribute(function, "amdgpu-flat-work-group-size");
  if (largest > largest_workgroup)
    refuse_symbol(function, "it asks for workgroups of " + llvm::Twine(largest) + " work-items; the limit is " +
                                llvm::Twine(largest_workgroup));
  plan.largest_workgroup = smallest != 0 && smallest <= largest ? largest : largest_workgroup;
  plan.largest_work_item_id.fill(plan.largest_workgroup - 1);
  if (const auto& required = function.hints.required_workgroup_size)
    for (auto [id, size] : llvm::zip(plan.largest_work_item_id, *required))
      if (size != 0)
        id = std::min(size, largest_workgroup) - 1;
}

// The hardware keeps the sign of what it flushes, so any other request gets denormals.
DenormMode hardware_mode(llvm::DenormalMode mode) {
  bool flushes_results = mode.Output == llvm::DenormalMode::PreserveSign;
  bool flushes_sources = mode.Input == llvm::DenormalMode::PreserveSign;
  if (flushes_results)
    return flushes_sources ? DenormMode::flush_both : DenormMode::flush_results;
  return flushes_sources ? DenormMode::flush_sources : DenormMode::keep;
}

void plan_float_modes(const Symbol& function, FunctionPlan& plan) {
  llvm::StringRef general = function.attribute("denormal-fp-math").value_or("");
  llvm::DenormalMode f64 = llvm::parseDenormalFPAttribute(general);
  llvm::DenormalMode f32 = llvm::parseDenormalFPAttribute(function.attribute("denormal-fp-math-f32").value_or(general));
  plan.f32_denormal_mode = hardware_mode(f32);
  plan.f64_denormal_mode = hardware_mode(f64);
  plan.keeps_f32_denormals = plan.f32_denormal_mode != DenormMode::flush_both;
  plan.keeps_f64_denormals = plan.f64_denormal_mode != DenormMode::flush_both;
  // A kernel starts in the mode of its descriptor, so only other functions can be in doubt.
  plan.has_dynamic_denormal_mode = !plan.is_kernel && llvm::is_contained({f32.Input, f32.Output, f64.Input, f64.Output},
                                                                         llvm::DenormalMode::Dynamic);
  plan.ieee_mode = function.attribute("amdgpu-ieee") != "false";
  plan.dx10_clamp = function.attribute("amdgpu-dx10-clamp") != "false";
}

// Where AGPRs and VGPRs share a file, VGPRs come first, apart from the AGPRs that the attribute asks for.
void share_with_accumulators(const Symbol& function, const Chip& chip, unsigned total, unsigned fewest,
                             FunctionPlan& plan) {
  constexpr unsigned granule = 4;
  auto [least, most] = numeric_attribute(function, "amdgpu-agpr-alloc");
  if (chip.has_separate_agpr_file()) {
    plan.vector_limit = plan.accumulator_limit = total;
    return;
  }
  unsigned reserved =
      std::min<uint64_t>(llvm::alignTo(least, granule), std::min<unsigned>(total, chip.addressable_agprs));
  plan.vector_limit = std::clamp<unsigned>(total - reserved, fewest, chip.addressable_vgprs);
  uint64_t agprs = total - std::min<uint64_t>(total, llvm::alignTo(plan.vector_limit, granule));
  if (function.attribute("amdgpu-agpr-alloc").value_or("").contains(','))
    agprs = std::min<uint64_t>(agprs, llvm::alignTo(std::max(least, most), granule));
  plan.accumulator_limit = std::min<uint64_t>(agprs, chip.addressable_agprs);
}

void plan_register_limits(const Symbol& function, const Settings& settings, FunctionPlan& plan) {
  const Chip& chip = *settings.target.chip;
  unsigned waves = waves_for_workgroup(settings, plan.largest_workgroup);
  plan.most_vgprs = std::min<unsigned>(vgprs_for_waves(settings, waves), chip.addressable_vgprs);
  auto [fewest_waves, most_waves] = numeric_attribute(function, "amdgpu-waves-per-eu");
  if (fewest_waves <= chip.max_waves_per_simd)
    waves = std::max(waves, fewest_waves);

  bool has_calls = !plan.is_kernel || !function.callees.empty() || function.has_indirect_calls;
  auto limit = [&](unsigned available, llvm::StringRef key, unsigned special, unsigned fewest) {
    unsigned wanted = numeric_attribute(function, key)[0];
    return std::max(wanted == 0 ? available : std::min(wanted - std::min(wanted, special), available), fewest);
  };
  plan.scalar_limit =
      limit(sgprs_for_waves(settings, waves), "amdgpu-num-sgpr", chip.sgpr_file_size != 0 ? special_sgpr_count : 2,
            has_calls ? fewest_sgprs_with_calls : fewest_sgprs);
  unsigned fewest = has_calls ? fewest_vgprs_with_calls : fewest_vgprs;
  unsigned total = limit(vgprs_for_waves(settings, waves), "amdgpu-num-vgpr", 0, fewest);
  share_with_accumulators(function, chip, total, fewest, plan);
  if (plan.is_kernel && most_waves >= waves && most_waves < chip.max_waves_per_simd)
    plan.fewest_vgprs = std::min(vgprs_for_waves(settings, most_waves + 1) + 1, vgprs_for_waves(settings, most_waves));
}

// A function runs in the registers of the kernel that calls it.
void pass_limits_to_callees(const CallGraph& graph, ModulePlan& plan) {
  struct Limits {
    uint16_t vector = UINT16_MAX;
    uint16_t scalar = UINT16_MAX;
    uint16_t accumulator = UINT16_MAX;

    void lower_to(Limits other) {
      *this = {std::min(vector, other.vector), std::min(scalar, other.scalar),
               std::min(accumulator, other.accumulator)};
    }
  };
  Table<ComponentId, Limits> limits(graph.components.size());
  for (auto [component, own] : llvm::reverse(llvm::zip(graph.components, limits))) {
    for (mir::SymbolId function : component.functions)
      own.lower_to({plan.functions[function].vector_limit, plan.functions[function].scalar_limit,
                    plan.functions[function].accumulator_limit});
    for (mir::SymbolId function : component.functions) {
      plan.functions[function].vector_limit = own.vector;
      plan.functions[function].scalar_limit = own.scalar;
      plan.functions[function].accumulator_limit = own.accumulator;
    }
    for (ComponentId callee : component.callees)
      limits[callee].lower_to(own);
  }
}

} // namespace

std::array<uint32_t, 2> numeric_attribute(const Symbol& function, llvm::StringRef key) {
  llvm::StringRef text = function.attribute(key).value_or("");
  auto parse = [&](llvm::StringRef part) {
    uint32_t number = 0;
    if (!part.trim().empty() && part.trim().getAsInteger(0, number))
      refuse_symbol(function, "the attribute " + key + " holds \"" + text + "\", where it needs numbers");
    return number;
  };
  auto [first, second] = text.split(',');
  return {parse(first), parse(second)};
}

ModulePlan plan_module(const mir::Module& module, const Settings& settings, const CallGraph& graph) {
  ModulePlan plan;
  plan.functions.resize(module.symbols.size());
  for (auto [symbol, function] : llvm::zip(module.symbols, plan.functions)) {
    check_symbol(module, symbol);
    if (symbol.kind == Symbol::Kind::variable || symbol.aliasee)
      continue;
    function.is_kernel = symbol.kind == Symbol::Kind::kernel;
    plan_workgroup(symbol, function);
    plan_inputs(symbol, settings, function);
    plan_float_modes(symbol, function);
    plan_register_limits(symbol, settings, function);
  }
  pass_limits_to_callees(graph, plan);
  for (auto [symbol, function] : llvm::zip(module.symbols, plan.functions))
    if (symbol.aliasee)
      function = plan.functions[symbol.aliasee];
  lay_out_lds(module, *settings.target.chip, graph, plan);
  return plan;
}

} // namespace lanec::amdgpu
