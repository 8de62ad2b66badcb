// Moves data between registers and places in memory.
#include "amdgpu/sim/memory/transfer.h"

#include "amdgpu/sim/alu/bits.h"
#include "amdgpu/sim/behaviour.h"
#include "amdgpu/sim/items.h"
#include "amdgpu/sim/memory/weak_memory.h"
#include "amdgpu/sim/races/detector.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace lanec::amdgpu::sim {
namespace {

template <unsigned dwords>
void load_dwords(Row* rows, LaneMask lanes, const Places& places) {
  static constexpr std::array<uint8_t, 16> zeros{};
  for_each_lane(lanes, [&](unsigned lane) {
    const uint8_t* place = places[lane] ? places[lane] : zeros.data();
    for (size_t dword = 0; dword < dwords; ++dword)
      std::memcpy(&rows[dword][lane], place + 4 * dword, 4);
  });
}

template <unsigned dwords>
void store_dwords(const Row* rows, LaneMask lanes, const Places& places) {
  for_each_lane(lanes, [&](unsigned lane) {
    for (size_t dword = 0; places[lane] && dword < dwords; ++dword)
      std::memcpy(places[lane] + 4 * dword, &rows[dword][lane], 4);
  });
}

// Looks for a word such as `u8`, `b128` or `xyz` in the opcode's name.
void read_size(llvm::StringRef name, Transfer& transfer) {
  for (llvm::StringRef word : llvm::split(name, '_')) {
    if (word == "d16")
      transfer.part = Transfer::Part::low_half;
    else if (word == "hi")
      transfer.part = Transfer::Part::high_half;
    else if (llvm::StringRef("xyzw").starts_with(word))
      std::tie(transfer.size, transfer.channels.mask) = std::pair(4 * word.size(), first_lanes(word.size()));
    else if (unsigned bits = 0; !word.drop_front().getAsInteger(10, bits))
      std::tie(transfer.size, transfer.sign_extends) = std::pair(bits / 8, word.front() == 'i');
  }
  transfer.channels.width = transfer.part == Transfer::Part::whole ? 32 : 16;
  transfer.channels.first_item = transfer.part == Transfer::Part::high_half;
}

// The LDS instructions are named as in ds_read_b64_tr_b16 (CDNA4 manual, 11.4). The global ones load eight items for
// each lane (RDNA4 manual, 11.6.2).
void read_transposition(const Translation& from, Transfer& transfer) {
  if (from.info.format == Format::ds) {
    unsigned item_width = 0;
    from.name.rsplit("_tr_b").second.getAsInteger(10, item_width);
    transfer.transposition = {item_width, 16};
    transfer.size = 4 * transfer.result.count;
  } else {
    transfer.transposition = {transfer.size, 8, from.dispatch.wave_size == 64};
  }
}

void transpose(const Transfer& transfer, Wave& wave, LaneMask lanes, const std::array<LaneData, max_lanes>& loaded) {
  auto [width, group, spreads] = *transfer.transposition;
  std::array<Row, 4> rows;
  for_each_lane(lanes, [&](unsigned lane) {
    for (auto [row, word] : llvm::zip(rows, loaded[lane]))
      row[lane] = word;
  });
  unsigned items = transfer.size * 8 / width;
  unsigned kept = items >> spreads;
  for_each_lane(lanes, [&](unsigned lane) {
    for (unsigned item = 0; item < items; ++item) {
      unsigned place = item * group + lane % group;
      write_item(&wave.vectors[transfer.result_row], lane + item / kept * 32, item % kept, width,
                 read_item(rows.data(), lane - lane % group + place / items, place % items, width));
    }
  });
}

// The bytes hold garbage until a wait on the load's counter makes the data land.
void send_to_lds(const Transfer& transfer, Wave& wave, LaneMask lanes, const std::array<LaneData, max_lanes>& loaded) {
  Transfer write{.kind = Transfer::Kind::store, .size = std::max(transfer.size, 4U)};
  if (transfer.format)
    write.size = 4;
  uint32_t start = (wave.m0() & (std::bit_ceil(wave.dispatch.chip.lds_size) - 1)) + transfer.lds_target->offset;
  wave.land_lds_stores();
  for_each_lane(lanes, [&](unsigned lane) {
    LaneData data = loaded[lane];
    if (transfer.format)
      data = transfer.swizzle.apply(transfer.format->decode(data), *transfer.format);
    else if (transfer.sign_extends)
      data[0] = extract_field(i32(data[0]), 0, transfer.size * 8);
    uint8_t* place = lds_place(wave, lane, start + lane * transfer.lds_target->stride, write);
    fill_with_garbage(place, write.size, wave.serial + lane);
    wave.loads_into_lds.push_back({wave.serial, place, data, write.size});
    if (RaceDetector* races = wave.dispatch.races) [[unlikely]]
      races->observe_load_into_lds(wave, lane, wave.loads_into_lds.back());
  });
}

void read_atomic(const Translation& from, unsigned data_index, Transfer& transfer) {
  llvm::SmallVector<llvm::StringRef> words(llvm::drop_begin(llvm::split(from.name, '_')));
  llvm::erase_if(words, [](llvm::StringRef word) {
    return word == "atomic" || word == "rtn" || word == "2addr" || word == "stride64";
  });
  transfer.atomic = find_atomic(llvm::join(words, "_"));
  transfer.size = transfer.atomic.size;
  if (from.info.format == Format::ds) {
    transfer.second_row = from.has_source(2) ? from.source_row(2) : transfer.data_row;
  } else {
    bool has_second = from.source_size(data_index) * 4 > transfer.size;
    transfer.second_row = transfer.data_row + (has_second ? transfer.size / 4 : 0);
    if (from.name.ends_with("add_f32") || from.name.ends_with("add_f64"))
      transfer.flushes_denormals = transfer.size == 4 && behaviour_of(from.chip).float_atomic_add_flushes;
  }
}

uint8_t* place_within(llvm::MutableArrayRef<uint8_t> bytes, const char* space, unsigned lane, uint64_t address,
                      const Transfer& transfer) {
  if (address > bytes.size() || bytes.size() - address < transfer.size) [[unlikely]]
    fault_in_lane(lane,
                  llvm::formatv("{0} of {1} bytes at {2:x} is outside the {3} bytes of {4}",
                                transfer.writes() ? "write" : "read", transfer.size, address, bytes.size(), space));
  transfer.check_alignment(lane, address);
  return bytes.data() + address;
}

} // namespace

