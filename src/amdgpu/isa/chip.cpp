// The table of chips. Each is stated as its difference from an earlier one.
#include "amdgpu/isa/chip.h"

#include <llvm/BinaryFormat/ELF.h>

#include <algorithm>

namespace lanec::amdgpu {
namespace {

using enum Extension;
using namespace llvm::ELF;

constexpr OffsetRange signed_bits(unsigned bits) {
  return {-(1 << (bits - 1)), (1 << (bits - 1)) - 1};
}

constexpr OffsetRange unsigned_bits(unsigned bits) {
  return {0, (1 << bits) - 1};
}

constexpr Chip gfx900() {
  Chip chip;
  chip.family = Family::gfx9;
  chip.extensions = {mad_mix};
  chip.word_formats = {4, 11, 13, 14};
  chip.word_format_kinds = {4 << 4, 5 << 4, 7 << 4};
  chip.wave64_vgprs = {256, 4, 4};
  chip.addressable_sgprs = 102;
  chip.sgpr_file_size = 800;
  chip.sgpr_allocation_granule = 16;
  chip.max_waves_per_simd = 10;
  chip.simds_per_compute_unit = 4;
  chip.scratch_granule = 1024;
  chip.scalar_offsets = signed_bits(21);
  chip.scalar_buffer_offsets = unsigned_bits(20);
  chip.flat_offsets = unsigned_bits(12);
  chip.global_offsets = chip.scratch_offsets = signed_bits(13);
  chip.buffer_offsets = unsigned_bits(12);
  chip.supports_xnack = true;
  chip.has_index_mode = true;
  chip.has_gather_d16_bug = true;
  chip.has_sdwa = true;
  chip.has_dpp_wave_controls = true;
  return chip;
}

constexpr Chip gfx906() {
  Chip chip = gfx900();
  chip.extensions = {fma_mix, vega20, dot};
  chip.supports_sramecc = true;
  return chip;
}

constexpr Chip gfx908() {
  Chip chip = gfx906();
  chip.extensions = {fma_mix, vega20, dot, cdna1};
  chip.addressable_agprs = 256;
  chip.has_matrix_constant_bug = true;
  return chip;
}

constexpr Chip gfx90a() {
  Chip chip = gfx900();
  chip.extensions = {};
  chip.family = Family::gfx90a;
  chip.wave64_vgprs = {512, 8, 8};
  chip.addressable_agprs = 256;
  chip.max_waves_per_simd = 8;
  chip.supports_sramecc = true;
  chip.has_packed_work_item_ids = true;
  chip.has_kernarg_preload = true;
  chip.has_gather_d16_bug = false;
  chip.supports_tgsplit = true;
  chip.has_unified_vector_file = true;
  chip.has_64bit_dpp = true;
  chip.has_fast_doubles = true;
  chip.has_returning_float_atomics = true;
  chip.has_back_off_barrier = true;
  chip.needs_aligned_vgpr_tuples = true;
  return chip;
}

constexpr Chip gfx942() {
  Chip chip = gfx90a();
  chip.family = Family::gfx942;
  chip.extensions = {fp8, xf32};
  chip.has_images = false;
  chip.has_short_fp8_conversion_bug = true;
  chip.has_coherent_float_atomics = true;
  chip.has_denormal_float_atomics = true;
  chip.has_architected_flat_scratch = true;
  chip.has_scratch_svs_mode = true;
  chip.has_scratch_st_mode = true;
  return chip;
}

constexpr Chip gfx950() {
  Chip chip = gfx942();
  chip.extensions = {fp8, cdna4};
  chip.lds_size = 160 * 1024;
  chip.lds_allocation_granule = 1280;
  chip.has_wide_lds_loads = true;
  chip.has_short_fp8_conversion_bug = false;
  return chip;
}

constexpr Chip gfx1030() {
  Chip chip;
  chip.family = Family::gfx10;
  chip.extensions = {rdna2, dot};
  chip.word_formats = {20, 62, 72, 75};
  chip.word_format_kinds = {0, 1, 2};
  chip.default_wave_size = 32;
  chip.wave32_vgprs = {1024, 16, 8};
  chip.wave64_vgprs = {512, 8, 4};
  chip.addressable_sgprs = 106;
  chip.max_waves_per_simd = 16;
  chip.simds_per_compute_unit = 2;
  chip.scratch_granule = 1024;
  chip.scalar_offsets = signed_bits(21);
  chip.scalar_buffer_offsets = unsigned_bits(20);
  chip.flat_offsets = unsigned_bits(11);
  chip.global_offsets = chip.scratch_offsets = signed_bits(12);
  chip.buffer_offsets = unsigned_bits(12);
  chip.constant_bus_limit = 2;
  chip.max_image_addresses = 13;
  chip.has_workgroup_processors = true;
  chip.has_null_register = true;
  chip.has_vop3_literal = true;
  chip.has_sdwa = true;
  chip.has_dpp8 = true;
  chip.compares_write_only_exec = true;
  chip.has_scratch_st_mode = true;
  chip.has_store_counter = true;
  chip.has_back_off_barrier = true;
  return chip;
}

constexpr Chip gfx1010() {
  Chip chip = gfx1030();
  chip.extensions = {rdna1};
  chip.wave32_vgprs = {1024, 8, 8};
  chip.wave64_vgprs = {512, 4, 4};
  chip.max_waves_per_simd = 20;
  chip.flat_offsets = {}; // the hardware ignores them
  chip.max_image_addresses = 5;
  chip.supports_xnack = true;
  chip.has_scratch_st_mode = false;
  chip.has_lds_misalignment_bug = true;
  chip.has_branch_offset_bug = true;
  chip.has_rdna1_hazards = true;
  return chip;
}

constexpr Chip gfx1100() {
  Chip chip = gfx1030();
  chip.family = Family::gfx11;
  chip.extensions = {};
  chip.word_formats = {20, 48, 58, 61};
  chip.wave32_vgprs = {1536, 24, 8};
  chip.wave64_vgprs = {768, 12, 4};
  chip.scratch_granule = 256;
  chip.flat_offsets = unsigned_bits(12);
  chip.global_offsets = chip.scratch_offsets = signed_bits(13);
  chip.max_image_addresses = 5;
  chip.has_architected_flat_scratch = true;
  chip.has_packed_work_item_ids = true;
  chip.has_user_sgpr_init16_bug = true;
  chip.ignores_privileged_traps = true;
  chip.has_wide_multiply_forwarding_bug = true;
  chip.has_denormal_float_atomics = true;
  chip.has_returning_float_atomics = true;
  chip.has_transcendental_use_hazard = true;
  chip.has_sdwa = false;
  chip.has_vop3_dpp = true;
  chip.has_dual_issue = true;
  chip.pairs_read_before_writing = true;
  chip.has_true16 = true;
  chip.assembly_names_halves = true;
  chip.has_scratch_svs_mode = true;
  return chip;
}

constexpr Chip gfx1101() {
  Chip chip = gfx1100();
  chip.has_user_sgpr_init16_bug = false;
  return chip;
}

constexpr Chip gfx1151() {
  Chip chip = gfx1101();
  chip.extensions = {rdna3_5};
  chip.ignores_privileged_traps = false;
  chip.has_wide_multiply_forwarding_bug = false;
  chip.has_transcendental_use_hazard = false;
  chip.has_scalar_dpp_source = true;
  return chip;
}

constexpr Chip with_small_file(Chip chip) {
  chip.wave32_vgprs = gfx1030().wave32_vgprs;
  chip.wave64_vgprs = gfx1030().wave64_vgprs;
  return chip;
}

constexpr Chip gfx1201() {
  Chip chip = gfx1151();
  chip.extensions = {};
  chip.family = Family::gfx12;
  chip.swizzle_policy_bit = 64;
  chip.has_constant_buffer_offsets = false;
  chip.scalar_offsets = chip.flat_offsets = chip.global_offsets = chip.scratch_offsets = signed_bits(24);
  chip.scalar_buffer_offsets = chip.buffer_offsets = unsigned_bits(23);
  chip.has_architected_workgroup_ids = true;
  chip.has_zero_extending_getpc = true;
  chip.has_coherent_float_atomics = true;
  chip.has_split_counters = true;
  chip.pairs_any_moves = true;
  chip.pairs_read_before_writing = false;
  chip.assembly_names_halves = false;
  return chip;
}

constexpr Chip with(Chip chip, Extensions extensions) {
  chip.extensions = extensions;
  return chip;
}

// It has the instructions that all its chips have, and the errata that any has.
constexpr Chip generic(Chip chip) {
  chip.generic_version = 1;
  return chip;
}

constexpr Chip named(std::string_view name, uint32_t elf_machine, Chip chip) {
  chip.name = name;
  chip.elf_machine = elf_machine;
  return chip;
}

constexpr Chip chips[] = {
    named("gfx900", EF_AMDGPU_MACH_AMDGCN_GFX900, gfx900()),
    named("gfx902", EF_AMDGPU_MACH_AMDGCN_GFX902, gfx900()),
    named("gfx904", EF_AMDGPU_MACH_AMDGCN_GFX904, with(gfx900(), {fma_mix})),
    named("gfx906", EF_AMDGPU_MACH_AMDGCN_GFX906, gfx906()),
    named("gfx908", EF_AMDGPU_MACH_AMDGCN_GFX908, gfx908()),
    named("gfx909", EF_AMDGPU_MACH_AMDGCN_GFX909, gfx900()),
    named("gfx90a", EF_AMDGPU_MACH_AMDGCN_GFX90A, gfx90a()),
    named("gfx90c", EF_AMDGPU_MACH_AMDGCN_GFX90C, gfx900()),
    named("gfx942", EF_AMDGPU_MACH_AMDGCN_GFX942, gfx942()),
    named("gfx950", EF_AMDGPU_MACH_AMDGCN_GFX950, gfx950()),
    named("gfx1010", EF_AMDGPU_MACH_AMDGCN_GFX1010, gfx1010()),
    named("gfx1011", EF_AMDGPU_MACH_AMDGCN_GFX1011, with(gfx1010(), {rdna1, dot})),
    named("gfx1012", EF_AMDGPU_MACH_AMDGCN_GFX1012, with(gfx1010(), {rdna1, dot})),
    named("gfx1013", EF_AMDGPU_MACH_AMDGCN_GFX1013, gfx1010()),
    named("gfx1030", EF_AMDGPU_MACH_AMDGCN_GFX1030, gfx1030()),
    named("gfx1031", EF_AMDGPU_MACH_AMDGCN_GFX1031, gfx1030()),
    named("gfx1032", EF_AMDGPU_MACH_AMDGCN_GFX1032, gfx1030()),
    named("gfx1033", EF_AMDGPU_MACH_AMDGCN_GFX1033, gfx1030()),
    named("gfx1034", EF_AMDGPU_MACH_AMDGCN_GFX1034, gfx1030()),
    named("gfx1035", EF_AMDGPU_MACH_AMDGCN_GFX1035, gfx1030()),
    named("gfx1036", EF_AMDGPU_MACH_AMDGCN_GFX1036, gfx1030()),
    named("gfx1100", EF_AMDGPU_MACH_AMDGCN_GFX1100, gfx1100()),
    named("gfx1101", EF_AMDGPU_MACH_AMDGCN_GFX1101, gfx1101()),
    named("gfx1102", EF_AMDGPU_MACH_AMDGCN_GFX1102, with_small_file(gfx1100())),
    named("gfx1103", EF_AMDGPU_MACH_AMDGCN_GFX1103, with_small_file(gfx1101())),
    named("gfx1150", EF_AMDGPU_MACH_AMDGCN_GFX1150, with_small_file(gfx1151())),
    named("gfx1151", EF_AMDGPU_MACH_AMDGCN_GFX1151, gfx1151()),
    named("gfx1152", EF_AMDGPU_MACH_AMDGCN_GFX1152, with_small_file(gfx1151())),
    named("gfx1153", EF_AMDGPU_MACH_AMDGCN_GFX1153, with_small_file(gfx1151())),
    named("gfx1200", EF_AMDGPU_MACH_AMDGCN_GFX1200, gfx1201()),
    named("gfx1201", EF_AMDGPU_MACH_AMDGCN_GFX1201, gfx1201()),
    named("gfx9-generic", EF_AMDGPU_MACH_AMDGCN_GFX9_GENERIC, generic(with(gfx900(), {}))),
    named("gfx9-4-generic", EF_AMDGPU_MACH_AMDGCN_GFX9_4_GENERIC, generic(with(gfx942(), {}))),
    named("gfx10-1-generic", EF_AMDGPU_MACH_AMDGCN_GFX10_1_GENERIC, generic(gfx1010())),
    named("gfx10-3-generic", EF_AMDGPU_MACH_AMDGCN_GFX10_3_GENERIC, generic(gfx1030())),
    named("gfx11-generic", EF_AMDGPU_MACH_AMDGCN_GFX11_GENERIC, generic(with_small_file(gfx1100()))),
    named("gfx12-generic", EF_AMDGPU_MACH_AMDGCN_GFX12_GENERIC, generic(gfx1201())),
};

template <typename Key>
const Chip* find_by(Key Chip::* column, Key key) {
  const Chip* found = std::ranges::find(chips, key, column);
  return found == std::end(chips) ? nullptr : found;
}

} // namespace

std::span<const Chip> all_chips() {
  return chips;
}

const Chip* find_chip(std::string_view name) {
  return find_by(&Chip::name, name);
}

const Chip* find_chip_by_machine(uint32_t elf_machine) {
  return find_by(&Chip::elf_machine, elf_machine);
}

} // namespace lanec::amdgpu
