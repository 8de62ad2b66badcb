// The immediate of s_waitcnt.
#include "amdgpu/isa/wait_counts.h"

#include "amdgpu/isa/layouts.h"

#include <algorithm>

namespace lanec::amdgpu {
namespace {

using layout::Field;

struct CounterFields {
  Field vm, vm_top, exp, lgkm;
};
constexpr CounterFields gfx9 = {{0, 4}, {14, 2}, {4, 3}, {8, 4}};
constexpr CounterFields gfx10 = {{0, 4}, {14, 2}, {4, 3}, {8, 6}};
constexpr CounterFields gfx11 = {{10, 6}, {}, {0, 3}, {4, 6}};
constexpr layout::ByFamily<CounterFields> counter_fields = {gfx9, gfx9, gfx9, gfx10, gfx11, gfx11};

WaitCounts read_fields(const Chip& chip, uint16_t immediate) {
  const CounterFields& fields = layout::of(chip, counter_fields);
  layout::Words words{{immediate}};
  return {static_cast<uint8_t>(words.get(fields.vm) | words.get(fields.vm_top) << fields.vm.width),
          static_cast<uint8_t>(words.get(fields.exp)), static_cast<uint8_t>(words.get(fields.lgkm))};
}

} // namespace

WaitCounts max_wait_counts(const Chip& chip) {
  return read_fields(chip, 0xffff);
}

uint16_t pack_wait_counts(const Chip& chip, WaitCounts counts) {
  const CounterFields& fields = layout::of(chip, counter_fields);
  WaitCounts limits = max_wait_counts(chip);
  unsigned vm = std::min(counts.vm, limits.vm);
  layout::Words words;
  words.put(fields.vm, vm);
  words.put(fields.vm_top, vm >> fields.vm.width);
  words.put(fields.exp, std::min(counts.exp, limits.exp));
  words.put(fields.lgkm, std::min(counts.lgkm, limits.lgkm));
  return static_cast<uint16_t>(words.dwords[0]);
}

WaitCounts unpack_wait_counts(const Chip& chip, uint16_t immediate) {
  WaitCounts counts = read_fields(chip, immediate);
  WaitCounts limits = max_wait_counts(chip);
  for (uint8_t WaitCounts::* counter : {&WaitCounts::vm, &WaitCounts::exp, &WaitCounts::lgkm})
    if (counts.*counter == limits.*counter)
      counts.*counter = WaitCounts::no_wait;
  return counts;
}

} // namespace lanec::amdgpu
