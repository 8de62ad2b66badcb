// Sums up what each kernel needs over the call graph, and states it in the kernel's descriptor.
#include "amdgpu/codegen/module/resources.h"

#include "amdgpu/codegen/module/occupancy.h"
#include "amdgpu/object/format_rules.h"

namespace lanec::amdgpu {
namespace {

namespace field = descriptor_field;

constexpr unsigned agpr_alignment = 4;
constexpr unsigned sgpr_encoding_granule = 8;
constexpr unsigned prefetch_granule = 128;

// Leaves the stack size alone.
void include(ResourceTotals& totals, const ResourceTotals& part) {
  totals.vgprs = std::max(totals.vgprs, part.vgprs);
  totals.agprs = std::max(totals.agprs, part.agprs);
  totals.sgprs = std::max(totals.sgprs, part.sgprs);
  totals.uses_vcc |= part.uses_vcc;
  totals.has_dynamic_stack |= part.has_dynamic_stack;
}

ResourceTotals own_resources(const CompiledModule& compiled, mir::SymbolId id) {
  const mir::Symbol& function = compiled.module.symbols[id];
  if (!function.is_defined) {
    // Nothing is known of another object's function, so it is granted all that its callers can spare.
    const FunctionPlan& plan = compiled.plan.functions[id];
    return {.vgprs = plan.vector_limit,
            .agprs = plan.accumulator_limit,
            .sgprs = plan.scalar_limit,
            .uses_vcc = true,
            .has_dynamic_stack = true};
  }
  const FunctionResources& own = compiled.code[id].resources;
  return {own.vgprs,     own.agprs, own.sgprs, own.uses_vcc, own.has_dynamic_stack || function.has_indirect_calls,
          own.frame_size};
}

// The host or another object can hand over a pointer to any of these.
ResourceTotals exported_resources(const CompiledModule& compiled, const Table<ComponentId, ResourceTotals>& totals) {
  ResourceTotals most;
  for (auto [index, symbol] : llvm::enumerate(compiled.module.symbols))
    if (symbol.kind == mir::Symbol::Kind::function && symbol.has_body() &&
        symbol.linkage != mir::Symbol::Linkage::local)
      include(most, totals[compiled.graph.component_of[mir::SymbolId(index)]]);
  return most;
}

void add_exported_functions(const CompiledModule& compiled, Table<ComponentId, ResourceTotals>& totals) {
  ResourceTotals exported = exported_resources(compiled, totals);
  auto calls_indirectly = [&](mir::SymbolId id) { return compiled.module.symbols[id].has_indirect_calls; };
  for (auto [component, total] : llvm::zip(compiled.graph.components, totals)) {
    if (llvm::any_of(component.functions, calls_indirectly))
      include(total, exported);
    for (ComponentId callee : component.callees)
      include(total, totals[callee]);
  }
}

void check_limits(const mir::Symbol& symbol, const Settings& settings, const FunctionPlan& plan, unsigned vgprs,
                  uint64_t stack_size) {
  const Chip& chip = *settings.target.chip;
  unsigned most_vgprs = vgprs_for_waves(settings, waves_for_workgroup(settings, plan.largest_workgroup));
  if (vgprs > most_vgprs)
    refuse_symbol(symbol, "it needs " + llvm::Twine(vgprs) + " vector registers, and workgroups of " +
                              llvm::Twine(plan.largest_workgroup) + " on " + chip.name + " leave " +
                              llvm::Twine(most_vgprs));
  uint64_t most_scratch = llvm::maskTrailingOnes<uint64_t>(format_rules(chip).scratch_size_bits) *
                          chip.scratch_granule / settings.wave_size;
  if (stack_size > most_scratch)
    refuse_symbol(symbol, "it needs " + llvm::Twine(stack_size) + " bytes of scratch for each work-item, and " +
                              chip.name + " has " + llvm::Twine(most_scratch));
}

void set_inputs(KernelDescriptor& descriptor, const FunctionPlan& plan) {
  constexpr std::pair<Input, DescriptorField> user_sgprs[] = {
      {Input::scratch_resource, field::user_sgpr_private_segment_buffer},
      {Input::dispatch_pointer, field::user_sgpr_dispatch_ptr},
      {Input::queue_pointer, field::user_sgpr_queue_ptr},
      {Input::kernel_arguments, field::user_sgpr_kernarg_segment_ptr},
      {Input::dispatch_id, field::user_sgpr_dispatch_id},
      {Input::flat_scratch_init, field::user_sgpr_flat_scratch_init},
  };
  for (auto [input, bit] : user_sgprs)
    descriptor.set(bit, plan.input(input).has_value());
  descriptor.set(field::user_sgpr_count, plan.user_sgpr_count);
  descriptor.set(field::kernarg_preload_length, plan.preloaded_words);
  descriptor.set(field::system_sgpr_workgroup_id_x, plan.uses_workgroup_id[0]);
  descriptor.set(field::system_sgpr_workgroup_id_y, plan.uses_workgroup_id[1]);
  descriptor.set(field::system_sgpr_workgroup_id_z, plan.uses_workgroup_id[2]);
  descriptor.set(field::system_vgpr_workitem_id, llvm::count(plan.uses_work_item_id, true) - 1);
  descriptor.set(field::kernarg_size, plan.kernel_argument_size);
}

void set_modes(KernelDescriptor& descriptor, const Settings& settings, const FunctionPlan& plan) {
  const Chip& chip = *settings.target.chip;
  descriptor.set(field::wavefront_size32, settings.wave_size == 32);
  descriptor.set(field::float_denorm_mode_32, static_cast<uint32_t>(plan.f32_denormal_mode));
  descriptor.set(field::float_denorm_mode_16_64, static_cast<uint32_t>(plan.f64_denormal_mode));
  if (format_rules(chip).has_ieee_mode) {
    descriptor.set(field::ieee_mode, plan.ieee_mode);
    descriptor.set(field::dx10_clamp, plan.dx10_clamp);
  }
  if (chip.has_workgroup_processors) {
    descriptor.set(field::workgroup_processor_mode, !settings.compute_unit_mode);
    descriptor.set(field::memory_ordered, 1);
    descriptor.set(field::forward_progress, 1);
  }
}

// The registers that the hardware fills count even if the code never names them.
unsigned vgpr_count(const Chip& chip, const FunctionPlan& plan, const ResourceTotals& totals) {
  return std::max<unsigned>(totals.vgprs,
                            chip.has_packed_work_item_ids ? 1 : llvm::count(plan.uses_work_item_id, true));
}

} // namespace

unsigned vector_register_count(const Chip& chip, const FunctionPlan& plan, const ResourceTotals& totals) {
  unsigned vgprs = vgpr_count(chip, plan, totals);
  if (totals.agprs == 0 || chip.has_separate_agpr_file())
    return std::max<unsigned>(vgprs, totals.agprs);
  return llvm::alignTo(vgprs, agpr_alignment) + totals.agprs;
}

Table<ComponentId, ResourceTotals> total_resources(const CompiledModule& compiled) {
  Table<ComponentId, ResourceTotals> totals(compiled.graph.components.size());
  for (auto [component, total] : llvm::zip(compiled.graph.components, totals)) {
    total.has_dynamic_stack = component.is_recursive;
    for (ComponentId callee : component.callees) {
      include(total, totals[callee]);
      total.stack_size = std::max(total.stack_size, totals[callee].stack_size);
    }
    // A cycle is counted once round.
    for (mir::SymbolId function : component.functions) {
      ResourceTotals own = own_resources(compiled, function);
      include(total, own);
      total.stack_size += own.stack_size;
    }
  }
  add_exported_functions(compiled, totals);
  return totals;
}

ProgramKernel describe_kernel(const CompiledModule& compiled, mir::SymbolId id, const ResourceTotals& totals) {
  const Settings& settings = compiled.settings;
  const Chip& chip = *settings.target.chip;
  const FunctionPlan& plan = compiled.plan.functions[id];

  ProgramKernel kernel{.symbol = id.index, .uses_vcc = totals.uses_vcc};
  kernel.next_free_vgpr = std::max<unsigned>(vector_register_count(chip, plan, totals), plan.fewest_vgprs);
  kernel.next_free_sgpr = std::max<unsigned>(totals.sgprs, plan.initial_sgpr_count);
  check_limits(compiled.module.symbols[id], settings, plan, kernel.next_free_vgpr, totals.stack_size);

  KernelDescriptor& descriptor = kernel.descriptor;
  set_inputs(descriptor, plan);
  set_modes(descriptor, settings, plan);
  descriptor.set(field::group_segment_fixed_size, plan.lds_size);
  descriptor.set(field::private_segment_fixed_size, totals.stack_size);
  descriptor.set(field::uses_dynamic_stack, totals.has_dynamic_stack);
  descriptor.set(field::enable_private_segment, totals.stack_size != 0 || totals.has_dynamic_stack);
  descriptor.set(field::vgpr_blocks, (kernel.next_free_vgpr - 1) / chip.vgprs(settings.wave_size).encoding_granule);
  if (settings.splits_workgroups)
    descriptor.set(field::tg_split, 1);
  if (chip.has_unified_vector_file)
    descriptor.set(field::accum_offset, (vgpr_count(chip, plan, totals) - 1) / agpr_alignment);
  if (chip.sgpr_file_size != 0)
    descriptor.set(field::sgpr_blocks, (kernel.next_free_sgpr + special_sgpr_count - 1) / sgpr_encoding_granule);
  if (std::optional<DescriptorField> prefetch = format_rules(chip).prefetch_size) {
    uint64_t granules = llvm::divideCeil(compiled.code[id].words.size() * sizeof(uint32_t), prefetch_granule);
    descriptor.set(*prefetch, std::min<uint64_t>(granules, prefetch->max()));
  }
  return kernel;
}

} // namespace lanec::amdgpu
