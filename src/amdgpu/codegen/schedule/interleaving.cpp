// While the next instruction would wait for a result, arithmetic from a little further on goes first. That saves stalls
// and the instructions that mark them, and puts independent instructions side by side for dual issue.
#include "amdgpu/codegen/final/machine_code.h"
#include "amdgpu/codegen/schedule/orders.h"

namespace lanec::amdgpu {

namespace {

// After how many instructions a result can be used at no cost. Before RDNA a wave issues every fourth cycle, so there
// only the required wait states count.
uint32_t latency_of(const Chip& chip, const mir::Instruction& instruction, Role role) {
  if (!instruction.has(mir::machine) || !is_vector_alu(row_of(instruction).format))
    return 1;
  const OpcodeInfo& row = row_of(instruction);
  bool makes_scalar = instruction.definition_count != 0 && instruction.definitions().back().bank == bank::scalar;
  if (role == Role::matrix)
    return 8;
  if (chip.has_workgroup_processors)
    return row.has(flag::transcendental) ? 8 : makes_scalar ? 2 : 5;
  if (makes_scalar)
    return 3;
  return row.has(flag::transcendental) || row.format == Format::vop3p ? 2 : 1;
}

class Interleaver {
public:
  Interleaver(const Chip& chip, const Dependences& graph, PressureCounter& counter, Pressure budget)
      : chip_(chip), graph_(graph), counter_(counter), budget_(budget), ready_at_(graph.size(), never),
        is_awaited_(graph.size()) {}

  void run(std::span<Node> order) {
    for (size_t head = 0; head < order.size(); ++head) {
      std::span<Node> window = order.subspan(head, std::min(order.size() - head, reach));
      auto chosen = window.begin() + static_cast<ptrdiff_t>(choose(window));
      std::rotate(window.begin(), chosen, chosen + 1);
      Node node = window[0];
      now_ = std::max(now_, earliest(node));
      ready_at_[node] = now_++ + latency_of(chip_, graph_[node], graph_.role(node));
      counter_.pass(graph_[node]);
    }
  }

private:
  static constexpr size_t reach = 20;
  static constexpr uint32_t never = UINT32_MAX;

  uint32_t earliest(Node node) const {
    uint32_t time = 0;
    for (Node other : graph_.before(node))
      time = std::max(time, ready_at_[other]);
    return time;
  }

  // What goes ahead stays alive while the instructions that it has passed run, so it needs some room to spare.
  bool has_room_for(const mir::Instruction& instruction) const {
    constexpr Pressure spare{4, 6};
    Pressure growth;
    for (const mir::Operand& result : instruction.definitions())
      growth += Pressure::of(result);
    for (const mir::Operand& source : instruction.sources())
      if (source.is_value() && counter_.uses_left(source) == 1 && !counter_.outlives_block(source))
        growth -= Pressure::of(source);
    Pressure after = counter_.now() + growth + spare;
    return (growth.vectors <= 0 || after.vectors <= budget_.vectors) &&
           (growth.scalars <= 0 || after.scalars <= budget_.scalars);
  }

  // The user of a load stays back, or the wait for the load would come sooner.
  bool waits_for_memory(Node node) const {
    return llvm::any_of(graph_.before(node),
                        [&](Node other) { return is_load(graph_.role(other)) && is_awaited_[other] == 0; });
  }

  size_t choose(std::span<const Node> window) {
    if (earliest(window[0]) > now_) {
      for (size_t index = 1; index < window.size() && graph_.role(window[index - 1]) != Role::wall; ++index) {
        Node node = window[index];
        if (graph_.role(node) == Role::arithmetic && earliest(node) <= now_ && !waits_for_memory(node) &&
            has_room_for(graph_[node]))
          return index;
      }
    }
    for (Node other : graph_.before(window[0]))
      is_awaited_[other] = 1;
    return 0;
  }

  const Chip& chip_;
  const Dependences& graph_;
  PressureCounter& counter_;
  Pressure budget_;
  llvm::SmallVector<uint32_t, 128> ready_at_;
  llvm::SmallVector<uint8_t, 128> is_awaited_;
  uint32_t now_ = 0;
};

} // namespace

void interleave(const Chip& chip, const Dependences& graph, PressureCounter& counter, Pressure budget,
                std::span<Node> order) {
  Interleaver(chip, graph, counter, budget).run(order);
}

} // namespace lanec::amdgpu
