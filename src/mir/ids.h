// The names of the things in a module and in a function.
#pragma once

#include "support/id.h"

namespace lanec::mir {

using BlockId = Id<struct BlockTag>;
using InstructionId = Id<struct InstructionTag>;
using MemoryId = Id<struct MemoryTag>;
using SlotId = Id<struct SlotTag>;
using SymbolId = Id<struct SymbolTag>;
using ValueId = Id<struct ValueTag>;

} // namespace lanec::mir
