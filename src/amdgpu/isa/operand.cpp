// What inline constants and literals mean to each type of operand (RDNA3 manual, 4.1 and 7.5.1).
#include "amdgpu/isa/operand.h"

#include <llvm/Support/MathExtras.h>

#include <array>

namespace lanec::amdgpu {
namespace {

constexpr Operand first_float{240};

// 0.5, -0.5, 1, -1, 2, -2, 4, -4 and 1 / (2 pi).
using FloatConstants = std::array<uint64_t, 9>;
constexpr FloatConstants half_constants = {0x3800, 0xb800, 0x3c00, 0xbc00, 0x4000, 0xc000, 0x4400, 0xc400, 0x3118};
constexpr FloatConstants bfloat_constants = {0x3f00, 0xbf00, 0x3f80, 0xbf80, 0x4000, 0xc000, 0x4080, 0xc080, 0x3e22};
constexpr FloatConstants single_constants = {0x3f000000, 0xbf000000, 0x3f800000, 0xbf800000, 0x40000000,
                                             0xc0000000, 0x40800000, 0xc0800000, 0x3e22f983};
constexpr FloatConstants double_constants = {0x3fe0000000000000, 0xbfe0000000000000, 0x3ff0000000000000,
                                             0xbff0000000000000, 0x4000000000000000, 0xc000000000000000,
                                             0x4010000000000000, 0xc010000000000000, 0x3fc45f306dc9c882};

// Operands wider than 64 bits, which only matrix instructions have, repeat a 32-bit constant.
unsigned constant_width(OperandType type) {
  using enum OperandType;
  if (is_16_bit(type))
    return 16;
  return type == b64 || type == i64 || type == f64 || type == lane_mask ? 64 : 32;
}

uint64_t truncate(uint64_t bits, OperandType type) {
  return bits & llvm::maskTrailingOnes<uint64_t>(constant_width(type));
}

const FloatConstants& float_constants(OperandType type) {
  if (type == OperandType::f16 || type == OperandType::packed_f16)
    return half_constants;
  if (type == OperandType::bf16 || type == OperandType::packed_bf16)
    return bfloat_constants;
  return constant_width(type) == 64 ? double_constants : single_constants;
}

} // namespace

std::optional<Operand> inline_constant(uint64_t bits, OperandType type) {
  int64_t value = llvm::SignExtend64(bits, constant_width(type));
  if (value >= -16 && value <= 64)
    return reg::integer(static_cast<int>(value));
  // The manuals and LLVM disagree on what these types read from a float constant, so we never choose one.
  if (type == OperandType::i16 || type == OperandType::packed_i16 || type == OperandType::bf16 ||
      type == OperandType::packed_bf16)
    return std::nullopt;
  bits = truncate(bits, type);
  const FloatConstants& constants = float_constants(type);
  for (unsigned index = 0; index < constants.size(); ++index)
    if (constants[index] == bits)
      return first_float + index;
  return std::nullopt;
}

uint64_t inline_constant_bits(Operand constant, OperandType type) {
  if (constant.is_inline_float())
    return truncate(float_constants(type)[constant.code - first_float.code], type);
  return truncate(constant.code <= 192 ? constant.code - 128 : 192 - constant.code, type);
}

std::optional<uint32_t> literal_for(uint64_t bits, OperandType type) {
  bits = truncate(bits, type);
  auto literal = static_cast<uint32_t>(type == OperandType::f64 ? bits >> 32 : bits);
  return literal_bits(literal, type) == bits ? std::optional(literal) : std::nullopt;
}

uint64_t literal_bits(uint32_t literal, OperandType type) {
  if (type == OperandType::f64)
    return uint64_t{literal} << 32;
  return type == OperandType::i64 ? llvm::SignExtend64<32>(literal) : truncate(literal, type);
}

} // namespace lanec::amdgpu
