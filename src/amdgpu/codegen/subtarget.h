// The chip and the settings that a module is compiled for, and what the module stage has decided about it.
#pragma once

#include "amdgpu/codegen/module/plan.h"
#include "amdgpu/codegen/opcodes.h"

namespace lanec::amdgpu {

namespace space {
inline constexpr uint8_t flat = 0, global = 1, region = 2, local = 3, constant = 4, scratch = 5, constant32 = 6;
inline constexpr uint8_t buffer_pointer = 7, buffer_resource = 8;
} // namespace space

namespace bank {
inline constexpr uint8_t scalar = 1, vector = 2, accumulator = 3;
} // namespace bank

// Operand::relocation.
enum class Relocation : uint8_t { none, rel32_low, rel32_high, got32_low, got32_high };

// Indices into Function::properties.
enum Property : uint8_t {
  frame_size,          // bytes of scratch for each lane, callees aside
  makes_calls,         // 1 or 0
  spilled_scalars,     // for the metadata and the report
  spilled_vectors,     //
  spare_scalars,       // the first of two SGPRs, an aligned pair, that hold nothing between expansions
  spill_lanes,         // how many lanes of VGPRs hold spilled SGPRs
  first_lane_register, // counted from v0; see lane_register
  outgoing_size,       // bytes of the largest set of stack arguments, which lie just past the frame
  has_dynamic_frame,   // 1 if it has variable-size stack objects
  copy_registers,      // how many VGPRs are set aside for copies that reach an AGPR in two steps
};

class Subtarget final : public mir::Target {
public:
  Subtarget(const Chip& chip, unsigned wave_size);

  const Chip& chip;
  unsigned wave_size;
  unsigned code_object_version = 6;
  bool may_replay_faults = false; // xnack is on, or "any" on a chip that has it
  bool compute_unit_mode = false; // a workgroup stays on one compute unit; always so without workgroup processors
  bool splits_workgroups = false; // tgsplit: a workgroup's waves may run on any compute units
  unsigned register_cap = 0;      // for tests: if not zero, each bank has at most this many registers
  unsigned branch_bits = 16;      // for tests: the width of a short branch's distance
  ModulePlan plan;

  unsigned mask_registers() const { return wave_size / 32; }
  unsigned capped(unsigned limit) const { return register_cap != 0 ? std::min(limit, register_cap) : limit; }
  // The most VGPRs with which as many waves fit on a SIMD as with `count`.
  unsigned vgprs_at_same_occupancy(unsigned count) const;

  bool has_packed(mir::Op opcode, mir::Type type) const override;
  bool spaces_may_overlap(unsigned first, unsigned second) const override;
  bool is_read_only_space(unsigned address_space) const override;
  bool is_per_lane_space(unsigned address_space) const override;
  std::optional<llvm::SmallVector<mir::Operand, 4>> import_intrinsic(mir::Builder& builder,
                                                                     const mir::IntrinsicCall& call) const override;
  bool import_described_access(mir::Builder& builder, const mir::DescribedAccess& access) const override;
  bool is_uniform_constraint(llvm::StringRef code) const override;
  uint64_t possible_bits(const mir::Function& function, const mir::Instruction& instruction) const override;
  llvm::StringRef broken_rule(const mir::Function& function, const mir::Instruction& instruction) const override;
};

inline const Subtarget& subtarget_of(const mir::Function& function) {
  return static_cast<const Subtarget&>(*function.target);
}

inline const FunctionPlan& plan_of(const mir::Function& function) {
  return subtarget_of(function).plan.functions[function.symbol];
}

} // namespace lanec::amdgpu
