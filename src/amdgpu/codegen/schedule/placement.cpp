#include "amdgpu/codegen/schedule/orders.h"

namespace lanec::amdgpu {

Placement::Placement(const Dependences& graph, std::vector<Node>& order)
    : graph_(graph), order_(order), is_placed_(graph.size()), depths_(graph.size()) {
  for (Node node = 0; node < graph.size(); ++node)
    for (Node other : graph.before(node))
      depths_[node] = std::max(depths_[node], depths_[other] + 1);
}

void Placement::place_deeply(Node root) {
  pending_.emplace_back(root, false);
  while (!pending_.empty()) {
    auto [node, is_expanded] = pending_.pop_back_val();
    if (is_placed(node))
      continue;
    if (is_expanded) {
      is_placed_[node] = 1;
      order_.push_back(node);
      continue;
    }
    pending_.emplace_back(node, true);
    size_t first = pending_.size();
    for (Node other : graph_.before(node))
      if (!is_placed(other))
        pending_.emplace_back(other, false);
    std::ranges::sort(llvm::drop_begin(pending_, first), {},
                      [&](const auto& entry) { return std::pair(depths_[entry.first], ~entry.first); });
  }
}

} // namespace lanec::amdgpu
