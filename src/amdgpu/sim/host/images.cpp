// Turns OpenCL's descriptions of images and samplers into the hardware's resources.
#include "amdgpu/sim/host/images.h"

#include "amdgpu/sim/memory/buffer_resource.h"
#include "amdgpu/sim/memory/sampler.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/MathExtras.h>

namespace lanec::amdgpu::sim {
namespace {

using enum Swizzle::Select;

struct ImageType {
  llvm::StringLiteral name;
  ImageDimension dimension;
  unsigned size_count;
  bool is_buffer = false;
};

constexpr ImageType image_types[] = {
    {"image1d", ImageDimension::d1, 1},
    {"image1d_buffer", ImageDimension::d1, 1, true},
    {"image1d_array", ImageDimension::d1_array, 2},
    {"image2d", ImageDimension::d2, 2},
    {"image2d_array", ImageDimension::d2_array, 3},
    {"image3d", ImageDimension::d3, 3},
};

// The numbers of orders and types are HSA's.
struct ChannelOrder {
  llvm::StringLiteral name;
  uint32_t number;
  unsigned components;
  Swizzle swizzle;
  bool is_srgb = false;
};

constexpr ChannelOrder channel_orders[] = {
    {"a", 0, 1, Swizzle::of(zero, zero, zero, x)},   {"r", 1, 1, Swizzle::of(x, zero, zero, one)},
    {"rg", 3, 2, Swizzle::of(x, y, zero, one)},      {"ra", 5, 2, Swizzle::of(x, zero, zero, y)},
    {"rgb", 6, 3, Swizzle::of(z, y, x, one)},        {"rgba", 8, 4, Swizzle::of(x, y, z, w)},
    {"bgra", 9, 4, Swizzle::of(z, y, x, w)},         {"argb", 10, 4, Swizzle::of(y, z, w, x)},
    {"srgba", 14, 4, Swizzle::of(x, y, z, w), true}, {"intensity", 16, 1, Swizzle::of(x, x, x, x)},
    {"luminance", 17, 1, Swizzle::of(x, x, x, one)}, {"depth", 18, 1, Swizzle::of(x, zero, zero, zero)},
};

// A type with one width has it in each component. The others hold a whole texel, of the order `rgb`.
struct ChannelType {
  llvm::StringLiteral name;
  uint32_t number;
  TexelFormat format;
  llvm::StringLiteral number_type;
};

constexpr ChannelType channel_types[] = {
    {"snorm_int8", 0, {{8}, NumberKind::snorm}, "char"},
    {"snorm_int16", 1, {{16}, NumberKind::snorm}, "short"},
    {"unorm_int8", 2, {{8}, NumberKind::unorm}, "uchar"},
    {"unorm_int16", 3, {{16}, NumberKind::unorm}, "ushort"},
    {"unorm_short_555", 5, {{5, 5, 5, 1}, NumberKind::unorm}, "ushort"},
    {"unorm_short_565", 6, {{5, 6, 5}, NumberKind::unorm}, "ushort"},
    {"unorm_int_101010", 7, {{10, 10, 10, 2}, NumberKind::unorm}, "uint"},
    {"signed_int8", 8, {{8}, NumberKind::sint}, "char"},
    {"signed_int16", 9, {{16}, NumberKind::sint}, "short"},
    {"signed_int32", 10, {{32}, NumberKind::sint}, "int"},
    {"unsigned_int8", 11, {{8}, NumberKind::uint}, "uchar"},
    {"unsigned_int16", 12, {{16}, NumberKind::uint}, "ushort"},
    {"unsigned_int32", 13, {{32}, NumberKind::uint}, "uint"},
    {"half_float", 14, {{16}, NumberKind::floating}, "half"},
    {"float", 15, {{32}, NumberKind::floating}, "float"},
};

struct AddressingMode {
  llvm::StringLiteral name;
  Sampler::Edge edge;
};

constexpr AddressingMode addressing_modes[] = {
    {"none", Sampler::Edge::border}, {"clamp_to_edge", Sampler::Edge::last_texel}, {"clamp", Sampler::Edge::border},
    {"repeat", Sampler::Edge::wrap}, {"mirrored_repeat", Sampler::Edge::mirror},
};

// What an image argument points to.
struct Descriptor {
  ImageResource::Words resource;
  uint32_t channel_type;
  uint32_t channel_order;
  uint32_t width;
  uint32_t unused = 0;
};

template <typename Entry, size_t count>
const Entry& find_named(const Entry (&table)[count], llvm::StringRef name) {
  for (const Entry& entry : table)
    if (entry.name == name)
      return entry;
  auto names = llvm::map_range(table, [](const Entry& entry) { return llvm::StringRef(entry.name); });
  refuse("'" + name + "' is none of " + llvm::join(names, ", "));
}

TexelFormat combine(const ChannelOrder& order, const ChannelType& type) {
  TexelFormat format = type.format;
  bool is_packed = format.component_count() > 1;
  if (is_packed != (order.components == 3) || (order.is_srgb && type.name != "unorm_int8"))
    refuse("the channel order " + order.name + " doesn't go with the type " + type.name);
  if (!is_packed)
    std::fill_n(format.widths.begin(), order.components, type.format.widths[0]);
  if (order.is_srgb)
    format.kind = NumberKind::srgb;
  return format;
}

Extent extent_of(const ImageType& type, llvm::ArrayRef<uint32_t> size) {
  if (size.size() != type.size_count || llvm::is_contained(size, 0))
    refuse(llvm::formatv("the size of an {0} is {1}, without zeros", type.name,
                         std::array{"W", "WxH", "WxHxD"}[type.size_count - 1]));
  Extent extent{1, 1, 1};
  llvm::copy(size, extent.begin());
  if (type.dimension == ImageDimension::d1_array)
    std::swap(extent[1], extent[2]);
  return extent;
}

ImageResource::Words buffer_words(const Chip& chip, const ImageResource& image) {
  std::optional<unsigned> number = texel_format_number(behaviour_of(chip).resource_layout, image.format);
  if (!number || image.format.kind == NumberKind::srgb || image.format.widths[0] == 5)
    refuse("a buffer can't have this format");
  ImageResource::Words words{};
  llvm::copy(
      BufferResource::for_texels(chip, image.base, image.format.size(), image.size[0], *number, image.swizzle.bits)
          .words,
      words.begin());
  return words;
}

template <typename T>
uint64_t add_object(Simulator& simulator, const std::string& name, const T& contents) {
  uint64_t address = simulator.add_buffer(name, sizeof contents);
  std::memcpy(simulator.buffer(address).data(), &contents, sizeof contents);
  return address;
}

} // namespace

Image::Image(Simulator& simulator, const std::string& name, const ImageDescription& description)
    : simulator_(simulator) {
  const Chip& chip = simulator.chip();
  const ImageType& type = find_named(image_types, description.type);
  const ChannelOrder& order = find_named(channel_orders, description.channel_order);
  const ChannelType& channel = find_named(channel_types, description.channel_type);
  number_type_ = channel.number_type;
  resource_ = {0, type.dimension, combine(order, channel), order.swizzle, extent_of(type, description.size)};
  resource_.pitch =
      type.is_buffer ? resource_.size[0] : ImageResource::natural_pitch(chip, resource_.size[0], resource_.format);
  auto words = [&] { return type.is_buffer ? buffer_words(chip, resource_) : resource_.words(chip); };
  words(); // refuses a wrong size before it is allocated
  resource_.base = simulator.add_buffer(name, row_count() * resource_.pitch * resource_.format.size());
  descriptor_address_ = add_object(simulator, "the descriptor of " + name,
                                   Descriptor{words(), channel.number, order.number, resource_.size[0]});
}

uint8_t* Image::row(size_t number) const {
  return simulator_.buffer(resource_.base).data() + number * resource_.pitch * resource_.format.size();
}

void Image::write(llvm::StringRef texels) {
  if (texels.size() != size())
    refuse(llvm::formatv("the image has {0} bytes, not {1}", size(), texels.size()));
  for (size_t number = 0; number < row_count(); ++number)
    std::memcpy(row(number), texels.data() + number * row_size(), row_size());
}

std::string Image::read() const {
  std::string texels;
  for (size_t number = 0; number < row_count(); ++number)
    texels.append(row(number), row(number) + row_size());
  return texels;
}

uint64_t add_sampler(Simulator& simulator, bool is_normalized, llvm::StringRef addressing, bool is_linear) {
  Sampler sampler{.is_unnormalized = !is_normalized};
  sampler.edges.fill(find_named(addressing_modes, addressing).edge);
  sampler.is_linear.fill(is_linear);
  return add_object(simulator, "a sampler", sampler.words());
}

} // namespace lanec::amdgpu::sim
