// Resolves register indexing. An index past the last register is no fault, since IR may index a vector out of range
// and ignore the result. As on hardware, such a read gives register 0 and such a write is dropped.
#include "amdgpu/sim/alu/indexing.h"

namespace lanec::amdgpu::sim {
namespace {

// The bits of M0 that index one operand.
struct IndexField {
  unsigned shift = 0;
  uint32_t mask = 0;

  uint32_t of(uint32_t m0) const { return m0 >> shift & mask; }
};

struct RelativeMove {
  Opcode opcode;
  Opcode plain;
  IndexField source;
  IndexField destination;
};

constexpr IndexField none{}, whole{0, ~0U}, low{0, 0x3ff}, high{16, 0x3ff};

constexpr RelativeMove relative_moves[] = {
    {Opcode::s_movrels_b32, Opcode::s_mov_b32, whole, none},  {Opcode::s_movrels_b64, Opcode::s_mov_b64, whole, none},
    {Opcode::s_movreld_b32, Opcode::s_mov_b32, none, whole},  {Opcode::s_movreld_b64, Opcode::s_mov_b64, none, whole},
    {Opcode::s_movrelsd_2_b32, Opcode::s_mov_b32, low, high}, {Opcode::v_movrels_b32, Opcode::v_mov_b32, whole, none},
    {Opcode::v_movreld_b32, Opcode::v_mov_b32, none, whole},  {Opcode::v_movrelsd_b32, Opcode::v_mov_b32, whole, whole},
    {Opcode::v_movrelsd_2_b32, Opcode::v_mov_b32, low, high},
};

const RelativeMove* find_move(Opcode opcode) {
  const auto* found = std::ranges::find(relative_moves, opcode, &RelativeMove::opcode);
  return found == std::end(relative_moves) ? nullptr : found;
}

std::optional<Operand> indexed(const Dispatch& dispatch, Operand base, uint32_t index) {
  if (index == 0)
    return base;
  unsigned count = base.is_vgpr() ? dispatch.vgpr_count : base.is_sgpr() ? dispatch.sgpr_count : 0;
  if (uint64_t(base.index()) + index >= count)
    return std::nullopt;
  return base + index;
}

} // namespace

bool is_relative_move(Opcode opcode) {
  return find_move(opcode) != nullptr;
}

Instruction resolve_indexing(const Dispatch& dispatch, Instruction instruction, uint32_t m0) {
  std::array<uint32_t, max_sources> source_indexes{};
  uint32_t destination_index = 0;
  if (const RelativeMove* move = find_move(instruction.opcode)) {
    instruction.opcode = move->plain;
    source_indexes[0] = move->source.of(m0);
    destination_index = move->destination.of(m0);
  } else {
    // M0 holds the index, and from bit 12 a bit for each source and one for the destination.
    auto index_for = [m0](Operand operand, unsigned bit) {
      return operand.is_vgpr() && (m0 >> bit & 1) ? m0 & 0xff : 0;
    };
    for (unsigned source = 0; source < 3; ++source)
      source_indexes[source] = index_for(instruction.sources[source], 12 + source);
    destination_index = index_for(instruction.definitions[0], 15);
    if (info(instruction.opcode).has(flag::tied))
      source_indexes[2] = destination_index;
  }

  for (auto [source, index] : llvm::zip(instruction.sources, source_indexes))
    source = indexed(dispatch, source, index).value_or(source.is_vgpr() ? reg::vgpr(0) : reg::sgpr(0));
  std::optional<Operand> destination = indexed(dispatch, instruction.definitions[0], destination_index);
  if (!destination)
    return {.opcode = Opcode::s_nop};
  instruction.definitions[0] = *destination;
  return instruction;
}

} // namespace lanec::amdgpu::sim
