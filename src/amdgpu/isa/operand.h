// Operands as codes that are the same on every chip, and the types that instructions give them.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>

namespace lanec::amdgpu {

// A register, the first register of a tuple, or a constant. The instruction table says how wide it is.
struct Operand {
  static constexpr uint16_t first_ttmp = 108;
  static constexpr uint16_t first_vgpr = 256;
  static constexpr uint16_t first_agpr = 512;
  static constexpr uint16_t absent = 0xffff;

  uint16_t code = absent;

  constexpr bool is_none() const { return code == absent; }
  constexpr bool is_sgpr() const { return code <= 105; }
  constexpr bool is_ttmp() const { return code >= first_ttmp && code < first_ttmp + 16; }
  // An SGPR, VCC, a trap temporary, M0, NULL or EXEC.
  constexpr bool is_scalar_register() const { return code < 128; }
  constexpr bool is_inline_integer() const { return code >= 128 && code <= 208; }
  constexpr bool is_inline_float() const { return code >= 240 && code <= 248; }
  constexpr bool is_inline_constant() const { return is_inline_integer() || is_inline_float(); }
  constexpr bool is_aperture() const { return code >= 235 && code <= 238; }
  constexpr bool is_literal() const { return code == 255; }
  constexpr bool is_vgpr() const { return code >= first_vgpr && code < first_agpr; }
  constexpr bool is_agpr() const { return code >= first_agpr && code < first_agpr + 256; }
  constexpr bool is_vector_register() const { return is_vgpr() || is_agpr(); }

  // The number of an SGPR, VGPR or AGPR within its file.
  constexpr unsigned index() const { return code & 0xffU; }

  constexpr Operand operator+(unsigned registers) const { return {static_cast<uint16_t>(code + registers)}; }
  constexpr auto operator<=>(const Operand&) const = default;
};

namespace reg {

inline constexpr Operand none{};
// These take the place of s102 to s105 on chips with 102 SGPRs.
inline constexpr Operand flat_scratch{102};
inline constexpr Operand xnack_mask{104};
inline constexpr Operand vcc{106};
inline constexpr Operand vcc_hi{107};
inline constexpr Operand m0{124};
inline constexpr Operand null{125};
inline constexpr Operand exec{126};
inline constexpr Operand exec_hi{127};
inline constexpr Operand shared_base{235};
inline constexpr Operand shared_limit{236};
inline constexpr Operand private_base{237};
inline constexpr Operand private_limit{238};
inline constexpr Operand inverse_two_pi{248};
inline constexpr Operand vccz{251};
inline constexpr Operand execz{252};
inline constexpr Operand scc{253};
inline constexpr Operand literal{255}; // the value is Instruction::literal

constexpr Operand sgpr(unsigned number) {
  return Operand{0} + number;
}
constexpr Operand ttmp(unsigned number) {
  return Operand{Operand::first_ttmp} + number;
}
constexpr Operand vgpr(unsigned number) {
  return Operand{Operand::first_vgpr} + number;
}
constexpr Operand agpr(unsigned number) {
  return Operand{Operand::first_agpr} + number;
}
// The inline constant for a value from -16 to 64.
constexpr Operand integer(int value) {
  return {static_cast<uint16_t>(value >= 0 ? 128 + value : 192 - value)};
}

} // namespace reg

// How an instruction reads or writes an operand. It decides the width, and what the constants mean.
enum class OperandType : uint8_t {
  none,
  i16,
  f16,
  bf16,
  b32,
  f32,
  packed_i16,
  packed_f16,
  packed_bf16,
  b64,
  i64, // differs from b64 in that a literal is sign-extended
  f64,
  packed_f32,
  lane_mask, // a bit per lane: one SGPR in wave32, two in wave64
  b96,
  b128,
  b192,
  b256,
  b512,
  b1024,
  variable, // the modifiers decide: see operand_dwords
};

// The registers that a value of the type takes; zero for `none` and `variable`.
constexpr unsigned dword_count(OperandType type, unsigned wave_size) {
  using enum OperandType;
  switch (type) {
  case none:
  case variable: return 0;
  case b64:
  case i64:
  case f64:
  case packed_f32: return 2;
  case lane_mask: return wave_size / 32;
  case b96: return 3;
  case b128: return 4;
  case b192: return 6;
  case b256: return 8;
  case b512: return 16;
  case b1024: return 32;
  default: return 1;
  }
}

constexpr bool is_16_bit(OperandType type) {
  return type == OperandType::i16 || type == OperandType::f16 || type == OperandType::bf16;
}

constexpr bool is_float(OperandType type) {
  using enum OperandType;
  return type == f16 || type == bf16 || type == f32 || type == f64 || type == packed_f16 || type == packed_bf16 ||
         type == packed_f32;
}

// The inline constant that an operand of the type reads as `bits`; bits above the type's width are ignored.
// A lane mask counts as 64 bits wide. All our chips have the same constants.
std::optional<Operand> inline_constant(uint64_t bits, OperandType type);

// What an operand of the type reads from an inline constant, zero-extended from the type's width.
// The packed types get one 32-bit value: the low half, or dword, holds a float constant and the high one zero.
// The v_dot2 instructions have rules of their own for packed constants (RDNA3 manual, 7.5.1).
uint64_t inline_constant_bits(Operand constant, OperandType type);

// The literal that an operand of the type reads as `bits`, if 32 bits can express them, and its inverse.
std::optional<uint32_t> literal_for(uint64_t bits, OperandType type);
uint64_t literal_bits(uint32_t literal, OperandType type);

} // namespace lanec::amdgpu
