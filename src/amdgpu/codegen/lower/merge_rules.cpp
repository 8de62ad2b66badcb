// Which accesses the hardware can do as one.
#include "amdgpu/codegen/lower/local_pairs.h"
#include "amdgpu/codegen/passes.h"
#include "amdgpu/codegen/resource_access.h"
#include "transform/merge.h"

namespace lanec::amdgpu {

using transform::Access;

namespace {

enum AccessKind : uint8_t {
  unmerged,
  scalar_access,
  global_access,
  vector_access,
  local_access,
  swizzled_access,
  buffer_access,
  scalar_buffer_access,
  image_access
};

class MergeRules final : public transform::MergeRules {
public:
  explicit MergeRules(const mir::Function& function) : function_(function), subtarget_(subtarget_of(function)) {}

  transform::AccessClass classify(const mir::Instruction& access) const override {
    const mir::MemoryOperand& memory = function_[access.memory];
    bool is_scalar = access.definition_count != 0 && function_.values[access.result().value()].bank == bank::scalar;
    if (is_buffer_access(access)) {
      BufferControl control = buffer_control(access);
      if (control.is_swizzled != 0 || memory.size < 4 ||
          (control.kind >= BufferControl::formatted && control.has_whole_words == 0))
        return {};
      return {is_scalar ? scalar_buffer_access : buffer_access, buffer_source::data - 1};
    }
    if (access.is(op(Pseudo::image_load))) {
      ImageControl control = image_control(access);
      if (control.has_halves != 0 || info(static_cast<Opcode>(control.opcode)).has(flag::gather))
        return {};
      return {image_access, static_cast<uint8_t>(access.sources().size() - 1), true};
    }
    if ((!access.is(mir::Op::load) && !access.is(mir::Op::store)) || access.immediate != 0)
      return {};
    if (memory.address_space == space::scratch && !subtarget_.chip.has_architected_flat_scratch)
      return {swizzled_access};
    if (memory.address_space == space::global || memory.address_space == space::constant)
      return {is_scalar ? scalar_access : global_access};
    return {memory.address_space == space::local ? local_access : vector_access};
  }

  // Selection adds values of its own, so some registers are held back.
  uint32_t register_budget(uint8_t bank, uint32_t pressure) const override {
    constexpr uint32_t scalar_margin = 16;
    constexpr uint32_t vector_margin = 2;
    const FunctionPlan& plan = plan_of(function_);
    uint32_t margin = bank == bank::scalar ? scalar_margin : vector_margin;
    uint32_t limit = bank == bank::scalar
                         ? plan.scalar_limit
                         : std::min<uint32_t>(plan.vector_limit, subtarget_.vgprs_at_same_occupancy(pressure));
    limit = subtarget_.capped(limit);
    return limit - std::min(limit, margin);
  }

  bool allows(const Access& merged, uint32_t gap) const override {
    uint64_t alignment = merged.alignment.value();
    switch (merged.kind) {
    // Scalar loads may skip a little: no hole that small can be unmapped.
    case scalar_access: return merged.size <= 64 && gap <= 12;
    case global_access: return merged.size <= 16 && gap == 0;
    case vector_access: return merged.size <= 16 && gap == 0 && alignment >= std::min(merged.size, 4U);
    case local_access: return merged.size <= 16 && gap == 0 && alignment >= std::bit_ceil(merged.size);
    case buffer_access: return merged.size <= 16 && gap == 0;
    case scalar_buffer_access: return merged.size <= 64 && gap == 0;
    case image_access: return true;
    default: return merged.size <= 4 && alignment >= merged.size;
    }
  }

  mir::Op paired_opcode(const Access& first, const Access& second) const override {
    bool is_pair = first.kind == local_access && first.size == second.size && (first.size == 4 || first.size == 8) &&
                   std::min(first.alignment, second.alignment).value() >= first.size &&
                   encode_local_pair(0, second.offset - first.offset, first.size);
    return !is_pair ? mir::Op::copy : op(first.is_store ? Pseudo::store_pair : Pseudo::load_pair);
  }

private:
  const mir::Function& function_;
  const Subtarget& subtarget_;
};

} // namespace

void merge_accesses(mir::Function& function) {
  transform::merge_accesses(function, MergeRules(function));
}

} // namespace lanec::amdgpu
