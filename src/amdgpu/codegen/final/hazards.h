// The parts of resolve_hazards, one for each way in which a hazard ends. docs/hazards.md lists the hazards.
#pragma once

#include "amdgpu/codegen/final/machine_code.h"

namespace lanec::amdgpu {

// The hazards and errata that aren't rows of the wait-state table.
struct HazardFeatures {
  bool shift_reads_past_allocation = false;
  bool has_partial_forwarding = false; // in wave64
  bool has_lane_mask_write = false;    // in wave64
  bool has_scalar_read = false;
  bool needs_vector_spacing = false; // from v_cmpx to a lane permute, and between dependent WMMAs
};

inline const HazardFeatures& hazard_features(const Chip& chip) {
  static constexpr HazardFeatures features[family_count] = {
      /* gfx9   */ {},
      /* gfx90a */ {.shift_reads_past_allocation = true},
      /* gfx942 */ {},
      /* gfx10  */ {},
      /* gfx11  */
      {.has_partial_forwarding = true, .has_lane_mask_write = true, .needs_vector_spacing = true},
      /* gfx12  */ {.has_scalar_read = true, .needs_vector_spacing = true},
  };
  return row_for(chip, features);
}

// Whether an SGPR that the vector unit has read can give a stale value after its next write.
inline bool has_scalar_read_hazard(const Subtarget& subtarget) {
  const HazardFeatures& features = hazard_features(subtarget.chip);
  return features.has_scalar_read || (features.has_lane_mask_write && subtarget.wave_size == 64);
}

// The fields of s_waitcnt_depctr's immediate. One that is zero waits for all such accesses.
namespace depctr {
inline constexpr uint16_t scalar_writes = 0x0001;      // sa_sdst
inline constexpr uint16_t vector_vcc_writes = 0x0002;  // va_vcc
inline constexpr uint16_t memory_reads = 0x001c;       // vm_vsrc
inline constexpr uint16_t vector_sgpr_writes = 0x0e00; // va_sdst
inline constexpr uint16_t vector_writes = 0xf000;      // va_vdst

constexpr int32_t wait_for(unsigned fields) {
  return static_cast<int32_t>(0xffff & ~fields);
}

inline bool waits_for(const mir::Instruction& instruction, unsigned field) {
  return is(instruction, Opcode::s_waitcnt_depctr) && (instruction.immediate & field) == 0;
}
} // namespace depctr

// Hazards that end after a number of instructions.
void insert_wait_states(mir::Function& function);
// Hazards in the forwarding of VGPRs, from gfx11.
void resolve_vector_forwarding(mir::Function& function);
// Hazards in the forwarding of SGPRs, from gfx11.
void resolve_scalar_forwarding(mir::Function& function);
// The races between the units of RDNA 1.
void resolve_unit_races(mir::Function& function);

// The `visit` of a pass that has `protect(instruction, code)` and `issue(instruction)`. What protects a bundle from
// earlier code goes before it. Only a hazard between its own members puts something inside.
template <typename Pass>
void visit_bundle(Pass& pass, mir::Function& function, llvm::ArrayRef<mir::InstructionId> bundle, CodeList& code) {
  for (mir::InstructionId id : bundle)
    pass.protect(function[id], code);
  for (mir::InstructionId id : bundle) {
    if (id != bundle.front() && !is_second_of_dual(subtarget_of(function).chip, function[id])) {
      size_t added = code.ids.size();
      pass.protect(function[id], code);
      for (; added < code.ids.size(); ++added)
        function[code.ids[added]].flags |= mir::bundled;
    }
    code.ids.push_back(id);
    pass.issue(function[id]);
  }
}

} // namespace lanec::amdgpu
