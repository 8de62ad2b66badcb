// Keeps small stack arrays in registers. The IR's optimizer has already done that for those with constant indices.
#pragma once

#include "mir/function.h"

namespace lanec::transform {

// Needs: a target with read_element and write_element. Takes no more than `most_words` in all, the smallest arrays
// first.
void promote_slots(mir::Function& function, unsigned most_words);

} // namespace lanec::transform
