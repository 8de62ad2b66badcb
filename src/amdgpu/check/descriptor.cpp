// The rules of the kernel descriptor (AMDGPUUsage, "Code Object V3 Kernel Descriptor").
#include "amdgpu/check/checks.h"
#include "amdgpu/object/format_rules.h"

#include <llvm/Support/FormatVariadic.h>

namespace lanec::amdgpu::check {
namespace {

namespace field = descriptor_field;

// Bits that must be zero, in a family and those up to another.
struct Reserved {
  DescriptorField bits;
  Family from = Family::gfx9;
  Family to = Family::gfx12;
};

constexpr uint16_t rsrc1 = field::rsrc1.first_bit, rsrc2 = field::rsrc2.first_bit, rsrc3 = field::rsrc3.first_bit;

using enum Family;
// clang-format off
constexpr Reserved reserved_fields[] = {
    {{96, 32}}, {{192, 32}}, {{224, 32}}, {{256, 32}}, {{288, 32}}, {{320, 32}}, {{455, 3}}, {{460, 4}}, {{480, 32}},
    {{rsrc1 + 10, 2}}, {{rsrc1 + 20, 1}}, {{rsrc1 + 22, 1}}, {{rsrc1 + 24, 2}}, {{rsrc1 + 27, 2}},
    {{rsrc1 + 23, 1}, gfx12}, {{rsrc1 + 29, 3}, gfx9, gfx942},
    {{rsrc2 + 6, 1}, gfx9, gfx11}, {{rsrc2 + 13, 11}}, {{rsrc2 + 31, 1}},
    {{rsrc3, 32}, gfx9, gfx9},
    {{rsrc3 + 6, 10}, gfx90a, gfx942}, {{rsrc3 + 17, 15}, gfx90a, gfx942},
    {{rsrc3 + 4, 28}, gfx10, gfx10},
    {{rsrc3 + 10, 21}, gfx11, gfx11},
    {{rsrc3, 4}, gfx12}, {{rsrc3 + 12, 1}, gfx12}, {{rsrc3 + 14, 17}, gfx12},
    {field::wavefront_size32, gfx9, gfx942},
};
// clang-format on

constexpr std::pair<DescriptorField, unsigned> user_sgprs[] = {{field::user_sgpr_private_segment_buffer, 4},
                                                               {field::user_sgpr_dispatch_ptr, 2},
                                                               {field::user_sgpr_queue_ptr, 2},
                                                               {field::user_sgpr_kernarg_segment_ptr, 2},
                                                               {field::user_sgpr_dispatch_id, 2},
                                                               {field::user_sgpr_flat_scratch_init, 2},
                                                               {field::user_sgpr_private_segment_size, 1},
                                                               {field::kernarg_preload_length, 1}};
constexpr unsigned max_user_sgprs = 16;

class DescriptorCheck {
public:
  DescriptorCheck(const Chip& chip, const Kernel& kernel, Report& report)
      : chip_(chip), kernel_(kernel), report_(report) {}

  void run() {
    check_place();
    check_reserved_bits();
    check_initial_registers();
    check_register_files();
    check_memory();
  }

private:
  unsigned get(DescriptorField bits) const { return kernel_.descriptor.get(bits); }

  template <typename... Values>
  void require(bool holds, const char* rule, Values... values) {
    if (!holds)
      report_.add(kernel_.name(), Topic::descriptor, llvm::formatv(rule, values...));
  }

  void check_place() {
    require(kernel_.symbol_size == KernelDescriptor::size, "its symbol has {0} bytes, not 64", kernel_.symbol_size);
    require(kernel_.is_aligned, "it is not aligned to 64 bytes");
    require(kernel_.has_code, "its entry lies in no executable section");
    require(!kernel_.has_code || kernel_.has_aligned_code, "its entry is not aligned to 256 bytes");
  }

  void check_reserved_bits() {
    for (auto [bits, from, to] : reserved_fields)
      if (from <= chip_.family && chip_.family <= to && get(bits) != 0)
        require(false, "bit {0} is reserved on {1}", bits.first_bit + std::countr_zero(get(bits)), chip_.name);
  }

  void check_initial_registers() {
    unsigned enabled = 0;
    for (auto [bits, size] : user_sgprs)
      enabled += get(bits) * size;
    unsigned count = get(field::user_sgpr_count);
    require(enabled <= count, "it enables {0} user SGPRs, but counts {1}", enabled, count);
    require(count <= max_user_sgprs, "it counts {0} user SGPRs, of at most {1}", count, max_user_sgprs);
    count += get(field::system_sgpr_workgroup_id_x) + get(field::system_sgpr_workgroup_id_y) +
             get(field::system_sgpr_workgroup_id_z) + get(field::system_sgpr_workgroup_info);
    require(!chip_.has_user_sgpr_init16_bug || kernel_.wave_size() != 32 || count >= 16,
            "it has {0} initial SGPRs, but {1} needs 16 in wave32", count, chip_.name);
    require(get(field::system_vgpr_workitem_id) != 3, "it asks for four work-item ids");
    require(!chip_.has_architected_flat_scratch ||
                !(get(field::user_sgpr_private_segment_buffer) || get(field::user_sgpr_flat_scratch_init)),
            "it asks for SGPRs to set up scratch, which {0} sets up itself", chip_.name);
    require(chip_.has_kernarg_preload || !(get(field::kernarg_preload_length) || get(field::kernarg_preload_offset)),
            "{0} can't preload arguments", chip_.name);
  }

  void check_register_files() {
    const VectorFile& file = chip_.vgprs(kernel_.wave_size());
    unsigned count = (get(field::vgpr_blocks) + 1) * file.encoding_granule;
    unsigned most = chip_.addressable_vgprs + (chip_.has_unified_vector_file ? chip_.addressable_agprs : 0);
    require(count <= most, "it asks for {0} VGPRs, of at most {1}", count, most);
    if (chip_.has_unified_vector_file && count != 0) {
      unsigned first_agpr = 4 * (get(field::accum_offset) + 1);
      require(first_agpr <= count, "its AGPRs start at {0}, beyond its {1} registers", first_agpr, count);
    }
  }

  void check_memory() {
    unsigned lds = get(field::group_segment_fixed_size);
    require(lds <= chip_.lds_size, "it asks for {0} bytes of LDS, of at most {1}", lds, chip_.lds_size);
    unsigned scratch = get(field::private_segment_fixed_size);
    uint64_t most = llvm::maxUIntN(format_rules(chip_).scratch_size_bits) * chip_.scratch_granule / kernel_.wave_size();
    require(scratch <= most, "it asks for {0} bytes of scratch, of at most {1}", scratch, most);
    require(get(field::enable_private_segment) || (scratch == 0 && !get(field::uses_dynamic_stack)),
            "it has a stack, but doesn't enable the private segment");
  }

  const Chip& chip_;
  const Kernel& kernel_;
  Report& report_;
};

} // namespace

void check_descriptor(const Chip& chip, const Kernel& kernel, Report& report) {
  DescriptorCheck(chip, kernel, report).run();
}

} // namespace lanec::amdgpu::check
