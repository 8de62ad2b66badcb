// llvm.amdgcn.sched.group.barrier: each mark asks for so many instructions of some kinds, from those before it, to come
// next. What they depend on comes with them, and what no mark asks for follows.
#include "amdgpu/codegen/final/machine_code.h"
#include "amdgpu/codegen/schedule/orders.h"

namespace lanec::amdgpu {

namespace {

// The bits of the intrinsic's mask (AMDGPUUsage, "LLVM IR Intrinsics").
enum Kind : uint16_t {
  any_alu = 1 << 0,
  vector_alu = 1 << 1,
  scalar_alu = 1 << 2,
  matrix = 1 << 3,
  vector_memory = 1 << 4,
  vector_read = 1 << 5,
  vector_write = 1 << 6,
  local_memory = 1 << 7,
  local_read = 1 << 8,
  local_write = 1 << 9,
  transcendental = 1 << 10,
};

unsigned kinds_of(const mir::Instruction& instruction) {
  if (!instruction.has(mir::machine))
    return 0;
  const OpcodeInfo& row = row_of(instruction);
  if (is_vector_memory(row.format))
    return vector_memory | (row.has(flag::load) ? vector_read : 0) | (row.has(flag::store) ? vector_write : 0);
  if (row.format == Format::ds)
    return local_memory | (row.has(flag::load) ? local_read : 0) | (row.has(flag::store) ? local_write : 0);
  if (is_vector_alu(row.format))
    return any_alu | (row.has(flag::matrix) ? matrix : row.has(flag::transcendental) ? transcendental : vector_alu);
  return is_scalar_alu(row.format) && !instruction.has(mir::side_effect) ? any_alu | scalar_alu : 0;
}

} // namespace

void order_by_groups(const Dependences& graph, std::vector<Node>& order) {
  constexpr Node farthest_search = 2048;
  Placement placement(graph, order);
  Node first = 0; // all before it are placed
  for (Node node = 0; node < graph.size(); ++node) {
    if (graph.role(node) == Role::wall)
      for (; first <= node; ++first)
        placement.place_deeply(first);
    if (graph.role(node) != Role::group_mark)
      continue;
    auto group = SchedulingGroup::of(graph[node]);
    for (Node other = std::max(first, node - std::min(node, farthest_search)); other < node && group.size != 0;
         ++other) {
      if (!placement.is_placed(other) && (kinds_of(graph[other]) & group.kinds) != 0) {
        placement.place_deeply(other);
        --group.size;
      }
    }
  }
}

} // namespace lanec::amdgpu
