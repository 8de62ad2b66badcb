// Follows the waves' accesses and synchronization, and describes the races.
#include "amdgpu/sim/races/detector.h"

#include "amdgpu/sim/program.h"

#include <llvm/Support/FormatVariadic.h>

#include <cstring>

namespace lanec::amdgpu::sim {
namespace {

// The cache bits that atomic loads and stores have (AMDGPUUsage, "Memory Model").
struct AtomicBits {
  unsigned load;
  unsigned store;
};

constexpr std::array<AtomicBits, family_count> atomic_bits{{
    {cache::glc, 0},                                    // gfx9
    {cache::glc, 0},                                    // gfx90a
    {cache::sc0 | cache::sc1, cache::sc0 | cache::sc1}, // gfx942
    {cache::glc, 0},                                    // gfx10
    {cache::glc, 0},                                    // gfx11
    {cache::scope_mask, cache::scope_mask},             // gfx12
}};

// The bytes of an access that lie in one dword.
struct Piece {
  uintptr_t dword;
  unsigned first; // in the dword
  unsigned size;
  unsigned done; // bytes of the access before these

  uint8_t bytes() const { return first_lanes(size) << first; }
};

template <typename Visit>
void for_each_piece(const uint8_t* place, unsigned size, Visit visit) {
  for (unsigned done = 0; place && done < size;) {
    auto start = reinterpret_cast<uintptr_t>(place + done);
    unsigned first = start % 4;
    Piece piece{start - first, first, std::min(size - done, 4 - first), done};
    visit(piece);
    done += piece.size;
  }
}

SharedClock share(const Clock& clock) {
  return llvm::makeIntrusiveRefCnt<Clock>(clock);
}

Extent unflatten(uint64_t number, const Extent& size) {
  return {uint32_t(number % size[0]), uint32_t(number / size[0] % size[1]), uint32_t(number / size[0] / size[1])};
}

} // namespace

void RaceDetector::start_group(const Workgroup& group) {
  GroupState& state = groups_[&group];
  state.clocks.assign(group.waves.size(), share({}));
  state.lds = {};
}

void RaceDetector::pass_barrier(const Workgroup& group) {
  auto& clocks = groups_[&group].clocks;
  Clock joined;
  joined.learn({time_, uint32_t(group.number), Moment::every_wave});
  for (const SharedClock& clock : clocks)
    joined.learn(*clock);
  llvm::fill(clocks, share(joined));
}

void RaceDetector::synchronize_globally(const Wave& wave) {
  wave_sync_clock_.learn(*clock_of(wave));
  wave_sync_clock_.learn({time_, uint32_t(wave.group.number), uint8_t(wave.index)});
  clock_of(wave) = share(wave_sync_clock_);
}

AccessKind RaceDetector::classify(Space space, const Transfer& transfer) const {
  using enum AccessKind;
  if (transfer.kind == Transfer::Kind::atomic)
    return transfer.second_row != transfer.data_row ? compare_and_swap : atomic;
  if (space == Space::lds)
    return transfer.writes() ? write : read;
  const AtomicBits& bits = atomic_bits[unsigned(dispatch_.chip.family)];
  if (!transfer.writes())
    return (transfer.cache_bits & bits.load) != 0 ? coherent_read : read;
  if (bits.store == 0)
    return ambiguous_write;
  return (transfer.cache_bits & bits.store) != 0 ? coherent_write : write;
}

Access RaceDetector::begin_access(const Wave& wave, AccessKind kind) {
  return {.released = releases(kind) ? clock_of(wave) : nullptr,
          .time = ++time_,
          .group = uint32_t(wave.group.number),
          .address = uint32_t(wave.current_pc - dispatch_.image_base),
          .wave = uint8_t(wave.index),
          .kind = kind};
}

void RaceDetector::observe(const Wave& wave, Space space, const Transfer& transfer, LaneMask lanes,
                           const Places& places) {
  Access access = begin_access(wave, classify(space, transfer));
  SharedClock acquired;
  if (acquires(access.kind)) {
    Clock clock = *clock_of(wave);
    ShadowMemory& shadow = shadow_of(wave, space);
    for_each_lane(lanes, [&](unsigned lane) {
      for_each_piece(places[lane], transfer.size,
                     [&](const Piece& piece) { shadow.at(piece.dword).acquire(piece.bytes(), clock); });
    });
    acquired = share(clock);
  }
  // An atomic passes on what those before it have released, even if its own wave doesn't get to see the value.
  if (is_atomic(access.kind))
    access.released = acquired;
  bool is_store = transfer.kind == Transfer::Kind::store;
  for_each_lane(lanes, [&](unsigned lane) {
    LaneData data = is_store ? transfer.read_data(wave, lane) : LaneData{};
    access.lane = lane;
    record(wave, space, access, places[lane], transfer.size, is_store ? &data : nullptr);
  });
  if (acquired && transfer.returns())
    clock_of(wave) = acquired;
}

void RaceDetector::observe_load_into_lds(const Wave& wave, unsigned lane, const LateStore& store) {
  Access access = begin_access(wave, AccessKind::write);
  access.lane = lane;
  record(wave, Space::lds, access, store.place, store.size, &store.data);
}

void RaceDetector::record(const Wave& wave, Space space, Access access, const uint8_t* place, unsigned size,
                          const LaneData* data) {
  ShadowMemory& shadow = shadow_of(wave, space);
  const Clock& clock = *clock_of(wave);
  for_each_piece(place, size, [&](const Piece& piece) {
    access.bytes = piece.bytes();
    if (data) {
      std::memcpy(&access.value, reinterpret_cast<const uint8_t*>(data) + piece.done, piece.size);
      access.value <<= 8 * piece.first;
    }
    History& history = shadow.at(piece.dword);
    if (access.kind == AccessKind::compare_and_swap)
      if (const Access* load = history.load_just_before(access))
        guessing_loads_.insert(load->address);
    history.add(access, clock, [&](const Access& earlier, uint8_t bytes) {
      report(wave, space, piece.dword + std::countr_zero(bytes), earlier, access);
    });
  });
}

void RaceDetector::report(const Wave& wave, Space space, uintptr_t place, const Access& earlier, const Access& later) {
  if (!reported_.insert(std::minmax(earlier.address, later.address)).second)
    return;
  Race race{describe_place(wave, space, place), {describe(earlier), describe(later)}};
  if (is_read(earlier.kind) && is_atomic(later.kind))
    held_back_.emplace_back(earlier.address, std::move(race));
  else if (is_atomic(earlier.kind) && is_read(later.kind))
    held_back_.emplace_back(later.address, std::move(race));
  else
    dispatch_.launch.report_race(race);
}

void RaceDetector::finish() const {
  for (const auto& [load, race] : held_back_)
    if (!guessing_loads_.contains(load))
      dispatch_.launch.report_race(race);
}

std::string RaceDetector::describe_place(const Wave& wave, Space space, uintptr_t place) const {
  auto offset_from = [&](const uint8_t* start) { return place - reinterpret_cast<uintptr_t>(start); };
  if (space == Space::lds)
    return llvm::formatv("byte {0} of LDS", offset_from(wave.group.lds.data()));
  for (Region& region : dispatch_.memory.regions())
    if (offset_from(region.data()) < region.size())
      return llvm::formatv("byte {0} of {1}", offset_from(region.data()), region.name());
  return "the bytes after a buffer"; // which only a widened scalar load reaches
}

Race::Side RaceDetector::describe(const Access& access) const {
  const Launch& launch = dispatch_.launch;
  Extent group = unflatten(access.group, dispatch_.group_count);
  Extent size;
  for (unsigned axis = 0; axis < 3; ++axis)
    size[axis] = std::min(launch.local_size[axis], launch.global_size[axis] - group[axis] * launch.local_size[axis]);
  Extent item = unflatten(access.wave * dispatch_.wave_size + access.lane, size);
  const char* action = is_atomic(access.kind) ? "atomic" : is_read(access.kind) ? "read" : "write";
  return {llvm::formatv("{0} by work-item {1:$[,]} (wave {2}) of workgroup {3:$[,]}: {4}", action,
                        llvm::iterator_range(item), unsigned(access.wave), llvm::iterator_range(group),
                        program_.describe(dispatch_.image_base + access.address)),
          access.address};
}

} // namespace lanec::amdgpu::sim
