// Allocates regions of global memory and explains bad accesses.
#include "amdgpu/sim/memory/address_space.h"

#include "amdgpu/sim/fault.h"

#include <llvm/Support/FormatVariadic.h>

#include <cstring>
#include <random>

namespace lanec::amdgpu::sim {

void fill_with_garbage(void* bytes, size_t size, uint64_t salt) {
  constexpr size_t piece = 8192;
  static const std::vector<uint32_t> pool = [] {
    std::vector<uint32_t> words(2 * piece / 4);
    std::ranges::generate(words, std::mt19937(1));
    return words;
  }();
  for (size_t done = 0; done < size; done += piece, ++salt)
    std::memcpy(static_cast<uint8_t*>(bytes) + done, &pool[salt * 613 % (piece / 4)], std::min(piece, size - done));
}

Region::Region(std::string name, uint64_t base, uint64_t size)
    : name_(std::move(name)), base_(base), size_(size), lines_(size / cache_line_size + 2) {
  fill_with_garbage(data() + size, lines_.size() * cache_line_size - size, base);
}

Region& AddressSpace::allocate(std::string name, uint64_t size, uint64_t alignment) {
  uint64_t slot = uint64_t(regions_.size() + 1) << slot_bits;
  if (size > max_region_size)
    refuse(name + " is larger than 16 GiB");
  if (slot >= scratch_backing)
    refuse("there are too many buffers");
  return regions_.emplace_back(std::move(name), slot + (uint64_t(1) << 33) - alignment, size);
}

void AddressSpace::shrink(size_t count) {
  regions_.erase(regions_.begin() + ptrdiff_t(count), regions_.end());
}

std::string AddressSpace::explain(uint64_t address, unsigned size, bool writes) {
  std::string access = llvm::formatv("{0} of {1} bytes at {2:x}", writes ? "write" : "read", size, address);
  const Region* region = nearest(address);
  if (!region)
    return access + " is outside every buffer";
  if (find(address, size, false))
    return access + " is to a read-only part of " + region->name();
  return llvm::formatv("{0} is outside every buffer: offset {1} of {2}, which has {3} bytes", access,
                       int64_t(address - region->base()), region->name(), region->size());
}

} // namespace lanec::amdgpu::sim
