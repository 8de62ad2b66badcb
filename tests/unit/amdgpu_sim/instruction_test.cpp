// What instructions compute, with values worked out from the manuals. The execution tests cover the plain arithmetic.
#include "snippet.h"

#include <gtest/gtest.h>

namespace lanec::amdgpu::sim {
namespace {

TEST(Instructions, ScalarUnit) {
  check({
      {"gfx1100", "s_add_i32 s8, 0x7fffffff, 1; s_cselect_b32 s8, 7, 9; v_mov_b32 v1, s8", 7},
      {"gfx1100", "s_sub_u32 s8, 0, 1; s_subb_u32 s8, 5, 2; v_mov_b32 v1, s8", 2},
      {"gfx1100", "s_mov_b32 s9, 0xf80; s_bfe_i32 s8, s9, 0x80004; v_mov_b32 v1, s8", 0xfffffff8},
      {"gfx1100", "s_mov_b32 s8, 1; s_addk_i32 s8, 0xfffd; v_mov_b32 v1, s8", 0xfffffffe},
      {"gfx1100", "s_mov_b32 s8, 0xffff; s_cmpk_eq_u32 s8, 0xffff; v_mov_b32 v1, src_scc", 1},
      {"gfx1100", "s_wqm_b32 s8, 0x0102; v_mov_b32 v1, s8", 0x0f0f},
      {"gfx1100", "s_bitreplicate_b64_b32 s[8:9], 0x50000; v_mov_b32 v1, s9", 0x33},
      {"gfx1100", "s_mov_b32 null, 5; v_mov_b32 v1, null", 0},
      {"gfx1100", "s_and_saveexec_b32 s8, 6; s_mov_b32 s9, exec_lo; s_mov_b32 exec_lo, s8; v_mov_b32 v1, s9", 6},
      {"gfx1100", "s_mov_b32 s10, 4; s_mov_b32 m0, 2; s_movrels_b32 s8, s8; v_mov_b32 v1, s8", 4},
      {"gfx942", "s_mov_b64 s[8:9], -2; v_mov_b32 v1, s9", 0xffffffff},
      {"gfx942", "s_mov_b64 s[8:9], 0x80000000; v_mov_b32 v1, s9", 0},
      {"gfx1201", "s_mov_b32 s8, 2.0; s_fmac_f32 s8, 4.0, 0.5; v_mov_b32 v1, s8", 0x40800000},
      {"gfx1201", "s_cvt_hi_f32_f16 s8, 0x40003c00; v_mov_b32 v1, s8", 0x40000000},
      {"gfx1201", "s_cmp_nlt_f32 0x7fc00000, 1.0; s_cselect_b32 s8, 7, 9; v_mov_b32 v1, s8", 7},
      {"gfx1201", "v_s_rcp_f32 s8, 4.0; v_mov_b32 v1, s8", 0x3e800000},
  });
}

TEST(Instructions, Integers) {
  check({
      {"gfx1100", "v_add_nc_u32 v1, -2, 5 clamp", 0xffffffff},
      {"gfx1100", "v_sub_nc_i32 v1, 0x80000001, 5 clamp", 0x80000000},
      {"gfx1100", "v_mul_i32_i24 v1, 0x7f800000, 2", 0xff000000},
      {"gfx1100", "v_mad_u64_u32 v[2:3], s8, 2, 2, -1; v_mov_b32 v1, s8", 0xffffffff},
      {"gfx1100", "v_mov_b32 v2, 0x11228344; v_mov_b32 v3, 0x55667788; v_perm_b32 v1, v2, v3, 0x0d0a0c07", 0xffff0011},
      {"gfx1100", "v_mov_b32 v2, 0x11223344; v_alignbyte_b32 v1, v2, 0x55667788, 5", 0x44556677},
      {"gfx1100", "v_sad_u32 v1, -5, 0, 0", 0xfffffffb},
      {"gfx1100", "v_mov_b32 v2, 0x0a0a0a0a; v_msad_u8 v1, v2, 0x00010f00, 1", 15},
      {"gfx1100", "v_mov_b32 v2, 0x010203ff; v_lerp_u8 v1, v2, 0x020304ff, 1", 0x010203ff},
      {"gfx1100", "v_mov_b32 v2, 0xff02; v_dot4_i32_iu8 v1, v2, v2, 1 neg_lo:[1,0,0]", uint32_t(5 - 255)},
      {"gfx1100", "v_cls_i32 v1, 0x0fffffff", 4},
      {"gfx942", "v_mbcnt_lo_u32_b32 v1, -1, 0; v_mbcnt_hi_u32_b32 v1, 5, v1", 34, 40},
      {"gfx942", "v_accvgpr_write_b32 a7, 9; v_mov_b32 v7, 1; v_accvgpr_read_b32 v1, a7", 9},
  });
}

// The packed form has a short cut of its own. Each lane compares it with the plain form on many operands, and counts
// the differences. The addend is small, so that it decides ties.
TEST(Instructions, PackedHalvesRoundAsPlainOnes) {
  for (std::string operation : {"add", "mul", "fma"}) {
    std::string operands = operation == "fma" ? ", v3, v4, v5; " : ", v3, v4; ";
    std::string next = "v_mad_u64_u32 v[2:3], null, v2, 0x9e3779b1, 7; v_xor_b32 v3, v3, v2; ";
    std::string code = "v_mov_b32 v1, 0; v_mov_b32 v2, v0; s_movk_i32 s8, 20000; again: " + next +
                       "v_and_b32 v5, 0x8fff, v3; " + next + "v_mov_b32 v4, v3; " + next + "v_pk_" + operation +
                       "_f16 v6" + operands + "v_" + operation + "_f16 v7" + operands +
                       "v_cmp_ne_u16 vcc_lo, v6, v7; v_cmp_o_f16 s9, v7, v7; s_and_b32 vcc_lo, vcc_lo, s9; "
                       "v_add_co_ci_u32 v1, vcc_lo, 0, v1, vcc_lo; s_sub_u32 s8, s8, 1; s_cbranch_scc0 again";
    EXPECT_EQ((Snippet{"gfx1030", code}.run()), std::vector<uint32_t>(32)) << operation;
  }
}

TEST(Instructions, HalvesOfRegisters) {
  check({
      {"gfx900", "v_mov_b32 v1, -1; v_add_u16 v1, 1, v0", 1},
      {"gfx900", "v_mov_b32 v1, -1; v_mad_u16 v1, 1, 2, 3", 0xffff0005},
      {"gfx900", "v_mov_b32 v1, -1; v_mad_legacy_u16 v1, 1, 2, 3", 5},
      {"gfx1030", "v_mov_b32 v1, -1; v_add_nc_u16 v1, 1, v0", 0xffff0001},
      {"gfx1100", "v_mov_b32 v1, 0x40003c00; v_add_f16 v1.h, v1.h, v1.l", 0x42003c00},
      {"gfx1100", "v_mov_b32 v1, 0x40003c00; v_fmac_f16 v1.h, v1.l, v1.l", 0x42003c00},
      {"gfx1100", "v_mov_b32 v1, 0x40003c00; v_fmamk_f16 v1.l, v1.l, 0x4400, v1.h", 0x40004600},
      {"gfx1100", "v_mov_b32 v1, 0x12345678; v_swap_b16 v1.l, v1.h", 0x56781234},
      {"gfx942",
       "v_mov_b32 v1, 0x1180ff22; v_mov_b32_sdwa v1, sext(v1) dst_sel:WORD_0 dst_unused:UNUSED_PRESERVE "
       "src0_sel:BYTE_2",
       0x1180ff80},
      {"gfx942", "v_mov_b32 v1, 0x81; v_mov_b32_sdwa v1, v1 dst_sel:BYTE_1 dst_unused:UNUSED_SEXT", 0xffff8100},
      {"gfx1100", "v_mov_b32 v1, 0x40003c00; v_pk_add_f16 v1, v1, 1.0 op_sel:[1,0] op_sel_hi:[0,0] neg_hi:[0,1]",
       0x00004200},
      {"gfx1100", "v_mov_b32 v1, 0xfff00001; v_pk_add_u16 v1, v1, v1 clamp", 0xffff0002},
      {"gfx1100",
       "v_mov_b32 v1, 0x40003c00; v_mov_b32 v2, 4.0; v_fma_mixhi_f16 v1, v1, v2, -v1 op_sel:[1,0,0] "
       "op_sel_hi:[1,0,1]",
       0x47003c00},
      {"gfx1100", "v_mov_b32 v1, 0x40003c00; v_dot2_f32_f16 v1, v1, v1, 1.0", 0x40c00000},
      {"gfx942",
       "v_mov_b32 v2, 1; v_mov_b32 v3, 2; v_pk_mov_b32 v[2:3], v[2:3], v[2:3] op_sel:[1,0]; "
       "v_lshl_or_b32 v1, v3, 4, v2",
       0x12},
      {"gfx942",
       "v_mov_b32 v2, 1.0; v_mov_b32 v3, 4.0; v_pk_mul_f32 v[2:3], v[2:3], 0.5 op_sel_hi:[1,0]; "
       "v_mov_b32 v1, v3",
       0x40000000},
      {"gfx1100", "v_mov_b32 v1, -1; global_load_d16_hi_u8 v1, v0, s[4:5]; s_waitcnt 0", 0x0000ffff},
  });
}

TEST(Instructions, Floats) {
  check({
      {"gfx1100", "v_mov_b32 v1, 4.0; v_sub_f32 v1, -|v1|, 1.0", 0xc0a00000},
      {"gfx1100", "v_add_f32 v1, 1.0, 0.5 clamp", 0x3f800000},
      {"gfx1100", "v_add_f32 v1, 0x7fc00000, 0.5 clamp", 0},
      {"gfx1100", "v_add_f32 v1, 1.0, 1.0 mul:2", 0x40000000}, // ignored in IEEE mode
      {"gfx1100", "v_mov_b32 v1, 1.0; v_max_f32 v1, 0x7f800001, v1", 0x7fc00001},
      {"gfx1201", "v_mov_b32 v1, 1.0; v_max_num_f32 v1, 0x7f800001, v1", 0x3f800000},
      {"gfx1201", "v_maximum_f32 v1, 1.0, 0x7fc00000", 0x7fc00000},
      {"gfx1100", "v_min_f32 v1, 0x80000000, v0", 0x80000000},
      {"gfx1100", "v_med3_f32 v1, 4.0, 0x7fc00000, 2.0", 0x40000000},
      {"gfx1100", "v_fract_f32 v1, 0x80000001", 0x3f7fffff},
      {"gfx1100", "v_frexp_exp_i32_f32 v1, 1", uint32_t(-148)},
      {"gfx1100", "v_sin_f32 v1, 0x3e800000", 0x3f800000},
      {"gfx1100", "v_sin_f32 v1, 0xff7fffff", 0},
      {"gfx1100", "v_rcp_f32 v1, 0x00400000", 0x7f800000},
      {"gfx1100", "v_mul_dx9_zero_f32 v1, 0x7f800000, v0", 0},
      {"gfx1100", "v_cvt_u32_f32 v1, -1.0", 0},
      {"gfx1100", "v_cvt_pk_rtz_f16_f32 v1, 0x3f803fff, 1.0", 0x3c003c01},
      {"gfx1100", "v_cvt_pk_rtz_f16_f32 v1, 0x7f000000, 0", 0x00007bff},
      {"gfx1100", "v_cmp_class_f32 s8, 0x80000001, 16; v_mov_b32 v1, s8", 0xffffffff},
      {"gfx1100", "s_round_mode 1; v_add_f32 v1, 1, 1.0", 0x3f800001},
      {"gfx942", "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 0; v_add_f32 v1, 1, v0", 0},
      {"gfx1100", "v_trig_preop_f64 v[2:3], 1.0, 0; v_mov_b32 v1, v3", 0x3fe45f30},
  });
}

TEST(Instructions, FlushingWithoutIeeeMode) {
  check(
      {
          {"gfx1100", "v_add_f32 v1, 1.0, 1.0 mul:2", 0x40800000},
          {"gfx1100", "v_mul_f32 v1, 0x80800000, 0.5", 0x80000000},
          {"gfx1100", "v_mul_f32 v1, 0x00400000, 4.0", 0},
          {"gfx1100", "s_denorm_mode 3; v_mul_f32 v1, 0x00400000, 4.0", 0x01000000},
          {"gfx1100", "v_mov_b32 v1, 1.0; v_max_f32 v1, 0x7f800001, v1", 0x3f800000},
          {"gfx1100", "v_cmp_eq_f32 s8, 1, 0; v_mov_b32 v1, s8", 0xffffffff},
      },
      {.denormals = DenormMode::flush_both, .ieee = false});
}

TEST(Instructions, AcrossLanes) {
  check({
      {"gfx1100", "v_mov_b32 v1, 99; v_mov_b32 v1, v0 row_shr:2", 99, 17},
      {"gfx1100", "v_mov_b32 v1, 99; v_mov_b32 v1, v0 row_shr:2 bound_ctrl:1", 0, 17},
      {"gfx1100", "v_add_nc_u32 v1, v0, v0 row_ror:1", 31 + 16, 16},
      {"gfx1100", "v_mov_b32 v1, 99; v_mov_b32 v1, v0 row_mirror bank_mask:0xd", 99, 4},
      {"gfx1100", "v_mov_b32 v1, v0 dpp8:[7,6,5,4,3,2,1,0]", 14, 9},
      {"gfx942", "v_mov_b32 v1, v0 row_bcast:31", 31, 50},
      {"gfx942", "v_mov_b32 v1, v0 wave_shr:1", 31, 32},
      {"gfx1100", "s_mov_b32 s8, 0x76543219; v_permlanex16_b32 v1, v0, s8, 0", 25},
      {"gfx1100", "s_mov_b32 exec_lo, 0x30; v_readfirstlane_b32 s8, v0; s_mov_b32 exec_lo, -1; v_mov_b32 v1, s8", 4},
      {"gfx1100", "s_mov_b32 exec_lo, 0; v_writelane_b32 v1, 7, 35; s_mov_b32 exec_lo, -1", 7, 3},
      {"gfx1100", "s_mov_b32 exec_lo, 6; v_cmp_eq_u32 s8, 0, 0; s_mov_b32 exec_lo, -1; v_mov_b32 v1, s8", 6},
      {"gfx942", "v_mov_b32 v2, 160; ds_bpermute_b32 v1, v2, v0 offset:4; s_waitcnt 0", 41},
      {"gfx1100", "v_lshlrev_b32 v2, 2, v0; ds_permute_b32 v1, v2, v0 offset:4; s_waitcnt 0", 31},
      {"gfx942", "ds_swizzle_b32 v1, v0 offset:swizzle(SWAP, 4); s_waitcnt 0", 37, 33},
      {"gfx1201", "v_mov_b32 v2, 2; v_dual_mov_b32 v2, 5 :: v_dual_lshlrev_b32 v1, 3, v2", 16},
  });
}

TEST(Instructions, IndexedRegisters) {
  check({
      {"gfx1100", "v_mov_b32 v7, 9; s_mov_b32 m0, 3; v_movrels_b32 v1, v4", 9},
      {"gfx1100", "s_mov_b32 m0, 3; v_movreld_b32 v4, 8; v_mov_b32 v1, v7", 8},
      {"gfx1100", "s_mov_b32 m0, 300; v_movreld_b32 v1, 8; v_movrels_b32 v1, v4", 5, 5},
      {"gfx942", "v_mov_b32 v7, 9; s_set_gpr_idx_on 3, gpr_idx(SRC0); v_mov_b32 v1, v4; s_set_gpr_idx_off", 9},
      {"gfx942", "s_set_gpr_idx_on 3, gpr_idx(DST); v_mov_b32 v4, 8; s_set_gpr_idx_off; v_mov_b32 v1, v7", 8},
  });
}

TEST(Instructions, Memory) {
  check(
      {
          {"gfx1100",
           "v_mov_b32 v2, 0; ds_store_2addr_b32 v2, v2, v0 offset1:3; ds_load_b32 v1, v2 offset:12; "
           "s_waitcnt 0",
           31},
          {"gfx942",
           "v_mov_b32 v2, 0; v_mov_b32 v3, 7; ds_write_b32 v2, v2; ds_cmpst_rtn_b32 v1, v2, v2, v3; "
           "s_waitcnt 0",
           7, 1},
          {"gfx1100", "v_mov_b32 v2, 0; v_mov_b32 v3, 2; global_atomic_inc_u32 v1, v2, v3, s[4:5] glc; s_waitcnt 0", 1,
           4},
          {"gfx1100",
           "scratch_store_b32 off, v0, off offset:8; s_mov_b64 s[8:9], src_private_base; v_mov_b32 v2, 8; "
           "v_mov_b32 v3, s9; flat_load_b32 v1, v[2:3]; s_waitcnt 0",
           5, 5},
          {"gfx1201",
           "v_mov_b32 v2, -4; scratch_store_b32 v2, v0, off offset:8; scratch_load_b32 v1, off, off "
           "offset:4; s_wait_loadcnt 0",
           5, 5},
          {"gfx1201",
           "v_mov_b32 v2, 0; v_mov_b32 v3, 0x8000; global_store_b32 v2, v3, s[4:5]; s_wait_storecnt 0; "
           "s_load_i8 s8, s[4:5], 1; s_wait_kmcnt 0; v_mov_b32 v1, s8",
           0xffffff80},
      },
      {.scratch = 16});
}

// A buffer of 12 bytes over the dwords 1, 2, 3, ...
TEST(Instructions, Buffers) {
  for (std::string chip : {"gfx900", "gfx942", "gfx1030", "gfx1100", "gfx1201"}) {
    SCOPED_TRACE(chip);
    bool is_gfx9 = chip.size() == 6;
    std::string start = "v_lshlrev_b32 v2, 2, v0; v_add3_u32 v3, v0, 1, 0; global_store_dword v2, v3, s[4:5]; "
                        "s_mov_b64 s[8:9], s[4:5]; s_mov_b32 s10, 12; s_mov_b32 s11, 0x31016fac; s_mov_b32 s12, 0; ";
    std::string pair = is_gfx9 ? "BUF_DATA_FORMAT_32_32, BUF_NUM_FORMAT_UINT" : "BUF_FMT_32_32_UINT";
    std::string join = "; s_waitcnt 0; v_lshl_or_b32 v1, v5, 4, v4";
    auto first_lanes = [&](const std::string& code) {
      std::vector<uint32_t> results = Snippet{chip, start + code}.run();
      results.resize(4);
      return results;
    };
    using Words = std::vector<uint32_t>;
    EXPECT_EQ(first_lanes("buffer_load_dwordx2 v[4:5], v2, s[8:11], s12 offen" + join), (Words{0x21, 0x32, 0x03, 0}));
    std::string typed = "tbuffer_load_format_xy v[4:5], v2, s[8:11], s12 format:[" + pair + "] offen";
    EXPECT_EQ(first_lanes("s_mov_b32 s10, 64; " + typed + join), (Words{0x21, 0x32, 0x43, 0x54}));
    EXPECT_EQ(
        first_lanes("v_mov_b32 v4, 8; v_mov_b32 v5, 9; tbuffer_store_format_xy v[4:5], off, s[8:11], s12 format:[" +
                    pair + "] offset:4; global_load_dword v1, v2, s[4:5]; s_waitcnt 0"),
        (Words{1, 8, 9, 4}));
    EXPECT_EQ(first_lanes("s_buffer_load_dwordx2 s[12:13], s[8:11], 8; s_waitcnt 0; v_mov_b32 v4, s12; "
                          "v_mov_b32 v5, s13" +
                          join)[0],
              3U);
  }
}

} // namespace
} // namespace lanec::amdgpu::sim