Transfer describe_registers(const Translation& from, unsigned data_index) {
  const Modifiers& modifiers = from.instruction.modifiers;
  using enum Transfer::Kind;
  Transfer transfer;
  transfer.kind = from.info.has(flag::atomic) ? atomic : from.info.has(flag::store) ? store : load;
  transfer.result = from.result_registers();
  transfer.result_row = from.has_result() ? from.result_row() : 0;
  transfer.data_row = transfer.writes() ? from.source_row(data_index) : 0;
  transfer.channels.keeps_other_half = !from.dispatch.may_have_sramecc();
  transfer.channels.repeats_first = behaviour_of(from.chip).stores_repeat_first_channel;
  transfer.cache_bits = modifiers.cache;
  transfer.reports_residency = modifiers.tfe && transfer.returns();
  return transfer;
}

std::optional<Transfer> describe_transfer(const Translation& from, unsigned data_index) {
  const Modifiers& modifiers = from.instruction.modifiers;
  if (!from.info.has(flag::load | flag::store) || modifiers.gds)
    return std::nullopt;
  Transfer transfer = describe_registers(from, data_index);
  if (transfer.kind == Transfer::Kind::atomic)
    read_atomic(from, data_index, transfer);
  else
    read_size(from.name, transfer);
  if (from.info.has(flag::transposes))
    read_transposition(from, transfer);
  // CDNA4 manual, 9.1.9.
  if (from.info.has(flag::to_lds) || modifiers.lds)
    transfer.lds_target = {uint32_t(from.instruction.immediate), transfer.size > 4 ? 16U : 4U};
  return transfer.size != 0 ? std::optional(transfer) : std::nullopt;
}

void Transfer::use_format(TexelFormat texel_format, Swizzle texel_swizzle) {
  format = texel_format;
  swizzle = texel_swizzle;
  size = texel_format.size();
}

LaneMask Transfer::addressing_lanes(const Wave& wave) const {
  if (!transposition || wave.exec() == 0)
    return wave.exec();
  if (wave.exec() != wave.all_lanes)
    fault("a load that transposes needs every lane to be active");
  return first_lanes(transposition->spreads ? 32 : wave.lanes);
}

void Transfer::deliver(Wave& wave, LaneMask lanes, const std::array<LaneData, max_lanes>& loaded) const {
  (lds_target ? send_to_lds : transpose)(*this, wave, lanes, loaded);
}

void Transfer::check_alignment(unsigned lane, uint64_t address) const {
  if (kind == Kind::atomic && address % size != 0) [[unlikely]]
    fault_in_lane(lane, "the atomic's address " + hex(address) + " is misaligned");
}

LaneData Transfer::read_data(const Wave& wave, unsigned lane) const {
  if (format)
    return format->encode(swizzle.undo(channels.read(&wave.vectors[data_row], lane, *format)));
  LaneData data{};
  for (unsigned dword = 0; dword * 4 < size; ++dword) {
    data[dword] = wave.vectors[data_row + dword][lane];
    if (kind == Kind::atomic)
      data[2 + dword] = wave.vectors[second_row + dword][lane];
  }
  if (part == Part::high_half)
    data[0] >>= 16;
  return data;
}

LaneData Transfer::updated(const Wave& wave, const LaneData& old, const LaneData& data) const {
  auto operands = std::bit_cast<std::array<uint64_t, 2>>(data);
  uint64_t value = atomic.update({old[0] | uint64_t(old[1]) << 32, operands[0], operands[1],
                                  flushes_denormals.value_or(wave.mode.flushes_sources(size * 8))});
  return {uint32_t(value), uint32_t(value >> 32)};
}

