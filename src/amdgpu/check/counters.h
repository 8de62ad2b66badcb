// What the wait instructions wait for.
#pragma once

#include "amdgpu/check/routine.h"

#include <array>
#include <bitset>
#include <cstdint>

namespace lanec::amdgpu::check {

// As gfx12 has them. On the earlier chips `load` is vmcnt, `lds` is lgkmcnt, and those two count the others' work.
enum class Counter : uint8_t { load, lds, exports, store, sample, ray, scalar };
inline constexpr unsigned counter_count = 7;

// How many operations an instruction lets stay in flight on each counter.
class Limits {
public:
  static constexpr uint8_t none = 0xff;

  Limits(const Chip& chip, const Step& step);

  uint8_t operator[](Counter counter) const { return limits_[static_cast<unsigned>(counter)]; }
  bool waits() const { return waits_; }

private:
  void set(Counter counter, unsigned limit);

  std::array<uint8_t, counter_count> limits_{none, none, none, none, none, none, none};
  bool waits_ = false;
};

// The fields of s_waitcnt_depctr, which gfx12 spells s_wait_alu, as masks.
enum class Dependency : uint16_t { sa_sdst = 0x1, va_vcc = 0x2, vm_vsrc = 0x1c, va_sdst = 0xe00, va_vdst = 0xf000 };

inline bool drains(const Step& step, Dependency dependency) {
  return step.is(Opcode::s_waitcnt_depctr) && (step.instruction.immediate & static_cast<int>(dependency)) == 0;
}

// By operand code.
using ScalarSet = std::bitset<128>;

inline ScalarSet scalars_of(llvm::ArrayRef<Access> accesses) {
  ScalarSet set;
  for (Access access : accesses)
    for (unsigned code = access.begin(); access.is_scalar() && code < access.end(); ++code)
      set.set(code);
  return set;
}

// Of a set that isn't empty.
inline Operand first_of(const ScalarSet& set) {
  uint16_t code = 0;
  while (!set[code])
    ++code;
  return {code};
}

} // namespace lanec::amdgpu::check
