// Where each field lies in the machine code, from the manuals' "Microcode Formats". For use inside this folder.
#pragma once

#include "amdgpu/isa/instruction.h"

#include <array>
#include <cstdint>

namespace lanec::amdgpu::layout {

// Bits of an instruction, within one of its dwords. A field that a family lacks has no width.
struct Field {
  uint8_t start = 0;
  uint8_t width = 0;

  constexpr bool exists() const { return width != 0; }
  constexpr uint32_t mask() const { return (1U << width) - 1; }
};

constexpr Field bit(unsigned position) {
  return {static_cast<uint8_t>(position), 1};
}

// The position of each bit of Modifiers::cache, or zero.
using CacheBits = std::array<uint8_t, 5>;

struct Words {
  static constexpr unsigned capacity = 5;

  std::array<uint32_t, capacity> dwords{};
  unsigned count = 1;

  void put(Field field, uint32_t value) { dwords[field.start / 32] |= (value & field.mask()) << field.start % 32; }
  uint32_t get(Field field) const { return dwords[field.start / 32] >> field.start % 32 & field.mask(); }
};

// Families that share a layout come in runs, so the tables below have a row per family.
template <typename Layout>
using ByFamily = std::array<Layout, family_count>;

template <typename Layout>
const Layout& of(const Chip& chip, const ByFamily<Layout>& layouts) {
  return layouts[static_cast<unsigned>(chip.family)];
}

// gfx11 exchanged the codes of M0 and NULL. The mapping is its own inverse.
inline unsigned exchange_m0_and_null(const Chip& chip, unsigned code) {
  return chip.family >= Family::gfx11 && (code | 1) == reg::null.code ? code ^ 1 : code;
}

// The top six bits tell the 64-bit formats apart.
inline constexpr Field prefix{26, 6};

namespace sop {
inline constexpr uint32_t sop1 = 0xbe800000, sop2 = 0x80000000, sopk = 0xb0000000, sopc = 0xbf000000, sopp = 0xbf800000;
inline constexpr Field sop1_opcode{8, 8}, sop2_opcode{23, 7}, sopk_opcode{23, 5}, sopc_opcode{16, 7},
    sopp_opcode{16, 7};
inline constexpr Field destination{16, 7}, immediate{0, 16};
inline constexpr Field sources[] = {{0, 8}, {8, 8}};
} // namespace sop

// VOP1, VOP2 and VOPC.
namespace vop {
inline constexpr unsigned vop1 = 0x3f, vopc = 0x3e; // in the place of VOP2's opcode
inline constexpr Field vop1_opcode{9, 8}, vop2_opcode{25, 6}, vopc_opcode{17, 8};
inline constexpr Field destination{17, 8}, source0{0, 9}, source1{9, 8};
inline constexpr unsigned high_half = 0x80; // of a 16-bit VGPR operand with true16
// Codes for source 0 which say that a dword of controls follows.
inline constexpr unsigned dpp8 = 233, dpp8_fetch_inactive = 234, sdwa = 249, dpp16 = 250;

// The source that goes in the second field: the literal of v_fmamk has none.
inline unsigned second_source(const OpcodeInfo& row) {
  return row.sources[1].kind == OperandKind::literal ? 2 : 1;
}
} // namespace vop

namespace vop3 {
inline constexpr ByFamily<uint8_t> prefixes = {0x34, 0x34, 0x34, 0x35, 0x35, 0x35};
inline constexpr Field opcode{16, 10}, destination{0, 8}, carry{8, 7};
inline constexpr Field abs{8, 3}, op_sel{11, 4}, clamp = bit(15), omod{59, 2}, neg{61, 3};
inline constexpr Field sources[] = {{32, 9}, {41, 9}, {50, 9}};
} // namespace vop3

// It shares the other fields with VOP3.
namespace vop3p {
inline constexpr ByFamily<uint16_t> prefixes = {0x1a7, 0x1a7, 0x1a7, 0x198, 0x198, 0x198};
inline constexpr Field prefix{23, 9}, opcode{16, 7};
inline constexpr Field neg_hi{8, 3}, op_sel{11, 3}, op_sel_hi{59, 2}, third_op_sel_hi = bit(14);
} // namespace vop3p

namespace mfma {
inline constexpr Field cbsz{8, 3}, abid{11, 4}, blgp{61, 3}, result_in_agprs = bit(15);
inline constexpr Field factor_in_agprs[] = {bit(59), bit(60)};
// The scales come first, laid out as a VOP3P instruction of this number. The MFMA that follows has `abid` set to 1.
inline constexpr unsigned scales_number = 44, first_scaled_number = 128;

// Whether `cbsz` and `blgp` give the formats of the factors.
inline bool has_formats(const OpcodeInfo& row) {
  return row.sources[0].type == OperandType::variable;
}

inline bool is_used(const Chip& chip, const OpcodeInfo& row) {
  return row.has(flag::matrix) && chip.addressable_agprs != 0;
}
} // namespace mfma

namespace sdwa {
inline constexpr Field source0{32, 8}, select{40, 3}, unused{43, 2}, clamp = bit(45), omod{46, 2};
inline constexpr Field compare_result{40, 7}, has_compare_result = bit(47);
struct Source {
  Field select, sign_extend, neg, abs, is_scalar;
};
inline constexpr Source sources[] = {{{48, 3}, bit(51), bit(52), bit(53), bit(55)},
                                     {{56, 3}, bit(59), bit(60), bit(61), bit(63)}};
} // namespace sdwa

// These count from the start of the DPP dword, which follows either vector form.
namespace lanes {
inline constexpr Field source0{0, 8}, selects{8, 24};
inline constexpr Field control{8, 9}, fetch_inactive = bit(18), bound_control = bit(19), bank_mask{24, 4},
                                      row_mask{28, 4};
inline constexpr Field neg[] = {bit(20), bit(22)}, abs[] = {bit(21), bit(23)};
} // namespace lanes

namespace vopd {
inline constexpr unsigned prefix_value = 0x32;
struct Half {
  Field opcode, source0, source1;
};
inline constexpr Half x = {{22, 4}, {0, 9}, {9, 8}}, y = {{17, 5}, {32, 9}, {41, 8}};
// Y's destination lacks its low bit, which is the opposite of X's.
inline constexpr Field x_destination{56, 8}, y_destination{49, 7};

struct Operation {
  Opcode opcode;
  uint8_t number; // X has no room for those from 16
};
inline constexpr Operation operations[] = {
    {Opcode::v_fmac_f32, 0},         {Opcode::v_fmaak_f32, 1},        {Opcode::v_fmamk_f32, 2},
    {Opcode::v_mul_f32, 3},          {Opcode::v_add_f32, 4},          {Opcode::v_sub_f32, 5},
    {Opcode::v_subrev_f32, 6},       {Opcode::v_mul_dx9_zero_f32, 7}, {Opcode::v_mov_b32, 8},
    {Opcode::v_cndmask_b32, 9},      {Opcode::v_max_f32, 10},         {Opcode::v_min_f32, 11},
    {Opcode::v_dot2acc_f32_f16, 12}, {Opcode::v_add_nc_u32, 16},      {Opcode::v_lshlrev_b32, 17},
    {Opcode::v_and_b32, 18}};

inline std::optional<unsigned> number_of(Opcode opcode) {
  for (Operation operation : operations)
    if (operation.opcode == opcode)
      return operation.number;
  return std::nullopt;
}
} // namespace vopd

struct Smem {
  static constexpr Field base{0, 6}, destination{6, 7}, soffset{57, 7};

