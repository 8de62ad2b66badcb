// Finds the strongly connected components of the call graph.
#include "amdgpu/codegen/module/call_graph.h"

#include <llvm/ADT/SCCIterator.h>

namespace lanec::amdgpu {
namespace {

struct Node {
  llvm::SmallVector<const Node*, 2> callees;
  mir::SymbolId function;
};

struct NodeTraits {
  using NodeRef = const Node*;
  using ChildIteratorType = const Node* const*;

  // NOLINTBEGIN(readability-identifier-naming): LLVM's graph algorithms call these.
  static NodeRef getEntryNode(const Node* root) { return root; }
  static ChildIteratorType child_begin(NodeRef node) { return node->callees.begin(); }
  static ChildIteratorType child_end(NodeRef node) { return node->callees.end(); }
  // NOLINTEND(readability-identifier-naming)
};

// A node for each symbol, then one for the unknown callee, then a root that reaches all functions.
std::vector<Node> make_nodes(const mir::Module& module) {
  std::vector<Node> nodes(module.symbols.size() + 2);
  Node& unknown = nodes[module.symbols.size()];
  for (auto [index, symbol] : llvm::enumerate(module.symbols)) {
    if (symbol.kind == mir::Symbol::Kind::variable || symbol.aliasee)
      continue;
    Node& node = nodes[index];
    node.function = mir::SymbolId(index);
    nodes.back().callees.push_back(&node);
    for (mir::SymbolId callee : symbol.callees)
      node.callees.push_back(&nodes[callee.index]);
    if (symbol.has_indirect_calls || !symbol.is_defined)
      node.callees.push_back(&unknown);
    if (symbol.is_address_taken && symbol.kind == mir::Symbol::Kind::function)
      unknown.callees.push_back(&node);
  }
  return nodes;
}

} // namespace

CallGraph::CallGraph(const mir::Module& module) {
  const std::vector<Node> nodes = make_nodes(module);
  const Node* root = &nodes.back();
  component_of.resize(nodes.size());
  auto component_at = [&](const Node* node) -> ComponentId& {
    return component_of[mir::SymbolId(node - nodes.data())];
  };

  for (auto members = llvm::scc_iterator<const Node*, NodeTraits>::begin(root); (*members).front() != root; ++members) {
    ComponentId id = components.add({.is_recursive = members.hasCycle()});
    for (const Node* member : *members)
      component_at(member) = id;
    for (const Node* member : *members) {
      if (member->function)
        components[id].functions.push_back(member->function);
      for (const Node* callee : member->callees)
        if (component_at(callee) != id)
          components[id].callees.push_back(component_at(callee));
    }
  }
}

} // namespace lanec::amdgpu
