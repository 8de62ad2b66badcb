// AMDGPU's entry in the registry of targets.
#pragma once

#include "driver/backend.h"

namespace lanec::driver {

extern const TargetEntry amdgpu_target;

} // namespace lanec::driver