  uint8_t prefix;
  Field opcode, offset;
  CacheBits cache;
  // Without these, NULL stands for no soffset. With neither set, the offset field names the register.
  Field has_offset, has_soffset;
};
inline constexpr Smem gfx9_smem = {0x30, {18, 8}, {32, 21}, {16}, bit(17), bit(14)};
inline constexpr ByFamily<Smem> smem = {gfx9_smem,
                                        gfx9_smem,
                                        gfx9_smem,
                                        {0x3d, {18, 8}, {32, 21}, {16, 0, 14}},
                                        {0x3d, {18, 8}, {32, 21}, {14, 0, 13}},
                                        {0x3d, {13, 6}, {32, 24}, {23, 24, 0, 21, 22}}};

struct Ds {
  static constexpr unsigned prefix = 0x36;
  static constexpr Field offset{0, 16}, offset0{0, 8}, offset1{8, 8}, destination{56, 8};
  static constexpr Field sources[] = {{32, 8}, {40, 8}, {48, 8}};

  Field opcode, gds, in_agprs;
};
inline constexpr ByFamily<Ds> ds = {{{{17, 8}, bit(16)},
                                     {{17, 8}, {}, bit(25)},
                                     {{17, 8}, {}, bit(25)},
                                     {{18, 8}, bit(17)},
                                     {{18, 8}, bit(17)},
                                     {{18, 8}}}};

// FLAT, GLOBAL and SCRATCH.
struct Flat {
  static constexpr Format segments[] = {Format::flat, Format::scratch, Format::global};
  // In place of saddr, on chips without has_vaddr, for a scratch access with no address register at all.
  static constexpr unsigned no_registers = 0x7f;

