// One walk backwards chooses each instruction's block, so that a chain follows its last link. A second walk puts each
// just before its first user there.
#include "transform/sink.h"

#include "analysis/dominators.h"
#include "analysis/loops.h"
#include "mir/builder.h"
#include "mir/edges.h"

namespace lanec::transform {

using namespace mir;

namespace {

class Sinker {
public:
  explicit Sinker(Function& function)
      : function_(function), dominators_(function), loops_(function), builder_(function),
        needed_in_(function.values.size()), waits_in_(function.values.size()), arrivals_(function.blocks.size()) {}

  void run() {
    for (BlockId block : function_.block_ids())
      for (InstructionId id : phis_of(function_, block))
        for (auto [source, predecessor] : llvm::zip(function_[id].sources(), function_[block].logical.predecessors))
          note_use(source, predecessor);
    for (uint32_t index = function_.blocks.size(); index-- > 0;)
      choose_blocks(BlockId(index));
    for (BlockId block : function_.block_ids())
      if (!arrivals_[block].empty())
        receive(block);
  }

private:
  // A search that takes too long ends at the entry, where nothing moves to.
  void note_use(const Operand& source, BlockId block) {
    constexpr unsigned most_steps = 16;
    if (!source.is_value())
      return;
    BlockId& common = needed_in_[source.value()];
    for (unsigned step = 0; common && !dominators_.dominates(block, common); ++step)
      block = step < most_steps ? dominators_.parent(block) : BlockId(0);
    common = block;
  }

  // A condition is cheaper to keep than its sources.
  static bool is_worth_moving(const Instruction& instruction) {
    return instruction.is_pure() && instruction.definition_count == 1 && instruction.result().width() > 1 &&
           llvm::count_if(instruction.sources(), std::mem_fn(&Operand::is_value)) == 1 &&
           llvm::all_of(instruction.sources(),
                        [&](const Operand& source) { return source.width() <= instruction.result().width(); });
  }

  BlockId destination(const Instruction& instruction, BlockId home) const {
    BlockId block = is_worth_moving(instruction) ? needed_in_[instruction.result().value()] : BlockId();
    if (!block || block <= home)
      return home;
    while (analysis::LoopId loop = loops_.outermost_left(block, home))
      block = analysis::preheader_of(function_, loops_[loop]);
    return loops_.innermost(block) == loops_.innermost(home) ? block : home;
  }

  void choose_blocks(BlockId home) {
    for (InstructionId& id : llvm::reverse(function_[home].instructions)) {
      const Instruction& instruction = function_[id];
      if (instruction.is_phi())
        break;
      BlockId block = destination(instruction, home);
      for (const Operand& source : instruction.sources())
        note_use(source, block);
      if (block != home) {
        waits_in_[instruction.result().value()] = block;
        arrivals_[block].push_back(std::exchange(id, {}));
      }
    }
    std::erase(function_[home].instructions, InstructionId());
  }

  bool is_waiting(const Operand& source) const {
    return source.is_value() && waits_in_[source.value()] == builder_.block;
  }

  // Each link of the chain has one source that is a value.
  void append_chain(Operand last) {
    llvm::SmallVector<InstructionId, 8> chain;
    while (is_waiting(last)) {
      waits_in_[last.value()] = {};
      chain.push_back(function_.values[last.value()].definition);
      last = *llvm::find_if(function_[chain.back()].sources(), std::mem_fn(&Operand::is_value));
    }
    for (InstructionId id : llvm::reverse(chain))
      builder_.append(id);
  }

  void receive(BlockId block) {
    for (InstructionId id : builder_.rebuild(block)) {
      const Instruction& user = function_[id];
      for (const Operand& source : user.is_phi() ? std::span<Operand>() : user.sources())
        append_chain(source);
      if (user.has(terminator))
        for (InstructionId arrival : llvm::reverse(arrivals_[block]))
          append_chain(function_[arrival].result());
      builder_.append(id);
    }
  }

  Function& function_;
  analysis::Dominators dominators_;
  analysis::Loops loops_;
  Builder builder_;
  Table<ValueId, BlockId> needed_in_; // the nearest block that dominates all uses
  Table<ValueId, BlockId> waits_in_;  // where it is yet to be placed
  Table<BlockId, llvm::SmallVector<InstructionId, 0>> arrivals_;
};

} // namespace

void sink_computations(Function& function) {
  if (function.blocks.size() > 1)
    Sinker(function).run();
}

} // namespace lanec::transform
