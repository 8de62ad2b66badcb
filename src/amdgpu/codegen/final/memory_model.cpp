// Gives each atomic, volatile and non-temporal access, and each fence, the sequence that cache_rules.cpp sets out.
// It only states what must have completed; insert_waits decides which of those waits have anything to wait for.
#include "amdgpu/codegen/assembly/raw_code.h"
#include "amdgpu/codegen/final/cache_rules.h"
#include "amdgpu/codegen/final/counters.h"
#include "amdgpu/codegen/final/lds_loads.h"
#include "amdgpu/codegen/final/passes.h"

namespace lanec::amdgpu {
namespace {

using mir::MemoryOperand;
using mir::Ordering;

// The memories that threads can share.
struct Spaces {
  bool global = false;
  bool lds = false;
};

// A set of vector memory operations.
enum Operations : uint8_t { loads = 1, stores = 2, loads_and_stores = 3 };

// What one atomic access or fence asks for.
struct Synchronization {
  Reach reach = Reach::wave;
  Spaces accessed;
  Spaces ordered;
  bool crosses_spaces = false; // LDS is in order by itself, and needs waits only to keep step with global memory
  bool is_release = false;
  bool is_acquire = false;
};

Spaces spaces_of(unsigned address_space) {
  switch (address_space) {
  case space::flat: return {true, true};
  case space::local:
  case space::region: return {.lds = true};
  case space::scratch: return {};
  default: return {.global = true};
  }
}

class MemoryModel {
public:
  explicit MemoryModel(mir::Function& function)
      : function_(function), subtarget_(subtarget_of(function)), chip_(subtarget_.chip), rules_(cache_rules(chip_)),
        code_(function) {}

  void run() {
    for (mir::Block& block : function_.blocks) {
      code_.ids.clear();
      for (mir::InstructionId id : block.instructions)
        visit(id);
      block.instructions = code_.ids;
    }
    function_.phase = mir::Phase::final;
  }

private:
  void visit(mir::InstructionId id) {
    const mir::Instruction& instruction = function_[id];
    if (instruction.is(mir::Op::fence))
      return expand_fence(function_[instruction.memory]);
    if (instruction.is(mir::Op::trap)) // the wave ends in the middle of a block
      return static_cast<void>(code_.add(Opcode::s_endpgm));
    if (!instruction.has(mir::machine) || function_.phase < mir::Phase::allocated)
      refuse("the memory model needs allocated machine instructions");
    if (is(instruction, Opcode::s_barrier) && !instruction.has(handwritten) && !chip_.has_back_off_barrier)
      wait_for({Counter::load, Counter::store, Counter::lds, Counter::scalar});
    if (!instruction.memory || row_of(instruction).format == Format::smem)
      return code_.ids.push_back(id);
    const MemoryOperand& memory = function_[instruction.memory];
    if (memory.ordering >= Ordering::monotonic)
      expand_atomic(id, memory);
    else if (is_vector_memory(row_of(instruction).format) && !row_of(instruction).has(flag::atomic))
      expand_ordinary(id, memory);
    else
      code_.ids.push_back(id);
  }

  bool spreads_workgroups() const {
    return subtarget_.splits_workgroups || (chip_.has_workgroup_processors && !subtarget_.compute_unit_mode);
  }

  Reach reach_of(mir::Scope scope) const {
    switch (scope) {
    case mir::Scope::single_thread:
    case mir::Scope::wavefront: return Reach::wave;
    case mir::Scope::workgroup: return spreads_workgroups() ? Reach::processor : Reach::compute_unit;
    case mir::Scope::cluster: // none of our chips has clusters, so theirs span the agent
    case mir::Scope::agent: return Reach::agent;
    case mir::Scope::system: break;
    }
    return Reach::system;
  }

  Synchronization synchronization_of(const MemoryOperand& memory, Spaces accessed) const {
    // No thread outside the workgroup sees LDS, and no other thread at all sees scratch.
    mir::Scope widest = accessed.global ? mir::Scope::system
                        : accessed.lds  ? mir::Scope::workgroup
                                        : mir::Scope::single_thread;
    bool crosses_spaces = !memory.has(MemoryOperand::one_address_space);
    return {.reach = reach_of(std::min(memory.scope, widest)),
            .accessed = accessed,
            .ordered = crosses_spaces ? Spaces{true, true} : accessed,
            .crosses_spaces = crosses_spaces,
            .is_release = releases(memory.ordering) || releases(memory.failure_ordering),
            .is_acquire = acquires(memory.ordering) || acquires(memory.failure_ordering)};
  }

  const ReachRules& rules_for(const Synchronization& sync) const {
    return rules_.by_reach[static_cast<unsigned>(sync.reach)];
  }

  void expand_fence(const MemoryOperand& memory) {
    Synchronization sync = synchronization_of(memory, {true, true});
    if (memory.fenced_spaces != 0)
      sync.ordered = {.global = (memory.fenced_spaces >> space::global & 1) != 0,
                      .lds = (memory.fenced_spaces >> space::local & 1) != 0};
    // An acquire waits for stores too: the atomic that it pairs with may be one that returns nothing.
    if (sync.is_release)
      release(sync);
    else
      drain(sync, sync.ordered, loads_and_stores);
    if (sync.is_acquire)
      invalidate(sync);
  }

