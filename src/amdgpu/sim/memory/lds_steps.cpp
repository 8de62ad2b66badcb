// LDS instructions. A store lands only when the wave waits for it or next reads LDS, so that other waves miss it if
// a barrier comes first.
#include "amdgpu/sim/memory/transfer.h"
#include "amdgpu/sim/races/detector.h"
#include "amdgpu/sim/timing.h"

namespace lanec::amdgpu::sim {
namespace {

class LdsStep final : public Step {
public:
  LdsStep(const Translation& from, const Transfer& transfer) : result_(transfer.result) {
    ordered_by = Counter::lds;
    if (transfer.size > 4 && from.chip.has_lds_misalignment_bug &&
        from.dispatch.field(descriptor_field::workgroup_processor_mode))
      alignment_mask_ = std::bit_ceil(transfer.size) - 1;
    if (from.has_source(0))
      address_row_ = from.source_row(0);
    if (!from.info.has(flag::two_addresses)) {
      accesses_.push_back({transfer, uint32_t(from.instruction.immediate)});
      return;
    }
    uint32_t unit = transfer.size * (from.name.contains("stride64") ? 64 : 1);
    Transfer second = transfer;
    second.result_row += transfer.size / 4;
    second.data_row = transfer.writes() ? from.source_row(2) : 0;
    accesses_.push_back({transfer, from.instruction.immediate * unit});
    accesses_.push_back({second, uint32_t(from.instruction.modifiers.offset1 * unit)});
  }

  void run(Wave& wave) const override {
    ++wave.serial;
    // Both addresses are read before either result is written.
    std::array<Places, 2> places;
    for (size_t index = 0; index < accesses_.size(); ++index)
      find_places(wave, accesses_[index], places[index]);
    for (size_t index = 0; index < accesses_.size(); ++index)
      perform(wave, accesses_[index].transfer, places[index]);
    wave.count(Counter::lds, lds_latency, result_);
    if (wave.weak_memory)
      wave.state = Wave::State::yielding;
  }

private:
  struct Access {
    Transfer transfer;
    uint32_t offset;
  };

  void find_places(Wave& wave, const Access& access, Places& places) const {
    uint8_t* lds = wave.group.lds.data();
    // Up to this address no check can fail.
    bool is_atomic = access.transfer.kind == Transfer::Kind::atomic;
    int64_t safe = is_atomic ? -1 : std::ssize(wave.group.lds) - access.transfer.size;
    for_each_lane(access.transfer.addressing_lanes(wave), [&](unsigned lane) {
      uint32_t address =
          access.offset + (address_row_ ? wave.vectors[*address_row_][lane] : uint16_t(wave.m0()) + 4 * lane);
      if ((address & alignment_mask_) != 0) [[unlikely]]
        fault_in_lane(lane,
                      "the LDS address " + hex(address) + " is misaligned, which this chip gets wrong in WGP mode");
      places[lane] = address <= safe ? lds + address : lds_place(wave, lane, address, access.transfer);
    });
  }

  static void perform(Wave& wave, const Transfer& transfer, const Places& places) {
    if (RaceDetector* races = wave.dispatch.races) [[unlikely]]
      races->observe(wave, RaceDetector::Space::lds, transfer, wave.exec(), places);
    if (transfer.kind == Transfer::Kind::store) {
      for_each_lane(wave.exec(), [&](unsigned lane) {
        wave.late_stores.push_back({wave.serial, places[lane], transfer.read_data(wave, lane), transfer.size});
      });
    } else {
      wave.land_lds_stores();
      transfer.perform(wave, wave.exec(), places);
    }
  }

  std::optional<unsigned> address_row_; // without one, the address is M0 plus the lane's place
  llvm::SmallVector<Access, 2> accesses_;
  RegisterRange result_;
  uint32_t alignment_mask_ = 0;
};

// ds_append and ds_consume change a counter by the number of active lanes.
StepPointer translate_append(const Translation& from) {
  int direction = from.instruction.opcode == Opcode::ds_append ? 1 : -1;
  StepPointer step = make_step([direction, offset = from.instruction.immediate, row = from.result_row(),
                                result = from.result_registers()](Wave& wave) {
    ++wave.serial;
    wave.land_lds_stores();
    if (LaneMask lanes = wave.exec()) {
      Transfer counter{.kind = Transfer::Kind::atomic, .size = 4, .result = result};
      uint8_t* place = lds_place(wave, std::countr_zero(lanes), uint16_t(wave.m0()) + offset, counter);
      if (RaceDetector* races = wave.dispatch.races) [[unlikely]]
        races->observe(wave, RaceDetector::Space::lds, counter, 1, {place});
      uint32_t old = llvm::support::endian::read32le(place);
      llvm::support::endian::write32le(place, old + direction * std::popcount(lanes));
      for_each_lane(lanes, [&](unsigned lane) { wave.vectors[row][lane] = old; });
    }
    wave.count(Counter::lds, lds_latency, result);
  });
  step->ordered_by = Counter::lds;
  return step;
}

} // namespace

StepPointer translate_lds(const Translation& from) {
  if (from.info.format != Format::ds || from.instruction.modifiers.gds)
    return nullptr;
  if (from.instruction.opcode == Opcode::ds_append || from.instruction.opcode == Opcode::ds_consume)
    return translate_append(from);
  std::optional<Transfer> transfer = describe_transfer(from, 1);
  return transfer ? std::make_unique<LdsStep>(from, *transfer) : nullptr;
}

} // namespace lanec::amdgpu::sim
