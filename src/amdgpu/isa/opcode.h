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

using OpcodeFlags = uint32_t;

namespace flag {
enum : OpcodeFlags {
  reads_scc = 1U << 0,
  writes_scc = 1U << 1,
  reads_exec = 1U << 2, // set on scalar instructions only: all vector instructions read it
  writes_exec = 1U << 3,
  reads_m0 = 1U << 4,
  reads_vcc = 1U << 5,   // whatever the encoding
  commutative = 1U << 6, // the first two sources may change places if the opcode becomes OpcodeInfo::swapped
  tied = 1U << 7,        // the last source is in the registers of the first definition
  partial = 1U << 8,     // a load or a mixed multiply-add that writes half of its VGPR
  transcendental = 1U << 9,
  load = 1U << 10,
  store = 1U << 11,
  atomic = 1U << 12, // such rows have `load` and `store` too
  branch = 1U << 13, // `immediate` is a signed count of dwords from the next instruction
  jump = 1U << 14,   // to an address in registers
  // The modifiers of the 64-bit form. allowed_modifiers has the last word for a given chip.
  neg_abs = 1U << 15,
  clamp = 1U << 16,
  omod = 1U << 17,
  op_sel = 1U << 18, // even on chips without true16
  no_vop3 = 1U << 19,
  no_sdwa = 1U << 20,
  no_dpp = 1U << 21,
  two_addresses = 1U << 22, // a DS instruction with two 8-bit offsets
  mixed = 1U << 23,         // op_sel_hi says which sources are f16, and `abs` applies
  matrix = 1U << 24,
  has_immediate = 1U << 25, // a SOPP or SOP1 instruction that uses `immediate`
  to_lds = 1U << 26,        // a load whose result goes to LDS, at M0
};
} // namespace flag

inline constexpr unsigned max_definitions = 2;
inline constexpr unsigned max_sources = 4;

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
  std::array<int16_t, family_count> numbers;
  std::array<OperandSpec, max_definitions> definitions;
  std::array<OperandSpec, max_sources> sources;

  constexpr OpcodeInfo(Opcode self, std::string_view name, Format format, std::array<int16_t, family_count> numbers,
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
  constexpr int number(Family family) const { return numbers[static_cast<unsigned>(family)]; }
};

} // namespace lanec::amdgpu

#include "amdgpu/isa/table/vocabulary.h"

namespace lanec::amdgpu {

namespace table {
inline constexpr OpcodeInfo rows[] = {
#define ROW(name, ...) {Opcode::name, #name, __VA_ARGS__},
#include "amdgpu/isa/table/all.def"
#undef ROW
};
} // namespace table

inline constexpr unsigned opcode_count = std::size(table::rows);

constexpr const OpcodeInfo& info(Opcode opcode) {
  return table::rows[static_cast<unsigned>(opcode)];
}

constexpr bool has_opcode(const Chip& chip, Opcode opcode) {
  return info(opcode).number(chip.family) != OpcodeInfo::absent;
}

// Where the 32-bit formats lie among the VOP3 numbers. VOPC starts at zero.
inline constexpr int first_vop2_number = 0x100;
constexpr int first_vop1_number(Family family) {
  return family < Family::gfx10 ? 0x140 : 0x180;
}

// The format of the opcode's shortest form on a chip that has it: v_add_co_u32 is vop2 on gfx9 and vop3 on gfx11.
constexpr Format format_on(const Chip& chip, Opcode opcode) {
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

} // namespace lanec::amdgpu