  void expand_atomic(mir::InstructionId id, const MemoryOperand& memory) {
    mir::Instruction& instruction = function_[id];
    bool reads = row_of(instruction).has(flag::load);
    bool writes = row_of(instruction).has(flag::store);
    Synchronization sync = synchronization_of(memory, spaces_of(memory.address_space));
    const ReachRules& rules = rules_for(sync);
    if (is_vector_memory(row_of(instruction).format))
      set_cache_bits(instruction, !writes ? rules.load_bits : !reads ? rules.store_bits : rules.update_bits);

    // A sequentially consistent load must not pass an earlier such store, but has nothing of its own to publish.
    if (sync.is_release && writes)
      release(sync);
    else if (sync.is_release)
      drain(sync, sync.ordered, loads_and_stores);
    code_.ids.push_back(id);
    if (sync.is_acquire && reads) {
      drain(sync, sync.accessed, instruction.definition_count != 0 ? loads : stores);
      invalidate(sync);
    }
  }

  // Volatile accesses complete one by one, so that the world outside sees them in order.
  void expand_ordinary(mir::InstructionId id, const MemoryOperand& memory) {
    mir::Instruction& instruction = function_[id];
    bool writes = row_of(instruction).has(flag::store);
    bool is_volatile = memory.has(MemoryOperand::is_volatile);
    if (is_volatile)
      set_cache_bits(instruction, writes ? rules_.volatile_bits.store : rules_.volatile_bits.load);
    if (memory.has(MemoryOperand::non_temporal) && (!is_volatile || rules_.has_scope_field))
      set_cache_bits(instruction, writes ? rules_.non_temporal_bits.store : rules_.non_temporal_bits.load);

    // On gfx12 a plain store of system scope can overtake what is in flight.
    if (writes && rules_.has_scope_field &&
        (modifiers_of(instruction).cache & cache::scope_mask) == cache::scope_system)
      wait_for({Counter::load, Counter::store, Counter::sample, Counter::scalar});
    code_.ids.push_back(id);
    if (is_volatile && writes)
      wait_for({Counter::store});
    else if (is_volatile)
      wait_for({Counter::load, Counter::sample});
  }

  void release(const Synchronization& sync) {
    if (sync.ordered.global)
      add_control(rules_for(sync).write_back);
    drain(sync, sync.ordered, loads_and_stores);
  }

  void invalidate(const Synchronization& sync) {
    if (sync.ordered.global)
      for (CacheControl control : rules_for(sync).invalidations)
        add_control(control);
  }

  void drain(const Synchronization& sync, Spaces spaces, Operations operations) {
    Drain when = rules_for(sync).drain;
    llvm::SmallVector<Counter, 4> kinds;
    if (spaces.global && (when == Drain::always || (when == Drain::on_release && sync.is_release))) {
      if ((operations & loads) != 0)
        kinds.push_back(Counter::load);
      if ((operations & stores) != 0)
        kinds.push_back(Counter::store);
      // A sample is never atomic, so it matters only among the accesses that a release covers.
      if (operations == loads_and_stores && sync.is_release)
        kinds.push_back(Counter::sample);
    }
    // A wait for LDS also covers the loads into it, which are not in order with its other accesses.
    if (spaces.lds && (sync.crosses_spaces || (sync.is_release && has_lds_loads())) && sync.reach != Reach::wave)
      kinds.push_back(Counter::lds);
    wait_for(kinds);
  }

  bool has_lds_loads() {
    auto is_one = [&](mir::InstructionId id) { return function_[id].has(mir::machine) && loads_to_lds(function_[id]); };
    if (!has_lds_loads_)
      has_lds_loads_ = llvm::any_of(function_.blocks,
                                    [&](const mir::Block& block) { return llvm::any_of(block.instructions, is_one); });
    return *has_lds_loads_;
  }

  void wait_for(llvm::ArrayRef<Counter> kinds) {
    Wait wait;
    for (Counter kind : kinds)
      wait.require(shared_counter(chip_, kind), 0);
    add_wait(chip_, wait, code_, soft_wait);
  }

  void add_control(CacheControl control) {
    if (control.opcode != Opcode::s_nop)
      set_cache_bits(code_.add(control.opcode), control.bits);
  }

  // Adds to the bits that an intrinsic asked for. Of two scopes the wider wins.
  void set_cache_bits(mir::Instruction& instruction, unsigned bits) const {
    Modifiers modifiers = modifiers_of(instruction);
    unsigned old = modifiers.cache;
    unsigned hint = (bits & cache::hint_mask) != 0 ? bits & cache::hint_mask : old & cache::hint_mask;
    modifiers.cache =
        rules_.has_scope_field ? std::max(old & cache::scope_mask, bits & cache::scope_mask) | hint : old | bits;
    instruction.modifiers = modifiers.word();
  }

  mir::Function& function_;
  const Subtarget& subtarget_;
  const Chip& chip_;
  const CacheRules& rules_;
  CodeList code_;
  std::optional<bool> has_lds_loads_;
};

} // namespace

void apply_memory_model(mir::Function& function) {
  MemoryModel(function).run();
}

} // namespace lanec::amdgpu
