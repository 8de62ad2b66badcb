// Decides which accesses to a dword race, and which to remember.
#include "amdgpu/sim/races/history.h"

#include <llvm/ADT/STLExtras.h>

namespace lanec::amdgpu::sim {
namespace {

// Of one kind, to the same bytes. Every wave of a workgroup may store the same value and then read it.
constexpr unsigned remembered_stores = 32;
constexpr unsigned remembered_others = 4;

bool is_ordered(const Access& earlier, const Access& access, const Clock& clock) {
  return access.moment().covers(earlier.moment()) || clock.knows(earlier.moment());
}

bool kinds_conflict(AccessKind a, AccessKind b) {
  if (is_plain_write(a) && is_plain_write(b))
    return true;
  return !(is_read(a) && is_read(b)) && !(may_be_atomic(a) && may_be_atomic(b));
}

// The bytes to which both are plain stores of the same value.
uint8_t equal_bytes(const Access& a, const Access& b) {
  if (!is_plain_write(a.kind) || !is_plain_write(b.kind))
    return 0;
  uint8_t equal = 0;
  for (unsigned byte = 0; byte < 4; ++byte)
    equal |= unsigned(uint8_t((a.value ^ b.value) >> 8 * byte) == 0) << byte;
  return equal & a.bytes & b.bytes;
}

} // namespace

void History::add(const Access& access, const Clock& clock, Report report) {
  for (const Access& earlier : accesses_)
    if (uint8_t bytes = racing_bytes(earlier, access, clock))
      report(earlier, bytes);
  make_room(access, clock);
  accesses_.push_back(access);
}

void History::acquire(uint8_t bytes, Clock& clock) const {
  for (const Access& earlier : llvm::reverse(accesses_)) {
    if (is_read(earlier.kind) || (earlier.bytes & bytes) == 0)
      continue;
    bytes &= ~earlier.bytes;
    if (earlier.released) {
      clock.learn(*earlier.released);
      clock.learn(earlier.moment());
    }
  }
}

const Access* History::load_just_before(const Access& access) const {
  for (const Access& earlier : llvm::reverse(accesses_))
    if ((earlier.bytes & access.bytes) != 0 && access.moment().covers(earlier.moment()))
      return earlier.kind == AccessKind::read ? &earlier : nullptr;
  return nullptr;
}

// Compilers let several waves store the same value, after which each may read it. No order changes the outcome.
uint8_t History::racing_bytes(const Access& earlier, const Access& access, const Clock& clock) const {
  uint8_t bytes = earlier.bytes & access.bytes;
  bool is_same_instruction = earlier.time == access.time;
  if (bytes == 0 || !kinds_conflict(earlier.kind, access.kind) ||
      (!is_same_instruction && is_ordered(earlier, access, clock)))
    return 0;
  if (is_read(access.kind))
    return bytes & ~repeated_bytes(earlier, access, clock, /*by_ordered=*/true);
  if (is_read(earlier.kind))
    return bytes & ~repeated_bytes(access, access, clock, /*by_ordered=*/false);
  return bytes & ~equal_bytes(earlier, access);
}

// The bytes of `store` that have the same value in a store which is, or is not, ordered before `access`.
uint8_t History::repeated_bytes(const Access& store, const Access& access, const Clock& clock, bool by_ordered) const {
  uint8_t bytes = 0;
  for (const Access& other : accesses_)
    if (is_ordered(other, access, clock) == by_ordered)
      bytes |= equal_bytes(store, other);
  return bytes;
}

// What would race with an access that is ordered before this one races with this one too, if it is of the same kind or
// a plain store.
void History::make_room(const Access& access, const Clock& clock) {
  unsigned peers = 0;
  Access* last_peer = nullptr;
  for (Access& earlier : accesses_) {
    bool is_peer = earlier.kind == access.kind;
    if ((earlier.bytes & access.bytes) == 0 || !(is_peer || is_plain_write(access.kind)))
      continue;
    if (is_ordered(earlier, access, clock)) {
      earlier.bytes &= ~access.bytes;
    } else if (is_peer) {
      ++peers;
      last_peer = &earlier;
    }
  }
  if (peers >= (is_plain_write(access.kind) ? remembered_stores : remembered_others))
    last_peer->bytes &= ~access.bytes;
  llvm::erase_if(accesses_, [](const Access& earlier) { return earlier.bytes == 0; });
}

} // namespace lanec::amdgpu::sim
