// The queues of the weak-memory model, and what each family's cache bits mean.
#include "amdgpu/sim/memory/weak_memory.h"

#include <llvm/Support/xxhash.h>

namespace lanec::amdgpu::sim {
namespace {

constexpr unsigned units_per_cluster = 4;
constexpr unsigned unit_count = 2 * units_per_cluster;

enum class SecondLevel : uint8_t { coherent, writes_through, writes_back };

// An access goes past a cache if it has one of these bits.
struct Bypass {
  unsigned first = 0;
  unsigned second = 0;
};

struct CacheRules {
  SecondLevel second_level;
  Bypass load;
  Bypass store;
  // Where it is missing, atomics go past every cache.
  std::optional<Bypass> atomic;
};

const CacheRules& rules_of(const Chip& chip) {
  using namespace cache;
  using enum SecondLevel;
  static constexpr std::array<CacheRules, family_count> families{{
      {coherent, {glc}},                            // gfx9
      {coherent, {glc}},                            // gfx90a
      {writes_back, {sc1, sc1}, {sc1, sc1}},        // gfx942, with an L2 for each group of compute units
      {writes_through, {glc, dlc}},                 // gfx10
      {writes_through, {glc, glc}},                 // gfx11
      {coherent, {scope_mask}, {}, {{scope_mask}}}, // gfx12
  }};
  return families[unsigned(chip.family)];
}

unsigned bypassed_levels(const Dispatch& dispatch, const Transfer& transfer, bool spreads_workgroups) {
  const CacheRules& rules = rules_of(dispatch.chip);
  using enum Transfer::Kind;
  std::optional<Bypass> bypass = transfer.kind == load    ? rules.load
                                 : transfer.kind == store ? rules.store
                                                          : rules.atomic;
  if (!bypass)
    return 2;
  // gfx942's sc0 asks for workgroup scope, which the first level has unless the workgroup is split.
  unsigned first =
      bypass->first | (rules.second_level == SecondLevel::writes_back && spreads_workgroups ? cache::sc0 : 0);
  return (transfer.cache_bits & first) == 0 ? 0 : (transfer.cache_bits & bypass->second) == 0 ? 1 : 2;
}

// Calls `visit(place, size, done)` for the part of an access in each line.
template <typename Visit>
void for_each_line(uint8_t* place, unsigned size, Visit visit) {
  for (unsigned done = 0, part = 0; done < size; done += part) {
    part =
        std::min<unsigned>(size - done, cache_line_size - reinterpret_cast<uintptr_t>(place + done) % cache_line_size);
    visit(place + done, part, done);
  }
}

void read_through(Cache& cache, uint8_t* place, unsigned size, void* bytes, unsigned bypassed) {
  for_each_line(place, size, [&](uint8_t* part, unsigned part_size, unsigned done) {
    cache.read(part, part_size, static_cast<uint8_t*>(bytes) + done, bypassed);
  });
}

void write_through(Cache& cache, uint8_t* place, unsigned size, const void* bytes, unsigned bypassed) {
  for_each_line(place, size, [&](uint8_t* part, unsigned part_size, unsigned done) {
    cache.write(part, part_size, static_cast<const uint8_t*>(bytes) + done, bypassed);
  });
}

bool overlap(RegisterRange a, RegisterRange b) {
  return a.count != 0 && b.count != 0 && (a.contains(b.first) || b.contains(a.first));
}

} // namespace

WeakMemory::WeakMemory(const Dispatch& dispatch, uint64_t seed)
    : dispatch_(dispatch), seed_(seed), random_(seed),
      spreads_workgroups_(dispatch.field(dispatch.chip.has_workgroup_processors
                                             ? descriptor_field::workgroup_processor_mode
                                             : descriptor_field::tg_split) != 0) {
  SecondLevel kind = rules_of(dispatch.chip).second_level;
  for (unsigned index = 0; index < unit_count; ++index) {
    if (kind != SecondLevel::coherent && index % units_per_cluster == 0)
      second_level_.emplace_back(nullptr, kind == SecondLevel::writes_back);
    Cache* second = second_level_.empty() ? nullptr : &second_level_.back();
    units_.push_back({second, Cache(second), Cache(second)});
  }
}

WeakMemory::Unit& WeakMemory::unit_of(const Wave& wave) {
  auto key = std::bit_cast<std::array<uint8_t, 16>>(std::array{seed_, wave.group.number});
  uint64_t placement = llvm::xxh3_64bits(key);
  return units_[placement % unit_count ^ (spreads_workgroups_ && has_lane(placement >> 32, wave.index))];
}

// A compute unit keeps its accesses to the same bytes in order, and a wave its loads into the same register.
bool WeakMemory::Request::must_follow(const Request& earlier) const {
  if (!transfer || !earlier.transfer)
    return !transfer;
  return (bounds.first < earlier.bounds.second && earlier.bounds.first < bounds.second) ||
         (wave == earlier.wave && overlap(transfer->result, earlier.transfer->result));
}

// The turn ends, so that other waves can see the access happen out of order before a wait forces it.
WeakMemory::Request& WeakMemory::enqueue(Request request) {
  request.number = requests_issued_++;
  request.patience = random(2) == 0 ? 1 : 1U << random(9);
  request.wave->state = Wave::State::yielding;
  return unit_of(*request.wave).queue.emplace_back(std::move(request));
}

void WeakMemory::issue(Wave& wave, Counter counter, const Transfer& transfer, LaneMask lanes, const Places& places) {
  Request& request = enqueue({&wave, wave.serial, counter, transfer, lanes});
  for_each_lane(lanes, [&](unsigned lane) {
    request.places[lane] = places[lane];
    if (transfer.writes())
      request.data[lane] = transfer.read_data(wave, lane);
    if (auto place = reinterpret_cast<uintptr_t>(places[lane]))
      request.bounds = {std::min(request.bounds.first, place), std::max(request.bounds.second, place + transfer.size)};
  });
  // Where its data go depends on the wave's present state.
  if (transfer.needs_all_lanes())
    perform_where(unit_of(wave), [number = request.number](const Request& other) { return other.number == number; });
}

void WeakMemory::issue_write_back(Wave& wave) {
  enqueue({&wave, wave.serial, Counter::load});
}

void WeakMemory::invalidate(const Wave& wave, Level level) {
  Unit& unit = unit_of(wave);
  if (Cache* cache = std::array{&unit.scalar, &unit.first, unit.second}[unsigned(level)])
    cache->invalidate([&] { return random(8) != 0; });
}

void WeakMemory::load_scalar(const Wave& wave, const uint8_t* place, unsigned size, void* bytes) {
  read_through(unit_of(wave).scalar, const_cast<uint8_t*>(place), size, bytes, 0);
}

void WeakMemory::perform(Unit& unit, const Request& request) const {
  if (!request.transfer) {
    if (unit.second)
      unit.second->write_back();
    return;
  }
  const Transfer& transfer = *request.transfer;
  unsigned bypassed = bypassed_levels(dispatch_, transfer, spreads_workgroups_);
  std::array<LaneData, max_lanes> loaded;
  for_each_lane(request.lanes, [&](unsigned lane) {
    LaneData& old = loaded[lane] = {};
    uint8_t* place = request.places[lane];
    if (place && transfer.kind != Transfer::Kind::store)
      read_through(unit.first, place, transfer.size, old.data(), bypassed);
    if (place && transfer.writes()) {
      bool is_atomic = transfer.kind == Transfer::Kind::atomic;
      LaneData data = is_atomic ? transfer.updated(*request.wave, old, request.data[lane]) : request.data[lane];
      write_through(unit.first, place, transfer.size, data.data(), bypassed);
    }
    if (transfer.returns() && !transfer.needs_all_lanes())
      transfer.write_result(*request.wave, lane, old);
  });
  if (transfer.needs_all_lanes())
    transfer.deliver(*request.wave, request.lanes, loaded);
}

// Performs the chosen requests, and those that they must follow, oldest first.
template <typename Predicate>
void WeakMemory::perform_where(Unit& unit, Predicate is_due) {
  llvm::SmallVector<const Request*> due;
  for (Request& request : llvm::reverse(unit.queue)) {
    request.is_due =
        is_due(request) || llvm::any_of(due, [&](const Request* later) { return later->must_follow(request); });
    if (request.is_due)
      due.push_back(&request);
  }
  for (const Request* request : llvm::reverse(due))
    perform(unit, *request);
  unit.queue.remove_if([](const Request& request) { return request.is_due; });
}

void WeakMemory::let_time_pass() {
  Unit& unit = units_[random(unit_count)];
  perform_where(unit, [&](const Request& request) { return random(request.patience) == 0; });
}

// Where loads and stores share a counter, a compute unit completes them in one order. The memory model leans on that:
// a workgroup's release has no wait, and yet a later release by another of its waves covers the stores.
void WeakMemory::finish(const Wave& wave, Counter counter, uint64_t serial) {
  Unit& unit = unit_of(wave);
  auto first_left = llvm::find_if(unit.queue, [&](const Request& r) { return r.wave == &wave && r.serial > serial; });
  uint64_t group_limit = first_left == unit.queue.end() ? UINT64_MAX : first_left->number;
  bool covers_group = !dispatch_.chip.has_store_counter && counter == Counter::load;
  perform_where(unit, [&](const Request& request) {
    if (covers_group)
      return &request.wave->group == &wave.group && request.number < group_limit;
    return request.wave == &wave && request.counter == counter && request.serial <= serial;
  });
}

void WeakMemory::finish_writers(const Wave& wave, RegisterRange registers) {
  perform_where(unit_of(wave), [&](const Request& request) {
    return request.wave == &wave && request.transfer && overlap(request.transfer->result, registers);
  });
}

void WeakMemory::write_back_everything() {
  for (Cache& cache : second_level_)
    cache.write_back();
}

} // namespace lanec::amdgpu::sim
