// Inserts the waits for memory results, each with the largest counts that are safe on every path.
//
// The state lists the registers that an operation in flight will write. Operations of one in-order counter complete in
// the order of their issue, so a result has arrived once no more than its `age`, the number of such operations issued
// since, are in flight. That holds whatever else shares the counter, as other operations only raise it. Scalar loads
// and flat accesses complete in any order: they make nothing older, and only a count of zero proves them done.
#include "amdgpu/codegen/final/counters.h"
#include "amdgpu/codegen/final/forward_rewrite.h"
#include "amdgpu/codegen/final/lds_loads.h"
#include "amdgpu/codegen/final/passes.h"

#include <bitset>

namespace lanec::amdgpu {
namespace {

// The regions of LDS follow the registers, as the destinations of the loads that bypass those.
constexpr mir::Register first_lds_region = register_code_count;
constexpr unsigned destination_count = first_lds_region + LdsRegions::count;

constexpr uint8_t bit(Counter counter) {
  return 1U << static_cast<unsigned>(counter);
}

// Beside a bit for each counter that may be above zero.
enum InFlight : uint8_t {
  samples = 1 << 5,       // they write their registers out of order with other loads
  scratch_stores = 1 << 6 // the wave must keep its resources until they are done
};

struct Result {
  mir::Register reg;
  Counter counter;
  bool in_order;
  uint8_t age; // zero unless in order

  auto key() const { return std::pair(reg, counter); }
  bool operator==(const Result&) const = default;
};

struct WaitState {
  llvm::SmallVector<Result, 8> results; // by key, between blocks
  uint8_t in_flight = 0;

  bool absorb(const WaitState& other) {
    bool grew = (other.in_flight & ~in_flight) != 0;
    in_flight |= other.in_flight;
    size_t known = results.size();
    size_t index = 0;
    for (const Result& result : other.results) {
      while (index < known && results[index].key() < result.key())
        ++index;
      if (index == known || results[index].key() != result.key()) {
        results.push_back(result);
        continue;
      }
      Result both{result.reg, result.counter, result.in_order && results[index].in_order,
                  std::min(result.age, results[index].age)};
      grew |= std::exchange(results[index], both) != both;
    }
    if (known != 0 && results.size() != known)
      sort();
    return grew || results.size() != known;
  }

  void sort() { std::ranges::sort(results, {}, &Result::key); }
};

struct WaitRules {
  bool loads_write_in_order = true; // a load may overwrite the destination of an earlier one
  bool can_free_vgprs = false;      // before the last stores have completed
};

constexpr WaitRules wait_rules[family_count] = {{}, {}, {}, {}, {true, true}, {false, true}};
constexpr int32_t message_free_vgprs = 3;

bool is_sample(const mir::Instruction& instruction) {
  const OpcodeInfo& row = row_of(instruction);
  return row.format == Format::mimg && (row.sources[2].exists() || row.has(flag::gather));
}

using RegisterSet = std::bitset<destination_count>;

// The last block that branches back to this one, if any.
mir::BlockId end_of_loop(const mir::Function& function, mir::BlockId header) {
  const mir::BlockList& predecessors = function[header].linear.predecessors;
  const auto* last = std::ranges::max_element(predecessors);
  return last != predecessors.end() && *last >= header ? *last : mir::BlockId();
}

// The registers that an innermost loop reads but doesn't load. Empty for any other block.
RegisterSet inputs_of_loop(const mir::Function& function, mir::BlockId header) {
  mir::BlockId end = end_of_loop(function, header);
  RegisterSet read;
  RegisterSet loaded;
  for (mir::BlockId block = header; end && block <= end; ++block.index) {
    if (block != header && end_of_loop(function, block))
      return {};
    for (mir::InstructionId id : function[block].instructions) {
      add_registers(read, function[id].sources());
      if (row_of(function[id]).has(flag::load))
        add_registers(loaded, function[id].definitions());
    }
  }
  return read & ~loaded;
}

class WaitInserter {
public:
  using State = WaitState;

