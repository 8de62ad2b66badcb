// What is known about one memory access. An access without this record may touch anything.
#pragma once

#include "mir/ids.h"

#include <llvm/Support/Alignment.h>

namespace lanec::mir {

enum class Ordering : uint8_t { none, unordered, monotonic, acquire, release, acquire_release, sequential };

constexpr bool acquires(Ordering ordering) {
  return ordering == Ordering::acquire || ordering >= Ordering::acquire_release;
}
constexpr bool releases(Ordering ordering) {
  return ordering >= Ordering::release;
}

// The threads with which an atomic access or a fence synchronizes, narrowest first.
enum class Scope : uint8_t { single_thread, wavefront, workgroup, cluster, agent, system };

// The object that an access is known to stay inside.
enum class ObjectKind : uint8_t {
  unknown,
  argument,         // what pointer argument number `object` points into
  noalias_argument, // the same, where nothing else reaches what is written through it
  symbol,
  slot,
  kernel_arguments,
  constant_pool,
  jump_table,
};

struct MemoryOperand {
  enum Flag : uint16_t {
    load = 1 << 0,
    store = 1 << 1,
    is_volatile = 1 << 2,
    non_temporal = 1 << 3,
    invariant = 1 << 4,       // nothing writes it while the function runs
    dereferenceable = 1 << 5, // reading it can't fault, wherever that is done
    in_bounds = 1 << 6,
    offset_known = 1 << 7,      // `offset` counts from the start of the object
    one_address_space = 1 << 8, // orders its own address space only
    unclobbered = 1 << 9,       // no store of this kernel can come before it
    // Promises that let an atomic use an instruction which doesn't work on all memory.
    not_fine_grained = 1 << 10,
    not_remote = 1 << 11,
    any_denormal_mode = 1 << 12,
    not_private = 1 << 13, // a flat address that is no stack address
  };

  int64_t offset = 0;
  uint64_t maximum = ~uint64_t{0}; // of the value loaded, unsigned
  // A bit for each of the function's alias scopes: those that the access is in, and those that it doesn't alias.
  uint64_t alias_scopes = 0;
  uint64_t no_alias_scopes = 0;
  uint32_t object = 0;
  uint32_t size = 0;
  uint16_t flags = 0;
  uint16_t fenced_spaces = 0; // a bit for each address space that a fence is limited to; 0 if it orders them all
  ObjectKind object_kind = ObjectKind::unknown;
  uint8_t address_space = 0;
  llvm::Align alignment;
  Ordering ordering = Ordering::none;
  Ordering failure_ordering = Ordering::none;
  Scope scope = Scope::system;

  bool has(Flag flag) const { return (flags & flag) != 0; }
  bool is_atomic() const { return ordering != Ordering::none; }
  // Whether the access may be split, merged, repeated or dropped.
  bool is_plain() const { return !is_atomic() && !has(is_volatile); }

  // The record for `bytes` bytes that begin `start` bytes into this access.
  MemoryOperand part(int64_t start, uint32_t bytes) const {
    MemoryOperand result = *this;
    result.offset += has(offset_known) ? start : 0;
    result.size = bytes;
    result.alignment = llvm::commonAlignment(alignment, start);
    if (start != 0 || bytes != size)
      result.maximum = ~uint64_t{0};
    return result;
  }
};

} // namespace lanec::mir
