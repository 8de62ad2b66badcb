// Orders each block for occupancy first and latency second. The blocks that need most registers are ordered to need
// fewer, which settles how many waves fit. Loads then move up into the registers that cost no wave.
#include "amdgpu/codegen/passes.h"
#include "amdgpu/codegen/schedule/orders.h"
#include "mir/edges.h"

namespace lanec::amdgpu {

using mir::BlockId;
using mir::InstructionId;

namespace {

class Scheduler {
public:
  explicit Scheduler(mir::Function& function)
      : function_(function), subtarget_(subtarget_of(function)), plan_(plan_of(function)), counter_(function),
        graph_(function), blocks_(function.blocks.size()) {}

  void run() {
    for (BlockId block : function_.block_ids()) {
      measure(block);
      if (blocks_[block].has_groups)
        obey_groups(block);
    }
    Pressure budget = lower_pressure();
    for (BlockId block : function_.block_ids())
      if (body_of(block).size() > 3 && !blocks_[block].has_groups)
        hide_latency(block, budget);
  }

private:
  struct BlockFacts {
    uint32_t first_in_profile = 0;
    Pressure highest;
    bool has_groups = false; // then its author has chosen the order
  };

  std::span<InstructionId> body_of(BlockId block) {
    return std::span(function_[block].instructions).subspan(phis_of(function_, block).size());
  }

  void measure(BlockId block) {
    std::span<InstructionId> body = body_of(block);
    counter_.begin(block, {body.data(), body.size()});
    BlockFacts& facts = blocks_[block] = {static_cast<uint32_t>(profile_.size()), counter_.now()};
    for (InstructionId id : body) {
      counter_.pass(function_[id]);
      profile_.push_back(counter_.now());
      facts.highest = Pressure::highest(facts.highest, counter_.now());
      facts.has_groups |= function_[id].is(op(Pseudo::scheduling_mark)) && function_[id].immediate != 0;
    }
  }

  void build_graph(BlockId block) {
    std::span<InstructionId> body = body_of(block);
    former_.assign(body.begin(), body.end());
    graph_.build(former_);
    order_.clear();
  }

  void take_order(BlockId block) {
    for (auto [id, node] : llvm::zip(body_of(block), order_))
      id = former_[node];
  }

  void obey_groups(BlockId block) {
    build_graph(block);
    order_by_groups(graph_, order_);
    take_order(block);
    measure(block);
  }

  // The allocator needs a few more than are alive, to keep tuples whole and aligned.
  static int32_t slack(int32_t vgprs) { return 2 + vgprs / 32; }

  int32_t vector_budget(int32_t needed) const {
    unsigned wanted = std::max<unsigned>(needed + 1, plan_.fewest_vgprs);
    auto registers = static_cast<int32_t>(
        std::min(subtarget_.vgprs_at_same_occupancy(wanted), subtarget_.capped(plan_.vector_limit)));
    return registers - slack(registers);
  }

  // Lane masks and the spare registers come on top.
  int32_t scalar_budget() const {
    constexpr unsigned most_at_full_occupancy = 74;
    constexpr int32_t kept_for_later = 18;
    unsigned limit = subtarget_.capped(plan_.scalar_limit);
    return static_cast<int32_t>(subtarget_.chip.sgpr_file_size != 0 ? std::min(limit, most_at_full_occupancy) : limit) -
           kept_for_later;
  }

  // The hungriest block goes first. Those that fit into what it is left with can stay as they are.
  Pressure lower_pressure() {
    Pressure budget{vector_budget(0), scalar_budget()};
    auto exceeds = [&](BlockId block) {
      return blocks_[block].highest.vectors > budget.vectors || blocks_[block].highest.scalars > budget.scalars;
    };
    std::vector<BlockId> hungry;
    for (BlockId block : function_.block_ids())
      if (exceeds(block))
        hungry.push_back(block);
    std::ranges::sort(hungry, {}, [&](BlockId block) { return std::pair(-blocks_[block].highest.vectors, block); });
    for (BlockId block : hungry) {
      if (exceeds(block) && !blocks_[block].has_groups)
        try_lazy_order(block, budget);
      budget.vectors = std::max(budget.vectors, vector_budget(blocks_[block].highest.vectors));
    }
    return budget;
  }

  // A scalar that doesn't fit takes a lane of a VGPR, and two instructions or more.
  void try_lazy_order(BlockId block, Pressure budget) {
    auto excess = [&](Pressure pressure) {
      return 4 * std::max(pressure.vectors - budget.vectors, 0) + std::max(pressure.scalars - budget.scalars, 0);
    };
    build_graph(block);
    counter_.begin(block, former_);
    if (excess(order_lazily(graph_, counter_, order_)) >= excess(blocks_[block].highest))
      return;
    take_order(block);
    measure(block);
  }

  void hide_latency(BlockId block, Pressure budget) {
    build_graph(block);
    order_loads_early(graph_, std::span(profile_).subspan(blocks_[block].first_in_profile, graph_.size()), budget,
                      order_);
    counter_.begin(block, former_);
    interleave(subtarget_.chip, graph_, counter_, budget, order_);
    take_order(block);
  }

  mir::Function& function_;
  const Subtarget& subtarget_;
  const FunctionPlan& plan_;
  PressureCounter counter_;
  Dependences graph_;
  Table<BlockId, BlockFacts> blocks_;
  std::vector<Pressure> profile_; // after each instruction
  std::vector<InstructionId> former_;
  std::vector<Node> order_;
};

} // namespace

void schedule(mir::Function& function) {
  Scheduler(function).run();
}

} // namespace lanec::amdgpu
