// What the descriptor and the metadata of a kernel both count.
#pragma once

#include "amdgpu/codegen/module/finisher.h"

namespace lanec::amdgpu {

// The VGPRs and AGPRs that a kernel needs, as one number.
unsigned vector_register_count(const Chip& chip, const FunctionPlan& plan, const ResourceTotals& totals);

} // namespace lanec::amdgpu
