// Moves computations down to where they are needed.
#pragma once

#include "mir/function.h"

namespace lanec::transform {

// Needs: shaped loops. Nothing moves into a loop, and nothing moves that would keep two values alive in place of one.
void sink_computations(mir::Function& function);

} // namespace lanec::transform
