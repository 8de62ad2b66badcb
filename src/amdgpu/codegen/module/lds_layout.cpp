// Gives each LDS variable an address in every kernel that reaches it, so that all LDS addresses are constants.
//
// A variable that a called function uses is "shared": it has one address in all those kernels. Shared variables are
// placed first, each above whatever its kernels already hold. A kernel's other variables fill the gaps that this leaves
// and then follow. Dynamic LDS, a declaration of no size, comes last.
#include "amdgpu/codegen/module/planner.h"

#include "amdgpu/codegen/subtarget.h"
#include "support/error.h"

namespace lanec::amdgpu {
namespace {

using mir::Symbol;
using mir::SymbolId;

constexpr unsigned most_gaps = 16; // bounds the search for a place
constexpr uint64_t widest_access = 16;

struct Gap {
  uint64_t start;
  uint64_t end;
};

// The LDS of one kernel, or of a function that no kernel calls.
struct Frame {
  SymbolId owner;
  std::vector<SymbolId> variables;
  llvm::SmallVector<Gap, 2> gaps;
  uint64_t end = 0;

  void occupy(uint64_t address, uint64_t size) {
    if (address > end && gaps.size() < most_gaps)
      gaps.push_back({end, address});
    end = std::max(end, address + size);
  }

  uint64_t allocate(uint64_t size, llvm::Align alignment) {
    for (Gap& gap : gaps)
      if (uint64_t address = llvm::alignTo(gap.start, alignment); address + size <= gap.end) {
        gap.start = address + size;
        return address;
      }
    uint64_t address = llvm::alignTo(end, alignment);
    occupy(address, size);
    return address;
  }
};

struct Variable {
  llvm::SmallVector<uint32_t, 1> frames;
  bool is_shared = false;
};

class LdsLayout {
public:
  LdsLayout(const mir::Module& module, const Chip& chip, const CallGraph& graph, ModulePlan& plan)
      : symbols_(module.symbols), chip_(chip), graph_(graph), plan_(plan), variables_(symbols_.size()),
        reaches_lds_(graph.components.size()), last_visitor_(graph.components.size()) {}

  void run() {
    find_users();
    for (auto [index, symbol] : llvm::enumerate(symbols_))
      if (symbol.has_body() && symbol.kind == Symbol::Kind::kernel)
        collect_kernel(SymbolId(index));
    for (auto [index, symbol] : llvm::enumerate(symbols_))
      if (symbol.has_body() && !last_visitor_[graph_.component_of[SymbolId(index)]])
        collect_uncalled(SymbolId(index));
    place_shared_variables();
    for (Frame& frame : frames_)
      place_own_variables(frame);
    place_dynamic_lds();
    for (const Frame& frame : frames_)
      record_size(frame);
    place_aliases();
  }

private:
  bool is_lds(SymbolId id) const { return symbols_[id].address_space == space::local; }
  bool is_dynamic(SymbolId id) const { return symbols_[id].size == 0; }

  // Wide accesses need more than the IR's alignment, which costs a few bytes at most.
  llvm::Align alignment_of(SymbolId id) const {
    const Symbol& symbol = symbols_[id];
    uint64_t natural = std::clamp<uint64_t>(symbol.size & -symbol.size, 1, widest_access);
    return std::max(symbol.alignment, llvm::Align(natural));
  }

  void find_users() {
    for (auto [index, component] : llvm::enumerate(graph_.components)) {
      auto uses_lds = [&](SymbolId function) {
        return llvm::any_of(symbols_[function].variables, [&](SymbolId variable) { return is_lds(variable); });
      };
      reaches_lds_[ComponentId(index)] =
          llvm::any_of(component.functions, uses_lds) ||
          llvm::any_of(component.callees, [&](ComponentId callee) { return reaches_lds_[callee]; });
    }
  }

  void collect_kernel(SymbolId kernel) {
    frames_.push_back({kernel});
    llvm::SmallVector<ComponentId> pending{graph_.component_of[kernel]};
    last_visitor_[pending.back()] = kernel;
    while (!pending.empty()) {
      const CallGraph::Component& component = graph_.components[pending.pop_back_val()];
      for (SymbolId function : component.functions)
        collect_variables(function, function != kernel);
      for (ComponentId callee : component.callees)
        if (reaches_lds_[callee] && std::exchange(last_visitor_[callee], kernel) != kernel)
          pending.push_back(callee);
    }
  }

  // Such a function is dead, or is called from another object, whose kernels have no room for its variables.
  void collect_uncalled(SymbolId function) {
    if (!reaches_lds_[graph_.component_of[function]])
      return;
    frames_.push_back({function});
    collect_variables(function, false);
  }

  void collect_variables(SymbolId function, bool is_called) {
    uint32_t frame = frames_.size() - 1;
    for (SymbolId id : symbols_[function].variables) {
      if (!is_lds(id))
        continue;
      bool is_aliased = static_cast<bool>(symbols_[id].aliasee);
      id = is_aliased ? symbols_[id].aliasee : id;
      check_variable(id);
      Variable& variable = variables_[id];
      variable.is_shared |= is_called || is_aliased || symbols_[id].fixed_address;
      if (variable.frames.empty() || variable.frames.back() != frame) {
        variable.frames.push_back(frame);
        frames_.back().variables.push_back(id);
      }
    }
  }