void Transfer::write_result(Wave& wave, unsigned lane, const LaneData& loaded) const {
  if (format)
    return channels.write(&wave.vectors[result_row], lane, *format, swizzle.apply(format->decode(loaded), *format));
  uint32_t& first = wave.vectors[result_row][lane];
  uint32_t value = sign_extends ? extract_field(i32(loaded[0]), 0, size * 8) : loaded[0];
  uint32_t other = channels.keeps_other_half ? first : 0;
  first = part == Part::whole      ? value
          : part == Part::low_half ? pack_halves(value, other >> 16)
                                   : pack_halves(other, value);
  for (unsigned dword = 1; dword * 4 < size; ++dword)
    wave.vectors[result_row + dword][lane] = loaded[dword];
}

void Transfer::perform(Wave& wave, LaneMask lanes, const Places& places) const {
  static constexpr std::array loads{load_dwords<1>, load_dwords<2>, load_dwords<3>, load_dwords<4>};
  static constexpr std::array stores{store_dwords<1>, store_dwords<2>, store_dwords<3>, store_dwords<4>};
  if (needs_all_lanes()) {
    std::array<LaneData, max_lanes> loaded{};
    for_each_lane(lanes, [&](unsigned lane) {
      std::copy_n(places[lane], places[lane] ? size : 0, reinterpret_cast<uint8_t*>(&loaded[lane]));
    });
    return deliver(wave, lanes, loaded);
  }
  if (kind == Kind::load && size >= 4 && !format)
    return loads[size / 4 - 1](&wave.vectors[result_row], lanes, places);
  if (kind == Kind::store && size >= 4 && !format)
    return stores[size / 4 - 1](&wave.vectors[data_row], lanes, places);
  for_each_lane(lanes, [&](unsigned lane) {
    LaneData old{};
    if (uint8_t* place = places[lane]) {
      std::memcpy(old.data(), place, size);
      if (writes()) {
        LaneData data = read_data(wave, lane);
        std::memcpy(place, (kind == Kind::atomic ? updated(wave, old, data) : data).data(), size);
      }
    }
    if (returns())
      write_result(wave, lane, old);
  });
}

uint8_t* lds_place(Wave& wave, unsigned lane, uint64_t address, const Transfer& transfer) {
  return place_within(wave.group.lds, "LDS", lane, address, transfer);
}

uint8_t* scratch_place(Wave& wave, unsigned lane, uint64_t address, const Transfer& transfer) {
  size_t size = wave.dispatch.scratch_size;
  const char* space = wave.dispatch.has_dynamic_stack ? "scratch; a larger --stack-size may help" : "scratch";
  return place_within({wave.scratch.data() + lane * size, size}, space, lane, address, transfer);
}

uint8_t* GlobalPlacer::place_slowly(unsigned lane, uint64_t address) {
  uint8_t* place = memory_.find(address, transfer_.size, transfer_.writes());
  if (!place)
    fault_in_lane(lane, memory_.explain(address, transfer_.size, transfer_.writes()));
  transfer_.check_alignment(lane, address);
  Region& region = *memory_.nearest(address);
  if (transfer_.kind == Transfer::Kind::load || (transfer_.kind == Transfer::Kind::store && region.is_writable(0))) {
    base_ = region.base();
    limit_ = region.size() - transfer_.size + 1;
    host_ = region.data();
  }
  return place;
}

VectorMemoryStep::VectorMemoryStep(const Chip& chip, const Transfer& transfer)
    : transfer_(transfer),
      counter_(counter_on(chip, transfer.returns() || transfer.lds_target ? Counter::load : Counter::store)) {
  ordered_by = counter_;
}

void VectorMemoryStep::perform_global(Wave& wave, const Transfer& part, LaneMask lanes, const Places& places) const {
  if (RaceDetector* races = wave.dispatch.races) [[unlikely]]
    races->observe(wave, RaceDetector::Space::global, part, lanes, places);
  if (wave.weak_memory)
    wave.weak_memory->issue(wave, counter_, part, lanes, places);
  else
    part.perform(wave, lanes, places);
}

void VectorMemoryStep::perform_private(Wave& wave, const Transfer& part, LaneMask lanes, const Places& places) const {
  finish_earlier_loads(wave);
  part.perform(wave, lanes, places);
}

void VectorMemoryStep::finish_earlier_loads(Wave& wave) const {
  if (wave.weak_memory)
    wave.weak_memory->finish_writers(wave, transfer_.result);
}

void VectorMemoryStep::report_residency(Wave& wave) const {
  if (transfer_.reports_residency)
    for_each_lane(wave.exec(),
                  [&](unsigned lane) { wave.vectors[transfer_.result_row + transfer_.result.count - 1][lane] = 0; });
}

} // namespace lanec::amdgpu::sim
