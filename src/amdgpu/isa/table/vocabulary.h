// The words in which the rows of the instruction table are written.
#pragma once

#include "amdgpu/isa/opcode.h"

namespace lanec::amdgpu::table {

using enum Format;
using namespace flag;

inline constexpr OpcodeNumber no{-1, Extension::unknown};

struct Needing {
  Extension extension;

  constexpr OpcodeNumber operator()(int16_t number) const { return {number, extension}; }
};
inline constexpr Needing mad_mix{Extension::mad_mix}, fma_mix{Extension::fma_mix}, vega20{Extension::vega20},
    dot{Extension::dot}, cdna1{Extension::cdna1}, fp8{Extension::fp8}, xf32{Extension::xf32}, cdna4{Extension::cdna4},
    rdna1{Extension::rdna1}, rdna2{Extension::rdna2}, rdna3_5{Extension::rdna3_5};

inline constexpr OperandSpec unused{};

// A bare type accepts anything. The prefixes narrow it: v_ to VGPRs, a_ to AGPRs, va_ to either, vc_ to either or an
// inline constant, s_ to scalar registers and constants, r_ to scalar registers, and k_ to the literal.
#define LANEC_SPECS(word, type)                                                                                        \
  inline constexpr OperandSpec word{OperandType::type, OperandKind::any},                                              \
      v_##word{OperandType::type, OperandKind::vgpr}, a_##word{OperandType::type, OperandKind::agpr},                  \
      va_##word{OperandType::type, OperandKind::vector},                                                               \
      vc_##word{OperandType::type, OperandKind::vector_or_constant}, s_##word{OperandType::type, OperandKind::scalar}, \
      r_##word{OperandType::type, OperandKind::scalar_register}, k_##word{OperandType::type, OperandKind::literal};
LANEC_SPECS(i16, i16)
LANEC_SPECS(f16, f16)
LANEC_SPECS(bf16, bf16)
LANEC_SPECS(b32, b32)
LANEC_SPECS(f32, f32)
LANEC_SPECS(i16x2, packed_i16)
LANEC_SPECS(f16x2, packed_f16)
LANEC_SPECS(bf16x2, packed_bf16)
LANEC_SPECS(b64, b64)
LANEC_SPECS(i64, i64)
LANEC_SPECS(f64, f64)
LANEC_SPECS(f32x2, packed_f32)
LANEC_SPECS(mask, lane_mask)
LANEC_SPECS(b96, b96)
LANEC_SPECS(b128, b128)
LANEC_SPECS(b192, b192)
LANEC_SPECS(b256, b256)
LANEC_SPECS(b512, b512)
LANEC_SPECS(b1024, b1024)
LANEC_SPECS(sized, variable)
#undef LANEC_SPECS

constexpr OperandSpec maybe(OperandSpec spec) {
  spec.optional = true;
  return spec;
}

// The address operands of the memory formats.
inline constexpr OperandSpec vaddr = maybe(v_sized);
inline constexpr OperandSpec saddr32 = maybe(r_b32);
inline constexpr OperandSpec saddr64 = maybe(r_b64);

inline constexpr OpcodeFlags float_modifiers = neg_abs | clamp | omod;
inline constexpr OpcodeFlags read_modify_write = load | store | atomic;
inline constexpr OpcodeFlags plain = no_sdwa | no_dpp;

} // namespace lanec::amdgpu::table
