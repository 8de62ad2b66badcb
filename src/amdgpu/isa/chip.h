// The chips that we know, and every way in which they differ.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>

namespace lanec::amdgpu {

// Chips of one family share their encodings. These are the columns of the instruction table.
enum class Family : uint8_t { gfx9, gfx90a, gfx942, gfx10, gfx11, gfx12 };
inline constexpr unsigned family_count = 6;

// Groups of instructions that only some chips of a family have.
enum class Extension : uint8_t {
  base,    // every chip has this
  unknown, // and none this
  mad_mix,
  fma_mix,
  vega20, // v_fmac_f32 and v_xnor_b32
  dot,
  cdna1, // the first matrix instructions, accumulating dot products, and float atomics
  fp8,
  xf32,
  cdna4,
  rdna1, // the unfused multiply-adds, which RDNA 2 dropped
  rdna2,
  rdna3_5, // scalar floating point
};

class Extensions {
public:
  constexpr Extensions(std::initializer_list<Extension> extensions = {}) {
    for (Extension extension : extensions)
      bits_ |= 1U << static_cast<unsigned>(extension);
  }
  constexpr bool contains(Extension extension) const { return (bits_ >> static_cast<unsigned>(extension) & 1) != 0; }

private:
  uint16_t bits_ = 1U << static_cast<unsigned>(Extension::base);
};

// The byte offsets that a memory instruction can hold, both ends included.
struct OffsetRange {
  int32_t min = 0;
  int32_t max = 0;

  constexpr bool contains(int64_t offset) const { return min <= offset && offset <= max; }
};

// The vector register file of one SIMD, counted in registers of a wave of one size.
struct VectorFile {
  uint16_t size = 0;              // shared by the SIMD's waves; zero if the chip lacks this wave size
  uint8_t allocation_granule = 0; // a wave takes a multiple of this
  uint8_t encoding_granule = 0;   // the kernel descriptor counts in these
};

struct Chip {
  std::string_view name;
  uint32_t elf_machine = 0; // the EF_AMDGPU_MACH part of e_flags
  Family family = Family::gfx9;
  Extensions extensions;
  uint8_t generic_version = 0; // not zero for a generic target, whose code runs on several chips
  uint8_t default_wave_size = 64;

  VectorFile wave32_vgprs;
  VectorFile wave64_vgprs;
  uint16_t addressable_vgprs = 256;
  uint16_t addressable_agprs = 0;
  uint16_t addressable_sgprs = 0;
  uint16_t sgpr_file_size = 0; // zero where every wave has all its SGPRs, so that they never limit occupancy
  uint8_t sgpr_allocation_granule = 0;
  uint8_t max_waves_per_simd = 0;
  uint8_t simds_per_compute_unit = 0; // a workgroup processor is two compute units
  uint32_t lds_size = 65536;          // the most that one workgroup can have
  uint16_t lds_allocation_granule = 512;
  uint16_t scratch_granule = 0; // bytes per wave

  // What the fields can hold and the hardware accepts, errata aside.
  OffsetRange scalar_offsets;
  OffsetRange scalar_buffer_offsets;
  OffsetRange flat_offsets;
  OffsetRange global_offsets;
  OffsetRange scratch_offsets;
  OffsetRange buffer_offsets;

  // The buffer formats of one to four 32-bit components. Adding a kind makes them unsigned, signed or floating.
  std::array<uint8_t, 4> word_formats{};
  std::array<uint8_t, 3> word_format_kinds{};
  uint8_t swizzle_policy_bit = 8;          // in the policy argument of a buffer intrinsic
  bool has_constant_buffer_offsets = true; // soffset may be an inline constant

  uint8_t constant_bus_limit = 1;  // distinct SGPRs and literals that a vector instruction may read
  uint8_t max_image_addresses = 1; // separately placed address operands of an image instruction (NSA)

