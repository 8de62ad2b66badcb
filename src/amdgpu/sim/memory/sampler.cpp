// Turns coordinates into texels and weights. As Direct3D asks of hardware, a coordinate keeps eight fraction bits.
#include "amdgpu/sim/memory/sampler.h"

#include "amdgpu/sim/alu/floats.h"

namespace lanec::amdgpu::sim {
namespace {

using enum Sampler::Edge;

constexpr double fraction_steps = 256;
constexpr double farthest_coordinate = 0x1p40;

// In the first word.
constexpr unsigned comparison_shift = 12, unnormalized_shift = 15, truncation_shift = 27, reduction_shift = 29;
// In the third.
constexpr unsigned magnification_shift = 20, minification_shift = 22, depth_filter_shift = 24;
// In the last.
constexpr unsigned border_shift = 30;

int64_t modulo(int64_t value, int64_t period) {
  return (value % period + period) % period;
}

int64_t apply_edge(Sampler::Edge edge, int64_t place, int64_t size) {
  switch (edge) {
  case wrap: return modulo(place, size);
  case mirror: return std::min(modulo(place, 2 * size), modulo(~place, 2 * size));
  case last_texel: return std::clamp<int64_t>(place, 0, size - 1);
  case mirror_once_last_texel: return std::min(std::max(place, ~place), size - 1);
  case mirror_once_half_border:
  case mirror_once_border: return std::max(place, ~place);
  default: return place;
  }
}

} // namespace

Sampler Sampler::read(const uint32_t* sgprs) {
  bool is_linear = has_lane(sgprs[2], magnification_shift);
  unsigned depth_filter = sgprs[2] >> depth_filter_shift & 3;
  return {{Edge(sgprs[0] & 7), Edge(sgprs[0] >> 3 & 7), Edge(sgprs[0] >> 6 & 7)},
          {is_linear, is_linear, depth_filter == 0 ? is_linear : depth_filter == 2},
          has_lane(sgprs[0], unnormalized_shift),
          has_lane(sgprs[0], truncation_shift),
          uint8_t(sgprs[0] >> comparison_shift & 7),
          Reduction(sgprs[0] >> reduction_shift & 3),
          Border(sgprs[3] >> border_shift)};
}

Sampler::Words Sampler::words() const {
  return {u32(edges[0]) | u32(edges[1]) << 3 | u32(edges[2]) << 6 | u32(comparison) << comparison_shift |
              u32(is_unnormalized) << unnormalized_shift | u32(truncates) << truncation_shift |
              u32(reduction) << reduction_shift,
          0,
          u32(is_linear[0]) << magnification_shift | u32(is_linear[0]) << minification_shift |
              (1U + is_linear[2]) << depth_filter_shift,
          u32(border) << border_shift};
}

Sampling::Sampling(AddressSpace& memory, const ImageResource& image, const Sampler& sampler)
    : image_(image), sampler_(sampler), texel_read_{.size = image.format.size()}, placer_(memory, texel_read_) {
  if (image.type == ImageDimension::cube)
    fault("the simulator can't sample a cube");
}

Sampling::Span Sampling::find_span(const SamplePoint& point, unsigned axis, bool is_linear) const {
  int64_t size = image_.size[axis];
  unsigned axes = image_.type == ImageDimension::d3                                              ? 3
                  : image_.type == ImageDimension::d2 || image_.type == ImageDimension::d2_array ? 2
                                                                                                 : 1;
  double coordinate = is_nan(point.coordinates[axis]) ? 0 : point.coordinates[axis];
  if (size == 0)
    return {};
  if (axis >= axes) // the slice of an array, or an axis that the image lacks
    return {{int64_t(std::clamp(__builtin_roundeven(coordinate), 0.0, double(size - 1)))}};

  coordinate = coordinate * (sampler_.is_unnormalized ? 1 : double(size)) + point.offsets[axis];
  Sampler::Edge edge = sampler_.edges[axis];
  double limit = edge == half_border || edge == mirror_once_half_border ? double(size) : farthest_coordinate;
  coordinate = std::clamp(coordinate, edge == half_border ? 0 : -limit, limit);
  if (is_linear || !sampler_.truncates)
    coordinate = __builtin_roundeven(coordinate * fraction_steps) / fraction_steps;
  if (!is_linear)
    return {{apply_edge(edge, int64_t(std::floor(coordinate)), size)}};
  double first = std::floor(coordinate - 0.5);
  return {{apply_edge(edge, int64_t(first), size), apply_edge(edge, int64_t(first) + 1, size)},
          coordinate - 0.5 - first};
}

Color Sampling::border_color() const {
  u32 one = image_.format.one();
  switch (sampler_.border) {
  case Sampler::Border::transparent_black: return {};
  case Sampler::Border::opaque_black: return {0, 0, 0, one};
  case Sampler::Border::white: return {one, one, one, one};
  default: fault("the simulator has no table of border colours");
  }
}

Color Sampling::fetch(unsigned lane, const TexelPosition& position, const SamplePoint& point) {
  TexelBytes bytes{};
  bool is_inside = image_.holds(position);
  if (is_inside)
    std::memcpy(bytes.data(), placer_.place(lane, image_.address_of(position)), texel_read_.size);
  Color color = image_.swizzle.apply(is_inside ? image_.format.decode(bytes) : border_color(), image_.format);
  if (point.reference) {
    auto depth = from_bits<float>(color[0]);
    unsigned relation = *point.reference < depth ? 0 : *point.reference == depth ? 1 : 2;
    color.fill(to_bits(float(has_lane(sampler_.comparison, relation))));
  } else if (!image_.format.is_integer()) {
    for (u32& channel : color)
      channel = to_bits(flushed(from_bits<float>(channel)));
  }
  return color;
}

Color Sampling::filter(unsigned lane, const SamplePoint& point) {
  std::array<Span, 3> spans;
  unsigned blended_axes = 0;
  for (unsigned axis = 0; axis < 3; ++axis) {
    spans[axis] = find_span(point, axis, sampler_.is_linear[axis] && !image_.format.is_integer());
    blended_axes |= unsigned(spans[axis].second_weight != 0) << axis;
  }
  if (blended_axes == 0)
    return fetch(lane, {spans[0].places[0], spans[1].places[0], spans[2].places[0]}, point);

  using enum Sampler::Reduction;
  std::array<double, 4> results;
  results.fill(sampler_.reduction == min ? INFINITY : sampler_.reduction == max ? -INFINITY : 0);
  for (unsigned corner = 0; corner < 8; ++corner) {
    if ((corner & ~blended_axes) != 0)
      continue;
    TexelPosition position;
    double weight = 1;
    for (auto [axis, span] : llvm::enumerate(spans)) {
      position[axis] = span.places[has_lane(corner, axis)];
      weight *= has_lane(corner, axis) ? span.second_weight : 1 - span.second_weight;
    }
    for (auto [result, bits] : llvm::zip(results, fetch(lane, position, point))) {
      double value = from_bits<float>(bits);
      result = sampler_.reduction == min   ? std::min(result, value)
               : sampler_.reduction == max ? std::max(result, value)
                                           : result + weight * value;
    }
  }
  Color color;
  std::ranges::transform(results, color.begin(), [](double result) { return to_bits(flushed(float(result))); });
  return color;
}

// From the lower left texel, counter-clockwise.
Color Sampling::gather(unsigned lane, const SamplePoint& point, unsigned channel) {
  auto [left, right] = find_span(point, 0, true).places;
  auto [top, bottom] = find_span(point, 1, true).places;
  int64_t slice = find_span(point, 2, false).places[0];
  auto texel = [&](int64_t x, int64_t y) { return fetch(lane, {x, y, slice}, point)[channel]; };
  return {texel(left, bottom), texel(right, bottom), texel(right, top), texel(left, top)};
}

} // namespace lanec::amdgpu::sim
