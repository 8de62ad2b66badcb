// How code objects differ from one family of chips to the next.
#pragma once

#include "amdgpu/isa/chip.h"
#include "amdgpu/object/kernel_descriptor.h"

#include <optional>

namespace lanec::amdgpu {

inline constexpr uint32_t s_nop_word = 0xbf800000;
inline constexpr uint32_t s_code_end_word = 0xbf9f0000;

// The instruction prefetcher runs past the last function, and must find mapped memory there.
struct CodePadding {
  uint32_t word = s_nop_word;
  uint16_t cache_line_size = 4;
  uint16_t cache_lines = 0;
};

struct FormatRules {
  CodePadding padding;
  std::optional<DescriptorField> prefetch_size;
  uint8_t scratch_size_bits = 13; // the width of the field that holds a wave's scratch size, in granules
  bool has_ieee_mode = true;      // and DX10 clamping
};

constexpr FormatRules format_rules(const Chip& chip) {
  using namespace descriptor_field;
  switch (chip.family) {
  case Family::gfx9: return {};
  case Family::gfx90a:
  case Family::gfx942: return {.padding = {s_nop_word, 64, 16}};
  case Family::gfx10: return {.padding = {s_code_end_word, 64, 3}};
  case Family::gfx11: return {{s_code_end_word, 128, 3}, inst_pref_size_gfx11, 15};
  case Family::gfx12: return {{s_code_end_word, 128, 3}, inst_pref_size_gfx12, 18, false};
  }
  return {};
}

} // namespace lanec::amdgpu
