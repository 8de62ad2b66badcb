// Builds the wave's control flow over the lanes', by the plan of analysis/reconvergence.h. Logical edges stay as they
// are.
//
// Each rejoin block gets a mask of the lanes that wait for it, and a block before it, on linear edges only, that loads
// the mask into EXEC. A lane that takes an edge to the rejoin is added to the mask, and the wave goes on to the first
// block at which any may be waiting. No block is entered with an empty EXEC: the wave skips on to the next rejoin.
//
// If every lane that passes a rejoin's dominator is bound to arrive, the mask is simply EXEC at the dominator. That is
// the end of every `if` and the exit of most loops, which then cost nothing for each edge or iteration.
#include "amdgpu/codegen/lane_masks.h"
#include "amdgpu/codegen/passes.h"
#include "analysis/dominators.h"
#include "analysis/reconvergence.h"
#include "mir/builder.h"
#include "mir/edges.h"

namespace lanec::amdgpu {

using mir::BlockId;
using mir::EdgeKind;
using mir::Op;
using mir::OperandList;
using Value = mir::Operand;

namespace {

class Linearizer {
public:
  explicit Linearizer(mir::Function& function)
      : function_(function), masks_(lane_masks(function)), loops_(function), plan_(function, loops_),
        builder_(function), blocks_(function.block_ids()), rejoins_(function.blocks.size()),
        after_(function.blocks.size()) {}

  void run() {
    for (bool repeats = true; repeats;) {
      repeats = false;
      plan_.restart();
      for (BlockId block : blocks_)
        repeats |= plan_.visit(block, diverges(block));
    }
    make_rejoins();
    for (BlockId block : blocks_) {
      if (diverges(block))
        split_lanes(block);
      else
        redirect_uniform_edges(block);
      if (plan_.is_rejoin(block))
        fill_entrance(block);
    }
    std::vector<BlockId> order;
    for (BlockId block : blocks_) {
      if (plan_.is_rejoin(block))
        order.push_back(rejoins_[block].entrance);
      order.push_back(block);
      llvm::append_range(order, after_[block]);
    }
    reorder_blocks(function_, order);
  }

private:
  struct Rejoin {
    BlockId entrance;
    BlockId origin; // where the mask is first written
    OperandList mask;
    bool has_all_lanes = false;
  };

  bool diverges(BlockId block) const { return function_.terminator_of(block).is(op(Pseudo::divergent_branch)); }

  void emit_before_terminators(BlockId block, Opcode opcode, llvm::ArrayRef<Value> results,
                               llvm::ArrayRef<Value> sources) {
    insert_before_terminators(function_, block, function_.create(op(opcode), results, sources));
  }

  OperandList new_mask() {
    OperandList mask{function_.new_value(mir::Type::i32, bank::scalar)};
    if (masks_.registers == 2)
      mask.push_back(function_.new_value(mir::Type::i32, bank::scalar).with(Value::continues));
    return mask;
  }

  static OperandList both(llvm::ArrayRef<Value> first, llvm::ArrayRef<Value> second) {
    OperandList sources(first);
    llvm::append_range(sources, second);
    return sources;
  }

  void make_rejoins() {
    analysis::Dominators dominators(function_);
    // The edges that pass over the current block, the one that starts last on top.
    llvm::SmallVector<std::pair<BlockId, BlockId>, 16> passing;
    for (BlockId block : blocks_) {
      while (!passing.empty() && passing.back().second <= block)
        passing.pop_back();
      if (plan_.is_rejoin(block)) {
        BlockId origin = dominators.parent(block);
        if (analysis::LoopId left = loops_.outermost_left(origin, block))
          origin = preheader_of(function_, loops_[left]);
        make_rejoin(block, origin, passing.empty() || passing.back().first < origin);
      }
      for (BlockId successor : function_[block].logical.successors)
        passing.emplace_back(block, successor);
    }
  }

  void make_rejoin(BlockId block, BlockId origin, bool has_all_lanes) {
    Rejoin& rejoin = rejoins_[block] = {function_.new_block(), origin, new_mask(), has_all_lanes};
    function_[block].linear.predecessors.clear();
    if (has_all_lanes)
      emit_before_terminators(origin, masks_.move, rejoin.mask, masks_.exec());
    else if (!diverges(origin) || !llvm::is_contained(function_[origin].logical.successors, block))
      emit_before_terminators(origin, masks_.move, rejoin.mask, mir::i32(0));
  }

  void jump(BlockId from, BlockId to) {
    builder_.block = from;
    builder_.emit(Op::jump, {}, Value::of(to));
  }

