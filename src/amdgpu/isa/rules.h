// Which encodings, modifiers and operands an instruction may have on a chip.
#pragma once

#include "amdgpu/isa/instruction.h"

namespace lanec::amdgpu {

// Such an opcode has DPP only where Chip::has_64bit_dpp.
bool has_64bit_operand(const OpcodeInfo& row);

// Whether the chip has the opcode in this form.
bool has_encoding(const Chip& chip, Opcode opcode, Encoding encoding);

// Every modifier bit that the opcode may have set in this form.
Modifiers allowed_modifiers(const Chip& chip, Opcode opcode, Encoding encoding);

// The op_sel_hi bits that a VOP3P opcode leaves no choice about. The encoder sets them, and decoding shows them.
unsigned fixed_op_sel_hi(const Chip& chip, Opcode opcode);

bool has_dpp_control(const Chip& chip, unsigned control);

// The values that `immediate` may have in a memory instruction.
OffsetRange offset_range(const Chip& chip, Opcode opcode);

// How many distinct scalar registers and literals a vector instruction may read. The 64-bit shifts have a lower limit.
unsigned constant_bus_limit(const Chip& chip, Opcode opcode);

// The 32-bit form of a vector instruction if its operands and modifiers allow it, and else the 64-bit form.
// DPP stays DPP; SDWA, dual halves and other formats keep their encoding. It never swaps operands.
Encoding shortest_encoding(const Chip& chip, unsigned wave_size, const Instruction& instruction);

// Whether a vector instruction's operands and modifiers fit the 32-bit form, or that with its DPP or VOPD.
bool fits_32_bits(const Chip& chip, const Instruction& instruction);

// The rule that the instruction breaks in its encoding, or null.
const char* operand_problem(const Chip& chip, unsigned wave_size, const Instruction& instruction);

// The rule that keeps two instructions from issuing as a VOPD pair, or null.
// Neither half sees the other's result: the caller must not pair an instruction with one that needs it.
const char* dual_problem(const Chip& chip, unsigned wave_size, const Instruction& x, const Instruction& y);

} // namespace lanec::amdgpu
