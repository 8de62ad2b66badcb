// The tables of chips, opcodes, constants and wait counters.
#include "amdgpu/isa/opcode.h"
#include "amdgpu/isa/wait_counts.h"

#include <gtest/gtest.h>

namespace lanec::amdgpu {
namespace {

TEST(Chips, AreFoundByNameAndMachine) {
  for (const Chip& chip : all_chips()) {
    EXPECT_EQ(find_chip(chip.name), &chip);
    EXPECT_EQ(find_chip_by_machine(chip.elf_machine), &chip);
  }
  EXPECT_EQ(find_chip("gfx803"), nullptr);
  EXPECT_EQ(find_chip_by_machine(0), nullptr);
}

TEST(Opcodes, HaveDistinctNamesAndNumbers) {
  for (unsigned index = 0; index < opcode_count; ++index) {
    auto opcode = static_cast<Opcode>(index);
    const OpcodeInfo& row = info(opcode);
    EXPECT_EQ(find_opcode(row.name), opcode) << row.name;
    for (const Chip& chip : all_chips())
      if (has_opcode(chip, opcode))
        EXPECT_EQ(find_opcode(chip, row.format, row.number(chip.family)), opcode) << row.name;
  }
  EXPECT_EQ(find_opcode("s_load_dword"), std::nullopt);
}

TEST(Opcodes, SwapBackToThemselves) {
  for (const OpcodeInfo& row : opcode_table) {
    EXPECT_EQ(&info(info(row.swapped).swapped), &row) << row.name;
    if (row.has(flag::commutative))
      EXPECT_EQ(row.sources[0].type, info(row.swapped).sources[1].type) << row.name;
  }
  EXPECT_EQ(info(Opcode::v_sub_f32).swapped, Opcode::v_subrev_f32);
  EXPECT_EQ(info(Opcode::v_cmp_nlt_f32).swapped, Opcode::v_cmp_ngt_f32);
  EXPECT_FALSE(info(Opcode::s_sub_u32).has(flag::commutative));
}

TEST(Constants, DependOnTheType) {
  using enum OperandType;
  constexpr Operand one{242};
  EXPECT_EQ(inline_constant(0x3c00, f16), one);
  EXPECT_EQ(inline_constant(0x3f800000, f32), one);
  EXPECT_EQ(inline_constant(0x3f800000, b32), one);
  EXPECT_EQ(inline_constant(0x3ff0000000000000, f64), one);
  EXPECT_EQ(inline_constant(0x3c00, i16), std::nullopt);
  EXPECT_EQ(inline_constant(0x3c003c00, packed_f16), std::nullopt);
  EXPECT_EQ(inline_constant(0x3f800000, f64), std::nullopt);
  EXPECT_EQ(inline_constant(0xfff0, i16), reg::integer(-16));
  EXPECT_EQ(inline_constant(0xffffffff, b32), reg::integer(-1));
  EXPECT_EQ(inline_constant(0xffffffff, b64), std::nullopt);
  EXPECT_EQ(inline_constant(65, b32), std::nullopt);
  EXPECT_EQ(inline_constant_bits(reg::integer(-2), f16), 0xfffeU);
  EXPECT_EQ(inline_constant_bits(reg::integer(-2), b64), ~uint64_t{1});
}

TEST(Literals, ExtendByTheType) {
  using enum OperandType;
  EXPECT_EQ(literal_for(0x4024000000000000, f64), 0x40240000U);
  EXPECT_EQ(literal_for(0x4024000000000001, f64), std::nullopt);
  EXPECT_EQ(literal_for(0x80000000, b64), 0x80000000U);
  EXPECT_EQ(literal_for(0x80000000, i64), std::nullopt);
  EXPECT_EQ(literal_for(0xffffffff80000000, i64), 0x80000000U);
  EXPECT_EQ(literal_for(0xffffffff80000000, b64), std::nullopt);
}

// The immediates are those that llvm-mc gives.
TEST(WaitCounts, PackAsEachFamilyDoes) {
  EXPECT_EQ(pack_wait_counts(*find_chip("gfx942"), {.vm = 17}), 0x4f71);
  EXPECT_EQ(pack_wait_counts(*find_chip("gfx1030"), {.lgkm = 33}), 0xe17f);
  EXPECT_EQ(pack_wait_counts(*find_chip("gfx1100"), {.vm = 1, .exp = 2, .lgkm = 3}), 0x0432);
}

TEST(WaitCounts, SaturateToNoWait) {
  const Chip& chip = *find_chip("gfx942");
  EXPECT_EQ(max_wait_counts(chip), (WaitCounts{63, 7, 15}));
  EXPECT_EQ(unpack_wait_counts(chip, pack_wait_counts(chip, {.vm = 62, .lgkm = 16})), WaitCounts{.vm = 62});
}

} // namespace
} // namespace lanec::amdgpu
