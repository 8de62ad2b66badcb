// Accesses that do more than move bytes: those that transpose, go to LDS, convert a format or sample an image.
#include "snippet.h"

#include <gtest/gtest.h>

namespace lanec::amdgpu::sim {
namespace {

// Byte i of the buffer and of LDS is i, for the first 4 bytes of each lane. v2 is the lane's offset.
const std::string ramp = "v_lshlrev_b32 v2, 2, v0; s_mov_b32 s8, 0x04040404; v_mul_lo_u32 v3, v0, s8; "
                         "v_or_b32 v3, 0x03020100, v3; global_store_dword v2, v3, s[4:5]; ds_write_b32 v2, v3; "
                         "s_waitcnt 0; ";

// A resource in s[8:11] for the first 128 bytes of the buffer.
std::string buffer(const std::string& last_word) {
  return "s_mov_b64 s[8:9], s[4:5]; s_mov_b32 s10, 128; s_mov_b32 s11, " + last_word + "; s_mov_b32 s12, 0; ";
}

TEST(Transfers, Transpose) {
  const std::string eights = "v_and_b32 v4, 15, v0; v_lshlrev_b32 v4, 3, v4; ";
  const std::string sixteens = "v_and_b32 v4, 7, v0; v_lshlrev_b32 v4, 4, v4; ";
  Snippet snippet{.code = ramp};
  check(
      {{"gfx950", eights + "ds_read_b64_tr_b16 v[6:7], v4; s_waitcnt 0; v_mov_b32 v1, v7", 0x6b6a4b4a, 21},
       {"gfx950", eights + "ds_read_b64_tr_b8 v[6:7], v4; s_waitcnt 0; v_mov_b32 v1, v6", 0x39291909, 9},
       {"gfx950", eights + "ds_read_b64_tr_b4 v[6:7], v4; s_waitcnt 0; v_mov_b32 v1, v6", 0x33221100, 3},
       {"gfx1201", sixteens + "global_load_tr_b128 v[6:9], v4, s[4:5]; s_waitcnt 0; v_mov_b32 v1, v8", 0x53524342, 9}},
      snippet);
  snippet.is_wave64 = true;
  check(
      {{"gfx1201", sixteens + "global_load_tr_b128 v[6:7], v4, s[4:5]; s_waitcnt 0; v_mov_b32 v1, v6", 0x53524342, 41}},
      snippet);
  EXPECT_NE((Snippet{"gfx950", "s_mov_b64 exec, 1; ds_read_b64_tr_b8 v[6:7], v0"}.fault_message().find("every lane")),
            std::string::npos);
}

TEST(Transfers, IntoLds) {
  const std::string read = "ds_read_b32 v1, v2 offset:264; s_waitcnt 0";
  const std::string load = "s_mov_b32 m0, 256; global_load_lds_dword v2, s[4:5] offset:4; ";
  Snippet snippet{.code = ramp, .lds = 2048};
  check(
      {{"gfx942", load + "s_waitcnt vmcnt(0); " + read, 0x0f0e0d0c, 1},
       {"gfx950", "s_mov_b32 m0, 240; global_load_lds_dwordx4 v2, s[4:5]; s_waitcnt 0; " + read, 0x13121110, 1},
       {"gfx900",
        buffer("0x20000") +
            "s_mov_b32 m0, 264; s_movk_i32 s10, 256; buffer_load_sbyte v2, s[8:11], 0 offen lds; s_waitcnt 0; " + read,
        0xffffff84, 33},
       {"gfx1030",
        buffer("0x31016fac") + "s_mov_b32 m0, 264; buffer_load_ushort v2, s[8:11], 0 offen lds; s_waitcnt 0; " + read,
        0x0504, 1},
       {"gfx942",
        buffer("0x20000") + "s_mov_b32 m0, 264; buffer_load_dword v2, s[8:11], 0 offen lds; s_waitcnt 0; " + read, 0,
        40}},
      snippet);
  snippet.weak_memory_seed = 1;
  check({{"gfx942", load + "s_waitcnt vmcnt(0); " + read, 0x0f0e0d0c, 1}}, snippet);
  EXPECT_NE((Snippet{.chip = "gfx942", .code = ramp + load + read, .lds = 2048}.run()[1]), 0x0f0e0d0cU);
}

TEST(Transfers, WideLdsAccessesOfRdna1NeedTheirAlignment) {
  const std::string code = "v_mov_b32 v2, 4; ds_read_b64 v[4:5], v2";
  EXPECT_NE((Snippet{"gfx1010", code}.fault_message().find("misaligned")), std::string::npos);
  EXPECT_EQ((Snippet{"gfx1030", code}.fault_message()), "");
}

TEST(Transfers, TypedFormats) {
  auto load = [](const std::string& name, const std::string& format) {
    return "tbuffer_load_" + name + ", v2, s[8:11], s12 format:[" + format + "] offen; s_waitcnt 0; v_mov_b32 v1, v5";
  };
  check({{"gfx900", load("format_xy v[4:5]", "BUF_DATA_FORMAT_8_8, BUF_NUM_FORMAT_USCALED"), 0x40a00000, 1},
         {"gfx1030", load("format_xy v[4:5]", "BUF_FMT_16_16_UINT"), 0x0706, 1},
         {"gfx1100", load("format_xy v[4:5]", "BUF_FMT_16_UINT"), 0, 1},
         {"gfx1201", load("format_xy v[4:5]", "BUF_FMT_2_10_10_10_UINT"), 0x181, 1},
         {"gfx1100", load("d16_format_xyzw v[4:5]", "BUF_FMT_8_8_8_8_UINT"), 0x00070006, 1},
         // 8_8_8_8_UINT, with the channels z, 1, x and y.
         {"gfx1100", "s_mov_b32 s11, 0x3002eb0e; buffer_load_d16_format_xy v1, v2, s[8:11], s12 offen; s_waitcnt 0",
          0x00010006, 1},
         {"gfx1100",
          "v_mov_b32 v4, 0.5; v_mov_b32 v5, -1.0; tbuffer_store_format_xy v[4:5], v2, s[8:11], s12 "
          "format:[BUF_FMT_8_8_SNORM] offen; global_load_dword v1, v2, s[4:5]; s_waitcnt 0",
          0x07068140, 1},
         {"gfx1100", "buffer_load_b32 v[4:5], v2, s[8:11], s12 offen tfe; s_waitcnt 0; v_mov_b32 v1, v5", 0}},
        {.code = ramp + buffer("0x31016fac")});
}

// gfx11's resource in s[8:15] for 8 by 2 texels of one 32-bit channel, whose rows are 64 bytes apart. s[16:19] sample
// the nearest texel without normalizing, and compare for less. v[4:5] is the position 3, 1.
std::string image(const std::string& format) {
  return "s_lshr_b64 s[8:9], s[4:5], 8; s_or_b32 s9, s9, 0xc0000000 | " + format +
         " << 20; s_mov_b32 s10, 0x4001; s_mov_b32 s11, 0x90000204; s_mov_b64 s[12:13], 15; s_mov_b64 s[14:15], 0; "
         "s_mov_b64 s[16:17], 0x9000; s_mov_b64 s[18:19], 0; v_mov_b32 v4, 3; v_mov_b32 v5, 1; "
         "v_lshlrev_b32 v2, 2, v0; v_cvt_f32_u32 v3, v0; global_store_b32 v2, v3, s[4:5]; s_waitcnt_vscnt null, 0; ";
}

TEST(Transfers, Images) {
  const std::string plane = " dim:SQ_RSRC_IMG_2D";
  const std::string wait = "; s_waitcnt 0";
  const std::string centre = "v_mov_b32 v6, 0x40600000; v_mov_b32 v7, 0.5; ";
  const std::string sampler = ", s[8:15], s[16:19] dmask:1" + plane;
  check({{"gfx1100", "image_load v1, v[4:5], s[8:15] dmask:1" + plane + wait, 0x41980000},
         {"gfx1100", "image_load v1, [v5, v4], s[8:15] dmask:1" + plane + wait, 0},
         {"gfx1100", "image_load v1, v[4:5], s[8:15] dmask:9" + plane + " d16" + wait, 0x3c004cc0},
         {"gfx1100", "v_mov_b32 v4, 0x10003; image_load v1, v4, s[8:15] dmask:1" + plane + " a16" + wait, 0x41980000},
         {"gfx1100", "v_mov_b32 v4, 0; image_get_resinfo v1, v4, s[8:15] dmask:2" + plane + wait, 2},
         {"gfx1100", "v_mov_b32 v1, 2; image_atomic_add v1, v[4:5], s[8:15] dmask:1" + plane + " unorm glc" + wait,
          0x4198000a, 5},
         {"gfx1100", centre + "v_mov_b32 v5, 0x013f; image_sample_lz_o v1, v[5:7]" + sampler + wait, 0x41900000},
         {"gfx1100", centre + "v_mov_b32 v5, 2.0; image_sample_c_lz v1, v[5:7]" + sampler + wait, 0x3f800000},
         {"gfx1100", centre + "image_gather4_lz v[8:11], v[6:7]" + sampler + wait + "; v_mov_b32 v1, v9", 0x41a00000}},
        {.code = image("22")});
}

TEST(Transfers, ImagesNeedTheirWaits) {
  auto fault_of = [](const std::string& code) { return Snippet{"gfx1100", image("22") + code}.fault_message(); };
  const std::string sample = "image_sample_lz v6, v[4:5], s[8:15], s[16:19] dmask:1 dim:SQ_RSRC_IMG_2D; ";
  const std::string load = "global_load_b32 v6, v2, s[4:5]; ";
  EXPECT_EQ(fault_of(sample + sample), "");
  EXPECT_NE(fault_of(load + sample).find("v6 is written"), std::string::npos);
  EXPECT_NE(fault_of(load + "image_load v1, [v4, v6], s[8:15] dmask:1 dim:SQ_RSRC_IMG_2D").find("v6 is read"),
            std::string::npos);
}

} // namespace
} // namespace lanec::amdgpu::sim
