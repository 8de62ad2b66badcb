// The layouts of CDNA's MFMA instructions, and of RDNA's WMMA instructions.
#include "amdgpu/sim/alu/matrix_layout.h"

#include <algorithm>

namespace lanec::amdgpu::sim {
namespace {

// Deals `count` lines of each block to the groups of lanes, `run` lines at a time.
std::vector<MatrixLine> deal(const MatrixShape& shape, unsigned count, unsigned run, unsigned lanes) {
  unsigned groups = lanes / (shape.size * shape.blocks);
  std::vector<MatrixLine> lines;
  for (unsigned block = 0; block < shape.blocks; ++block) {
    for (unsigned line = 0; line < count; ++line) {
      unsigned group = line / run % groups;
      lines.push_back(
          {uint8_t(line / (run * groups) * run + line % run), uint8_t(shape.size * (block + shape.blocks * group))});
    }
  }
  return lines;
}

// CDNA4 manual, 7.1.4.1. A lane has one run of lines, or two where that would be eight registers (7.5.1.3).
std::vector<MatrixLine> mfma_factor(const MatrixShape& shape, unsigned count, unsigned width) {
  unsigned items = count * shape.size * shape.blocks / 64;
  return deal(shape, count, items * width == 256 ? items / 2 : items, 64);
}

// CDNA4 manual, 7.1.4.2. The rows of all blocks are dealt out as those of one tall matrix. The blocks of
// doubles lie side by side instead, as in AMD's matrix instruction calculator.
std::vector<MatrixLine> mfma_result(const MatrixShape& shape, bool is_double) {
  if (is_double && shape.blocks > 1)
    return deal(shape, shape.size, 1, 64);
  return deal({.size = shape.size}, shape.size * shape.blocks, is_double ? 1 : 4, 64);
}

// RDNA4 manual, 7.12.2. In wave64 the later half of each lane's items moves 32 lanes up, unless they are one register.
std::vector<MatrixLine> spread(const MatrixShape& shape, unsigned count, unsigned run, unsigned width,
                               unsigned wave_size) {
  std::vector<MatrixLine> lines = deal(shape, count, run, 32);
  unsigned kept = count / 4;
  if (wave_size == 64 && kept * width >= 32)
    for (MatrixLine& line : lines)
      line = {uint8_t(line.item % kept), uint8_t(line.first_lane + line.item / kept * 32)};
  return lines;
}

} // namespace

MatrixLayout mfma_layout(const MatrixShape& shape, unsigned a_width, unsigned b_width) {
  return {mfma_factor(shape, shape.depth >> shape.is_sparse, a_width), mfma_factor(shape, shape.depth, b_width),
          mfma_result(shape, a_width == 64)};
}

// RDNA3 manual, 7.9.
MatrixLayout repeating_wmma_layout(const MatrixShape& shape, unsigned wave_size) {
  std::vector<MatrixLine> factor = deal(shape, shape.depth, shape.depth, shape.size);
  return {factor, factor, deal(shape, shape.size, 1, wave_size), true};
}

MatrixLayout spread_wmma_layout(const MatrixShape& shape, unsigned wave_size, unsigned width) {
  unsigned columns = shape.depth >> shape.is_sparse;
  unsigned run = std::min(columns / 2, 64 / width);
  return {spread(shape, columns, run, width, wave_size),
          spread(shape, shape.depth, run << shape.is_sparse, width, wave_size),
          spread(shape, shape.size, 8, 32, wave_size)};
}

} // namespace lanec::amdgpu::sim
