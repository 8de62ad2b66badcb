// Accesses through a buffer or image descriptor, as the generic phase has them.
//
//   buffer_load, buffer_store, buffer_atomic
//       offset, BufferControl, index, scalar offset, 4 words of descriptor, data. An atomic's immediate is its opcode.
//   buffer_to_lds
//       the same, with an LDS address as its data. The immediate is an offset that counts for both.
//   image_load, image_store, image_atomic
//       ImageControl, 8 words of descriptor, 4 of sampler if it has one, data, addresses. The immediate is the channel
//       mask.
#pragma once

#include "amdgpu/codegen/subtarget.h"

#include <bit>

namespace lanec::amdgpu {

namespace buffer_source {
inline constexpr unsigned offset = 0, control = 1, index = 2, scalar_offset = 3, descriptor = 4, data = 8;
} // namespace buffer_source

namespace image_source {
inline constexpr unsigned control = 0, descriptor = 1, sampler = 9;
} // namespace image_source

struct BufferControl {
  enum Kind : uint32_t { plain, scalar, formatted, typed };

  uint32_t cache : 5 = 0;
  uint32_t kind : 2 = plain;
  uint32_t has_index : 1 = 0;
  uint32_t is_swizzled : 1 = 0;
  uint32_t has_halves : 1 = 0;      // d16
  uint32_t has_whole_words : 1 = 0; // `format` is that of one 32-bit component, and the size says how many there are
  uint32_t components : 3 = 0;      // of a formatted access that isn't of whole words
  uint32_t format : 18 = 0;
};

struct ImageControl {
  uint32_t opcode : 16 = 0;
  uint32_t dimension : 3 = 0;
  uint32_t is_unnormalized : 1 = 0;
  uint32_t has_halves : 1 = 0;
  uint32_t cache : 11 = 0;

  bool has_sampler() const { return info(static_cast<Opcode>(opcode)).sources[2].exists(); }
};

inline mir::Operand control_operand(auto control) {
  return mir::i32(std::bit_cast<uint32_t>(control));
}

inline BufferControl buffer_control(const mir::Instruction& access) {
  return std::bit_cast<BufferControl>(static_cast<uint32_t>(access.source(buffer_source::control).bits));
}

inline ImageControl image_control(const mir::Instruction& access) {
  return std::bit_cast<ImageControl>(static_cast<uint32_t>(access.source(image_source::control).bits));
}

inline bool is_buffer_access(const mir::Instruction& instruction) {
  return instruction.opcode >= op(Pseudo::buffer_load) && instruction.opcode <= op(Pseudo::buffer_to_lds);
}

inline bool is_image_access(const mir::Instruction& instruction) {
  return instruction.opcode >= op(Pseudo::image_load) && instruction.opcode <= op(Pseudo::image_atomic);
}

// The sources that only SGPRs can hold.
inline std::span<mir::Operand> descriptor_sources(const mir::Instruction& access) {
  if (is_buffer_access(access))
    return access.sources().subspan(buffer_source::scalar_offset, 5);
  return access.sources().subspan(image_source::descriptor, image_control(access).has_sampler() ? 12 : 8);
}

// The format with `count` 32-bit components, of the same kind of number as one that has a single component.
inline unsigned format_with_words(const Chip& chip, unsigned single, unsigned count) {
  return single - chip.word_formats[0] + chip.word_formats[count - 1];
}

} // namespace lanec::amdgpu
