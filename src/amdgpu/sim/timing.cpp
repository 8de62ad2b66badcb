// The cycle model.
#include "amdgpu/sim/timing.h"

#include <llvm/Support/MathExtras.h>

namespace lanec::amdgpu::sim {
namespace {

// How many passes a vector instruction needs, compared with a 32-bit add.
unsigned slowdown(const Chip& chip, const OpcodeInfo& row) {
  bool is_double = row.definitions[0].type == OperandType::f64 || row.sources[0].type == OperandType::f64;
  bool is_wide_multiply = row.name.starts_with("v_mul_hi_") || row.name.starts_with("v_mul_lo_u32") ||
                          row.name.starts_with("v_mad_u64") || row.name.starts_with("v_mad_i64");
  if (is_double && !chip.has_fast_doubles)
    return 16;
  return row.has(flag::transcendental) || (is_wide_multiply && !row.name.ends_with("24")) ? 4 : 1;
}

uint64_t resident_waves(const Dispatch& dispatch) {
  const Chip& chip = dispatch.chip;
  const VectorFile& file = chip.vgprs(dispatch.wave_size);
  uint64_t registers = llvm::alignTo(dispatch.vgpr_count + (chip.has_unified_vector_file ? dispatch.agpr_count : 0),
                                     file.allocation_granule);
  uint64_t waves = std::min<uint64_t>(chip.max_waves_per_simd, file.size / registers);
  if (dispatch.lds_size == 0)
    return waves;
  const Extent& local = dispatch.launch.local_size;
  uint64_t group_waves = llvm::divideCeil(local[0] * local[1] * local[2], dispatch.wave_size);
  uint64_t groups = chip.lds_size / llvm::alignTo(dispatch.lds_size, chip.lds_allocation_granule);
  return std::min(waves, llvm::divideCeil(groups * group_waves, chip.simds_per_compute_unit));
}

} // namespace

unsigned issue_cycles(const Chip& chip, unsigned wave_size, const Instruction& instruction) {
  const OpcodeInfo& row = info(instruction.opcode);
  if (is_scalar_alu(row.format) || row.format == Format::smem)
    return 1;
  if (row.has(flag::matrix))
    return std::max(16U, 2 * definition_dwords(chip, wave_size, instruction, 0));
  unsigned simd_width = chip.supports_wave_size(32) ? 32 : 16;
  return wave_size / simd_width * (is_vector_alu(row.format) ? slowdown(chip, row) : 1);
}

uint64_t modelled_cycles(const Dispatch& dispatch, const Statistics& totals) {
  uint64_t overlap = std::min(resident_waves(dispatch), totals.waves);
  return std::max(totals.issue_cycles, llvm::divideCeil(totals.wave_cycles, overlap));
}

} // namespace lanec::amdgpu::sim
