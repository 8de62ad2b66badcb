// From blocks that each end in a jump to blocks that fall through.
#include "amdgpu/codegen/lane_masks.h"
#include "amdgpu/codegen/passes.h"
#include "mir/builder.h"
#include "mir/edges.h"

namespace lanec::amdgpu {

using mir::BlockId;
using mir::Op;
using Value = mir::Operand;
using enum Opcode;

namespace {

// How a block ends.
struct Exit {
  Opcode condition = s_nop;
  BlockId taken;
  BlockId otherwise; // none if the block returns
};

Opcode opposite(Opcode branch) {
  switch (branch) {
  case s_cbranch_scc0: return s_cbranch_scc1;
  case s_cbranch_scc1: return s_cbranch_scc0;
  case s_cbranch_execz: return s_cbranch_execnz;
  default: return s_cbranch_execz;
  }
}

class BranchTidier {
public:
  explicit BranchTidier(mir::Function& function)
      : function_(function), masks_(lane_masks(function)), exits_(function.blocks.size()) {}

  void run() {
    for (BlockId block : function_.block_ids())
      take_terminators(block);
    for (size_t index = function_.blocks.size(); index-- > 0;)
      shorten(BlockId(index));
    std::vector<BlockId> order = reachable_blocks();
    if (function_.target->optimization_level > 0)
      for (size_t position = order.size(); position-- > 0;)
        drop_short_skip(order, position);
    for (size_t position = 0; position < order.size(); ++position)
      put_terminators(order[position], position + 1 < order.size() ? order[position + 1] : BlockId());
    reorder_blocks(function_, order);
  }

private:
  void take_terminators(BlockId block) {
    std::vector<mir::InstructionId>& instructions = function_[block].instructions;
    function_[block].linear = function_[block].logical = {};
    auto take_target = [&] {
      BlockId target = function_[instructions.back()].sources().back().block();
      instructions.pop_back();
      return target;
    };
    if (!function_.terminator_of(block).is(Op::jump))
      return;
    exits_[block].otherwise = take_target();
    if (!instructions.empty() && function_.terminator_of(block).has(mir::terminator)) {
      exits_[block].condition = machine_opcode(function_.terminator_of(block));
      exits_[block].taken = take_target();
    }
  }

  bool loads_exec(const mir::Instruction& instruction) const {
    return instruction.is(op(masks_.move)) && instruction.result().same_as(masks_.exec());
  }

  // The steps are bounded, since empty blocks can form a loop.
  BlockId destination(BlockId block) const {
    for (unsigned step = 0; step < 8 && block && function_[block].instructions.empty() && !exits_[block].taken; ++step)
      block = exits_[block].otherwise;
    return block;
  }

  // Jumps past empty blocks, and drops a last load of EXEC that nothing would see.
  void shorten(BlockId block) {
    Exit& exit = exits_[block];
    exit.otherwise = destination(exit.otherwise);
    exit.taken = destination(exit.taken);
    if (exit.taken == exit.otherwise)
      exit.taken = {};
    std::vector<mir::InstructionId>& instructions = function_[block].instructions;
    if (exit.taken || !exit.otherwise || instructions.empty() || function_[exit.otherwise].instructions.empty())
      return;
    const mir::Instruction& next = function_[function_[exit.otherwise].instructions.front()];
    if (loads_exec(function_.terminator_of(block)) && (next.is(op(s_endpgm)) || loads_exec(next)))
      instructions.pop_back();
  }

  std::vector<BlockId> reachable_blocks() const {
    Table<BlockId, uint8_t> is_reached(function_.blocks.size());
    std::vector<BlockId> blocks{BlockId(0)};
    is_reached[blocks[0]] = 1;
    for (size_t next = 0; next < blocks.size(); ++next)
      for (BlockId target : {exits_[blocks[next]].taken, exits_[blocks[next]].otherwise})
        if (target && std::exchange(is_reached[target], 1) == 0)
          blocks.push_back(target);
    llvm::sort(blocks);
    return blocks;
  }

  // A few arithmetic instructions cost less with no lanes than the branch that would skip them.
  void drop_short_skip(llvm::ArrayRef<BlockId> order, size_t position) {
    constexpr size_t most_instructions = 6;
    Exit& exit = exits_[order[position]];
    if (!exit.taken || exit.condition != s_cbranch_execz)
      return;
    auto is_harmless = [&](mir::InstructionId id) {
      const mir::Instruction& instruction = function_[id];
      // A matrix instruction ignores EXEC, and would overwrite the values of the lanes that wait.
      return instruction.is_pure() && instruction.has(mir::machine) &&
             info(machine_opcode(instruction)).format != Format::ds &&
             !info(machine_opcode(instruction)).has(flag::matrix);
    };
    size_t count = 0;
    for (BlockId block = exit.otherwise; block != exit.taken; block = exits_[block].otherwise) {
      count += std::max<size_t>(function_[block].instructions.size(), 1);
      if (++position == order.size() || order[position] != block || exits_[block].taken || count > most_instructions ||
          !llvm::all_of(function_[block].instructions, is_harmless))
        return;
    }
    exit.taken = {};
  }

  void put_terminators(BlockId block, BlockId next) {
    Exit exit = exits_[block];
    mir::Builder builder(function_, block);
    if (exit.taken && exit.taken == next)
      exit = {opposite(exit.condition), exit.otherwise, exit.taken};
    if (exit.taken) {
      builder.emit(op(exit.condition), {}, Value::of(exit.taken));
      add_edge(function_, mir::EdgeKind::linear, block, exit.taken);
    }
    if (!exit.otherwise)
      return;
    if (exit.otherwise != next)
      builder.emit(op(s_branch), {}, Value::of(exit.otherwise));
    add_edge(function_, mir::EdgeKind::linear, block, exit.otherwise);
  }

  mir::Function& function_;
  const LaneMasks& masks_;
  Table<BlockId, Exit> exits_;
};

} // namespace

void tidy_branches(mir::Function& function) {
  BranchTidier(function).run();
}

} // namespace lanec::amdgpu
