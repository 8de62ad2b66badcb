// What the hardware has no instruction for, written with what it has. Each returns no operand to keep the expression.
#pragma once

#include "amdgpu/codegen/subtarget.h"
#include "transform/simplify/simplifier.h"

namespace lanec::amdgpu {

mir::Operand expand_integer(transform::Simplifier& builder, const mir::Expression& expression);
mir::Operand expand_float(transform::Simplifier& builder, const mir::Expression& expression);
mir::Operand expand_conversion(transform::Simplifier& builder, const mir::Expression& expression);

} // namespace lanec::amdgpu
