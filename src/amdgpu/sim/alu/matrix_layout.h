// Where the matrix instructions keep the elements of their operands.
#pragma once

#include <cstdint>
#include <vector>

namespace lanec::amdgpu::sim {

// The instruction multiplies `blocks` pairs of a size by depth and a depth by size matrix.
struct MatrixShape {
  unsigned size = 0;
  unsigned depth = 0;
  unsigned blocks = 1;
  bool is_sparse = false; // A holds only two of each four columns
};

// A column of A, or a row of B, C or D, is the same item of `size` lanes that follow each other.
struct MatrixLine {
  uint8_t item;
  uint8_t first_lane;
};

// The lines of each block in turn.
struct MatrixLayout {
  std::vector<MatrixLine> a;
  std::vector<MatrixLine> b;
  std::vector<MatrixLine> result;
  bool repeats_factors = false; // each sixteen lanes have a copy of A and B, from which they compute their rows
};

// The widths are in bits.
MatrixLayout mfma_layout(const MatrixShape& shape, unsigned a_width, unsigned b_width);
MatrixLayout repeating_wmma_layout(const MatrixShape& shape, unsigned wave_size);
MatrixLayout spread_wmma_layout(const MatrixShape& shape, unsigned wave_size, unsigned width);

} // namespace lanec::amdgpu::sim
