// Decides what a function finds in registers on entry (AMDGPUUsage, "Initial Kernel Execution State" and "Non-Kernel
// Functions"). It gets every input unless an attribute, which LLVM's optimizer infers, says that it needs none.
#include "amdgpu/codegen/module/planner.h"

namespace lanec::amdgpu {
namespace {

using mir::Symbol;

constexpr uint32_t usual_implicit_argument_size = 256;
constexpr uint32_t largest_implicit_argument_size = 4096;

struct InputDescription {
  uint8_t width;
  std::optional<uint16_t> convention_register;
  llvm::StringLiteral waiver; // the attribute that says it isn't needed
};

// In the order of Input, which is also that of a kernel's registers.
constexpr InputDescription descriptions[input_count] = {
    {4, 0, ""},
    {2, 4, "amdgpu-no-dispatch-ptr"},
    {2, 6, "amdgpu-no-queue-ptr"},
    {2, std::nullopt, ""},
    {2, 8, "amdgpu-no-implicitarg-ptr"},
    {2, 10, "amdgpu-no-dispatch-id"},
    {2, std::nullopt, "amdgpu-no-flat-scratch-init"},
    {1, 12, "amdgpu-no-workgroup-id-x"},
    {1, 13, "amdgpu-no-workgroup-id-y"},
    {1, 14, "amdgpu-no-workgroup-id-z"},
    {1, std::nullopt, ""},
};
constexpr llvm::StringLiteral cluster_id_waivers[] = {"amdgpu-no-cluster-id-x", "amdgpu-no-cluster-id-y",
                                                      "amdgpu-no-cluster-id-z"};
constexpr llvm::StringLiteral work_item_id_waivers[] = {"amdgpu-no-workitem-id-x", "amdgpu-no-workitem-id-y",
                                                        "amdgpu-no-workitem-id-z"};
constexpr auto first_workgroup_id = static_cast<unsigned>(Input::workgroup_id_x);

void plan_ids(const Symbol& function, FunctionPlan& plan) {
  for (unsigned dimension = 0; dimension < 3; ++dimension) {
    // Without clusters, a workgroup's id also serves as that of its cluster.
    plan.uses_workgroup_id[dimension] = !function.has_attribute(descriptions[first_workgroup_id + dimension].waiver) ||
                                        !function.has_attribute(cluster_id_waivers[dimension]);
    plan.uses_work_item_id[dimension] =
        !function.has_attribute(work_item_id_waivers[dimension]) && plan.largest_work_item_id[dimension] != 0;
  }
  if (!plan.is_kernel)
    return;
  plan.uses_workgroup_id[0] = plan.uses_work_item_id[0] = true;
  plan.uses_work_item_id[1] |= plan.uses_work_item_id[2]; // the descriptor holds a count of dimensions
}

void plan_argument_block(const Symbol& kernel, FunctionPlan& plan) {
  uint32_t end = kernel.parameters.empty() ? 0 : kernel.parameters.back().kernel_offset + kernel.parameters.back().size;
  uint32_t implicit_size = usual_implicit_argument_size;
  if (kernel.has_attribute("amdgpu-no-implicitarg-ptr"))
    implicit_size = 0;
  else if (kernel.has_attribute("amdgpu-implicitarg-num-bytes"))
    implicit_size =
        std::min(numeric_attribute(kernel, "amdgpu-implicitarg-num-bytes")[0], largest_implicit_argument_size);
  plan.has_implicit_arguments = implicit_size != 0;
  plan.implicit_argument_offset = llvm::alignTo(end, 8);
  plan.kernel_argument_size =
      llvm::alignTo(implicit_size == 0 ? end : plan.implicit_argument_offset + implicit_size, 4);
}

bool is_needed(Input input, const Symbol& function, const Chip& chip, const FunctionPlan& plan) {
  auto index = static_cast<unsigned>(input);
  switch (input) {
  case Input::scratch_resource:
  case Input::scratch_wave_offset: return !chip.has_architected_flat_scratch;
  case Input::kernel_arguments: return !function.parameters.empty() || plan.has_implicit_arguments;
  case Input::workgroup_id_x:
  case Input::workgroup_id_y:
  case Input::workgroup_id_z:
    return !chip.has_architected_workgroup_ids && plan.uses_workgroup_id[index - first_workgroup_id];
  case Input::flat_scratch_init:
    if (chip.has_architected_flat_scratch)
      return false;
    break;
  case Input::implicit_arguments:
    if (plan.is_kernel)
      return false;
    break;
  default: break;
  }
  return !function.has_attribute(descriptions[index].waiver);
}

// The words of the leading `inreg` arguments that fit whole into the user SGPRs that are left.
unsigned count_preloaded_words(const Symbol& kernel, unsigned sgprs_taken) {
  constexpr unsigned most_user_sgprs = 16;
  unsigned words = 0;
  for (const mir::Parameter& parameter : kernel.parameters) {
    unsigned end = llvm::divideCeil(parameter.kernel_offset + parameter.size, 4);
    if (!parameter.is_preloaded || sgprs_taken + end > most_user_sgprs)
      break;
    words = end;
  }
  return words;
}

void lay_out_kernel_sgprs(const Symbol& kernel, const Settings& settings, FunctionPlan& plan) {
  const Chip& chip = *settings.target.chip;
  unsigned next = 0;
  auto place = [&](unsigned first, unsigned end) {
    for (unsigned index = first; index < end; ++index)
      if (is_needed(static_cast<Input>(index), kernel, chip, plan)) {
        plan.inputs[index] = next;
        next += descriptions[index].width;
      }
  };
  place(0, first_workgroup_id);
  if (chip.has_kernarg_preload)
    plan.preloaded_words = count_preloaded_words(kernel, next);
  next += plan.preloaded_words;
  // The erratum: with fewer than 16 initial SGPRs, some of them go unwritten. Unused user SGPRs make up the number.
  if (chip.has_user_sgpr_init16_bug && settings.wave_size == 32)
    next = std::max<unsigned>(next, 16 - llvm::count(plan.uses_workgroup_id, true));
  plan.user_sgpr_count = next;
  place(first_workgroup_id, input_count);
  plan.initial_sgpr_count = next;
}

} // namespace

std::optional<uint16_t> convention_register(Input input) {
  return descriptions[static_cast<unsigned>(input)].convention_register;
}

void plan_inputs(const Symbol& function, const Settings& settings, FunctionPlan& plan) {
  plan_ids(function, plan);
  if (plan.is_kernel) {
    plan_argument_block(function, plan);
    lay_out_kernel_sgprs(function, settings, plan);
    return;
  }
  for (unsigned index = 0; index < input_count; ++index)
    if (is_needed(static_cast<Input>(index), function, *settings.target.chip, plan))
      plan.inputs[index] = descriptions[index].convention_register;
}

} // namespace lanec::amdgpu
