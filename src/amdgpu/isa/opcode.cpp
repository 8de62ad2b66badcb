// The instruction table itself, and its indexes.
#include "amdgpu/isa/opcode.h"

#include "amdgpu/isa/table/vocabulary.h"

#include <algorithm>

namespace lanec::amdgpu {

using namespace table;

constexpr OpcodeInfo opcode_table[opcode_count] = {
#define ROW(name, ...) {Opcode::name, #name, __VA_ARGS__},
#include "amdgpu/isa/table/all.def"
#undef ROW
};

namespace {

struct Spelling {
  Opcode opcode;
  Family first;
  Family last;
  std::string_view text;
};

constexpr Spelling spellings[] = {
#define SPELLING(opcode, first, last, text) {Opcode::opcode, Family::first, Family::last, #text},
#include "amdgpu/isa/table/spellings.def"
#undef SPELLING
};
static_assert(std::ranges::is_sorted(spellings, {}, &Spelling::opcode), "keep the spellings in the table's order");

// Each format has 256 slots, but the four that share the VOP3 numbers pool theirs.
constexpr unsigned format_slots = 256;
constexpr unsigned slot_count = (static_cast<unsigned>(Format::mimg) + 1) * format_slots;

constexpr unsigned slot_of(Format format, unsigned number) {
  bool pooled = format >= Format::vop1 && format <= Format::vop3;
  return static_cast<unsigned>(pooled ? Format::vop1 : format) * format_slots + number;
}

// Two extensions of a family may give one number different meanings.
struct NumberIndex {
  uint16_t opcode_plus_one[family_count][slot_count][2] = {};

  constexpr NumberIndex() {
    for (unsigned opcode = 0; opcode < opcode_count; ++opcode)
      for (unsigned family = 0; family < family_count; ++family)
        if (int number = opcode_table[opcode].numbers[family].value; number != OpcodeInfo::absent) {
          auto& slot = opcode_plus_one[family][slot_of(opcode_table[opcode].format, number)];
          slot[slot[0] != 0 ? 1 : 0] = opcode + 1;
        }
  }
};
constexpr NumberIndex number_index;

std::string_view name_of(Opcode opcode) {
  return info(opcode).name;
}

std::array<Opcode, opcode_count> sort_by_name() {
  std::array<Opcode, opcode_count> opcodes;
  for (unsigned index = 0; index < opcode_count; ++index)
    opcodes[index] = static_cast<Opcode>(index);
  std::ranges::sort(opcodes, {}, name_of);
  return opcodes;
}

} // namespace

std::string_view mnemonic(const Chip& chip, Opcode opcode) {
  for (const Spelling& spelling : std::ranges::equal_range(spellings, opcode, {}, &Spelling::opcode))
    if (spelling.first <= chip.family && chip.family <= spelling.last)
      return spelling.text;
  return name_of(opcode);
}

std::optional<Opcode> find_opcode(std::string_view name) {
  // Only parsers of text come here, so the first of them pays for the sort.
  static const std::array<Opcode, opcode_count> by_name = sort_by_name();
  auto found = std::ranges::equal_range(by_name, name, {}, name_of);
  return found.empty() ? std::nullopt : std::optional(found.front());
}

std::optional<Opcode> find_opcode(const Chip& chip, Format format, unsigned number) {
  for (unsigned entry : number_index.opcode_plus_one[static_cast<unsigned>(chip.family)][slot_of(format, number)])
    if (entry != 0 && has_opcode(chip, static_cast<Opcode>(entry - 1)))
      return static_cast<Opcode>(entry - 1);
  return std::nullopt;
}

} // namespace lanec::amdgpu
