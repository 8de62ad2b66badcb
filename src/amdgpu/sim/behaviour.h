// Where the families run the same instruction differently. Chip has the differences that a compiler sees.
#pragma once

#include "amdgpu/isa/chip.h"

#include <array>

namespace lanec::amdgpu::sim {

// The layouts of a buffer resource, named after the family that introduced each.
enum class ResourceLayout : uint8_t { gfx9, gfx10, gfx11 };

struct Behaviour {
  ResourceLayout resource_layout = ResourceLayout::gfx9;
  bool short_forms_clear_high_half = false; // a 16-bit result of a VOP1 or VOP2 opcode clears the other half
  bool has_ieee_mode = true;                // else min and max favour numbers, and clamping makes a NaN zero
  bool flat_counts_in_order = true;         // a flat access keeps its place on the counter of a path that it skips
  bool permutes_whole_wave = false;         // ds_permute and ds_bpermute cross the halves of a wave64
  bool has_signed_scratch_offsets = false;
  bool has_stride_scale = false;
  bool float_atomic_add_flushes = false; // in global memory, single-precision denormals are lost
  bool has_fnuz_bytes = false;           // fp8 and bf8 have a bias one higher than OCP's, no infinity and no -0
  bool matrix_unit_flushes = false;      // products of 16-bit floats lose their denormals
  bool negates_double_matrices = false;  // an f64 MFMA takes `blgp` as signs
  bool repeats_matrix_factors = false;   // each sixteen lanes hold all of a WMMA's factors
  bool samples_overtake_loads = false;   // though they share a counter, they may write their registers in either order
  bool stores_repeat_first_channel = false; // it fills those that a formatted store lacks, which are otherwise zero
  bool has_large_images = false;            // 16 bits for a side, which moves other fields of the resource
};

inline const Behaviour& behaviour_of(const Chip& chip) {
  constexpr Behaviour gfx9{.short_forms_clear_high_half = true,
                           .flat_counts_in_order = false,
                           .permutes_whole_wave = true,
                           .float_atomic_add_flushes = true};
  constexpr Behaviour gfx90a{.short_forms_clear_high_half = true,
                             .flat_counts_in_order = false,
                             .permutes_whole_wave = true,
                             .float_atomic_add_flushes = true,
                             .matrix_unit_flushes = true};
  constexpr Behaviour gfx942{.short_forms_clear_high_half = true,
                             .flat_counts_in_order = false,
                             .permutes_whole_wave = true,
                             .has_fnuz_bytes = true,
                             .negates_double_matrices = true};
  static constexpr Behaviour gfx950{.short_forms_clear_high_half = true,
                                    .flat_counts_in_order = false,
                                    .permutes_whole_wave = true,
                                    .negates_double_matrices = true};
  constexpr Behaviour gfx10{.resource_layout = ResourceLayout::gfx10, .samples_overtake_loads = true};
  constexpr Behaviour gfx11{
      .resource_layout = ResourceLayout::gfx11, .repeats_matrix_factors = true, .samples_overtake_loads = true};
  constexpr Behaviour gfx12{.resource_layout = ResourceLayout::gfx11,
                            .has_ieee_mode = false,
                            .permutes_whole_wave = true,
                            .has_signed_scratch_offsets = true,
                            .has_stride_scale = true,
                            .stores_repeat_first_channel = true,
                            .has_large_images = true};
  static constexpr std::array<Behaviour, family_count> families{gfx9, gfx90a, gfx942, gfx10, gfx11, gfx12};
  return chip.has(Extension::cdna4) ? gfx950 : families[unsigned(chip.family)];
}

} // namespace lanec::amdgpu::sim
