// Global wave synchronization (GWS): semaphores and barriers that all waves of a launch share. A wave that has to wait
// ends its turn, and runs the same instruction again in the next.
#include "amdgpu/sim/races/detector.h"
#include "amdgpu/sim/step.h"
#include "amdgpu/sim/timing.h"

namespace lanec::amdgpu::sim {
namespace {

using enum Opcode;

// Returns whether the wave may go on.
bool synchronize(Opcode opcode, WaveSync& resource, Wave& wave, uint32_t count) {
  bool is_released = wave.awaited_release && *wave.awaited_release != resource.releases;
  switch (opcode) {
  case ds_gws_init: resource.counter = count; return true;
  case ds_gws_sema_v: ++resource.counter; return true;
  case ds_gws_sema_br: resource.counter += count; return true;
  case ds_gws_sema_release_all: ++resource.releases; return true;
  case ds_gws_sema_p:
    if (is_released || resource.counter == 0)
      return is_released;
    --resource.counter;
    return true;
  default: // the barrier, which the last wave to arrive opens and sets for its next use
    if (wave.awaited_release)
      return is_released;
    if (resource.counter-- != 0)
      return false;
    resource = {count, resource.releases + 1};
    return true;
  }
}

} // namespace

StepPointer translate_wave_sync(const Translation& from) {
  if (!from.info.has(flag::wave_sync))
    return nullptr;
  return make_step([opcode = from.instruction.opcode, offset = unsigned(from.instruction.immediate),
                    row = from.has_source(0) ? from.source_row(0) : 0](Wave& wave) {
    if (RaceDetector* races = wave.dispatch.races) [[unlikely]]
      races->synchronize_globally(wave);
    auto& resources = wave.dispatch.wave_syncs;
    WaveSync& resource = resources[(offset + (wave.m0() >> 16)) % resources.size()];
    if (synchronize(opcode, resource, wave, wave.vectors[row][std::countr_zero(wave.exec()) % max_lanes])) {
      wave.awaited_release.reset();
      ++wave.serial;
      wave.count(Counter::lds, lds_latency, {}, /*in_order=*/false);
    } else {
      wave.awaited_release = resource.releases;
      wave.pc = wave.current_pc;
      wave.state = Wave::State::yielding;
    }
  });
}

} // namespace lanec::amdgpu::sim
