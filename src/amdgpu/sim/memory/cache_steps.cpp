// Cache invalidations and write-backs. They do something only with weak memory, but some always count on a counter.
#include "amdgpu/sim/memory/weak_memory.h"
#include "amdgpu/sim/timing.h"

namespace lanec::amdgpu::sim {
namespace {

struct CacheControl {
  bool invalidates_scalar = false;
  bool invalidates_first = false;
  bool invalidates_second = false;
  bool writes_back = false;
  std::optional<Counter> counter;
};

// Controls that only other agents would notice do nothing here.
std::optional<CacheControl> describe_control(const Instruction& instruction) {
  using enum Opcode;
  unsigned bits = instruction.modifiers.cache;
  bool is_agent_wide = (bits & cache::sc1) != 0;
  bool leaves_unit = (bits & cache::scope_mask) != cache::scope_cu;
  switch (instruction.opcode) {
  case s_dcache_inv:
  case s_dcache_inv_vol: return CacheControl{.invalidates_scalar = true};
  case buffer_wbinvl1:
  case buffer_wbinvl1_vol:
  case buffer_gl0_inv: return CacheControl{.invalidates_first = true};
  case s_gl1_inv:
  case buffer_gl1_inv: return CacheControl{.invalidates_second = true};
  case buffer_inv: return CacheControl{.invalidates_first = bits != 0, .invalidates_second = is_agent_wide};
  case buffer_wbl2: return CacheControl{.writes_back = is_agent_wide, .counter = Counter::load};
  case global_inv: return CacheControl{.invalidates_first = leaves_unit, .counter = Counter::load};
  case global_wbinv: return CacheControl{.invalidates_first = leaves_unit, .counter = Counter::store};
  case global_wb: return CacheControl{.counter = Counter::store};
  case s_dcache_wb:
  case s_dcache_wb_vol:
  case buffer_invl2: return CacheControl{};
  default: return std::nullopt;
  }
}

} // namespace

StepPointer translate_cache_control(const Translation& from) {
  std::optional<CacheControl> described = describe_control(from.instruction);
  if (!described)
    return nullptr;
  return make_step([control = *described](Wave& wave) {
    ++wave.serial;
    if (WeakMemory* memory = wave.weak_memory) {
      wave.state = Wave::State::yielding;
      if (control.writes_back)
        memory->issue_write_back(wave);
      if (control.invalidates_second)
        memory->invalidate(wave, WeakMemory::Level::second);
      if (control.invalidates_first)
        memory->invalidate(wave, WeakMemory::Level::first);
      if (control.invalidates_scalar)
        memory->invalidate(wave, WeakMemory::Level::scalar);
    }
    if (control.counter)
      wave.count(*control.counter, vector_memory_latency, {});
  });
}

} // namespace lanec::amdgpu::sim
