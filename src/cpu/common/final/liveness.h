// Which registers of finished code hold something that is still needed, as masks.
#pragma once

#include "cpu/common/processor.h"

namespace lanec::cpu {

uint64_t live_before(const Processor& processor, const Instruction& instruction, uint64_t live_after);

Table<BlockId, uint64_t> registers_live_out(const Function& function);

} // namespace lanec::cpu
