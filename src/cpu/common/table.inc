// Makes a target's opcodes and its two tables from the file that LANEC_INSTRUCTIONS names.
// clang-format off

enum class Opcode : uint16_t {
  before_first = static_cast<uint16_t>(Pseudo::end) - 1,
#define INSTRUCTION(name, text, traits, properties) name,
#include LANEC_INSTRUCTIONS
#undef INSTRUCTION
};

inline constexpr OpcodeDescription opcode_table[] = {
#define INSTRUCTION(name, text, traits, properties) {#name, -1, -1, traits},
#include "cpu/common/pseudo.def"
#include LANEC_INSTRUCTIONS
#undef INSTRUCTION
};

inline constexpr Form form_table[] = {
#define INSTRUCTION(name, text, traits, properties) {text, properties},
#include "cpu/common/pseudo.def"
#include LANEC_INSTRUCTIONS
#undef INSTRUCTION
};

#undef LANEC_INSTRUCTIONS
