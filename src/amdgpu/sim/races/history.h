// The recent accesses to each dword of memory, and the rule that says which of them race with a new one.
#pragma once

#include "amdgpu/sim/races/clock.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include <array>
#include <memory>

namespace lanec::amdgpu::sim {

enum class AccessKind : uint8_t {
  read,
  write,
  ambiguous_write, // on a chip where an atomic store is a plain store
  coherent_read,   // with cache bits, as an atomic load has
  coherent_write,
  atomic,
  compare_and_swap,
};

constexpr bool is_read(AccessKind kind) {
  return kind == AccessKind::read || kind == AccessKind::coherent_read;
}
constexpr bool is_plain_write(AccessKind kind) {
  return kind == AccessKind::write || kind == AccessKind::ambiguous_write;
}
constexpr bool is_atomic(AccessKind kind) {
  return kind == AccessKind::atomic || kind == AccessKind::compare_and_swap;
}
constexpr bool may_be_atomic(AccessKind kind) {
  return kind != AccessKind::read && kind != AccessKind::write;
}
constexpr bool releases(AccessKind kind) {
  return may_be_atomic(kind) && !is_read(kind);
}
constexpr bool acquires(AccessKind kind) {
  return kind == AccessKind::coherent_read || is_atomic(kind);
}

// One lane's access to some bytes of a dword.
struct Access {
  Moment moment() const { return {time, group, wave}; }

  SharedClock released; // what a wave learns by acquiring the bytes, beside this moment
  uint64_t time = 0;
  uint32_t group = 0;
  uint32_t address = 0; // of the instruction, in the code object
  uint32_t value = 0;   // of a store, in its place in the dword
  uint8_t wave = 0;
  uint8_t lane = 0;
  uint8_t bytes = 0; // a bit each
  AccessKind kind = AccessKind::read;
};

class History {
public:
  using Report = llvm::function_ref<void(const Access& earlier, uint8_t bytes)>;

  // Reports the accesses that race with a new one, whose wave knows `clock`, and then remembers it.
  void add(const Access& access, const Clock& clock, Report report);
  // Teaches the clock what the last writers of these bytes have released.
  void acquire(uint8_t bytes, Clock& clock) const;
  // The same wave's last access to these bytes, if that is a plain load.
  const Access* load_just_before(const Access& access) const;

private:
  uint8_t racing_bytes(const Access& earlier, const Access& access, const Clock& clock) const;
  uint8_t repeated_bytes(const Access& store, const Access& access, const Clock& clock, bool by_ordered) const;
  void make_room(const Access& access, const Clock& clock);

  llvm::SmallVector<Access, 1> accesses_; // the oldest first
};

// The histories of the dwords that have been touched, by their place on the host.
class ShadowMemory {
public:
  History& at(uintptr_t place) {
    std::unique_ptr<Page>& page = pages_[place / page_size];
    if (!page)
      page = std::make_unique<Page>();
    return (*page)[place % page_size / 4];
  }

private:
  static constexpr unsigned page_size = 64;
  using Page = std::array<History, page_size / 4>;

  llvm::DenseMap<uintptr_t, std::unique_ptr<Page>> pages_;
};

} // namespace lanec::amdgpu::sim
