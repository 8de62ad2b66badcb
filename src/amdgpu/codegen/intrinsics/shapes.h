// The words in which table.def is written: where each argument of an intrinsic goes in its instruction.
#pragma once

#include "amdgpu/codegen/opcodes.h"

namespace lanec::amdgpu::shape {

struct Argument {
  enum Role : uint8_t {
    absent,
    ignored,
    source,     // number `place`
    address,    // the first source, a pointer
    old,        // see DirectInstruction
    m0,         // shifted left by `place`
    immediate,  // `width` bits of it, from bit `place`
    modifier,   // its two low bits each set some modifiers
    part,       // the same, but where the chip has SDWA it selects a byte (`width` 2) or a half (1) of the source
    lane_order, // the selects of DPP8
  };

  Role role = absent;
  uint8_t place = 0;
  uint8_t width = 0;
  Modifiers if_bit_0;
  Modifiers if_bit_1;
};

struct Shape {
  Pseudo kind;
  std::array<Argument, 9> arguments;
  Modifiers modifiers{};
  bool moves_bits = false; // it takes any type, and is repeated for each word
};

constexpr Argument op_sel(unsigned if_bit_0, unsigned if_bit_1 = 0) {
  return {Argument::modifier, 0, 0, {.op_sel = if_bit_0}, {.op_sel = if_bit_1}};
}

constexpr Argument scale_byte(unsigned factor) {
  return {Argument::modifier, 0, 0, {.op_sel = 1U << factor}, {.op_sel_hi = 1U << factor}};
}

// clang-format off
inline constexpr Argument
    a{Argument::source, 0}, b{Argument::source, 1}, c{Argument::source, 2}, d{Argument::source, 3}, e{Argument::source, 4},
    ignored{Argument::ignored}, address{Argument::address}, old{Argument::old},
    m0{Argument::m0}, m0_high{Argument::m0, 16},
    imm8{Argument::immediate, 0, 8}, imm16{Argument::immediate, 0, 16}, lane_order{Argument::lane_order},
    cbsz{Argument::immediate, 0, 3}, abid{Argument::immediate, 4, 4}, blgp{Argument::immediate, 8, 3}, // MatrixControls
    clamp{Argument::modifier, 0, 0, {.clamp = 1}},
    a_signed{Argument::modifier, 0, 0, {.neg = 1}}, b_signed{Argument::modifier, 0, 0, {.neg = 2}},
    fetch_inactive = op_sel(1), bound_control = op_sel(2),
    from_half = op_sel(1), from_byte = op_sel(1, 2), to_half = op_sel(8), to_byte = op_sel(4, 8),
    fp8_byte{Argument::part, 0, 2, {.op_sel = 2}, {.op_sel = 1}}, fp8_half{Argument::part, 0, 1, {.op_sel = 1}};

using enum Pseudo;
inline constexpr Shape
    plain             {direct, {a, b, c, d}},
    clamped           {direct, {a, b, c, clamp}},
    signed_dot        {direct, {a, b, c, clamp}, {.neg = 3}},
    mixed_dot         {direct, {a_signed, a, b_signed, b, c, clamp}},
    truth_table       {direct, {a, b, c, imm8}},

    from_fp8          {direct, {a, fp8_byte}},
    from_fp8_pair     {direct, {a, fp8_half}},
    to_fp8_pair       {direct, {a, b, old, to_half}},
    to_fp8            {direct, {a, b, old, to_byte}},
    byte_of           {direct, {a, b, from_byte}},
    half_of           {direct, {a, b, from_half}},
    byte_into_half    {direct, {old, a, b, from_byte, to_half}},
    two_into_half     {direct, {old, a, b, to_half}},
    three_into_half   {direct, {old, a, b, c, to_half}},
    two_into_byte     {direct, {old, a, b, to_byte}},
    three_into_byte   {direct, {old, a, b, c, to_byte}},

    mfma              {direct_across, {a, b, c, cbsz, abid, blgp}},
    mfma_scaled       {direct_across, {a, b, c, cbsz, blgp, scale_byte(0), d, scale_byte(1), e}},
    mfma_unscaled     {direct_across, {a, b, c, cbsz, blgp, ignored, ignored, ignored, ignored}},
    smfmac            {direct_across, {a, b, d, c, cbsz, abid}},
    wmma              {direct_across, {a, b, c}},
    wmma_halves       {direct_across, {a, b, c, op_sel(4)}},
    wmma_integers     {direct_across, {a_signed, a, b_signed, b, c, clamp}},
    swmmac            {direct_across, {a, b, d, c}},
    swmmac_integers   {direct_across, {a_signed, a, b_signed, b, d, c, clamp}},

    across            {direct_across, {a, b}},
    permute           {direct_across, {old, a, b, c, fetch_inactive, bound_control}, {}, true},
    permute_by_vector {direct_across, {old, a, b, fetch_inactive, bound_control}},
    permute_halves    {direct_across, {a}, {}, true},
    permute_eights    {direct_across, {a, lane_order}, {}, true},
    exchange          {direct_across, {old, a, fetch_inactive, bound_control}},

    on_scalar_unit    {direct_scalar, {a}},
    command           {direct_command, {a}},
    with_imm8         {direct_command, {imm8}},
    with_imm16        {direct_command, {imm16, a}},
    with_m0           {direct_command, {m0}},
    prefetch          {direct_command, {a, b}},
    prefetch_buffer   {direct_command, {a, {Argument::immediate, 0, 23}, b}},
    wave_sync         {direct_command, {m0_high}},
    wave_sync_count   {direct_command, {a, m0_high}},

    load              {direct_load, {address}},
    update            {direct_update, {address, b}},
    count             {direct_update, {m0, ignored}};
// clang-format on

} // namespace lanec::amdgpu::shape
