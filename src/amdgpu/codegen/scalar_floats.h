// The floating-point operations that the scalar unit has, from RDNA 3.5 on.
#pragma once

#include "amdgpu/codegen/subtarget.h"

namespace lanec::amdgpu {

// Only operations on f32, and its conversions from and to 32-bit integers.
inline std::optional<Opcode> scalar_float_opcode(const Chip& chip, const mir::Instruction& instruction) {
  using enum Opcode;
  using mir::Op;
  constexpr std::pair<Op, Opcode> rows[] = {
      {Op::fadd, s_add_f32},
      {Op::fsub, s_sub_f32},
      {Op::fmul, s_mul_f32},
      {Op::fma, s_fmac_f32},
      {Op::fmuladd, s_fmac_f32},
      {Op::fmin, s_min_f32},
      {Op::fmax, s_max_f32},
      {Op::floor, s_floor_f32},
      {Op::ceil, s_ceil_f32},
      {Op::truncate, s_trunc_f32},
      {Op::round_even, s_rndne_f32},
      {Op::signed_to_float, s_cvt_f32_i32},
      {Op::unsigned_to_float, s_cvt_f32_u32},
      {Op::float_to_signed, s_cvt_i32_f32},
      {Op::float_to_unsigned, s_cvt_u32_f32},
  };
  auto is_word = [](const mir::Operand& operand) {
    return operand.type == mir::Type::f32 || operand.type == mir::Type::i32;
  };
  if (!has_opcode(chip, s_add_f32) || !std::ranges::all_of(instruction.operands(), is_word))
    return std::nullopt;
  const auto* row = std::ranges::find(rows, instruction.opcode, &std::pair<Op, Opcode>::first);
  return row == std::end(rows) ? std::nullopt : std::optional(row->second);
}

} // namespace lanec::amdgpu
