// Dual issue (RDNA3 ISA, "Dual Issue VALU"): two simple vector instructions of a wave32 run as one VOPD instruction.
#include "amdgpu/codegen/final/machine_code.h"
#include "amdgpu/codegen/final/to_instruction.h"
#include "amdgpu/codegen/passes.h"
#include "amdgpu/isa/layouts.h"
#include "amdgpu/isa/rules.h"

namespace lanec::amdgpu {

using mir::InstructionId;

namespace {

constexpr size_t most_instructions_apart = 8;

// An erratum of gfx11 (llvm-project, pull request 220348): where both halves read an even VGPR in one place, or both an
// odd one, one of them may not wait for its writer.
constexpr bool loses_interlock[family_count] = {false, false, false, false, true, false};

bool meets_erratum(const Chip& chip, const Instruction& x, const Instruction& y) {
  auto share_parity = [](Operand a, Operand b) { return a.is_vgpr() && b.is_vgpr() && a.index() % 2 == b.index() % 2; };
  return row_for(chip, loses_interlock) &&
         (share_parity(x.sources[0], y.sources[0]) || share_parity(x.sources[1], y.sources[1]));
}

// gfx12 allows this, but LLVM 22's assembler doesn't.
bool share_source(const Instruction& x, const Instruction& y) {
  auto is_shared = [&](unsigned place) { return x.sources[place].is_vgpr() && x.sources[place] == y.sources[place]; };
  return is_shared(0) || is_shared(1);
}

bool may_be_half(const mir::Instruction& instruction) {
  return instruction.has(mir::machine) && instruction.flags == 0 && instruction.modifiers == 0 &&
         layout::vopd::number_of(machine_opcode(instruction)) && instruction.definition_count == 1 &&
         instruction.sources().size() == row_of(instruction).source_count;
}

bool may_be_crossed(const mir::Instruction& instruction) {
  return instruction.has(mir::machine) && instruction.is_pure() && !instruction.has(mir::bundled) &&
         !writes_exec(instruction) && !row_of(instruction).has(flag::swaps);
}

bool are_independent(const mir::Instruction& earlier, const mir::Instruction& later) {
  auto touches = [](const mir::Instruction& user, const mir::Instruction& writer) {
    return llvm::any_of(writer.definitions(),
                        [&](const mir::Operand& result) { return any_overlaps(user.operands(), result); });
  };
  return !touches(later, earlier) && !touches(earlier, later);
}

class Pairer {
public:
  explicit Pairer(mir::Function& function) : function_(function), subtarget_(subtarget_of(function)) {}

  void pair_in(std::span<InstructionId> ids) {
    for (size_t first = 0; first + 1 < ids.size(); ++first)
      if (may_be_half(function_[ids[first]]) && !function_[ids[first + 1]].has(mir::bundled) &&
          find_partner(ids.subspan(first, std::min(ids.size() - first, most_instructions_apart + 1))))
        ++first;
  }

private:
  // Brings a later instruction up beside the first.
  bool find_partner(std::span<InstructionId> ids) {
    for (size_t index = 1; index < ids.size() && may_be_crossed(function_[ids[index]]); ++index) {
      const mir::Instruction& candidate = function_[ids[index]];
      auto is_no_obstacle = [&](InstructionId id) { return are_independent(function_[id], candidate); };
      if (!may_be_half(candidate) || (candidate.result().reg ^ function_[ids[0]].result().reg) % 2 == 0 ||
          !llvm::all_of(ids.first(index), is_no_obstacle) ||
          (index + 1 < ids.size() && function_[ids[index + 1]].has(mir::bundled)) || !arrange(ids[0], ids[index]))
        continue;
      function_[ids[index]].flags |= mir::bundled;
      std::rotate(ids.begin() + 1, ids.begin() + static_cast<ptrdiff_t>(index),
                  ids.begin() + static_cast<ptrdiff_t>(index) + 1);
      return true;
    }
    return false;
  }

  // Tries both orders, and the second's sources both ways round, since each side of a pair reads its own register bank.
  bool arrange(InstructionId first, InstructionId second) {
    mir::Instruction& other = function_[second];
    Instruction x;
    Instruction y;
    if (to_instruction(subtarget_, function_[first], x) || to_instruction(subtarget_, other, y))
      return false;
    bool may_swap = row_of(other).has(flag::commutative) && row_of(other).swapped == y.opcode;
    for (bool swaps : {false, true}) {
      if (swaps && !may_swap)
        break;
      if (swaps)
        std::swap(y.sources[0], y.sources[1]);
      if (meets_erratum(subtarget_.chip, x, y) || share_source(x, y))
        continue;
      bool is_in_order = !dual_problem(subtarget_.chip, subtarget_.wave_size, x, y);
      if (!is_in_order && dual_problem(subtarget_.chip, subtarget_.wave_size, y, x))
        continue;
      if (swaps)
        std::swap(other.source(0), other.source(1));
      if (!is_in_order)
        std::swap(function_[first], other);
      return true;
    }
    return false;
  }

  mir::Function& function_;
  const Subtarget& subtarget_;
};

} // namespace

void pair_instructions(mir::Function& function) {
  if (!subtarget_of(function).chip.has_dual_issue || subtarget_of(function).wave_size != 32)
    return;
  Pairer pairer(function);
  for (mir::Block& block : function.blocks)
    pairer.pair_in(block.instructions);
}

} // namespace lanec::amdgpu
