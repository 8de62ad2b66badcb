// Reads, writes, invalidates and writes back the lines of a cache.
#include "amdgpu/sim/memory/cache.h"

#include "amdgpu/sim/wave.h"

namespace lanec::amdgpu::sim {
namespace {

unsigned offset_in_line(const uint8_t* place) {
  return reinterpret_cast<uintptr_t>(place) % cache_line_size;
}

} // namespace

void Cache::fill(uint8_t* start, Line& line) {
  std::array<uint8_t, cache_line_size> behind;
  if (next_)
    next_->read(start, cache_line_size, behind.data(), 0);
  else
    std::copy_n(start, cache_line_size, behind.begin());
  for_each_lane(~line.dirty, [&](unsigned byte) { line.bytes[byte] = behind[byte]; });
  line.is_valid = true;
}

void Cache::write_back(uint8_t* start, Line& line) {
  for_each_lane(std::exchange(line.dirty, 0), [&](unsigned byte) { start[byte] = line.bytes[byte]; });
}

void Cache::drop(uint8_t* start) {
  if (auto* found = lines_.find(start); found != lines_.end()) {
    write_back(start, found->second);
    found->second.is_valid = false;
  }
}

void Cache::read(uint8_t* place, unsigned size, uint8_t* bytes, unsigned bypassed) {
  uint8_t* start = place - offset_in_line(place);
  if (bypassed == 0) {
    Line& line = lines_[start];
    if (!line.is_valid)
      fill(start, line);
    std::copy_n(&line.bytes[place - start], size, bytes);
    return;
  }
  drop(start);
  if (next_)
    next_->read(place, size, bytes, bypassed - 1);
  else
    std::copy_n(place, size, bytes);
}

void Cache::write(uint8_t* place, unsigned size, const uint8_t* bytes, unsigned bypassed) {
  unsigned offset = offset_in_line(place);
  if (bypassed != 0) {
    drop(place - offset);
  } else {
    Line& line = lines_[place - offset];
    std::copy_n(bytes, size, &line.bytes[offset]);
    if (keeps_writes_) {
      line.dirty |= first_lanes(size) << offset;
      return;
    }
  }
  if (next_)
    next_->write(place, size, bytes, bypassed - (bypassed != 0));
  else
    std::copy_n(bytes, size, place);
}

void Cache::invalidate(llvm::function_ref<bool()> refetches) {
  for (auto& [start, line] : lines_)
    if (std::exchange(line.is_valid, false) && refetches())
      fill(start, line);
  lines_.remove_if([](const auto& entry) { return !entry.second.is_valid && entry.second.dirty == 0; });
}

void Cache::write_back() {
  for (auto& [start, line] : lines_)
    write_back(start, line);
}

} // namespace lanec::amdgpu::sim
