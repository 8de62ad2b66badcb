// The table of chips. Each is stated as its difference from an earlier one.
#include "amdgpu/isa/chip.h"

#include <llvm/BinaryFormat/ELF.h>

#include <algorithm>

namespace lanec::amdgpu {
namespace {

constexpr OffsetRange signed_bits(unsigned bits) {
  return {-(1 << (bits - 1)), (1 << (bits - 1)) - 1};
}

constexpr OffsetRange unsigned_bits(unsigned bits) {
  return {0, (1 << bits) - 1};
}

constexpr Chip gfx900() {
  Chip chip;
  chip.name = "gfx900";
  chip.elf_machine = llvm::ELF::EF_AMDGPU_MACH_AMDGCN_GFX900;
  chip.family = Family::gfx9;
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
  chip.has_sdwa = true;
  chip.has_dpp_wave_controls = true;
  return chip;
}

constexpr Chip gfx90a() {
  Chip chip = gfx900();
  chip.name = "gfx90a";
  chip.elf_machine = llvm::ELF::EF_AMDGPU_MACH_AMDGCN_GFX90A;
  chip.family = Family::gfx90a;
  chip.wave64_vgprs = {512, 8, 8};
  chip.addressable_agprs = 256;
  chip.max_waves_per_simd = 8;
  chip.supports_sramecc = true;
  chip.has_packed_work_item_ids = true;
  chip.has_kernarg_preload = true;
  chip.needs_aligned_vgpr_tuples = true;
  return chip;
}

constexpr Chip gfx942() {
  Chip chip = gfx90a();
  chip.name = "gfx942";
  chip.elf_machine = llvm::ELF::EF_AMDGPU_MACH_AMDGCN_GFX942;
  chip.family = Family::gfx942;
  chip.has_coherent_float_atomics = true;
  chip.has_denormal_float_atomics = true;
  chip.has_architected_flat_scratch = true;
  chip.has_scratch_svs_mode = true;
  chip.has_scratch_st_mode = true;
  return chip;
}

constexpr Chip gfx1030() {
  Chip chip;
  chip.name = "gfx1030";
  chip.elf_machine = llvm::ELF::EF_AMDGPU_MACH_AMDGCN_GFX1030;
  chip.family = Family::gfx10;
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
  return chip;
}

constexpr Chip gfx1100() {
  Chip chip = gfx1030();
  chip.name = "gfx1100";
  chip.elf_machine = llvm::ELF::EF_AMDGPU_MACH_AMDGCN_GFX1100;
  chip.family = Family::gfx11;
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
  chip.has_sdwa = false;
  chip.has_vop3_dpp = true;
  chip.has_dual_issue = true;
  chip.pairs_read_before_writing = true;
  chip.has_true16 = true;
  chip.assembly_names_halves = true;
  chip.has_scratch_svs_mode = true;
  return chip;
}

constexpr Chip gfx1201() {
  Chip chip = gfx1100();
  chip.name = "gfx1201";
  chip.elf_machine = llvm::ELF::EF_AMDGPU_MACH_AMDGCN_GFX1201;
  chip.family = Family::gfx12;
  chip.swizzle_policy_bit = 64;
  chip.has_constant_buffer_offsets = false;
  chip.scalar_offsets = chip.flat_offsets = chip.global_offsets = chip.scratch_offsets = signed_bits(24);
  chip.scalar_buffer_offsets = chip.buffer_offsets = unsigned_bits(23);
  chip.has_architected_workgroup_ids = true;
  chip.has_user_sgpr_init16_bug = false;
  chip.ignores_privileged_traps = false;
  chip.has_zero_extending_getpc = true;
  chip.has_wide_multiply_forwarding_bug = false;
  chip.has_coherent_float_atomics = true;
  chip.has_split_counters = true;
  chip.pairs_any_moves = true;
  chip.pairs_read_before_writing = false;
  chip.assembly_names_halves = false;
  return chip;
}

constexpr Chip chips[] = {gfx900(), gfx90a(), gfx942(), gfx1030(), gfx1100(), gfx1201()};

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
