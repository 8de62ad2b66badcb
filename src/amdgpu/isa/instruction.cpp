// How many registers each operand of an instruction covers.
#include "amdgpu/isa/instruction.h"

#include <algorithm>

namespace lanec::amdgpu {
namespace {

struct DimensionSizes {
  uint8_t coordinates;
  uint8_t gradients; // in each of the two screen directions
};
constexpr DimensionSizes dimension_sizes[] = {{1, 1}, {2, 2}, {3, 3}, {3, 2}, {2, 1}, {3, 2}, {3, 2}, {4, 2}};

unsigned packed_if(bool halves, unsigned values) {
  return halves ? (values + 1) / 2 : values;
}

unsigned image_data_dwords(const Instruction& instruction) {
  unsigned dmask = instruction.modifiers.dmask;
  unsigned values = info(instruction.opcode).has(flag::gather) ? 4 : std::max(std::popcount(dmask), 1);
  return packed_if(instruction.modifiers.d16, values);
}

unsigned address_dwords(const Chip& chip, const Instruction& instruction) {
  switch (info(instruction.opcode).format) {
  case Format::global: return instruction.sources[1].is_none() ? 2 : 1;
  case Format::mimg: return instruction.more_addresses.count != 0 ? 1 : image_address_dwords(chip, instruction);
  default: return instruction.modifiers.offen + instruction.modifiers.idxen;
  }
}

// The table gives the wave32 sizes of WMMA operands and transposed loads. Wave64 spreads a matrix over twice the lanes,
// except that gfx11 repeats the two factors.
unsigned wmma_dwords(const Chip& chip, unsigned wave_size, unsigned dwords, bool is_factor) {
  bool halved = wave_size == 64 && chip.supports_wave_size(32) && !(is_factor && chip.family == Family::gfx11);
  return packed_if(halved, dwords);
}

unsigned factor_dwords(const Instruction& instruction, unsigned index) {
  constexpr uint8_t by_format[8] = {8, 8, 6, 6, 4, 8, 8, 8};
  MatrixControls controls = MatrixControls::unpack(instruction.immediate);
  return by_format[index == 0 ? controls.cbsz : controls.blgp];
}

} // namespace

unsigned image_address_dwords(const Chip& chip, const Instruction& instruction) {
  if (instruction.opcode == Opcode::image_get_resinfo)
    return 1;
  const OpcodeInfo& row = info(instruction.opcode);
  bool a16 = instruction.modifiers.a16;
  DimensionSizes sizes = dimension_sizes[instruction.modifiers.dim];
  unsigned dwords = row.has(flag::texel_offset) + row.has(flag::bias) + row.has(flag::depth_compare);
  // From gfx10, 16-bit gradients have opcodes of their own.
  if (row.has(flag::gradients))
    dwords += 2 * packed_if(row.has(flag::half_gradients) || (a16 && chip.family < Family::gfx10), sizes.gradients);
  return dwords + packed_if(a16, sizes.coordinates + row.has(flag::level));
}

unsigned definition_dwords(const Chip& chip, unsigned wave_size, const Instruction& instruction, unsigned index) {
  if (instruction.definitions[index].is_none())
    return 0;
  const OpcodeInfo& row = info(instruction.opcode);
  unsigned dwords = dword_count(row.definitions[index].type, wave_size);
  if (row.has(flag::matrix | flag::transposes))
    return wmma_dwords(chip, wave_size, dwords, false);
  if (row.format == Format::mimg)
    dwords = packed_if(row.has(flag::compare_swap), image_data_dwords(instruction));
  return dwords + instruction.modifiers.tfe;
}

unsigned source_dwords(const Chip& chip, unsigned wave_size, const Instruction& instruction, unsigned index) {
  if (instruction.sources[index].is_none())
    return 0;
  const OpcodeInfo& row = info(instruction.opcode);
  OperandType type = row.sources[index].type;
  if (type == OperandType::variable && row.has(flag::matrix))
    return factor_dwords(instruction, index);
  if (type == OperandType::variable)
    return index == 0 ? address_dwords(chip, instruction) : image_data_dwords(instruction);
  unsigned dwords = dword_count(type, wave_size);
  return row.has(flag::matrix) ? wmma_dwords(chip, wave_size, dwords, index < 2) : dwords;
}

} // namespace lanec::amdgpu
