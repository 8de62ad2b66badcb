// Instructions that move values between lanes, or between the vector and the scalar unit.
#include "amdgpu/sim/alu/operation.h"
#include "amdgpu/sim/behaviour.h"
#include "amdgpu/sim/timing.h"

namespace lanec::amdgpu::sim {
namespace {

constexpr unsigned no_lane = LaneShuffle::no_lane;

unsigned quad_lane(unsigned selects, unsigned lane) {
  return (lane & ~3U) | (selects >> lane % 4 * 2 & 3);
}

unsigned dpp16_source(unsigned control, unsigned lane, unsigned lanes) {
  unsigned row = lane & ~15U;
  unsigned column = lane % 16;
  unsigned count = control % 16;
  if (control <= 0xff)
    return quad_lane(control, lane);
  switch (control - count) {
  case dpp::row_shl: return column + count < 16 ? lane + count : no_lane;
  case dpp::row_shr: return column >= count ? lane - count : no_lane;
  case dpp::row_ror: return row | (column - count) % 16;
  case dpp::row_share: return row | count;
  case dpp::row_xmask: return lane ^ count;
  default: break;
  }
  switch (control) {
  case dpp::wave_shl: return lane + 1 < lanes ? lane + 1 : no_lane;
  case dpp::wave_rol: return (lane + 1) % lanes;
  case dpp::wave_shr: return lane > 0 ? lane - 1 : no_lane;
  case dpp::wave_ror: return (lane - 1) % lanes;
  case dpp::mirror_row: return lane ^ 15;
  case dpp::mirror_half_row: return lane ^ 7;
  case dpp::broadcast15: return row > 0 ? row - 1 : no_lane;
  case dpp::broadcast31: return lane >= 32 ? 31 : no_lane;
  default: fault("unknown DPP control " + hex(control));
  }
}

unsigned swizzle_source(unsigned pattern, unsigned lane) {
  unsigned mask = pattern & 31;
  unsigned within = 0;
  if (pattern >= 0xe000) { // for FFTs
    within = (__builtin_bitreverse32(lane) >> 27 >> std::popcount(mask)) | (lane & mask);
  } else if (pattern >= 0xc000) {
    unsigned rotation = pattern >> 5 & 31;
    within = (lane & mask) | ((pattern & 0x400 ? lane - rotation : lane + rotation) & ~mask);
  } else if (pattern >= 0x8000) {
    within = quad_lane(pattern, lane);
  } else {
    within = ((lane & mask) | pattern >> 5) ^ pattern >> 10;
  }
  return (lane & 32) | (within & 31);
}

// Each active lane takes the value of lane `choose(lane)`.
struct Gather {
  unsigned source_row;
  unsigned result_row;
  bool fetches_inactive = false;
  bool reads_zero = true; // else a lane whose source is inactive keeps its value

