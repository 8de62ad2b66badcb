// The 64-byte kernel descriptor, from which the hardware sets up each wave (AMDGPUUsage, "Kernel Descriptor").
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Endian.h>

#include <array>
#include <cassert>
#include <cstdint>

namespace lanec::amdgpu {

// A run of bits in the descriptor. None crosses a 32-bit word.
struct DescriptorField {
  uint16_t first_bit;
  uint8_t width;

  constexpr uint32_t max() const { return ~0u >> (32 - width); }
};

namespace descriptor_field {

inline constexpr DescriptorField group_segment_fixed_size{0, 32};
inline constexpr DescriptorField private_segment_fixed_size{32, 32};
inline constexpr DescriptorField kernarg_size{64, 32};

inline constexpr DescriptorField rsrc3{352, 32};
inline constexpr DescriptorField accum_offset{352 + 0, 6}; // CDNA: the first AGPR's place, as offset / 4 - 1
inline constexpr DescriptorField tg_split{352 + 16, 1};    // CDNA
inline constexpr DescriptorField shared_vgpr_count{352 + 0, 4};
inline constexpr DescriptorField inst_pref_size_gfx11{352 + 4, 6}; // in units of 128 bytes
inline constexpr DescriptorField inst_pref_size_gfx12{352 + 4, 8};

inline constexpr DescriptorField rsrc1{384, 32};
inline constexpr DescriptorField vgpr_blocks{384 + 0, 6}; // granules minus one
inline constexpr DescriptorField sgpr_blocks{384 + 6, 4}; // groups of 8 minus one; zero from gfx10 on
inline constexpr DescriptorField float_round_mode_32{384 + 12, 2};
inline constexpr DescriptorField float_round_mode_16_64{384 + 14, 2};
inline constexpr DescriptorField float_denorm_mode_32{384 + 16, 2};
inline constexpr DescriptorField float_denorm_mode_16_64{384 + 18, 2};
inline constexpr DescriptorField dx10_clamp{384 + 21, 1};             // before gfx12
inline constexpr DescriptorField round_robin_scheduling{384 + 21, 1}; // gfx12
inline constexpr DescriptorField ieee_mode{384 + 23, 1};              // before gfx12
inline constexpr DescriptorField fp16_overflow{384 + 26, 1};
inline constexpr DescriptorField workgroup_processor_mode{384 + 29, 1};
inline constexpr DescriptorField memory_ordered{384 + 30, 1};
inline constexpr DescriptorField forward_progress{384 + 31, 1};

inline constexpr DescriptorField rsrc2{416, 32};
inline constexpr DescriptorField enable_private_segment{416 + 0, 1};
inline constexpr DescriptorField user_sgpr_count{416 + 1, 5};
inline constexpr DescriptorField system_sgpr_workgroup_id_x{416 + 7, 1};
inline constexpr DescriptorField system_sgpr_workgroup_id_y{416 + 8, 1};
inline constexpr DescriptorField system_sgpr_workgroup_id_z{416 + 9, 1};
inline constexpr DescriptorField system_sgpr_workgroup_info{416 + 10, 1};
inline constexpr DescriptorField system_vgpr_workitem_id{416 + 11, 2}; // dimensions minus one
inline constexpr DescriptorField exception_enables{416 + 24, 7};

// The user SGPRs, in the order in which they are laid out from s0.
inline constexpr DescriptorField user_sgpr_private_segment_buffer{448, 1};
inline constexpr DescriptorField user_sgpr_dispatch_ptr{449, 1};
inline constexpr DescriptorField user_sgpr_queue_ptr{450, 1};
inline constexpr DescriptorField user_sgpr_kernarg_segment_ptr{451, 1};
inline constexpr DescriptorField user_sgpr_dispatch_id{452, 1};
inline constexpr DescriptorField user_sgpr_flat_scratch_init{453, 1};
inline constexpr DescriptorField user_sgpr_private_segment_size{454, 1};

inline constexpr DescriptorField wavefront_size32{458, 1};
inline constexpr DescriptorField uses_dynamic_stack{459, 1};
inline constexpr DescriptorField kernarg_preload_length{464, 7}; // in dwords
inline constexpr DescriptorField kernarg_preload_offset{471, 9}; // in dwords

} // namespace descriptor_field

// The values of the float_denorm_mode fields, and of the same bits of the MODE register.
enum class DenormMode : uint8_t { flush_both, flush_results, flush_sources, keep };

class KernelDescriptor {
public:
  static constexpr unsigned size = 64;
  static constexpr unsigned alignment = 64;
  static constexpr unsigned code_alignment = 256;
  // Where the 64-bit distance from the descriptor to the code lies; a relocatable object has a relocation here.
  static constexpr unsigned entry_offset_position = 16;

  uint32_t get(DescriptorField field) const { return word(field) >> (field.first_bit % 32) & field.max(); }

  void set(DescriptorField field, uint32_t value) {
    assert(value <= field.max());
    unsigned shift = field.first_bit % 32;
    llvm::support::endian::write32le(&bytes_[word_position(field)],
                                     (word(field) & ~(field.max() << shift)) | value << shift);
  }

  int64_t entry_offset() const { return int64_t(llvm::support::endian::read64le(&bytes_[entry_offset_position])); }
  void set_entry_offset(int64_t offset) { llvm::support::endian::write64le(&bytes_[entry_offset_position], offset); }

  llvm::ArrayRef<uint8_t> bytes() const { return bytes_; }
  llvm::MutableArrayRef<uint8_t> bytes() { return bytes_; }

private:
  static unsigned word_position(DescriptorField field) { return field.first_bit / 32 * 4; }
  uint32_t word(DescriptorField field) const { return llvm::support::endian::read32le(&bytes_[word_position(field)]); }

  std::array<uint8_t, size> bytes_{};
};

} // namespace lanec::amdgpu