  void branch_on_exec(BlockId from, Opcode opcode, BlockId to) {
    builder_.block = from;
    builder_.emit(op(opcode), {}, Value::of(to));
  }

  // Returns the entrance, having added the edge to it.
  BlockId lead_to_rejoin(BlockId from, BlockId rejoin) {
    add_edge(function_, EdgeKind::linear, from, rejoins_[rejoin].entrance);
    return rejoins_[rejoin].entrance;
  }

  void fill_entrance(BlockId block) {
    const Rejoin& rejoin = rejoins_[block];
    builder_.block = rejoin.entrance;
    builder_.emit(op(masks_.move), masks_.exec(), rejoin.mask);
    if (BlockId next = plan_.first_waiting(block); next && !rejoin.has_all_lanes)
      branch_on_exec(rejoin.entrance, Opcode::s_cbranch_execz, lead_to_rejoin(rejoin.entrance, next));
    add_edge(function_, EdgeKind::linear, rejoin.entrance, block);
    jump(rejoin.entrance, block);
  }

  // Adds the lanes that take one edge of a divergent branch to their rejoin's mask.
  void park_some(BlockId block, BlockId target, bool where_true, llvm::ArrayRef<Value> condition) {
    const Rejoin& rejoin = rejoins_[target];
    if (rejoin.has_all_lanes)
      return;
    OperandList leaving = rejoin.origin == block ? rejoin.mask : new_mask();
    emit_before_terminators(block, where_true ? masks_.bit_and : masks_.and_not, leaving,
                            both(masks_.exec(), condition));
    if (rejoin.origin != block)
      emit_before_terminators(block, masks_.bit_or, rejoin.mask, both(rejoin.mask, leaving));
  }

  void split_lanes(BlockId block) {
    mir::Instruction& branch = function_.terminator_of(block);
    mir::BlockList successors = function_[block].logical.successors;
    BlockId first = std::min(successors[0], successors[1]);
    BlockId waiting = plan_.first_waiting(block);
    for (auto [index, successor] : llvm::enumerate(successors)) {
      if (!plan_.is_rejoin(successor))
        continue;
      park_some(block, successor, index == 0, array_of(branch.sources()));
      waiting = std::min(waiting, successor);
    }
    function_[block].linear.successors.clear();
    BlockId skip = lead_to_rejoin(block, waiting);
    if (plan_.is_rejoin(first)) {
      branch.immediate = no_lanes;
      return jump(block, skip);
    }
    branch.immediate = first == successors[0] ? lanes_where_true : lanes_where_false;
    function_[block].linear.successors.push_back(first);
    bool goes_back = first <= block;
    branch_on_exec(block, goes_back ? Opcode::s_cbranch_execnz : Opcode::s_cbranch_execz, goes_back ? first : skip);
    jump(block, goes_back ? skip : first);
  }

  // A uniform branch keeps its linear edges in the order of its logical ones. An edge that parks the whole wave gets a
  // block, in which the allocator may later put the edge's copies too.
  void redirect_uniform_edges(BlockId block) {
    mir::BlockList successors = function_[block].logical.successors;
    for (BlockId target : successors) {
      if (!plan_.is_rejoin(target))
        continue;
      BlockId from = block;
      function_[target].linear.predecessors.push_back(block);
      if (successors.size() > 1) {
        from = split_edge(function_, EdgeKind::linear, block, target);
        after_[block].push_back(from);
      }
      function_[target].linear.predecessors.pop_back();
      const Rejoin& rejoin = rejoins_[target];
      if (!rejoin.has_all_lanes)
        emit_before_terminators(from, masks_.bit_or, rejoin.mask, both(rejoin.mask, masks_.exec()));
      function_[from].linear.successors.clear();
      function_.terminator_of(from).source(0) =
          Value::of(lead_to_rejoin(from, std::min(target, plan_.first_waiting(block))));
    }
  }

  mir::Function& function_;
  const LaneMasks& masks_;
  analysis::Loops loops_;
  analysis::Reconvergence plan_;
  mir::Builder builder_;
  mir::IdRange<BlockId> blocks_; // those that were there at first
  Table<BlockId, Rejoin> rejoins_;
  Table<BlockId, mir::BlockList> after_;
};

} // namespace

void linearize(mir::Function& function) {
  auto diverges = [&](const mir::Block& block) {
    return function[block.instructions.back()].is(op(Pseudo::divergent_branch));
  };
  if (llvm::any_of(function.blocks, diverges))
    Linearizer(function).run();
}

} // namespace lanec::amdgpu
