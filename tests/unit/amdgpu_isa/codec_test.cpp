// Decoding arbitrary bytes, and the printer's symbols.
#include "amdgpu/isa/decode.h"
#include "amdgpu/isa/encode.h"
#include "amdgpu/isa/print.h"
#include "amdgpu/isa/rules.h"
#include "support/error.h"

#include <gtest/gtest.h>
#include <llvm/Support/raw_ostream.h>

#include <random>
#include <vector>

namespace lanec::amdgpu {
namespace {

void expect_consistent(const Chip& chip, std::span<const uint32_t> code, unsigned& legal) {
  std::optional<Decoded> decoded = decode(chip, code);
  if (!decoded)
    return;
  EXPECT_LE(decoded->size, code.size_bytes());
  std::string text = to_string(chip, chip.default_wave_size, decoded->instruction);
  if (decoded->second || operand_problem(chip, chip.default_wave_size, decoded->instruction))
    return;
  ++legal;
  llvm::SmallVector<uint32_t> again;
  encode(chip, decoded->instruction, again);
  std::optional<Decoded> second_time = decode(chip, again);
  ASSERT_TRUE(second_time) << text;
  EXPECT_EQ(to_string(chip, chip.default_wave_size, second_time->instruction), text);
}

TEST(Decode, SurvivesAnyBytes) {
  std::mt19937 random(1);
  for (const Chip& chip : all_chips()) {
    unsigned legal = 0;
    for (unsigned round = 0; round < 20'000; ++round) {
      std::vector<uint32_t> code(random() % 7);
      for (uint32_t& dword : code)
        dword = random();
      expect_consistent(chip, code, legal);
    }
    EXPECT_GT(legal, 2'000U) << chip.name;
  }
}

TEST(Decode, ReportsWhatIsUnknown) {
  const Chip& chip = *find_chip("gfx1100");
  for (uint32_t first : {0x00000000U, 0xffffffffU, 0x7e0002d1U /* v_mov_b32 from a reserved code */})
    EXPECT_FALSE(decode(chip, std::array{first, 0U, 0U})) << first;
}

TEST(Encode, RefusesAnOpcodeThatTheChipLacks) {
  llvm::SmallVector<uint32_t> code;
  EXPECT_THROW(encode(*find_chip("gfx942"), {.opcode = Opcode::s_delay_alu}, code), Error);
}

std::string with_symbol(const Instruction& instruction, std::string_view symbol) {
  std::string text;
  llvm::raw_string_ostream out(text);
  print(out, *find_chip("gfx1100"), 32, instruction, symbol);
  return text;
}

TEST(Print, PutsASymbolForTheTargetOrTheLiteral) {
  EXPECT_EQ(with_symbol({.opcode = Opcode::s_cbranch_execz}, ".Lexit"), "s_cbranch_execz .Lexit");
  Instruction add{.opcode = Opcode::s_add_u32, .definitions = {reg::sgpr(4)}, .sources = {reg::sgpr(4), reg::literal}};
  EXPECT_EQ(with_symbol(add, "table@rel32@lo+4"), "s_add_u32 s4, s4, table@rel32@lo+4");
}

TEST(Print, FallsBackOnDwordsWhereTheAssemblerHasNoSyntax) {
  Instruction move{.opcode = Opcode::v_not_b16, .definitions = {reg::vgpr(1)}, .sources = {reg::vgpr(2)}};
  move.modifiers.op_sel = op_sel_destination;
  EXPECT_EQ(to_string(*find_chip("gfx1100"), 32, move), "v_not_b16_e32 v1.h, v2.l");
  EXPECT_EQ(to_string(*find_chip("gfx1201"), 32, move), ".long 0x7f02d302 ; v_not_b16_e32 v1.h, v2.l");
}

} // namespace
} // namespace lanec::amdgpu
