// One machine instruction with its registers assigned: what the codec encodes, decodes and prints.
#pragma once

#include "amdgpu/isa/opcode.h"
#include "amdgpu/isa/operand.h"

#include <array>
#include <bit>
#include <cstdint>

namespace lanec::amdgpu {

enum class Encoding : uint8_t {
  native, // the format's own. For a vector opcode with no 32-bit form on the chip, the same as `vop3`
  vop3,   // the 64-bit form of a vector instruction, VOP3P included
  sdwa,
  dpp16,
  dpp8,
  vop3_dpp16,
  vop3_dpp8,
  dual, // half of a VOPD pair
};

constexpr bool is_dpp16(Encoding encoding) {
  return encoding == Encoding::dpp16 || encoding == Encoding::vop3_dpp16;
}
constexpr bool is_dpp8(Encoding encoding) {
  return encoding == Encoding::dpp8 || encoding == Encoding::vop3_dpp8;
}

// FIELD(name, width)
#define LANEC_AMDGPU_MODIFIERS(FIELD)                                                                                  \
  FIELD(neg, 3) /* a bit per source; of the low half in VOP3P */                                                       \
  FIELD(abs, 3) /* a bit per source */                                                                                 \
  FIELD(clamp, 1)                                                                                                      \
  FIELD(omod, 2)      /* 1, 2 and 3 multiply by 2, 4 and 0.5 */                                                        \
  FIELD(op_sel, 4)    /* high halves: a bit per source, then the destination. Also v0.h in 32-bit true16 forms */      \
  FIELD(op_sel_hi, 3) /* the halves that feed a packed result's high half: ordinary packed math sets all */            \
  FIELD(neg_hi, 3)                                                                                                     \
  FIELD(offset1, 8) /* of a DS instruction with two addresses; also the length of a prefetch */                        \
  FIELD(gds, 1)                                                                                                        \
  FIELD(cache, 5) /* see namespace cache */                                                                            \
  FIELD(offen, 1)                                                                                                      \
  FIELD(idxen, 1)                                                                                                      \
  FIELD(lds, 1) /* a buffer load into LDS, which has no destination */                                                 \
  FIELD(tfe, 1)                                                                                                        \
  FIELD(format, 7) /* of a typed buffer access, as the family numbers them */                                          \
  FIELD(dmask, 4)                                                                                                      \
  FIELD(dim, 3) /* see ImageDimension */                                                                               \
  FIELD(da, 1)  /* before gfx10, all that is encoded of the dimension: an array or a cube */                           \
  FIELD(unorm, 1)                                                                                                      \
  FIELD(a16, 1)                                                                                                        \
  FIELD(d16, 1)                                                                                                        \
  FIELD(lwe, 1)

struct Modifiers {
#define LANEC_FIELD(name, width) uint64_t name : width = 0;
  LANEC_AMDGPU_MODIFIERS(LANEC_FIELD)
#undef LANEC_FIELD
#define LANEC_FIELD(name, width) -width
  uint64_t reserved : 64 LANEC_AMDGPU_MODIFIERS(LANEC_FIELD) = 0; // leaves no padding, so that the word is defined
#undef LANEC_FIELD

  uint64_t word() const { return std::bit_cast<uint64_t>(*this); }
  static Modifiers from_word(uint64_t word) { return std::bit_cast<Modifiers>(word); }
  bool operator==(const Modifiers& other) const { return word() == other.word(); }
};
static_assert(sizeof(Modifiers) == 8);

inline constexpr unsigned op_sel_destination = 8;

// Modifiers::cache, with the same values as the buffer intrinsics' policy argument.
// On an atomic, bit 0 asks for the old value. The codec derives it from the destination, and it is clear here.
namespace cache {
inline constexpr unsigned glc = 1, slc = 2, dlc = 4; // gfx9 to gfx11; dlc from gfx10
inline constexpr unsigned sc0 = 1, nt = 2, sc1 = 16; // gfx942
// gfx12: a temporal hint and a scope.
inline constexpr unsigned hint_mask = 7, hint_non_temporal = 1, hint_high_temporal = 2, hint_last_use = 3;
inline constexpr unsigned scope_mask = 24, scope_cu = 0, scope_se = 8, scope_device = 16, scope_system = 24;
} // namespace cache

enum class ImageDimension : uint8_t { d1, d2, d3, cube, d1_array, d2_array, d2_msaa, d2_msaa_array };

// The VGPRs of an image instruction's second and later addresses, when they don't follow the first (NSA).
// Where the chip has too few places, the last one starts a tuple with the rest.
struct ImageAddresses {
  uint8_t count = 0;
  std::array<uint8_t, 12> vgprs{};

  bool operator==(const ImageAddresses&) const = default;
};

// The order of operands, as definitions; sources. SCC, EXEC and M0 are never listed where they are implied.
//   scalar ALU    sdst; ssrc0, ssrc1. A destination that is also read (s_addk_i32, s_cmov_b32) is the last source too.
//   vector ALU    vdst, carry-out; src0, src1, src2. What the 32-bit form implies is listed: VCC as a compare's result,
//                 a carry or v_cndmask's mask; the accumulator of v_fmac and the old value of v_writelane as src2;
//                 a * b + c of v_fmaak and v_fmamk, with reg::literal in its place; VCC as v_div_fmas's fourth source.
//                 v_cmpx has no definition where Chip::compares_write_only_exec. v_swap writes its source too.
//   matrix        D; A, B, C, then any scales of A and B. Sparse ones: D; A, B, indices, D. op_sel is SWMMAC's index
//   key. SMEM          dst; base, soffset or none DS            dst; address, data0, data1 FLAT and kin  dst; vaddr or
//   none, saddr or none, data. An atomic returns a value if it has a destination. MUBUF, MTBUF  dst; vaddr or none,
//   resource, soffset, data. An atomic's destination starts at its data. MIMG          dst; vaddr, resource, sampler or
//   none, data
struct Instruction {
  Opcode opcode = Opcode::s_nop;
  Encoding encoding = Encoding::native;
  std::array<Operand, max_definitions> definitions{};
  std::array<Operand, max_sources> sources{};
  // The immediate of SOPK and SOPP, a memory offset (offset0 with two addresses), or one of the packed controls below.
  // Decoding sign-extends the 16-bit immediates that the hardware sign-extends.
  int32_t immediate = 0;
  Modifiers modifiers{};
  uint32_t literal = 0;
  ImageAddresses more_addresses{};