  bool supports_xnack = false;
  bool supports_sramecc = false;
  bool supports_tgsplit = false;
  // VGPRs and AGPRs are parts of one file, and memory and matrix instructions take either. Otherwise the AGPRs are a
  // file as large again, which holds every matrix result, and is reached only from VGPRs and inline constants.
  bool has_unified_vector_file = false;
  bool has_index_mode = false; // s_set_gpr_idx_on; the other chips have v_movrels_b32 and v_movreld_b32
  bool has_images = true;
  bool has_64bit_dpp = false;                // with the control row_share alone
  bool has_scalar_dpp_source = false;        // the second source of a DPP instruction need not be a VGPR
  bool has_fast_doubles = false;             // at the rate of floats
  bool has_wide_lds_loads = false;           // of three and four dwords, straight into LDS
  bool has_returning_float_atomics = false;  // where it has float additions in memory at all
  bool has_back_off_barrier = false;         // a wave at a barrier may still have accesses in flight
  bool has_matrix_constant_bug = false;      // an MFMA's accumulator can't be a constant
  bool has_short_fp8_conversion_bug = false; // conversions from fp8 and bf8 need SDWA even for the low byte or word
  bool has_lds_misalignment_bug = false;     // across a workgroup processor, accesses over a dword need their alignment
  bool has_branch_offset_bug = false;        // a branch may not go forward by 63 dwords
  bool has_gather_d16_bug = false;           // a gather of halves needs as many VGPRs as one of words
  bool has_rdna1_hazards = false;            // docs/hazards.md lists them
  bool has_transcendental_use_hazard = false;
  bool has_workgroup_processors = false;
  bool has_architected_flat_scratch = false;  // the hardware sets up the scratch base
  bool has_architected_workgroup_ids = false; // workgroup ids arrive in TTMP7 and TTMP9
  bool has_packed_work_item_ids = false;      // all three in v0, ten bits each
  bool has_kernarg_preload = false;
  bool has_user_sgpr_init16_bug = false; // a wave32 kernel must ask for at least 16 initial SGPRs
  bool needs_aligned_vgpr_tuples = false;
  bool has_wide_multiply_forwarding_bug = false; // v_mad_u64_u32 and v_mad_i64_i32 may not overwrite a source
  bool has_coherent_float_atomics = false;       // they work on fine-grained memory that is not across a bus
  bool has_denormal_float_atomics = false;       // an f32 addition in memory keeps denormals
  bool has_zero_extending_getpc = false;         // s_getpc_b64 doesn't extend the sign of the 48-bit address
  bool ignores_privileged_traps = false;         // s_trap 2 does nothing in a wave that runs privileged
  bool has_null_register = false;
  bool has_vop3_literal = false;
  bool has_sdwa = false;
  bool has_dpp8 = false;
  bool has_vop3_dpp = false;
  bool has_dpp_wave_controls = false; // wave shifts and row broadcasts; other chips have row_share and row_xmask
  bool has_dual_issue = false;
  bool pairs_read_before_writing = false; // the second of a VOPD pair may read the old value of what the first writes
  bool pairs_any_moves = false;           // two v_mov_b32 in a VOPD pair never conflict in a register bank
  bool assembly_names_halves = false;     // llvm-mc expects v0.l and v0.h
  bool has_true16 = false;                // 16-bit operands name either half of a VGPR
  bool compares_write_only_exec = false;  // v_cmpx has no other destination
  bool has_scratch_svs_mode = false;      // a scratch address may have a scalar and a vector part at once
  bool has_scratch_st_mode = false;       // or neither
  bool has_store_counter = false;         // stores count apart from loads
  bool has_split_counters = false;        // s_wait_loadcnt and its kin replace s_waitcnt

  constexpr bool has(Extension extension) const { return extensions.contains(extension); }
  constexpr bool has_separate_agpr_file() const { return addressable_agprs != 0 && !has_unified_vector_file; }
  constexpr bool supports_wave_size(unsigned wave_size) const {
    return wave_size == 64 || (wave_size == 32 && wave32_vgprs.size != 0);
  }
  constexpr const VectorFile& vgprs(unsigned wave_size) const { return wave_size == 32 ? wave32_vgprs : wave64_vgprs; }
};

std::span<const Chip> all_chips();

// Both return null for a chip that we don't know.
const Chip* find_chip(std::string_view name);
const Chip* find_chip_by_machine(uint32_t elf_machine);

} // namespace lanec::amdgpu
