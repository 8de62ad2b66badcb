// Reads and writes the fields of an image resource.
#include "amdgpu/sim/memory/image_resource.h"

#include <llvm/Support/MathExtras.h>

namespace lanec::amdgpu::sim {
namespace {

struct Field {
  unsigned first_bit = 0;
  unsigned width = 0;

  uint64_t get(const uint32_t* words) const {
    uint64_t pair = words[first_bit / 32] | uint64_t(words[first_bit / 32 + 1]) << 32;
    return pair >> first_bit % 32 & first_lanes(width);
  }

  void set(ImageResource::Words& words, uint64_t value) const {
    if (value > first_lanes(width))
      refuse("the image is larger than the chip allows");
    words[first_bit / 32] |= uint32_t(value << first_bit % 32);
    words[first_bit / 32 + 1] |= uint32_t(value << first_bit % 32 >> 32);
  }
};

constexpr Field base_field{0, 40}, swizzle_field{96, 12}, tiling_field{116, 5}, type_field{124, 4};
constexpr Field last_slice_field{128, 13};
constexpr unsigned base_shift = 8;
constexpr unsigned first_type = 8;

// The sizes are stored less one.
struct Fields {
  Field format;
  Field width;
  Field height;
  Field last_level;
  Field pitch; // from gfx10 on it takes the place of the last slice, and counts only if it exceeds the width
  Field first_slice;
  Field resource_level; // must be one
  unsigned row_alignment;
};

const Fields& fields_of(const Chip& chip) {
  static constexpr Fields gfx9{{52, 10}, {64, 14}, {78, 14}, {112, 4}, {141, 16}, {160, 13}, {}, 256};
  static constexpr Fields gfx10{{52, 9}, {62, 14}, {78, 14}, {112, 4}, {128, 14}, {144, 13}, {95, 1}, 256};
  static constexpr Fields gfx11{{52, 8}, {62, 14}, {78, 14}, {112, 4}, {128, 14}, {144, 13}, {}, 256};
  static constexpr Fields gfx12{{49, 8}, {62, 16}, {78, 16}, {111, 5}, {128, 16}, {144, 13}, {}, 128};
  const Behaviour& behaviour = behaviour_of(chip);
  return behaviour.has_large_images ? gfx12 : *std::array{&gfx9, &gfx10, &gfx11}[unsigned(behaviour.resource_layout)];
}

} // namespace

uint32_t ImageResource::natural_pitch(const Chip& chip, uint32_t width, TexelFormat format) {
  return llvm::alignTo(width, fields_of(chip).row_alignment / llvm::bit_floor(format.size()));
}

ImageResource ImageResource::read(const Chip& chip, const uint32_t* sgprs) {
  if (std::all_of(sgprs, sgprs + 8, [](uint32_t word) { return word == 0; }))
    return {};
  const Fields& fields = fields_of(chip);
  unsigned type = type_field.get(sgprs);
  if (type < first_type)
    fault("the resource is not an image");
  ImageResource image{base_field.get(sgprs) << base_shift, ImageDimension(type - first_type)};
  if (image.type >= ImageDimension::d2_msaa || tiling_field.get(sgprs) != 0 || fields.last_level.get(sgprs) != 0)
    fault("the simulator has no images that are tiled, multisampled or of several levels");
  ResourceLayout layout = behaviour_of(chip).resource_layout;
  image.format = texel_format(layout, fields.format.get(sgprs));
  image.swizzle = {uint16_t(swizzle_field.get(sgprs))};
  bool has_slices = image.is_array() || image.type == ImageDimension::d3;
  image.size = {uint32_t(fields.width.get(sgprs) + 1), uint32_t(fields.height.get(sgprs) + 1),
                uint32_t(has_slices ? last_slice_field.get(sgprs) + 1 : 1)};
  image.pitch = fields.pitch.get(sgprs) + 1;
  if (layout != ResourceLayout::gfx9 && (has_slices || image.pitch <= image.size[0]))
    image.pitch = natural_pitch(chip, image.size[0], image.format);
  if (uint32_t first = std::min<uint32_t>(fields.first_slice.get(sgprs), image.size[2]); image.is_array()) {
    image.base = image.address_of({0, 0, first});
    image.size[2] -= first;
  }
  return image;
}

ImageResource::Words ImageResource::words(const Chip& chip) const {
  const Fields& fields = fields_of(chip);
  ResourceLayout layout = behaviour_of(chip).resource_layout;
  std::optional<unsigned> number = texel_format_number(layout, format);
  if (!number)
    refuse("the chip has no such image format");
  Words words{};
  base_field.set(words, base >> base_shift);
  type_field.set(words, first_type + unsigned(type));
  fields.format.set(words, *number);
  swizzle_field.set(words, swizzle.bits);
  fields.width.set(words, size[0] - 1);
  fields.height.set(words, size[1] - 1);
  last_slice_field.set(words, size[2] - 1);
  fields.resource_level.set(words, fields.resource_level.width);
  if (layout == ResourceLayout::gfx9)
    fields.pitch.set(words, pitch - 1);
  return words;
}

} // namespace lanec::amdgpu::sim
