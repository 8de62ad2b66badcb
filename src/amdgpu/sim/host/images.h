// Images and samplers as kernel arguments, laid out as the ROCm runtime makes them and its device library reads them.
#pragma once

#include "amdgpu/sim/memory/image_resource.h"

namespace lanec::amdgpu::sim {

// The names are OpenCL's, in lower case and without `CL_`.
struct ImageDescription {
  llvm::StringRef type;          // image2d, image1d_array, ...
  std::vector<uint32_t> size;    // a number for each dimension, and last the slices of an array
  llvm::StringRef channel_order; // rgba, ...
  llvm::StringRef channel_type;  // unorm_int8, float, ...
};

class Image {
public:
  // Its texels start as zeros.
  Image(Simulator& simulator, const std::string& name, const ImageDescription& description);

  uint64_t argument() const { return descriptor_address_; }
  // The OpenCL type of the numbers in its bytes.
  llvm::StringRef number_type() const { return number_type_; }

  size_t size() const { return row_count() * row_size(); }

  // These take and give the rows without gaps.
  void write(llvm::StringRef texels);
  std::string read() const;

private:
  size_t row_size() const { return size_t(resource_.size[0]) * resource_.format.size(); }
  size_t row_count() const { return size_t(resource_.size[1]) * resource_.size[2]; }
  uint8_t* row(size_t number) const;

  Simulator& simulator_;
  ImageResource resource_;
  uint64_t descriptor_address_;
  llvm::StringRef number_type_;
};

// Returns the argument. `addressing` is none, clamp_to_edge, clamp, repeat or mirrored_repeat.
uint64_t add_sampler(Simulator& simulator, bool is_normalized, llvm::StringRef addressing, bool is_linear);

} // namespace lanec::amdgpu::sim