  explicit WaitInserter(mir::Function& function)
      : function_(function), subtarget_(subtarget_of(function)), chip_(subtarget_.chip),
        rules_(row_for(chip_, wait_rules)), lds_regions_(function) {
    for (Counter counter : all_counters)
      largest_[counter] = largest_count(chip_, counter);
  }

  void enter(mir::BlockId block, const State& state, CodeList& code) {
    forget_results();
    block_ = block;
    state_ = state;
    for (const Result& result : state_.results)
      counters_of_[result.reg] |= bit(result.counter);
    if (block.index == 0 && !plan_of(function_).is_kernel) {
      add_entry_wait(chip_, code);
      resume_after_unknown_code();
    }
  }

  void visit(llvm::ArrayRef<mir::InstructionId> bundle, CodeList& code) {
    const mir::Instruction& first = function_[bundle.front()];
    if (first.has(soft_wait) && is_scalar_alu(row_of(first).format) && wait_of(chip_, first).is_needed())
      return require_if_in_flight(wait_of(chip_, first));
    for (mir::InstructionId id : bundle)
      require_operands(function_[id]);
    if (row_of(function_[bundle.back()]).has(flag::branch))
      require_loop_inputs(branch_target(function_[bundle.back()]));
    flush(code);
    if (is(first, Opcode::s_endpgm))
      free_vgprs_early(code);
    for (mir::InstructionId id : bundle) {
      code.ids.push_back(id);
      issue(function_[id]);
    }
    // The hardware requires that a wait for everything comes next.
    if (row_of(function_[bundle.back()]).has(flag::wave_sync))
      issue(code.add(Opcode::s_waitcnt, pack_wait_counts(chip_, {0, 0, 0})));
  }

  const State& leave(mir::BlockId successor, CodeList& code) {
    require_loop_inputs(successor);
    flush(code);
    state_.sort();
    return state_;
  }

private:
  Counter counter_for(Counter kind) const { return shared_counter(chip_, kind); }

  void require_if_in_flight(const Wait& wait) {
    for (Counter counter : all_counters)
      if ((state_.in_flight & bit(counter)) != 0)
        needed_.require(counter, wait.counts[counter]);
    if (wait.counts[Counter::lds] == 0)
      require_registers(first_lds_region, LdsRegions::count);
  }

  void require_registers(mir::Register first, unsigned count, uint8_t ignored_counters = 0) {
    uint8_t counters = 0;
    for (unsigned reg = first; reg < first + count; ++reg)
      counters |= counters_of_[reg];
    if (counters == 0)
      return;
    for (const Result& result : state_.results)
      if (result.reg >= first && result.reg < first + count &&
          !(result.in_order && (ignored_counters & bit(result.counter)) != 0))
        needed_.require(result.counter, result.age);
  }

  // Whether the instruction's results land after those of all earlier in-order loads.
  bool writes_after_loads(const mir::Instruction& instruction) const {
    const OpcodeInfo& row = row_of(instruction);
    return is_vector_memory(row.format) && row.format != Format::flat && rules_.loads_write_in_order &&
           !row.has(flag::partial) && !is_sample(instruction) && (state_.in_flight & samples) == 0;
  }

  void require_operands(const mir::Instruction& instruction) {
    if (is(instruction, Opcode::s_setpc_b64))
      require_idle_for_return();
    if (state_.results.empty())
      return;
    const OpcodeInfo& row = row_of(instruction);
    // A callee opens by waiting for everything, so its arguments and clobbers need no wait here.
    auto is_touched_now = [&](const mir::Operand& operand) {
      return operand.is_physical() && !(operand.has(mir::Operand::implicit) && row.has(flag::jump));
    };
    for (const mir::Operand& source : instruction.sources())
      if (is_touched_now(source))
        require_registers(source.reg, source.units);
    for (const mir::Operand& definition : instruction.definitions())
      if (is_touched_now(definition))
        require_registers(definition.reg, definition.units, writes_after_loads(instruction) ? bit(Counter::load) : 0);
    if (row.has(flag::reads_vcc))
      require_registers(reg::vcc.code, subtarget_.mask_registers());
    if (row.has(flag::reads_scc | flag::writes_scc))
      require_registers(reg::scc.code, 1);
    if (row.format == Format::ds || row.format == Format::flat)
      require_lds_regions(instruction);
  }

