// One cache of the weak-memory model. It never runs out of room, so a line stays stale until it is invalidated.
#pragma once

#include "amdgpu/sim/memory/address_space.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include <array>

namespace lanec::amdgpu::sim {

// Places are host addresses of global memory. No access may cross a line.
class Cache {
public:
  // Memory is behind a cache that has no next one.
  explicit Cache(Cache* next = nullptr, bool keeps_writes = false) : next_(next), keeps_writes_(keeps_writes) {}

  // `bypassed` counts the caches, from this one on, that the access goes past. They lose their copy of the line.
  void read(uint8_t* place, unsigned size, uint8_t* bytes, unsigned bypassed);
  void write(uint8_t* place, unsigned size, const uint8_t* bytes, unsigned bypassed);

  // Other waves may bring any line straight back, which `refetches` decides. Written bytes are not lost.
  void invalidate(llvm::function_ref<bool()> refetches);
  void write_back();

private:
  struct Line {
    std::array<uint8_t, cache_line_size> bytes;
    uint64_t dirty = 0; // a bit per byte
    bool is_valid = false;
  };

  void fill(uint8_t* start, Line& line);
  void drop(uint8_t* start);
  static void write_back(uint8_t* start, Line& line);

  Cache* next_;
  bool keeps_writes_;                     // only the last cache may
  llvm::MapVector<uint8_t*, Line> lines_; // in the order of first use, so that a seed repeats its run
};

} // namespace lanec::amdgpu::sim
