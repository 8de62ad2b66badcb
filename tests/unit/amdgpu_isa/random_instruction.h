// Seeded instructions that keep the rules, in the form that decoding gives them.
#pragma once

#include "amdgpu/isa/instruction.h"

#include <optional>
#include <random>

namespace lanec::amdgpu {

class RandomInstructions {
public:
  RandomInstructions(const Chip& chip, unsigned wave_size, unsigned seed)
      : chip_(chip), wave_size_(wave_size), random_(seed) {}

  // Nothing if many attempts all break a rule.
  std::optional<Instruction> make(Opcode opcode, Encoding encoding);

private:
  unsigned below(unsigned limit) { return random_() % limit; }
  bool one_in(unsigned chances) { return below(chances) == 0; }

  Instruction attempt(Opcode opcode, Encoding encoding);
  Operand scalar_register(unsigned dwords);
  Operand constant(OperandType type);
  Operand operand(const OperandSpec& spec, bool in_agprs);
  uint32_t literal(const OpcodeInfo& row);
  Modifiers modifiers(Opcode opcode, Encoding encoding);
  int32_t immediate(const Instruction& instruction);
  SdwaControls sdwa_controls(const Instruction& instruction);
  void separate_addresses(Instruction& instruction);

  const Chip& chip_;
  unsigned wave_size_;
  std::mt19937_64 random_;
};

} // namespace lanec::amdgpu