  void check_variable(SymbolId id) const {
    const Symbol& symbol = symbols_[id];
    if (!is_lds(id))
      refuse_symbol(symbol, "an alias in LDS names this variable, which is not in LDS");
    if (!symbol.initializer.is_undefined)
      refuse_symbol(symbol, "LDS can't have an initializer");
    if (symbol.fixed_address > chip_.lds_size)
      refuse_symbol(symbol, "its address is beyond the " + llvm::Twine(chip_.lds_size) + " bytes of LDS");
  }

  void set_address(SymbolId variable, SymbolId user, uint64_t address) {
    plan_.lds_addresses[{variable.index, user.index}] = address;
  }

  void place_shared_variables() {
    std::vector<SymbolId> shared;
    for (auto [index, variable] : llvm::enumerate(variables_))
      if (variable.is_shared && !is_dynamic(SymbolId(index)))
        shared.emplace_back(index);
    // Fixed addresses come first, lowest first; then the variables of many kernels, which leaves the fewest gaps.
    std::ranges::sort(shared, {}, [&](SymbolId id) {
      return std::tuple(symbols_[id].fixed_address.value_or(UINT64_MAX), ~variables_[id].frames.size(),
                        ~alignment_of(id).value(), id);
    });
    for (SymbolId id : shared) {
      uint64_t end = 0;
      for (uint32_t frame : variables_[id].frames)
        end = std::max(end, frames_[frame].end);
      uint64_t address = symbols_[id].fixed_address.value_or(llvm::alignTo(end, alignment_of(id)));
      for (uint32_t frame : variables_[id].frames)
        frames_[frame].occupy(address, symbols_[id].size);
      set_address(id, {}, address);
    }
  }

  void place_own_variables(Frame& frame) {
    // IR whose LDS has been laid out already says how much the kernel's callees need.
    frame.end = std::max<uint64_t>(frame.end, numeric_attribute(symbols_[frame.owner], "amdgpu-lds-size")[0]);
    std::ranges::sort(frame.variables, {}, [&](SymbolId id) { return std::pair(~alignment_of(id).value(), id); });
    for (SymbolId id : frame.variables)
      if (!variables_[id].is_shared && !is_dynamic(id))
        set_address(id, frame.owner, frame.allocate(symbols_[id].size, alignment_of(id)));
  }

  // All of a kernel's dynamic variables are one. The runtime puts their memory right after the fixed size.
  void place_dynamic_lds() {
    llvm::Align shared_alignment;
    uint64_t shared_start = 0;
    std::vector<Frame*> sharing_frames;
    for (Frame& frame : frames_) {
      llvm::Align alignment;
      bool is_shared = false;
      for (SymbolId id : dynamic_variables(frame)) {
        alignment = std::max(alignment, symbols_[id].alignment);
        is_shared |= variables_[id].is_shared;
      }
      frame.end = llvm::alignTo(frame.end, alignment);
      if (is_shared) {
        shared_alignment = std::max(shared_alignment, alignment);
        shared_start = std::max(shared_start, frame.end);
        sharing_frames.push_back(&frame);
      }
    }
    for (Frame* frame : sharing_frames)
      frame->end = llvm::alignTo(shared_start, shared_alignment);
    for (const Frame& frame : frames_)
      for (SymbolId id : dynamic_variables(frame)) {
        set_address(id, variables_[id].is_shared ? SymbolId() : frame.owner, frame.end);
        plan_.functions[frame.owner].uses_dynamic_lds = true;
      }
  }

  llvm::SmallVector<SymbolId, 2> dynamic_variables(const Frame& frame) const {
    return llvm::to_vector<2>(llvm::make_filter_range(frame.variables, [&](SymbolId id) { return is_dynamic(id); }));
  }

  void record_size(const Frame& frame) {
    const Symbol& owner = symbols_[frame.owner];
    if (frame.end > chip_.lds_size)
      refuse_symbol(owner, "it needs " + llvm::Twine(frame.end) + " bytes of LDS, and " + chip_.name + " has " +
                               llvm::Twine(chip_.lds_size));
    FunctionPlan& plan = plan_.functions[frame.owner];
    plan.lds_size = frame.end;
    plan.uses_dynamic_lds |= llvm::any_of(
        owner.parameters, [](const mir::Parameter& parameter) { return parameter.pointer_space == space::local; });
  }

  void place_aliases() {
    for (auto [index, symbol] : llvm::enumerate(symbols_))
      if (symbol.aliasee && variables_[symbol.aliasee].is_shared)
        set_address(SymbolId(index), {}, plan_.lds_address(symbol.aliasee, {}) + symbol.alias_offset);
  }

  const Table<SymbolId, Symbol>& symbols_;
  const Chip& chip_;
  const CallGraph& graph_;
  ModulePlan& plan_;
  std::vector<Frame> frames_;
  Table<SymbolId, Variable> variables_;
  Table<ComponentId, bool> reaches_lds_;
  Table<ComponentId, SymbolId> last_visitor_; // the latest kernel whose search came by
};

} // namespace

void lay_out_lds(const mir::Module& module, const Chip& chip, const CallGraph& graph, ModulePlan& plan) {
  LdsLayout(module, chip, graph, plan).run();
}

uint32_t ModulePlan::lds_address(SymbolId variable, SymbolId user) const {
  for (SymbolId key : {user, SymbolId()})
    if (auto found = lds_addresses.find({variable.index, key.index}); found != lds_addresses.end())
      return found->second;
  internal_error("an LDS variable has no address");
}

} // namespace lanec::amdgpu
