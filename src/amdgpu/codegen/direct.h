// A machine instruction that an intrinsic has asked for, as the generic phase carries it.
//
// The importer settles the opcode and its fields, so the passes in between see only an operation with traits, and
// selection has only to place the operands. The sources of a Pseudo::direct and its kin are the machine instruction's,
// then the old value, then the value for M0, and last two constants: the modifiers, and the opcode with the lengths of
// those lists. The results are words, and then perhaps a condition: the instruction's mask, or SCC.
#pragma once

#include "amdgpu/codegen/opcodes.h"
#include "mir/builder.h"

namespace lanec::amdgpu {

struct DirectInstruction {
  Opcode opcode = Opcode::s_nop;
  int32_t immediate = 0;
  Modifiers modifiers;
  uint16_t encoding = 0; // an EncodingFlag
  // Each is a list of words, but an address is one operand.
  std::array<llvm::ArrayRef<mir::Operand>, 5> sources;
  llvm::ArrayRef<mir::Operand> old; // what the result keeps where the instruction writes nothing
  llvm::ArrayRef<mir::Operand> m0;
};

inline bool is_direct(const mir::Instruction& instruction) {
  return instruction.opcode >= op(Pseudo::direct) && instruction.opcode <= op(Pseudo::direct_update);
}

// `kind` is Pseudo::direct or one of its kin.
mir::Instruction& emit_direct(mir::Builder& builder, Pseudo kind, const DirectInstruction& direct,
                              unsigned result_words, bool gives_condition = false);

DirectInstruction read_direct(const mir::Instruction& instruction);

// Of a matrix instruction.
inline unsigned accumulator_index(const OpcodeInfo& row) {
  return row.has(flag::tied) ? row.source_count - 1 : 2;
}

} // namespace lanec::amdgpu