  void require_lds_regions(const mir::Instruction& access) {
    for (unsigned region = 0; region < LdsRegions::count; ++region)
      if (counters_of_[first_lds_region + region] != 0 && lds_regions_.may_touch(access, region))
        require_registers(first_lds_region + region, 1);
  }

  // Inside the loop, the wait for such a result would also stall every later round on the loop's own accesses.
  void require_loop_inputs(mir::BlockId successor) {
    if (state_.results.empty() || successor <= block_ || !function_.blocks.contains(successor))
      return;
    if (std::exchange(loop_header_, successor) != successor)
      loop_inputs_ = inputs_of_loop(function_, successor);
    for (const Result& result : state_.results)
      if (loop_inputs_[result.reg])
        needed_.require(result.counter, result.age);
  }

  void require_idle_for_return() {
    for (Counter counter : all_counters)
      if (counter != Counter::store && (state_.in_flight & bit(counter)) != 0)
        needed_.require(counter, 0);
  }

  void flush(CodeList& code) {
    if (!needed_.is_needed())
      return;
    add_wait(chip_, needed_, code);
    complete(std::exchange(needed_, {}));
  }

  void complete(const Wait& wait) {
    llvm::erase_if(state_.results, [&](const Result& result) {
      bool has_arrived = wait.counts[result.counter] <= result.age;
      if (has_arrived)
        counters_of_[result.reg] &= ~bit(result.counter);
      return has_arrived;
    });
    for (Counter counter : all_counters)
      if (wait.counts[counter] == 0)
        state_.in_flight &= ~(bit(counter) | (counter == counter_for(Counter::sample) ? samples : 0) |
                              (counter == counter_for(Counter::store) ? scratch_stores : 0));
  }

  void forget_results() {
    for (const Result& result : state_.results)
      counters_of_[result.reg] = 0;
    state_.results.clear();
  }

  // By the calling convention, only stores can be in flight once a function has begun or a call has returned.
  void resume_after_unknown_code() {
    forget_results();
    state_.in_flight = chip_.has_store_counter ? bit(Counter::store) | scratch_stores : 0;
  }

  void issue(const mir::Instruction& instruction) {
    const OpcodeInfo& row = row_of(instruction);
    if (is_vector_alu(row.format))
      return;
    if (is_vector_memory(row.format))
      issue_vector_memory(instruction);
    else if (row.format == Format::ds)
      start(instruction, Counter::lds, modifiers_of(instruction).gds == 0 && !row.has(flag::wave_sync));
    else if (row.format == Format::smem)
      start(instruction, Counter::scalar, false);
    else
      issue_scalar(instruction);
  }

  void issue_scalar(const mir::Instruction& instruction) {
    switch (machine_opcode(instruction)) {
    case Opcode::s_swappc_b64: return resume_after_unknown_code();
    case Opcode::s_barrier_leave:
    case Opcode::s_barrier_signal_isfirst: expect(reg::scc.code, counter_for(Counter::scalar), false); [[fallthrough]];
    case Opcode::s_get_barrier_state:
    case Opcode::s_sendmsg:
    case Opcode::s_sendmsghalt:
    case Opcode::s_sendmsg_rtn_b32:
    case Opcode::s_sendmsg_rtn_b64: return start(instruction, Counter::scalar, false);
    default:
      if (instruction.definition_count == 0 && row_of(instruction).has(flag::has_immediate))
        complete(wait_of(chip_, instruction));
    }
  }

