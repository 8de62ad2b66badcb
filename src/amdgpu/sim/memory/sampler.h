// The four SGPRs that say how an image is sampled (RDNA3 manual, 10.6), and the sampling itself.
#pragma once

#include "amdgpu/sim/memory/image_resource.h"
#include "amdgpu/sim/memory/transfer.h"

namespace lanec::amdgpu::sim {

struct Sampler {
  using Words = std::array<uint32_t, 4>;

  enum class Edge : uint8_t {
    wrap,
    mirror,
    last_texel,
    mirror_once_last_texel,
    half_border,
    mirror_once_half_border,
    border,
    mirror_once_border,
  };
  enum class Border : uint8_t { transparent_black, opaque_black, white, from_table };
  enum class Reduction : uint8_t { blend, min, max };

  static Sampler read(const uint32_t* sgprs);
  Words words() const;

  std::array<Edge, 3> edges{};
  std::array<bool, 3> is_linear{}; // an image has one level, so the filter for magnification serves always
  bool is_unnormalized = false;
  bool truncates = false;
  uint8_t comparison = 0; // a bit each for less, equal and greater
  Reduction reduction = Reduction::blend;
  Border border = Border::transparent_black;
};

// One lane's request.
struct SamplePoint {
  std::array<float, 3> coordinates{};
  std::array<int, 3> offsets{};
  std::optional<float> reference; // each texel's first channel is replaced by how this compares with it
};

class Sampling {
public:
  Sampling(AddressSpace& memory, const ImageResource& image, const Sampler& sampler);

  Color filter(unsigned lane, const SamplePoint& point);
  // One channel of the four texels that a linear filter would read.
  Color gather(unsigned lane, const SamplePoint& point, unsigned channel);

private:
  // The two texels that count along an axis. A place outside the image stands for the border.
  struct Span {
    std::array<int64_t, 2> places{};
    double second_weight = 0;
  };

  Span find_span(const SamplePoint& point, unsigned axis, bool is_linear) const;
  Color fetch(unsigned lane, const TexelPosition& position, const SamplePoint& point);
  Color border_color() const;

  const ImageResource& image_;
  const Sampler& sampler_;
  Transfer texel_read_;
  GlobalPlacer placer_;
};

} // namespace lanec::amdgpu::sim
