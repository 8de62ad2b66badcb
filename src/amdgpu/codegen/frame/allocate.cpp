// Runs the allocator on SGPRs, whose spills take lanes of VGPRs, and then on VGPRs, whose spills take scratch.
#include "regalloc/allocate.h"

#include "amdgpu/codegen/frame/lanes.h"
#include "amdgpu/codegen/lane_masks.h"
#include "amdgpu/codegen/passes.h"
#include "mir/builder.h"
#include "mir/edges.h"
#include "support/error.h"

namespace lanec::amdgpu {

using mir::BlockId;
using mir::InstructionId;
using regalloc::RegisterSet;
using Value = mir::Operand;

namespace {

void insert_on_linear_edge(mir::Function& function, BlockId from, size_t successor,
                           llvm::ArrayRef<InstructionId> code) {
  BlockId middle = split_edge(function, mir::EdgeKind::linear, from, function[from].linear.successors[successor]);
  insert_before_terminators(function, middle, code);
}

// The lanes that take one edge of a divergent branch have no code of their own, so they get a moment before the branch.
void insert_on_logical_edge(mir::Function& function, BlockId from, size_t successor,
                            llvm::ArrayRef<InstructionId> code) {
  const mir::Instruction& branch = function[function[from].instructions[terminator_index(function, from)]];
  if (!branch.is(op(Pseudo::divergent_branch)))
    return insert_on_linear_edge(function, from, successor, code);
  const LaneMasks& masks = lane_masks(function);
  llvm::SmallVector<InstructionId, 8> masked{function.create(op(masks.move), masks.at(spare_pair), masks.exec()),
                                             function.create(op(successor == 0 ? masks.bit_and : masks.and_not),
                                                             masks.exec(),
                                                             {masks.exec(), masks.at(branch.source(0).reg)})};
  llvm::append_range(masked, code);
  masked.push_back(function.create(op(masks.move), masks.exec(), masks.at(spare_pair)));
  insert_before_terminators(function, from, masked);
}

// Saves on entry, and restores before the return, the registers that the caller counts on.
void preserve(mir::Function& function, const RegisterSet& registers, uint8_t bank) {
  if (plan_of(function).is_kernel || registers.empty())
    return;
  llvm::SmallVector<InstructionId, 16> saves;
  llvm::SmallVector<InstructionId, 16> restores;
  for (unsigned index : registers) {
    Value slot = Value::of(function.slots.add({4, 0, llvm::Align(4), mir::StackSlot::Kind::spill, bank}));
    Value held = Value::physical(function.target->banks[bank].first + index);
    saves.push_back(function.create(mir::Op::spill, {}, {slot, held}));
    restores.push_back(function.create(mir::Op::reload, held, slot));
  }
  std::vector<InstructionId>& entry = function[BlockId(0)].instructions;
  entry.insert(entry.begin() + 1, saves.begin(), saves.end());
  for (BlockId block : function.block_ids())
    if (function.terminator_of(block).is(op(Opcode::s_setpc_b64)))
      insert_before_terminators(function, block, restores);
}

RegisterSet to_save(const mir::Function& function, const RegisterSet& preserved) {
  return plan_of(function).is_kernel ? RegisterSet() : preserved;
}

void allocate_scalars(mir::Function& function) {
  const Subtarget& subtarget = subtarget_of(function);
  const Chip& chip = subtarget.chip;
  RegisterSet allocatable =
      RegisterSet::range(0, subtarget.capped(plan_of(function).scalar_limit)) - RegisterSet::range(spare_pair, 4);
  if (!plan_of(function).is_kernel || function.properties[makes_calls] != 0)
    allocatable.erase(stack_pointer);
  if (!chip.has_architected_flat_scratch)
    allocatable = allocatable - RegisterSet::range(scratch_resource_register, 4);
  auto round_up = [](unsigned) { return RegisterSet::capacity; };
  auto insert = [&](BlockId from, size_t successor, llvm::ArrayRef<InstructionId> code) {
    insert_on_linear_edge(function, from, successor, code);
  };
  regalloc::Allocation allocation =
      regalloc::allocate(function, {bank::scalar, allocatable, preserved_scalars(),
                                    to_save(function, preserved_scalars()), 4, reg::vcc.code, round_up, insert});
  function.properties[spilled_scalars] = allocation.spilled_values;
  preserve(function, allocation.used & preserved_scalars(), bank::scalar);
  for (mir::StackSlot& slot : function.slots)
    if (slot.kind == mir::StackSlot::Kind::spill)
      slot.offset = static_cast<int32_t>(function.properties[spill_lanes]++);
}

void allocate_vectors(mir::Function& function) {
  const Subtarget& subtarget = subtarget_of(function);
  const Chip& chip = subtarget.chip;
  unsigned limit = std::min<unsigned>(plan_of(function).vector_limit, chip.addressable_vgprs);
  unsigned lane_registers = lane_register_count(function);
  bool has_calls = function.properties[makes_calls] != 0;
  constexpr unsigned fewest_left = 16;
  if (lane_registers != 0 &&
      (has_calls ? lane_register(function, lane_registers - 1) >= limit : lane_registers + fewest_left > limit))
    refuse(llvm::Twine(function.properties[spill_lanes]) + " spilled SGPRs don't fit into the " + llvm::Twine(limit) +
           " VGPRs that the function may use");
  RegisterSet allocatable = RegisterSet::range(0, subtarget.capped(has_calls ? limit : limit - lane_registers));
  for (unsigned index = 0; has_calls && index < lane_registers; ++index)
    allocatable.erase(lane_register(function, index));

  auto round_up = [&](unsigned count) {
    return subtarget.vgprs_at_same_occupancy(count + lane_registers) - lane_registers;
  };
  auto insert = [&](BlockId from, size_t successor, llvm::ArrayRef<InstructionId> code) {
    insert_on_logical_edge(function, from, successor, code);
  };
  regalloc::Allocation allocation = regalloc::allocate(
      function, {bank::vector, allocatable, preserved_vectors(), to_save(function, preserved_vectors()),
                 chip.needs_aligned_vgpr_tuples ? 2U : 1U, std::nullopt, round_up, insert});
  function.properties[spilled_vectors] = allocation.spilled_values;
  function.properties[first_lane_register] = allocation.used.bound();
  preserve(function, allocation.used & preserved_vectors(), bank::vector);
}

} // namespace

void allocate_registers(mir::Function& function) {
  function.properties[spare_scalars] = spare_pair;
  allocate_scalars(function);
  allocate_vectors(function);
  function.phase = mir::Phase::allocated;
}

} // namespace lanec::amdgpu