  uint8_t prefix = 0x37;
  uint8_t dwords = 2;
  uint8_t no_saddr = 0x7f;
  Field opcode{18, 7}, segment{14, 2}, offset{0, 13}, vaddr{32, 8}, data{40, 8}, saddr{48, 7}, destination{56, 8};
  CacheBits cache{16, 17};
  Field has_vaddr; // of a scratch access
  Field in_agprs;
  Field lds; // the table counts it as the opcode's top bit
};
inline constexpr ByFamily<Flat> flat = {{
    {.lds = bit(13)},
    {.in_agprs = bit(55), .lds = bit(13)},
    {.cache = {16, 17, 0, 0, 25}, .has_vaddr = bit(13), .in_agprs = bit(55)},
    {.no_saddr = 0x7d, .offset = {0, 12}, .cache = {16, 17, 12}, .lds = bit(13)},
    {.no_saddr = 0x7c, .segment = {16, 2}, .cache = {14, 15, 13}, .has_vaddr = bit(55)},
    {.prefix = 0x3b,
     .dwords = 3,
     .no_saddr = 0x7c,
     .opcode = {14, 8},
     .segment = {24, 2},
     .offset = {72, 24},
     .vaddr = {64, 8},
     .data = {55, 8},
     .saddr = {0, 7},
     .destination = {32, 8},
     .cache = {52, 53, 54, 50, 51},
     .has_vaddr = bit(49)},
}};

// MUBUF and MTBUF.
struct Buffer {
  uint8_t prefix = 0x38;
  uint8_t dwords = 2;
  uint8_t first_opcode = 0;
  uint8_t resource_shift = 2;
  Field opcode{18, 7};
  Field opcode_top;
  Field offset{0, 12}, offen = bit(12), idxen = bit(13), vaddr{32, 8}, data{40, 8}, resource{48, 5}, soffset{56, 8};
  CacheBits cache;
  Field format, lds, tfe, in_agprs;
};

constexpr Buffer gfx12_buffer(bool typed) {
  return {.prefix = 0x31,
          .dwords = 3,
          .first_opcode = uint8_t(typed ? 128 : 0),
          .resource_shift = 0,
          .opcode = {14, 8},
          .offset = {72, 24},
          .offen = bit(62),
          .idxen = bit(63),
          .vaddr = {64, 8},
          .data = {32, 8},
          .resource = {41, 9},
          .soffset = {0, 7},
          .cache = {52, 53, 54, 50, 51},
          .format = {55, 7},
          .tfe = bit(22)};
}
inline constexpr ByFamily<Buffer> mubuf = {{
    {.cache = {14, 17}, .lds = bit(16), .tfe = bit(55)},
    {.cache = {14, 17}, .lds = bit(16), .in_agprs = bit(55)},
    {.cache = {14, 17, 0, 0, 15}, .lds = bit(16), .in_agprs = bit(55)},
    {.opcode = {18, 8}, .cache = {14, 54, 15}, .lds = bit(16), .tfe = bit(55)},
    {.opcode = {18, 8}, .offen = bit(54), .idxen = bit(55), .cache = {14, 12, 13}, .tfe = bit(53)},
    gfx12_buffer(false),
}};
inline constexpr ByFamily<Buffer> mtbuf = {{
    {.prefix = 0x3a, .opcode = {15, 4}, .cache = {14, 54}, .format = {19, 7}, .tfe = bit(55)},
    {.prefix = 0x3a, .opcode = {15, 4}, .cache = {14, 54}, .format = {19, 7}, .in_agprs = bit(55)},
    {.prefix = 0x3a, .opcode = {15, 4}, .cache = {14, 54, 0, 0, 53}, .format = {19, 7}, .in_agprs = bit(55)},
    {.prefix = 0x3a,
     .opcode = {16, 3},
     .opcode_top = bit(53),
     .cache = {14, 54, 15},
     .format = {19, 7},
     .tfe = bit(55)},
    {.prefix = 0x3a,
     .opcode = {15, 4},
     .offen = bit(54),
     .idxen = bit(55),
     .cache = {14, 12, 13},
     .format = {19, 7},
     .tfe = bit(53)},
    gfx12_buffer(true),
}};

inline const Buffer& buffer(const Chip& chip, Format format) {
  return of(chip, format == Format::mubuf ? mubuf : mtbuf);
}

struct Image {
  uint8_t prefix = 0x3c;
  uint8_t dwords = 2;
  uint8_t descriptor_shift = 2;
  uint8_t address_places = 1;
  Field opcode{18, 7};
  Field opcode_top;
  Field vaddr{32, 8}, data{40, 8}, resource{48, 5}, sampler{53, 5}, dmask{8, 4};
  CacheBits cache{13, 25};
  Field unorm = bit(12), a16 = bit(15), d16 = bit(63), lwe = bit(17);
  Field tfe, dim, da, r128, in_agprs;
  Field address_dwords; // how many follow, with four addresses each

