// Gives a cycle with several entries a single one: a block that all edges to the old entries go to, and that sends
// each lane on to where it was going. No code is copied.
#include "transform/passes.h"

#include "analysis/dominators.h"
#include "mir/builder.h"
#include "mir/edges.h"

namespace lanec::transform {

using namespace mir;

namespace {

// Edges from inside and from outside the cycle arrive through different blocks, or those would be entries again.
void add_dispatcher(Function& function, llvm::ArrayRef<BlockId> entries, llvm::function_ref<bool(BlockId)> is_inside) {
  BlockId dispatcher = function.new_block();
  Builder builder(function, dispatcher);
  OperandList numbers;
  for (auto [number, entry] : llvm::enumerate(entries)) {
    BlockList sides[2];
    for (BlockId predecessor : function[entry].logical.predecessors)
      sides[is_inside(predecessor) ? 1 : 0].push_back(predecessor);
    for (const BlockList& side : sides)
      merge_edges(function, side, entry);
    for (BlockId arrival : std::exchange(function[entry].logical.predecessors, {})) {
      function[arrival].logical.successors.clear();
      add_edge(function, EdgeKind::logical, arrival, dispatcher);
      numbers.push_back(i32(number));
    }
    for (InstructionId id : phis_of(function, entry)) {
      Type type = function[id].result().type;
      OperandList incoming(2 * entries.size(), Operand::undefined(type));
      llvm::copy(function[id].sources(), incoming.begin() + 2 * number);
      function.set_sources(function[id], builder.apply(Op::phi, type, incoming));
    }
  }
  Operand wanted = builder.apply(Op::phi, Type::i32, numbers);
  for (size_t number = 0; number + 1 < entries.size(); ++number) {
    BlockId next = number + 2 == entries.size() ? entries.back() : function.new_block();
    builder.branch(builder.compare(Predicate::eq, wanted, number), entries[number], next);
    builder.block = next;
  }
}

class CycleFinder {
public:
  explicit CycleFinder(const Function& function) : function_(function), marks_(function.blocks.size()) {}

  // The entries of the largest cycle through `first` that has no earlier block. There are none if the cycle touches
  // one that was found before, since that has been changed.
  BlockList entries(BlockId first) {
    llvm::SmallVector<BlockId, 16> reaching{first};
    Mark reaches{first, false};
    Mark member{first, true};
    if (marks_[first].is_member)
      return {};
    marks_[first] = reaches;
    for (size_t next = 0; next < reaching.size(); ++next) {
      for (BlockId predecessor : function_[reaching[next]].logical.predecessors) {
        if (predecessor < first)
          continue;
        if (!marks_.contains(predecessor) || marks_[predecessor].is_member)
          return {};
        if (std::exchange(marks_[predecessor], reaches) != reaches)
          reaching.push_back(predecessor);
      }
    }
    BlockList members{first};
    marks_[first] = member;
    for (size_t next = 0; next < members.size(); ++next) {
      for (BlockId successor : function_[members[next]].logical.successors) {
        if (marks_.contains(successor) && marks_[successor] == reaches) {
          marks_[successor] = member;
          members.push_back(successor);
        }
      }
    }
    llvm::erase_if(members, [&](BlockId block) {
      return llvm::all_of(function_[block].logical.predecessors,
                          [&](BlockId other) { return is_member(other, first); });
    });
    return members;
  }

  bool is_member(BlockId block, BlockId first) const { return marks_[block] == Mark{first, true}; }

private:
  struct Mark {
    BlockId search;
    bool is_member = false;
    bool operator==(const Mark&) const = default;
  };

  const Function& function_;
  Table<BlockId, Mark> marks_;
};

// The blocks that a later one, which they don't dominate, goes back to.
BlockList false_headers(const Function& function) {
  std::optional<analysis::Dominators> dominators;
  BlockList found;
  for (BlockId block : function.block_ids()) {
    auto goes_back_from_outside = [&](BlockId predecessor) {
      if (predecessor <= block)
        return false;
      if (!dominators)
        dominators.emplace(function);
      return !dominators->dominates(block, predecessor);
    };
    if (llvm::any_of(function[block].logical.predecessors, goes_back_from_outside))
      found.push_back(block);
  }
  return found;
}

} // namespace

void make_reducible(Function& function) {
  // A round mends the outermost cycles.
  for (BlockList headers = false_headers(function); !headers.empty(); headers = false_headers(function)) {
    CycleFinder finder(function);
    for (BlockId header : headers)
      if (BlockList entries = finder.entries(header); entries.size() > 1)
        add_dispatcher(function, entries, [&](BlockId block) { return finder.is_member(block, header); });
    sort_blocks(function);
  }
}

} // namespace lanec::transform
