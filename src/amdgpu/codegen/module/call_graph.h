// The call graph, with each cycle shrunk to one node so that a single sweep can carry facts up or down it.
#pragma once

#include "mir/module.h"

namespace lanec::amdgpu {

using ComponentId = Id<struct ComponentTag>;

struct CallGraph {
  // One function, or all that can call each other. An indirect call, and a function that is only declared, may reach
  // every function whose address is taken; they do so through a node that has no function.
  struct Component {
    llvm::SmallVector<mir::SymbolId, 1> functions;
    llvm::SmallVector<ComponentId, 2> callees; // other components
    bool is_recursive = false;
  };

  explicit CallGraph(const mir::Module& module);

  Table<ComponentId, Component> components; // callees first
  Table<mir::SymbolId, ComponentId> component_of;
};

} // namespace lanec::amdgpu
