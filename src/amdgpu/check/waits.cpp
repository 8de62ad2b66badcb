// Finds registers that are touched while a load may still write them.
//
// Each such register is kept with its counter and its age: the fewest operations, on any path, that have followed the
// load and must complete after it. A wait for N proves complete what has age N or more, and a wait for zero everything.
#include "amdgpu/check/checks.h"
#include "amdgpu/check/counters.h"
#include "amdgpu/check/dataflow.h"
#include "amdgpu/isa/wait_counts.h"

#include <bitset>

namespace lanec::amdgpu::check {
namespace {

using enum Opcode;

// Loads down one path write their registers in the order of issue. `unordered` is none.
enum class Path : uint8_t { unordered, memory, sampler, lds };

// An instruction's turn on one counter.
struct Event {
  Counter counter;
  bool in_order;
  Path path = Path::unordered;
};
using Events = llvm::SmallVector<Event, 2>;

Events vector_memory_events(const Chip& chip, const Step& step) {
  bool samples = step.samples();
  bool stores = (step.has(flag::store) && step.results.empty()) || step.is(global_wb, global_wbinv, buffer_wbl2);
  // Before gfx12 the manuals don't say that an invalidation counts.
  if (!stores && !samples && !step.has(flag::load | flag::store) && step.results.empty() && !step.is(global_inv))
    return {};
  Counter counter = stores && chip.has_store_counter     ? Counter::store
                    : samples && chip.has_split_counters ? Counter::sample
                                                         : Counter::load;
  // gfx12 counts in order, but may write the registers out of order (RDNA4 manual, 5.7.1).
  Path path = chip.has_split_counters ? Path::unordered : samples ? Path::sampler : Path::memory;
  if (step.unit != Unit::flat)
    return {{counter, true, path}};
  // From gfx10, each half of a flat access keeps its place on its counter (RDNA4 manual, 5.7.1.3).
  bool in_order = chip.family >= Family::gfx10;
  return {{counter, in_order, path}, {Counter::lds, in_order}};
}

Events events_of(const Chip& chip, const Step& step) {
  if (step.is_vmem())
    return vector_memory_events(chip, step);
  if (step.unit == Unit::lds && (step.instruction.modifiers.gds || step.has(flag::wave_sync) || step.is(ds_nop)))
    return {{Counter::lds, false}};
  if (step.unit == Unit::lds)
    return {{Counter::lds, true, Path::lds}};
  if (step.unit == Unit::scalar_memory || step.is(s_sendmsg_rtn_b32, s_sendmsg_rtn_b64, s_get_barrier_state))
    return {{chip.has_split_counters ? Counter::scalar : Counter::lds, false}};
  return {};
}

// The hardware stalls rather than let a counter pass this.
unsigned capacity(const Chip& chip, Counter counter) {
  return counter == Counter::lds ? max_wait_counts(chip).lgkm : max_wait_counts(chip).vm;
}

const char* name_of(const Chip& chip, Counter counter) {
  constexpr const char* split[] = {"loadcnt", "dscnt", "expcnt", "storecnt", "samplecnt", "bvhcnt", "kmcnt"};
  constexpr const char* joint[] = {"vmcnt", "lgkmcnt", "expcnt", "vscnt", "vmcnt", "vmcnt", "lgkmcnt"};
  return (chip.has_split_counters ? split : joint)[static_cast<unsigned>(counter)];
}

struct Pending {
  Operand destination;
  Event event;
  uint8_t age;
  const Step* load;

  uint32_t key() const {
    return destination.code << 8 | unsigned(event.counter) << 4 | unsigned(event.path) << 1 | unsigned(event.in_order);
  }
};

class LoadsInFlight {
public:
  // By the calling convention a caller doesn't wait, so any register of a function may be a load's destination.
  explicit LoadsInFlight(const Routine& routine) {
    using enum Counter;
    if (routine.is_kernel())
      return;
    for (Counter counter : {load, lds, exports, sample, ray, scalar})
      inherited_[unsigned(counter)] = counter <= exports || routine.chip.has_split_counters;
  }

