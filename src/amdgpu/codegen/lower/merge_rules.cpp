// Which accesses the hardware can do as one.
#include "amdgpu/codegen/lower/local_pairs.h"
#include "amdgpu/codegen/passes.h"
#include "amdgpu/codegen/subtarget.h"
#include "transform/merge.h"

namespace lanec::amdgpu {

using transform::Access;

namespace {

enum AccessKind : uint8_t { unmerged, scalar_access, vector_access, local_access, swizzled_access };

class MergeRules final : public transform::MergeRules {
public:
  uint8_t classify(const mir::Function& function, const mir::Instruction& access) const override {
    uint8_t address_space = function[access.memory].address_space;
    if (access.is(mir::Op::load) && function.values[access.result().value()].bank == bank::scalar)
      return scalar_access;
    if (address_space == space::scratch && !subtarget_of(function).chip.has_architected_flat_scratch)
      return swizzled_access;
    return address_space == space::local ? local_access : vector_access;
  }

  bool allows(const Access& merged, uint32_t gap) const override {
    uint64_t alignment = merged.alignment.value();
    switch (merged.kind) {
    // Scalar loads may skip a little: no hole that small can be unmapped.
    case scalar_access: return merged.size <= 64 && gap <= 8;
    case vector_access: return merged.size <= 16 && gap == 0 && alignment >= std::min(merged.size, 4U);
    case local_access: return merged.size <= 16 && gap == 0 && alignment >= std::bit_ceil(merged.size);
    default: return merged.size <= 4 && alignment >= merged.size;
    }
  }

  mir::Op paired_opcode(const Access& first, const Access& second) const override {
    bool is_pair = first.kind == local_access && first.size == second.size && (first.size == 4 || first.size == 8) &&
                   std::min(first.alignment, second.alignment).value() >= first.size &&
                   encode_local_pair(0, second.offset - first.offset, first.size);
    return !is_pair ? mir::Op::copy : op(first.is_store ? Pseudo::store_pair : Pseudo::load_pair);
  }
};

} // namespace

void merge_accesses(mir::Function& function) {
  transform::merge_accesses(function, MergeRules());
}

} // namespace lanec::amdgpu