  void issue_vector_memory(const mir::Instruction& instruction) {
    const OpcodeInfo& row = row_of(instruction);
    if (!row.has(flag::load | flag::store))
      return issue_cache_control(instruction);
    bool returns = instruction.definition_count != 0 || !row.has(flag::store);
    bool is_flat = row.format == Format::flat;
    start(instruction, is_sample(instruction) ? Counter::sample : returns ? Counter::load : Counter::store, !is_flat);
    if (is_flat)
      start(instruction, Counter::lds, false);
    if (loads_to_lds(instruction))
      expect(first_lds_region + lds_regions_.written_by(instruction), Counter::load, true);
    if (is_sample(instruction))
      state_.in_flight |= samples;
    if (!returns && (is_flat || row.format == Format::scratch))
      state_.in_flight |= scratch_stores;
  }

  // A release must see its write-back complete. The invalidations of gfx9 to gfx11 aren't waited for.
  void issue_cache_control(const mir::Instruction& instruction) {
    switch (machine_opcode(instruction)) {
    case Opcode::buffer_wbl2:
    case Opcode::global_wb:
    case Opcode::global_wbinv: return start(instruction, Counter::store, false);
    case Opcode::global_inv: return start(instruction, Counter::load, false);
    default: break;
    }
  }

  void start(const mir::Instruction& instruction, Counter kind, bool in_order) {
    Counter counter = counter_for(kind);
    state_.in_flight |= bit(counter);
    if (in_order)
      for (Result& result : state_.results)
        result.age += result.counter == counter && result.in_order && result.age < largest_[counter] ? 1 : 0;
    for (const mir::Operand& definition : instruction.definitions())
      for (unsigned unit = 0; unit < definition.units; ++unit)
        expect(definition.reg + unit, counter, in_order);
  }

  void expect(mir::Register reg, Counter counter, bool in_order) {
    if ((counters_of_[reg] & bit(counter)) != 0)
      llvm::erase_if(state_.results, [&](const Result& result) { return result.key() == std::pair(reg, counter); });
    counters_of_[reg] |= bit(counter);
    state_.results.push_back({reg, counter, in_order, 0});
  }

  // A wave that ends with stores in flight holds its VGPRs until they complete, unless it gives them up. That helps
  // only where VGPRs limit the number of waves. The hardware needs an instruction between a store and the message.
  void free_vgprs_early(CodeList& code) {
    if (!rules_.can_free_vgprs || subtarget_.optimization_level == 0 || !state_.results.empty() ||
        (state_.in_flight & (bit(Counter::store) | scratch_stores)) != bit(Counter::store))
      return;
    if (!vgpr_count_)
      vgpr_count_ = count_vgprs(function_);
    const VectorFile& file = chip_.vgprs(subtarget_.wave_size);
    if (llvm::alignTo(*vgpr_count_, file.allocation_granule) * chip_.max_waves_per_simd <= file.size)
      return;
    code.add(Opcode::s_nop);
    code.add(Opcode::s_sendmsg, message_free_vgprs);
  }

  const mir::Function& function_;
  const Subtarget& subtarget_;
  const Chip& chip_;
  const WaitRules& rules_;
  LdsRegions lds_regions_;
  PerCounter<uint8_t> largest_{};
  std::optional<unsigned> vgpr_count_;
  mir::BlockId loop_header_; // the block last asked about
  RegisterSet loop_inputs_;

  mir::BlockId block_;
  State state_;
  std::array<uint8_t, destination_count> counters_of_{}; // an index of state_.results: each register's counters
  Wait needed_;                                          // before the next instruction
};

} // namespace

void insert_waits(mir::Function& function) {
  require_final_phase(function);
  WaitInserter inserter(function);
  rewrite_forward(function, inserter);
}

} // namespace lanec::amdgpu