  bool join(const LoadsInFlight& other) {
    maybe_pending_ |= other.maybe_pending_;
    bool changed = join_bits(inherited_, other.inherited_);
    return join_youngest(pending_, other.pending_) || changed;
  }

  void pass(const Routine& routine, const Step& step, Report* report) {
    if (Limits limits(routine.chip, step); limits.waits())
      return retire(limits);
    Events events = events_of(routine.chip, step);
    check_inherited(routine, step, report);
    check_registers(routine, step, events, report);
    if (step.transfer == Transfer::return_to_caller && report && !pending_.empty())
      complain(routine, step, pending_.front(), "the caller gets", *report);
    if (step.transfer == Transfer::call)
      pending_.clear();
    for (Event event : events)
      issue(routine.chip, step, event);
  }

private:
  void retire(const Limits& limits) {
    std::erase_if(pending_, [&](const Pending& load) { return load.age >= limits[load.event.counter]; });
    for (unsigned counter = 0; counter < counter_count; ++counter)
      if (limits[Counter(counter)] == 0)
        inherited_.reset(counter);
    if (pending_.empty())
      maybe_pending_.reset();
  }

  void issue(const Chip& chip, const Step& step, Event event) {
    if (event.in_order) {
      for (Pending& load : pending_)
        load.age += load.event.in_order && load.event.counter == event.counter;
      unsigned full = capacity(chip, event.counter);
      std::erase_if(pending_,
                    [&](const Pending& load) { return load.event.counter == event.counter && load.age >= full; });
    }
    for (Access result : step.results)
      for (unsigned index = 0; index < result.count; ++index) {
        pending_.push_back({result.first + index, event, 0, &step});
        maybe_pending_.set(result.begin() + index);
      }
  }

  void check_inherited(const Routine& routine, const Step& step, Report* report) {
    if (inherited_.none() || (step.sources.empty() && step.results.empty()))
      return;
    unsigned counter = std::countr_zero(inherited_.to_ulong());
    if (report)
      report->add(routine, step, Topic::wait,
                  llvm::Twine("the caller's loads may be in flight: a function must first wait for ") +
                      name_of(routine.chip, Counter(counter)) + "(0)");
    inherited_.reset();
  }

  bool may_be_pending(Access access) const {
    for (unsigned code = access.begin(); code < access.end(); ++code)
      if (maybe_pending_[code])
        return true;
    return false;
  }

  // A fault is reported once: afterwards its load counts as complete.
  void check_registers(const Routine& routine, const Step& step, const Events& events, Report* report) {
    auto is_suspect = [&](Access access) { return may_be_pending(access); };
    if (llvm::none_of(step.sources, is_suspect) && llvm::none_of(step.results, is_suspect))
      return;
    Path path = events.size() == 1 ? events.front().path : Path::unordered;
    std::erase_if(pending_, [&](const Pending& load) {
      bool reads = step.reads({load.destination});
      if (!reads && !step.writes({load.destination}))
        return false;
      if (report && (reads || path == Path::unordered || path != load.event.path))
        complain(routine, step, load, reads ? "reads" : "overwrites", *std::exchange(report, nullptr));
      return true;
    });
  }

  static void complain(const Routine& routine, const Step& step, const Pending& load, const char* action,
                       Report& report) {
    report.add(routine, step, Topic::wait,
               llvm::Twine(action) + " " + register_text(routine.chip, load.destination) + " before " +
                   step_text(routine, *load.load) + " has written it: that needs " +
                   name_of(routine.chip, load.event.counter) + "(" + llvm::Twine(unsigned(load.age)) + ")");
  }

  std::vector<Pending> pending_;
  std::bitset<Operand::first_agpr + 256> maybe_pending_; // spares most instructions a search
  std::bitset<counter_count> inherited_;
};

} // namespace

void check_waits(const Routine& routine, Report& report) {
  follow_paths(routine, LoadsInFlight(routine), report);
}

} // namespace lanec::amdgpu::check