  template <typename Choose>
  void run(Wave& wave, Choose choose) const {
    LaneMask readable = fetches_inactive ? wave.all_lanes : wave.exec();
    Row result = wave.vectors[result_row];
    for_each_lane(wave.exec(), [&](unsigned lane) {
      unsigned from = choose(lane);
      if (has_lane(readable, from))
        result[lane] = wave.vectors[source_row][from];
      else if (reads_zero)
        result[lane] = 0;
    });
    wave.vectors[result_row] = result;
  }
};

StepPointer translate_permlane16(const Translation& from) {
  unsigned op_sel = from.instruction.modifiers.op_sel;
  Gather gather{from.source_row(0), from.result_row(), (op_sel & 1) != 0, (op_sel & 2) != 0};
  unsigned other_row = from.name.starts_with("v_permlanex") ? 16 : 0;
  if (from.name.contains("_var_"))
    return make_step([=, selects = from.source_row(1)](Wave& wave) {
      gather.run(wave, [&](unsigned lane) { return ((lane & ~15U) ^ other_row) | wave.vectors[selects][lane] % 16; });
    });
  return make_step([=, low = from.scalar_source(1), high = from.scalar_source(2)](Wave& wave) {
    uint64_t selects = wave.read(low) | wave.read(high) << 32;
    gather.run(wave, [&](unsigned lane) { return ((lane & ~15U) ^ other_row) | (selects >> lane % 16 * 4 & 15); });
  });
}

// These use the LDS hardware and its counter, but none of its memory.
template <typename Move>
StepPointer make_lds_move(const Translation& from, Move move) {
  StepPointer step = make_step([move, result = from.result_registers()](Wave& wave) {
    move(wave);
    ++wave.serial;
    wave.count(Counter::lds, lds_latency, result);
  });
  step->ordered_by = Counter::lds;
  return step;
}

StepPointer translate_permute(const Translation& from) {
  unsigned reach = behaviour_of(from.chip).permutes_whole_wave ? from.dispatch.wave_size : 32;
  auto partner = [=, addresses = from.source_row(0), offset = from.instruction.immediate](Wave& wave, unsigned lane) {
    return (lane & -reach) | (wave.vectors[addresses][lane] + offset) / 4 % reach;
  };
  Gather gather{from.source_row(1), from.result_row(), from.instruction.opcode == Opcode::ds_bpermute_fi_b32};
  if (from.instruction.opcode != Opcode::ds_permute_b32)
    return make_lds_move(from,
                         [=](Wave& wave) { gather.run(wave, [&](unsigned lane) { return partner(wave, lane); }); });
  return make_lds_move(from, [=](Wave& wave) {
    Row sent{};
    for_each_lane(wave.exec(),
                  [&](unsigned lane) { sent[partner(wave, lane)] = wave.vectors[gather.source_row][lane]; });
    for_each_lane(wave.exec(), [&](unsigned lane) { wave.vectors[gather.result_row][lane] = sent[lane]; });
  });
}

StepPointer translate_swap(const Translation& from) {
  unsigned op_sel = from.instruction.modifiers.op_sel;
  unsigned size = from.instruction.opcode == Opcode::v_swap_b16 ? 2 : 4;
  unsigned source_byte = op_sel & 1 ? 2 : 0;
  unsigned result_byte = op_sel & op_sel_destination ? 2 : 0;
  return make_step([=, source = from.source_row(0), result = from.result_row()](Wave& wave) {
    for_each_lane(wave.exec(), [&](unsigned lane) {
      auto* bytes = reinterpret_cast<uint8_t*>(&wave.vectors[source][lane]) + source_byte;
      std::swap_ranges(bytes, bytes + size, reinterpret_cast<uint8_t*>(&wave.vectors[result][lane]) + result_byte);
    });
  });
}

// The destination's lanes that have the bit `distance` change places with the source's that lack it.
StepPointer translate_lane_swap(const Translation& from, unsigned distance) {
  unsigned op_sel = from.instruction.modifiers.op_sel;
  return make_step([=, rows = std::array{from.source_row(0), from.result_row()}](Wave& wave) {
    LaneMask readable = op_sel & 1 ? wave.all_lanes : wave.exec();
    const std::array before{wave.vectors[rows[0]], wave.vectors[rows[1]]};
    for_each_lane(wave.exec(), [&](unsigned lane) {
      bool is_upper = (lane & distance) != 0;
      if (has_lane(readable, lane ^ distance))
        wave.vectors[rows[is_upper]][lane] = before[!is_upper][lane ^ distance];
      else if (op_sel & 2)
        wave.vectors[rows[is_upper]][lane] = 0;
    });
  });
}

} // namespace

LaneShuffle make_shuffle(const Instruction& instruction, unsigned lanes) {
  LaneShuffle shuffle;
  if (instruction.encoding == Encoding::dpp8 || instruction.encoding == Encoding::vop3_dpp8) {
    Dpp8Controls controls = Dpp8Controls::unpack(instruction.immediate);
    for (unsigned lane = 0; lane < lanes; ++lane)
      shuffle.source_lane[lane] = controls.source_lane(lane);
    shuffle.reads_zero = true;
    shuffle.fetches_inactive = controls.fetch_inactive;
    return shuffle;
  }
  Dpp16Controls controls = Dpp16Controls::unpack(instruction.immediate);
  for (unsigned lane = 0; lane < lanes; ++lane) {
    shuffle.source_lane[lane] = dpp16_source(controls.control, lane, lanes);
    if (!has_lane(controls.row_mask, lane / 16) || !has_lane(controls.bank_mask, lane / 4 % 4))
      shuffle.enabled &= ~(LaneMask(1) << lane);
  }
  shuffle.reads_zero = controls.bound_control;
  shuffle.fetches_inactive = controls.fetch_inactive;
  return shuffle;
}

StepPointer translate_cross_lane(const Translation& from) {
  using enum Opcode;
  switch (from.instruction.opcode) {
  case v_readfirstlane_b32:
    return make_step([row = from.source_row(0), result = from.scalar_result(0)](Wave& wave) {
      wave.write(result, wave.vectors[row][std::countr_zero(wave.exec()) % max_lanes]);
    });
  case v_readlane_b32:
    return make_step([row = from.source_row(0), lane = from.scalar_source(1), result = from.scalar_result(0)](
                         Wave& wave) { wave.write(result, wave.vectors[row][wave.read(lane) & (wave.lanes - 1)]); });
  case v_writelane_b32:
    return make_step([value = from.scalar_source(0), lane = from.scalar_source(1), row = from.result_row()](
                         Wave& wave) { wave.vectors[row][wave.read(lane) & (wave.lanes - 1)] = wave.read(value); });
  case v_permlane16_b32:
  case v_permlanex16_b32:
  case v_permlane16_var_b32:
  case v_permlanex16_var_b32: return translate_permlane16(from);
  case v_permlane64_b32:
    return make_step([gather = Gather{from.source_row(0), from.result_row(), true}](Wave& wave) {
      if (wave.lanes == 64)
        gather.run(wave, [](unsigned lane) { return lane ^ 32; });
    });
  case v_permlane16_swap_b32: return translate_lane_swap(from, 16);
  case v_permlane32_swap_b32: return translate_lane_swap(from, 32);
  case v_swap_b32:
  case v_swap_b16: return translate_swap(from);
  case ds_swizzle_b32:
    return make_lds_move(from, [gather = Gather{from.source_row(0), from.result_row()},
                                pattern = uint16_t(from.instruction.immediate)](Wave& wave) {
      gather.run(wave, [=](unsigned lane) { return swizzle_source(pattern, lane); });
    });
  case ds_permute_b32:
  case ds_bpermute_b32:
  case ds_bpermute_fi_b32: return translate_permute(from);
  default: return nullptr;
  }
}

} // namespace lanec::amdgpu::sim
