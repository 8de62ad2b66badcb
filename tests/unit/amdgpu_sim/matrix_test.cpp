// Matrix instructions and small floats, with values worked out from the manuals. Triton's kernels cover the usual
// shapes; these are the controls and layouts that those don't reach.
#include "snippet.h"

#include "amdgpu/sim/alu/small_floats.h"

#include <gtest/gtest.h>
#include <llvm/ADT/APFloat.h>

namespace lanec::amdgpu::sim {
namespace {

std::string fill(unsigned first, unsigned count, const std::string& value) {
  std::string code;
  for (unsigned number = first; number < first + count; ++number)
    code += "v_mov_b32 v" + std::to_string(number) + ", " + value + "; ";
  return code;
}

u32 bits(float value) {
  return to_bits(value);
}

TEST(SmallFloats, AgreeWithApFloat) {
  using llvm::APFloat;
  using namespace small_float;
  const std::pair<SmallFloat, const llvm::fltSemantics&> formats[] = {{f16, APFloat::IEEEhalf()},
                                                                      {bf16, APFloat::BFloat()},
                                                                      {fp8, APFloat::Float8E4M3FN()},
                                                                      {bf8, APFloat::Float8E5M2()},
                                                                      {fp8_fnuz, APFloat::Float8E4M3FNUZ()},
                                                                      {bf8_fnuz, APFloat::Float8E5M2FNUZ()},
                                                                      {fp6, APFloat::Float6E2M3FN()},
                                                                      {bf6, APFloat::Float6E3M2FN()},
                                                                      {fp4, APFloat::Float4E2M1FN()}};
  for (const auto& [format, semantics] : formats) {
    for (u32 code = 0; code < 1U << format.width(); code += format.width() == 16 ? 61 : 1) {
      float value = APFloat(semantics, llvm::APInt(format.width(), code)).convertToFloat();
      ASSERT_TRUE(is_nan(value) ? is_nan(format.decode(code)) : bits(format.decode(code)) == bits(value)) << code;
      // These reach ties, denormals and overflows.
      for (double factor : {1.0, 1.0625, 1.125, 1.25, 0.5, 1.5, 1.37}) {
        if (is_nan(value))
          continue;
        APFloat rounded(value * factor);
        bool is_inexact = false;
        rounded.convert(semantics, APFloat::rmNearestTiesToEven, &is_inexact);
        ASSERT_EQ(format.encode(value * factor, false), rounded.bitcastToAPInt().getZExtValue()) << value * factor;
      }
    }
  }
}

TEST(SmallFloats, Conversions) {
  const std::string saturating = "s_setreg_imm32_b32 hwreg(1, 23, 1), 1; ";
  check(
      {
          {"gfx942", "v_cvt_pk_fp8_f32 v1, 1.0, v2", 0xffff8040},
          {"gfx950", "v_cvt_pk_fp8_f32 v1, 1.0, v2 op_sel:[0,0,1]", 0x7f38ffff},
          {"gfx1201", saturating + "v_cvt_pk_fp8_f32 v1, -v2, v2", 0xffff7efe},
          {"gfx1201", saturating + "v_mul_f32 v2, v2, v2; v_cvt_f16_f32 v1, v2", 0xffff7bff},
          {"gfx1201", saturating + "v_rcp_f16 v1, 0", 0xffff7c00},
          {"gfx942", "v_cvt_f32_bf8_sdwa v1, v3 src0_sel:BYTE_1", bits(0.5)},
          {"gfx1201", "v_cvt_f32_fp8_e64 v1, v3 byte_sel:1", bits(1.5)},
          {"gfx950", "v_cvt_pk_f32_fp8_sdwa v[4:5], v3 src0_sel:WORD_1; v_mov_b32 v1, v5", bits(4)},
          // 1.03125 is a quarter of the way from 1 to the next number.
          {"gfx1201", "v_mov_b32 v2, 0x3f840000; v_cvt_sr_fp8_f32 v1, v2, 0xc0000000 byte_sel:2", 0xff39ffff},
          {"gfx1201", "v_mov_b32 v2, 0x3f840000; v_cvt_sr_fp8_f32 v1, v2, 0xb0000000 byte_sel:1", 0xffff38ff},
          {"gfx950", "v_cvt_pk_bf16_f32 v1, -1.0, v2", 0x447abf80},
          {"gfx950", "v_cvt_scalef32_pk_fp4_f32 v1, 4.0, -1.0, 2.0 op_sel:[0,0,1,0]", 0xffff94ff},
          {"gfx950", "v_cvt_scalef32_f16_fp8 v1, v3, 4.0 op_sel:[0,1,1]", 0x4800ffff},
          {"gfx950", "v_cvt_scalef32_pk_bf16_fp4 v1, v3, 0.5 op_sel:[1,0,0]", 0x3f40bf80},
          {"gfx950",
           fill(8, 16, "0x44003c00") + "v_cvt_scalef32_pk32_fp6_f16 v[24:29], v[8:23], 2.0; v_mov_b32 v1, v25",
           0x44044044},
          {"gfx1201", "v_dot4_f32_fp8_bf8 v1, v3, v3, 1.0", bits(1 + 0.5 + 1.5 + 4 + 32)},
      },
      {.code = "v_mov_b32 v1, -1; v_mov_b32 v2, 0x447a0000; v_mov_b32 v3, 0x48403c38; "});
}

// With one column, D[i][j] of a block is the product of its lane i of A and its lane j of B.
TEST(Matrices, BroadcastControls) {
  const std::string product = "v_mfma_f32_4x4x1_16b_f32 v[4:7], v2, v2, 0 ";
  const std::string row_1 = "; v_mov_b32 v1, v5";
  check(
      {{"gfx942", product + row_1, bits(21 * 22), 22},
       {"gfx942", product + "cbsz:2 abid:3" + row_1, bits(29 * 22), 22},
       {"gfx942", product + "blgp:3" + row_1, bits(21 * 38), 22},
       {"gfx942", "s_mov_b64 exec, 0; " + product + "; s_mov_b64 exec, -1" + row_1, bits(21 * 22), 22},
       {"gfx908", "v_accvgpr_write_b32 a1, 1.0; v_mfma_f32_4x4x1f32 a[0:3], v2, v2, a[0:3]; v_accvgpr_read_b32 v1, a1",
        bits(21 * 22 + 1), 22},
       {"gfx942",
        "v_cvt_f64_u32 v[2:3], v0; v_mfma_f64_4x4x4_4b_f64 v[4:5], v[2:3], v[2:3], 1.0 neg:[0,0,1]; "
        "v_cvt_f32_f64 v1, v[4:5]",
        bits(5 * 6 + 21 * 22 + 37 * 38 + 53 * 54 - 1), 22}},
      {.code = "v_cvt_f32_u32 v2, v0; "});
}

TEST(Matrices, DenormalsOfHalves) {
  check({{"gfx90a", "v_mfma_f32_4x4x4f16 v[4:7], v[2:3], v[8:9], 0; v_mov_b32 v1, v4", 0},
         {"gfx942", "v_mfma_f32_4x4x4_16b_f16 v[4:7], v[2:3], v[8:9], 0; v_mov_b32 v1, v4", bits(0x1p-23)}},
        {.code = fill(2, 2, "1") + fill(8, 2, "0x3c00")});
}

// A is all ones in fp4. B is fp8, with ones in its first 64 rows. Each 32 rows have a scale of their own.
TEST(Matrices, Scales) {
  std::string start =
      fill(8, 4, "0x22222222") + fill(16, 4, "0x38383838") + fill(20, 4, "0") +
      "v_lshrrev_b32 v2, 4, v0; v_add_u32 v2, 127, v2; v_lshlrev_b32 v2, 16, v2; v_mov_b32 v3, 0x7e00; ";
  check({{"gfx950", "v_mfma_f32_16x16x128_f8f6f4 v[4:7], v[8:11], v[16:23], 0 cbsz:4; v_mov_b32 v1, v4", bits(64)},
         {"gfx950",
          "v_mfma_scale_f32_16x16x128_f8f6f4 v[4:7], v[8:11], v[16:23], 0, v2, v3 op_sel:[0,1,0] op_sel_hi:[1,0,0] "
          "cbsz:4; v_mov_b32 v1, v4",
          bits((32 + 32 * 2) / 2.0)}},
        {.code = start});
}

// A is all ones, and each four rows of B are 1, 2, 4 and 8. The first set of indexes picks 1 and 2, the second 2 and 8.
TEST(Matrices, Sparsity) {
  const std::string result = "; v_mov_b32 v1, v16";
  const std::string smfmac = "v_smfmac_i32_16x16x64_i8 v[16:19], v[2:3], v[8:11], v4";
  const std::string swmmac = "v_swmmac_i32_16x16x32_iu8 v[16:23], v[2:3], v[8:11], v4";
  Snippet snippet{.code = fill(2, 2, "0x01010101") + fill(8, 4, "0x08040201") + fill(16, 8, "1") +
                          fill(4, 1, "0xdddd4444")};
  check({{"gfx942", smfmac + result, 16 * 3 + 1},
         {"gfx942", smfmac + " abid:1" + result, 16 * 10 + 1},
         {"gfx1201", swmmac + " index_key:1" + result, 8 * 10 + 1}},
        snippet);
  snippet.is_wave64 = true;
  check({{"gfx1201", "v_swmmac_i32_16x16x32_iu8 v[16:19], v2, v[8:9], v4 index_key:2" + result, 8 * 10 + 1}}, snippet);
}

// Row i of A holds i, and B is all ones, so that an element of D is 16 times its row.
TEST(Matrices, RowsOfWmma) {
  Snippet snippet{.code = "v_and_b32 v2, 15, v0; v_mul_lo_u32 v2, v2, 0x01010101; " + fill(3, 3, "v2") +
                          fill(8, 4, "0x01010101")};
  const std::string name = "v_wmma_i32_16x16x16_iu8 ";
  const std::string result = "; v_mov_b32 v1, v17";
  check({{"gfx1100", name + "v[16:23], v[2:5], v[8:11], 0" + result, 16 * 3, 16},
         {"gfx1201", name + "v[16:23], v[2:3], v[8:9], 0" + result, 16 * 9, 16}},
        snippet);
  snippet.is_wave64 = true;
  check({{"gfx1100", name + "v[16:19], v[2:5], v[8:11], 0" + result, 16 * 6, 32},
         {"gfx1201", name + "v[16:19], v2, v8, 0" + result, 16 * 5, 32}},
        snippet);
}

TEST(Matrices, WmmaModifiers) {
  check({{"gfx1100", "v_wmma_f16_16x16x16_f16 v[16:23], v[8:15], v[8:15], v[16:23] op_sel:[0,0,1]; v_mov_b32 v1, v16",
          0x4c403c00},
         {"gfx1201", "v_wmma_f32_16x16x16_f16 v[16:23], v[8:11], v[8:11], 2.0 neg_lo:[1,0,0]; v_mov_b32 v1, v16",
          bits(2)},
         {"gfx1201",
          fill(16, 1, "0x7fffffff") +
              "v_wmma_i32_16x16x16_iu8 v[16:23], v[8:9], v[8:9], v[16:23] clamp; v_mov_b32 v1, v16",
          0x7fffffff}},
        {.code = fill(8, 16, "0x3c003c00")});
}

TEST(Instructions, OfGfx950) {
  check({{"gfx950", "v_permlane16_swap_b32 v1, v2", 64 + 3, 19},
         {"gfx950", "v_permlane32_swap_b32 v2, v1", 64 + 35, 3},
         {"gfx950", "v_permlane32_swap_b32 v2, v1", 35, 35},
         {"gfx950", "v_bitop3_b32 v1, 12, 10, 6 bitop3:0xca", 10},
         {"gfx950", "v_ashr_pk_i8_i32 v1, -16, v2, 1", 0x20f8},
         {"gfx950", "v_mov_b32 v3, 7; v_mov_b64_dpp v[4:5], v[2:3] row_newbcast:5; v_add_u32 v1, v4, v5", 64 + 21 + 7,
          17}},
        {.code = "v_mov_b32 v1, v0; v_add_u32 v2, 64, v0; "});
}

} // namespace
} // namespace lanec::amdgpu::sim