  bool operator==(const Instruction&) const = default;
};

// How many registers an operand of this instruction covers; zero if it is absent. Unlike the type's dword_count,
// these know the operands of `variable` size: addresses and image data.
unsigned definition_dwords(const Chip& chip, unsigned wave_size, const Instruction& instruction, unsigned index);
unsigned source_dwords(const Chip& chip, unsigned wave_size, const Instruction& instruction, unsigned index);

// The dwords of all an image instruction's addresses. Before gfx10 `dim` is not encoded, so decoding can't tell.
unsigned image_address_dwords(const Chip& chip, const Instruction& instruction);

inline bool has_literal(const Instruction& instruction) {
  const auto& sources = instruction.sources;
  return sources[0].is_literal() || sources[1].is_literal() || sources[2].is_literal();
}

enum class SdwaSelect : uint8_t { byte0, byte1, byte2, byte3, word0, word1, dword };
enum class SdwaUnused : uint8_t { pad, sign_extend, preserve };

struct SdwaControls {
  SdwaSelect destination = SdwaSelect::dword;
  SdwaUnused unused = SdwaUnused::pad;
  std::array<SdwaSelect, 2> sources{SdwaSelect::dword, SdwaSelect::dword};
  uint8_t sign_extend = 0; // a bit per source

  constexpr bool is_valid() const {
    return destination <= SdwaSelect::dword && unused <= SdwaUnused::preserve && sources[0] <= SdwaSelect::dword &&
           sources[1] <= SdwaSelect::dword;
  }
  constexpr int32_t pack() const {
    return int(destination) | int(unused) << 4 | int(sources[0]) << 8 | int(sources[1]) << 12 | sign_extend << 16;
  }
  static constexpr SdwaControls unpack(int32_t bits) {
    return {SdwaSelect(bits & 7),
            SdwaUnused(bits >> 4 & 3),
            {SdwaSelect(bits >> 8 & 7), SdwaSelect(bits >> 12 & 7)},
            uint8_t(bits >> 16 & 3)};
  }
};

// Dpp16Controls::control. Those up to 0xff permute each four lanes; a count or a lane is added to the row_ ones.
namespace dpp {
inline constexpr uint16_t row_shl = 0x100, row_shr = 0x110, row_ror = 0x120;
inline constexpr uint16_t wave_shl = 0x130, wave_rol = 0x134, wave_shr = 0x138, wave_ror = 0x13c;
inline constexpr uint16_t mirror_row = 0x140, mirror_half_row = 0x141, broadcast15 = 0x142, broadcast31 = 0x143;
inline constexpr uint16_t row_share = 0x150, row_xmask = 0x160; // gfx90a and gfx942 call the first row_newbcast
} // namespace dpp

struct Dpp16Controls {
  uint16_t control = 0xe4; // each lane reads itself
  uint8_t row_mask = 0xf;
  uint8_t bank_mask = 0xf;
  bool bound_control = false; // a lane with no source reads zero, instead of being left unwritten
  bool fetch_inactive = false;

  constexpr int32_t pack() const {
    return control | row_mask << 12 | bank_mask << 16 | int(bound_control) << 20 | int(fetch_inactive) << 24;
  }
  static constexpr Dpp16Controls unpack(int32_t bits) {
    return {uint16_t(bits & 0x1ff), uint8_t(bits >> 12 & 15), uint8_t(bits >> 16 & 15), (bits >> 20 & 1) != 0,
            (bits >> 24 & 1) != 0};
  }
};

struct Dpp8Controls {
  uint32_t selects = 0; // three bits for each of eight lanes
  bool fetch_inactive = false;

  constexpr unsigned source_lane(unsigned lane) const { return (lane & ~7U) | (selects >> (lane % 8 * 3) & 7); }
  constexpr int32_t pack() const { return int32_t(selects) | int(fetch_inactive) << 24; }
  static constexpr Dpp8Controls unpack(int32_t bits) { return {uint32_t(bits & 0xffffff), (bits >> 24 & 1) != 0}; }
};

// Of the MFMA instructions. On the f64 ones of gfx942, `blgp` negates the sources. On the f8f6f4 ones, `cbsz` and
// `blgp` are the formats of the factors (fp8, bf8, fp6, bf6, fp4), and `abid` is zero.
struct MatrixControls {
  uint8_t cbsz = 0;
  uint8_t abid = 0;
  uint8_t blgp = 0;

  constexpr int32_t pack() const { return cbsz | abid << 4 | blgp << 8; }
  static constexpr MatrixControls unpack(int32_t bits) {
    return {uint8_t(bits & 7), uint8_t(bits >> 4 & 15), uint8_t(bits >> 8 & 7)};
  }
};

} // namespace lanec::amdgpu
