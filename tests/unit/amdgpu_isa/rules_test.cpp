// The rules on operands, and the choice of encoding.
#include "amdgpu/isa/rules.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace lanec::amdgpu {
namespace {

using reg::sgpr;
using reg::vgpr;
using testing::HasSubstr;

const Chip& gfx942() {
  return *find_chip("gfx942");
}

const Chip& gfx1100() {
  return *find_chip("gfx1100");
}

Instruction make(Opcode opcode, Operand result, std::array<Operand, max_sources> sources) {
  return {.opcode = opcode, .definitions = {result}, .sources = sources};
}

Encoding shortest(const Chip& chip, const Instruction& instruction) {
  return shortest_encoding(chip, chip.default_wave_size, instruction);
}

// In the shortest encoding; empty if there is none.
std::string problem(const Chip& chip, Instruction instruction) {
  instruction.encoding = shortest(chip, instruction);
  const char* text = operand_problem(chip, chip.default_wave_size, instruction);
  return text ? text : "";
}

std::string pair_problem(const Instruction& x, const Instruction& y, unsigned wave_size = 32) {
  const char* text = dual_problem(gfx1100(), wave_size, x, y);
  return text ? text : "";
}

TEST(ShortestEncoding, NeedsAVgprAsTheSecondSource) {
  EXPECT_EQ(shortest(gfx1100(), make(Opcode::v_add_f32, vgpr(0), {sgpr(1), vgpr(2)})), Encoding::native);
  EXPECT_EQ(shortest(gfx1100(), make(Opcode::v_add_f32, vgpr(0), {vgpr(2), sgpr(1)})), Encoding::vop3);
}

TEST(ShortestEncoding, NeedsVccAsEveryMask) {
  EXPECT_EQ(shortest(gfx942(), make(Opcode::v_cmp_lt_f32, reg::vcc, {vgpr(1), vgpr(2)})), Encoding::native);
  EXPECT_EQ(shortest(gfx942(), make(Opcode::v_cmp_lt_f32, sgpr(4), {vgpr(1), vgpr(2)})), Encoding::vop3);
  EXPECT_EQ(shortest(gfx942(), make(Opcode::v_cndmask_b32, vgpr(0), {vgpr(1), vgpr(2), reg::vcc})), Encoding::native);
  EXPECT_EQ(shortest(gfx942(), make(Opcode::v_cndmask_b32, vgpr(0), {vgpr(1), vgpr(2), sgpr(4)})), Encoding::vop3);
}

TEST(ShortestEncoding, FollowsTheFormatOfTheChip) {
  Instruction add = make(Opcode::v_add_co_u32, vgpr(0), {vgpr(1), vgpr(2)});
  add.definitions[1] = reg::vcc;
  EXPECT_EQ(shortest(gfx942(), add), Encoding::native);
  EXPECT_EQ(shortest(gfx1100(), add), Encoding::vop3);
}

TEST(ShortestEncoding, ReachesOnly128RegistersOfHalves) {
  Instruction add = make(Opcode::v_add_f16, vgpr(127), {vgpr(1), vgpr(2)});
  add.modifiers.op_sel = op_sel_destination | 1;
  EXPECT_EQ(shortest(gfx1100(), add), Encoding::native);
  add.sources[0] = sgpr(1);
  EXPECT_EQ(shortest(gfx1100(), add), Encoding::vop3);

  Instruction high = make(Opcode::v_add_f16, vgpr(0), {vgpr(1), vgpr(128)});
  EXPECT_EQ(shortest(gfx1100(), high), Encoding::vop3);
  EXPECT_EQ(shortest(gfx942(), high), Encoding::native);
}

TEST(ShortestEncoding, KeepsDppWhichHasRoomForNeg) {
  Instruction add = make(Opcode::v_add_f32, vgpr(0), {vgpr(1), vgpr(2)});
  add.modifiers.neg = 1;
  EXPECT_EQ(shortest(gfx1100(), add), Encoding::vop3);
  add.encoding = Encoding::vop3_dpp16;
  EXPECT_EQ(shortest(gfx1100(), add), Encoding::dpp16);
  add.encoding = Encoding::dpp8;
  EXPECT_EQ(shortest(gfx1100(), add), Encoding::vop3_dpp8);
}

TEST(OperandProblem, CountsDistinctScalarValues) {
  Instruction two = make(Opcode::v_fma_f32, vgpr(0), {sgpr(1), sgpr(2), sgpr(1)});
  EXPECT_EQ(problem(gfx1100(), two), "");
  EXPECT_THAT(problem(gfx942(), two), HasSubstr("constant bus"));
  EXPECT_EQ(problem(gfx942(), make(Opcode::v_fma_f32, vgpr(0), {sgpr(1), reg::integer(4), sgpr(1)})), "");
  EXPECT_THAT(problem(gfx1100(), make(Opcode::v_fma_f32, vgpr(0), {sgpr(1), sgpr(2), reg::literal})),
              HasSubstr("constant bus"));
  EXPECT_THAT(problem(gfx942(), make(Opcode::v_cndmask_b32, vgpr(0), {sgpr(1), vgpr(2), reg::vcc})),
              HasSubstr("constant bus"));
  EXPECT_THAT(problem(gfx1100(), make(Opcode::v_lshlrev_b64, vgpr(0), {sgpr(1), sgpr(2)})), HasSubstr("constant bus"));
}

TEST(OperandProblem, KnowsWhereALiteralFits) {
  Instruction fma = make(Opcode::v_fma_f32, vgpr(0), {vgpr(1), vgpr(2), reg::literal});
  EXPECT_EQ(problem(gfx1100(), fma), "");
  EXPECT_THAT(problem(gfx942(), fma), HasSubstr("literal"));
}

TEST(OperandProblem, ChecksKindsAndPresence) {
  EXPECT_THAT(problem(gfx1100(), make(Opcode::s_mov_b32, sgpr(0), {vgpr(1)})), HasSubstr("kind"));
  EXPECT_THAT(problem(gfx1100(), make(Opcode::ds_load_b32, reg::agpr(0), {vgpr(1)})), HasSubstr("kind"));
  EXPECT_EQ(problem(gfx942(), make(Opcode::ds_load_b32, reg::agpr(0), {vgpr(1)})), "");
  EXPECT_THAT(problem(gfx1100(), make(Opcode::s_add_u32, sgpr(0), {sgpr(1)})), HasSubstr("missing"));
  EXPECT_THAT(problem(gfx1100(), make(Opcode::v_fmac_f32, vgpr(0), {vgpr(1), vgpr(2), vgpr(3)})), HasSubstr("tied"));
  EXPECT_THAT(problem(gfx1100(), make(Opcode::v_mov_b64, vgpr(0), {vgpr(2)})), HasSubstr("lacks the opcode"));
}

TEST(OperandProblem, ChecksTuples) {
  EXPECT_THAT(problem(gfx1100(), make(Opcode::s_mov_b64, sgpr(1), {sgpr(2)})), HasSubstr("misaligned"));
  EXPECT_THAT(problem(gfx1100(), make(Opcode::s_load_b128, sgpr(2), {sgpr(0)})), HasSubstr("misaligned"));
  EXPECT_THAT(problem(gfx942(), make(Opcode::s_load_b128, sgpr(100), {sgpr(0)})), HasSubstr("runs past"));
  EXPECT_THAT(problem(gfx1100(), make(Opcode::ds_load_b64, vgpr(255), {vgpr(0)})), HasSubstr("runs past"));
  Instruction odd = make(Opcode::ds_load_b64, vgpr(1), {vgpr(0)});
  EXPECT_EQ(problem(gfx1100(), odd), "");
  EXPECT_THAT(problem(gfx942(), odd), HasSubstr("even"));
}

TEST(OperandProblem, ChecksOffsetsAtBothEnds) {
  auto with_offset = [](Opcode opcode, int32_t offset) {
    Instruction load = make(opcode, vgpr(0), {vgpr(2)});
    load.immediate = offset;
    return problem(gfx1100(), load);
  };
  EXPECT_EQ(with_offset(Opcode::global_load_b32, -4096), "");
  EXPECT_THAT(with_offset(Opcode::global_load_b32, -4097), HasSubstr("offset"));
  EXPECT_THAT(with_offset(Opcode::global_load_b32, 4096), HasSubstr("offset"));
  EXPECT_THAT(with_offset(Opcode::flat_load_b32, -1), HasSubstr("offset"));
  EXPECT_THAT(with_offset(Opcode::ds_load_2addr_b32, 256), HasSubstr("offset"));
}

TEST(DualProblem, ChecksBanksDestinationsAndDependence) {
  Instruction x = make(Opcode::v_add_f32, vgpr(0), {vgpr(4), vgpr(5)});
  Instruction y = make(Opcode::v_and_b32, vgpr(1), {vgpr(6), vgpr(7)});
  EXPECT_EQ(pair_problem(x, y), "");
  EXPECT_THAT(pair_problem(x, y, 64), HasSubstr("wave32"));
  EXPECT_THAT(pair_problem(y, x), HasSubstr("second of a pair"));
  EXPECT_THAT(pair_problem(x, make(Opcode::v_and_b32, vgpr(2), {vgpr(6), vgpr(7)})), HasSubstr("odd"));
  EXPECT_THAT(pair_problem(x, make(Opcode::v_and_b32, vgpr(1), {vgpr(8), vgpr(7)})), HasSubstr("bank"));

  Instruction reads_old_value = make(Opcode::v_and_b32, vgpr(1), {vgpr(6), vgpr(0)});
  EXPECT_EQ(pair_problem(x, reads_old_value), "");
  EXPECT_THAT(dual_problem(*find_chip("gfx1201"), 32, x, reads_old_value), HasSubstr("reads what"));

  Instruction shares_source = make(Opcode::v_and_b32, vgpr(1), {x.sources[0], vgpr(7)});
  EXPECT_THAT(pair_problem(x, shares_source), HasSubstr("bank"));
  EXPECT_EQ(dual_problem(*find_chip("gfx1201"), 32, x, shares_source), nullptr);
}

} // namespace
} // namespace lanec::amdgpu
