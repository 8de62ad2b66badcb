// AMDGPU's opcodes in the machine IR: its instructions, then its pseudo-instructions and intrinsics.
#pragma once

#include "amdgpu/isa/instruction.h"
#include "mir/function.h"

namespace lanec::amdgpu {

enum class Pseudo : uint16_t {
#define PSEUDO(enumerator, name, definitions, sources, traits) enumerator,
#include "amdgpu/codegen/pseudo.def"
};

constexpr mir::Op op(Opcode opcode) {
  return static_cast<mir::Op>(static_cast<unsigned>(mir::Op::first_target) + static_cast<unsigned>(opcode));
}

constexpr mir::Op op(Pseudo pseudo) {
  return static_cast<mir::Op>(static_cast<unsigned>(mir::Op::first_target) + opcode_count +
                              static_cast<unsigned>(pseudo));
}

// Of an instruction that has the trait `machine`. Its explicit operands are those of amdgpu::Instruction, in the same
// order and with the same register codes; an operand of kind `none` holds the place of an absent source, and absent
// definitions are left out. Constants are raw bits, a branch's target is a last source of kind `block`, and `immediate`
// and `modifiers` mean what they do there. SCC, EXEC and M0 are read and written as the opcode's flags say.
constexpr Opcode machine_opcode(const mir::Instruction& instruction) {
  return static_cast<Opcode>(static_cast<unsigned>(instruction.opcode) - static_cast<unsigned>(mir::Op::first_target));
}

inline Modifiers modifiers_of(const mir::Instruction& instruction) {
  return Modifiers::from_word(instruction.modifiers);
}

// Instruction::flags above the generic ones hold the encoding, where it is not simply the shortest that fits.
enum EncodingFlag : uint16_t { uses_sdwa = 1 << 13, uses_dpp16 = 1 << 14, uses_dpp8 = 1 << 15 };

llvm::ArrayRef<mir::OpcodeDescription> opcode_descriptions();

} // namespace lanec::amdgpu
