// The passes that take a function from generic machine IR to its final form, in order.
#pragma once

#include "mir/target.h"

namespace lanec::amdgpu {

llvm::ArrayRef<mir::Pass> pipeline();

} // namespace lanec::amdgpu
