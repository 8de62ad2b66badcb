// The device's global memory: named regions, far apart, so that a stray address hits nothing.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <cstdint>
#include <string>
#include <vector>

namespace lanec::amdgpu::sim {

// Flat addresses with these high dwords reach LDS and scratch.
inline constexpr uint64_t shared_aperture = uint64_t(1) << 48;
inline constexpr uint64_t private_aperture = uint64_t(2) << 48;
// Where scratch would lie in global memory. Only a wave's own scratch addressing reaches it.
inline constexpr uint64_t scratch_backing = uint64_t(0x7f) << 40;

inline constexpr unsigned cache_line_size = 64;

// Fills with bytes that are arbitrary, but the same in every run.
void fill_with_garbage(void* bytes, size_t size, uint64_t salt);

class Region {
public:
  Region(std::string name, uint64_t base, uint64_t size);

  const std::string& name() const { return name_; }
  uint64_t base() const { return base_; }
  uint64_t size() const { return size_; }
  // Garbage follows the bytes, up to the end of the next cache line.
  uint8_t* data() { return lines_.front().bytes; }
  llvm::MutableArrayRef<uint8_t> bytes() { return {data(), size_}; }

  void protect_up_to(uint64_t offset) { first_writable_ = offset; }
  bool is_writable(uint64_t offset) const { return offset >= first_writable_; }

private:
  struct alignas(cache_line_size) Line {
    uint8_t bytes[cache_line_size];
  };

  std::string name_;
  uint64_t base_;
  uint64_t size_;
  uint64_t first_writable_ = 0;
  std::vector<Line> lines_;
};

class AddressSpace {
public:
  static constexpr uint64_t max_region_size = uint64_t(1) << 34;

  // A zeroed region. It crosses a multiple of 4 GiB after `alignment` bytes, which shows up a lost carry.
  // The reference holds until the next allocation.
  Region& allocate(std::string name, uint64_t size, uint64_t alignment = 256);
  // Frees the regions that were allocated after there were `count` of them.
  void shrink(size_t count);
  size_t region_count() const { return regions_.size(); }
  llvm::MutableArrayRef<Region> regions() { return regions_; }

  // The region that the address is in or near, if any.
  Region* nearest(uint64_t address) {
    uint64_t slot = (address >> slot_bits) - 1;
    return slot < regions_.size() ? &regions_[slot] : nullptr;
  }

  // Where the bytes are on the host, or null if the access is not allowed.
  uint8_t* find(uint64_t address, unsigned size, bool writes) {
    Region* region = nearest(address);
    if (!region)
      return nullptr;
    uint64_t offset = address - region->base();
    bool allowed = offset < region->size() && offset + size <= region->size();
    return allowed && (!writes || region->is_writable(offset)) ? region->data() + offset : nullptr;
  }

  // Why `find` refuses an access.
  std::string explain(uint64_t address, unsigned size, bool writes);

private:
  static constexpr unsigned slot_bits = 35;

  std::vector<Region> regions_;
};

} // namespace lanec::amdgpu::sim
