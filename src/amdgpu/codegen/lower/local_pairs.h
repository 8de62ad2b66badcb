// The two 8-bit offsets of an LDS instruction with two addresses.
#pragma once

#include <cstdint>
#include <optional>

namespace lanec::amdgpu {

struct LocalPair {
  uint8_t first;
  uint8_t second;
  bool has_stride_64;
};

// The offsets count elements, or runs of 64 elements.
inline std::optional<LocalPair> encode_local_pair(int64_t first, int64_t second, unsigned element_bytes) {
  for (int64_t unit : {int64_t{element_bytes}, 64 * int64_t{element_bytes}})
    if (first >= 0 && first % unit == 0 && second % unit == 0 && second / unit <= UINT8_MAX)
      return LocalPair{static_cast<uint8_t>(first / unit), static_cast<uint8_t>(second / unit), unit != element_bytes};
  return std::nullopt;
}

} // namespace lanec::amdgpu