  // gfx12 has no other way to give addresses than one by one.
  constexpr bool always_separates_addresses() const { return dwords == 3; }

  // Of the address with this index in Instruction::more_addresses.
  constexpr Field more_address(unsigned index) const {
    unsigned start = !always_separates_addresses() ? 64 + 8 * index : index < 3 ? 72 + 8 * index : 56;
    return {static_cast<uint8_t>(start), 8};
  }
};
inline constexpr ByFamily<Image> images = {{
    {.tfe = bit(16), .da = bit(14)},
    {.da = bit(14), .in_agprs = bit(16)},
    {},
    {.address_places = 13,
     .opcode_top = bit(0),
     .cache = {13, 25, 7},
     .a16 = bit(62),
     .tfe = bit(16),
     .dim = {3, 3},
     .r128 = bit(15),
     .address_dwords = {1, 2}},
    {.address_places = 5,
     .opcode = {18, 8},
     .sampler = {58, 5},
     .cache = {14, 12, 13},
     .unorm = bit(7),
     .a16 = bit(16),
     .d16 = bit(17),
     .lwe = bit(54),
     .tfe = bit(53),
     .dim = {2, 3},
     .r128 = bit(15),
     .address_dwords = bit(0)},
    {.prefix = 0x34,
     .dwords = 3,
     .descriptor_shift = 0,
     .address_places = 5,
     .opcode = {14, 8},
     .vaddr = {64, 8},
     .data = {32, 8},
     .resource = {41, 9},
     .sampler = {},
     .dmask = {22, 4},
     .cache = {52, 53, 54, 50, 51},
     .unorm = {},
     .a16 = bit(6),
     .d16 = bit(5),
     .lwe = {},
     .tfe = bit(55),
     .dim = {0, 3},
     .r128 = bit(4)},
}};

inline constexpr Image gfx12_sample = [] {
  Image sample = images.back();
  sample.prefix = 0x39;
  sample.address_places = 4;
  sample.sampler = {55, 9};
  sample.unorm = bit(13);
  sample.lwe = bit(40);
  sample.tfe = bit(3);
  return sample;
}();

inline const Image& image(const Chip& chip, const OpcodeInfo& row) {
  bool samples = row.sources[2].exists() || row.has(flag::gather);
  return samples && chip.family == Family::gfx12 ? gfx12_sample : of(chip, images);
}

// Whether a vector instruction is laid out as VOP3 or VOP3P.
inline bool is_wide(const Chip& chip, Opcode opcode, Encoding encoding) {
  if (encoding == Encoding::native)
    return format_on(chip, opcode) >= Format::vop3;
  return encoding == Encoding::vop3 || encoding == Encoding::vop3_dpp16 || encoding == Encoding::vop3_dpp8;
}

// The accumulator of v_fmac_f16 is the destination's half, and its own bit is not encoded.
inline constexpr unsigned op_sel_accumulator = 4;

inline unsigned op_sel_with_accumulator(const Instruction& instruction) {
  unsigned op_sel = instruction.modifiers.op_sel;
  return info(instruction.opcode).is_tied(2) ? (op_sel & ~op_sel_accumulator) | (op_sel & op_sel_destination) >> 1
                                             : op_sel;
}

// Buffer and image instructions have one field for both their result and their data.
inline Operand shared_data(const Instruction& instruction) {
  return instruction.sources[3].is_none() ? instruction.definitions[0] : instruction.sources[3];
}

// The cache bits as they are encoded and printed.
inline unsigned cache_with_return_bit(const Instruction& instruction) {
  bool returns = info(instruction.opcode).has(flag::atomic) && !instruction.definitions[0].is_none();
  return instruction.modifiers.cache | unsigned{returns};
}

// The addresses after the first as they are encoded and printed.
inline ImageAddresses separate_addresses(const Chip& chip, const Instruction& instruction) {
  const Image& fields = image(chip, info(instruction.opcode));
  ImageAddresses addresses = instruction.more_addresses;
  if (addresses.count != 0 || !fields.always_separates_addresses())
    return addresses;
  unsigned dwords = image_address_dwords(chip, instruction);
  for (unsigned next = 1; next < dwords && next < fields.address_places; ++next)
    addresses.vgprs[addresses.count++] = instruction.sources[0].index() + next;
  return addresses;
}

} // namespace lanec::amdgpu::layout
