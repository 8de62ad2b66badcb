// The instruction table. An opcode stands for one meaning on all chips, and is spelt as gfx11 spells it where it can
// be.
#pragma once

#include "amdgpu/isa/chip.h"
#include "amdgpu/isa/operand.h"

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace lanec::amdgpu {

enum class Opcode : uint16_t {
#define ROW(name, ...) name,
#include "amdgpu/isa/table/all.def"
#undef ROW
  end_of_table
};

// clang-format off
enum class Format : uint8_t {
  sop1, sop2, sopk, sopc, sopp, smem,
  vop1, vop2, vopc, vop3, vop3p,
  ds, flat, global, scratch, mubuf, mtbuf, mimg,
};
// clang-format on

constexpr bool is_scalar_alu(Format format) {
  return format <= Format::sopp;
}
constexpr bool is_vector_alu(Format format) {
  return format >= Format::vop1 && format <= Format::vop3p;
}
constexpr bool is_vector_memory(Format format) {
  return format >= Format::flat;
}

// What may stand in an operand's place. The 32-bit vector forms accept less: see shortest_encoding.
enum class OperandKind : uint8_t {
  none,
  any,                // a VGPR, a scalar register or a constant
  vgpr,               // a VGPR
  agpr,               // an AGPR
  vector,             // a VGPR or, on chips that have them, an AGPR
  vector_or_constant, // the same, or an inline constant
  scalar,             // a scalar register or a constant
  scalar_register,
  literal,
};

struct OperandSpec {
  OperandType type = OperandType::none;
  OperandKind kind = OperandKind::none;
  bool optional = false; // it may be reg::none

  constexpr bool exists() const { return type != OperandType::none; }
};

using OpcodeFlags = uint64_t;

namespace flag {
enum : OpcodeFlags {
  reads_scc = 1ULL << 0,
  writes_scc = 1ULL << 1,
  reads_exec = 1ULL << 2, // set on scalar instructions only: all vector instructions read it
  writes_exec = 1ULL << 3,
  reads_m0 = 1ULL << 4,
  reads_vcc = 1ULL << 5,   // whatever the encoding
  commutative = 1ULL << 6, // the first two sources may change places if the opcode becomes OpcodeInfo::swapped
  tied = 1ULL << 7,        // the last source is in the registers of the first definition
  partial = 1ULL << 8,     // it may keep part of its destination, though that is not listed as a source
  transcendental = 1ULL << 9,
  load = 1ULL << 10,
  store = 1ULL << 11,
  atomic = 1ULL << 12,       // such rows have `load` and `store` too
  compare_swap = 1ULL << 13, // an atomic whose data is the new value and then the one to compare with
  branch = 1ULL << 14,       // `immediate` is a signed count of dwords from the next instruction
  jump = 1ULL << 15,         // to an address in registers
  // The modifiers of the 64-bit form. allowed_modifiers has the last word for a given chip.
  neg_abs = 1ULL << 16,
  signedness = 1ULL << 17, // `neg` says which of the first two sources are signed
  clamp = 1ULL << 18,
  omod = 1ULL << 19,
  op_sel = 1ULL << 20, // even on chips without true16
  no_vop3 = 1ULL << 21,
  no_sdwa = 1ULL << 22,
  no_dpp = 1ULL << 23,
  two_addresses = 1ULL << 24, // a DS instruction with two 8-bit offsets
  mixed = 1ULL << 25,         // op_sel_hi says which sources are f16, and `abs` applies
  from_fp8 = 1ULL << 26,      // op_sel or SDWA picks the source's byte or word, and does nothing else
  matrix = 1ULL << 27,
  to_lds = 1ULL << 28, // a load whose result goes to LDS, at M0
  writes_m0 = 1ULL << 29,
  has_immediate = 1ULL << 30, // a scalar ALU instruction that reads `immediate` as unsigned
  signed_immediate = 1ULL << 31,
  d16 = 1ULL << 32, // an image instruction that can convert its data to or from 16 bits
  // What an image instruction's addresses hold beside the coordinates, in their order.
  texel_offset = 1ULL << 33,
  bias = 1ULL << 34,
  depth_compare = 1ULL << 35,
  gradients = 1ULL << 36,
  level = 1ULL << 37,  // a mip level, a level of detail or its clamp, after the coordinates
  gather = 1ULL << 38, // four values of the one channel in dmask
  half_gradients = 1ULL << 39,
  swaps = 1ULL << 40,        // it also reads its destination and writes its source
  truth_table = 1ULL << 41,  // `immediate` has the result for the sources' bits a, b and c in its bit 4a + 2b + c
  picks_parts = 1ULL << 42,  // op_sel picks the byte or half of a source or of the destination
  writes_early = 1ULL << 43, // the destination may not overlap a source
  scaled = 1ULL << 44,       // an MFMA with a scale per factor, whose byte is 2 * op_sel_hi + op_sel
  transposes = 1ULL << 45,   // a load that exchanges elements between lanes
  prefetch = 1ULL << 46,     // soffset and Modifiers::offset1 add up to its length
  wave_sync = 1ULL << 47,    // a global wave synchronization (GWS), whose GDS bit is implied
};
} // namespace flag

inline constexpr unsigned max_definitions = 2;
inline constexpr unsigned max_sources = 5;

struct OpcodeNumber {
  int16_t value;
  Extension extension;

  constexpr OpcodeNumber(int16_t value, Extension extension = Extension::base) : value(value), extension(extension) {}
};

struct OpcodeInfo {
  static constexpr int16_t absent = -1;

  std::string_view name;
  // As on gfx11, or else on the newest family that has the opcode. Only vop1, vop2 and vop3 vary: see format_on.
  Format format;
  uint8_t definition_count = 0;
  uint8_t source_count = 0; // up to the last that exists
  Opcode swapped;           // of a commutative opcode; a chip may lack it
  OpcodeFlags flags;
  // By family. VOP1, VOP2 and VOPC instructions have the number of their VOP3 form.
  std::array<OpcodeNumber, family_count> numbers;
  std::array<OperandSpec, max_definitions> definitions;
  std::array<OperandSpec, max_sources> sources;

  constexpr OpcodeInfo(Opcode self, std::string_view name, Format format,
                       std::array<OpcodeNumber, family_count> numbers,
                       std::array<OperandSpec, max_definitions> definitions,
                       std::array<OperandSpec, max_sources> sources, OpcodeFlags flags = 0,
                       std::optional<Opcode> swapped = {})
      : name(name), format(format), swapped(swapped.value_or(self)), flags(swapped ? flags | flag::commutative : flags),
        numbers(numbers), definitions(definitions), sources(sources) {
    definition_count = definitions[1].exists() ? 2 : definitions[0].exists() ? 1 : 0;
    source_count = max_sources;
    while (source_count > 0 && !sources[source_count - 1].exists())
      --source_count;
  }

  // Whether it has any of these flags.
  constexpr bool has(OpcodeFlags any) const { return (flags & any) != 0; }
  constexpr bool is_tied(unsigned source) const { return has(flag::tied) && source + 1 == source_count; }
  constexpr int number(Family family) const { return numbers[static_cast<unsigned>(family)].value; }
  constexpr Extension extension(Family family) const { return numbers[static_cast<unsigned>(family)].extension; }
};

inline constexpr unsigned opcode_count = static_cast<unsigned>(Opcode::end_of_table);

// A constant, but defined in one place: evaluating it takes the compiler seconds.
extern const OpcodeInfo opcode_table[opcode_count];

inline const OpcodeInfo& info(Opcode opcode) {
  return opcode_table[static_cast<unsigned>(opcode)];
}

inline bool has_opcode(const Chip& chip, Opcode opcode) {
  return chip.has(info(opcode).extension(chip.family));
}

// Where the 32-bit formats lie among the VOP3 numbers. VOPC starts at zero.
inline constexpr int first_vop2_number = 0x100;
constexpr int first_vop1_number(Family family) {
  return family < Family::gfx10 ? 0x140 : 0x180;
}

// The format of the opcode's shortest form on a chip that has it: v_add_co_u32 is vop2 on gfx9 and vop3 on gfx11.
inline Format format_on(const Chip& chip, Opcode opcode) {
  const OpcodeInfo& row = info(opcode);
  if (row.format != Format::vop1 && row.format != Format::vop2 && row.format != Format::vop3)
    return row.format;
  int number = row.number(chip.family);
  if (number < first_vop2_number + 0x40)
    return Format::vop2;
  int vop1_number = number - first_vop1_number(chip.family);
  return vop1_number >= 0 && vop1_number < 0x80 ? Format::vop1 : Format::vop3;
}

// The opcode as the chip's assembly spells it, without a suffix for the encoding.
std::string_view mnemonic(const Chip& chip, Opcode opcode);

// By OpcodeInfo::name.
std::optional<Opcode> find_opcode(std::string_view name);

// By OpcodeInfo::number. The formats from vop1 to vop3 share their numbers.
std::optional<Opcode> find_opcode(const Chip& chip, Format format, unsigned number);

} // namespace lanec::amdgpu
