// NumPy's .npy files, as far as a buffer needs them: a header, and then the array's bytes.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace lanec::amdgpu::sim {

// The size of the file's header. Refuses a file whose bytes are not a little-endian array of the stated shape.
size_t npy_header_size(llvm::StringRef file);

// The header of a flat array of `size` bytes, for a kernel argument of an OpenCL type such as `float4*`.
// The elements are bytes if the type is unknown or doesn't divide the size.
std::string make_npy_header(llvm::StringRef pointer_type, uint64_t size);

} // namespace lanec::amdgpu::sim
