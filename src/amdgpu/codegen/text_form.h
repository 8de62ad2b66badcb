// What the machine IR's text form says about an AMDGPU target: the chip, the settings and the module stage's plans.
#pragma once

#include "mir/parser.h"

namespace lanec::amdgpu {

// The `target_lines` of mir::print_function.
std::string describe_target(const mir::Function& function);

// Reads what follows `target amdgcn`.
std::unique_ptr<mir::TextTarget> read_target(mir::LineReader& line);

} // namespace lanec::amdgpu
