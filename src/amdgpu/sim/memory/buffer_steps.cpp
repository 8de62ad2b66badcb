// Buffer instructions, untyped and typed (RDNA3 manual, chapter 9).
#include "amdgpu/sim/memory/buffer_resource.h"
#include "amdgpu/sim/memory/transfer.h"
#include "amdgpu/sim/timing.h"

namespace lanec::amdgpu::sim {
namespace {

// How many 32-bit integer or float components the format has, or zero if it has other ones.
unsigned dword_components(ResourceLayout layout, unsigned format) {
  // For one to four components: gfx9's data format, or the first of the three numbers for uint, sint and float.
  constexpr std::array<std::array<unsigned, 4>, 3> numbers{{{4, 11, 13, 14}, {20, 62, 72, 75}, {20, 48, 58, 61}}};
  for (auto [index, number] : llvm::enumerate(numbers[unsigned(layout)])) {
    bool matches = layout == ResourceLayout::gfx9
                       ? format % 16 == number && llvm::is_contained({4U, 5U, 7U}, format / 16)
                       : format - number < 3;
    if (matches)
      return index + 1;
  }
  return 0;
}

class BufferStep final : public VectorMemoryStep {
public:
  BufferStep(const Translation& from, const Transfer& transfer)
      : VectorMemoryStep(from.chip, transfer), resource_slot_(from.instruction.sources[1].code),
        scalar_offset_(from.scalar_source(2)), offset_(from.instruction.immediate),
        is_formatted_(from.name.contains("_format_")) {
    const Modifiers& modifiers = from.instruction.modifiers;
    if (modifiers.idxen)
      index_row_ = from.source_row(0);
    if (modifiers.offen)
      offset_row_ = from.source_row(0) + modifiers.idxen;
    if (from.info.format == Format::mtbuf)
      format_ = unsigned(modifiers.format);
  }

  void run(Wave& wave) const override {
    ++wave.serial;
    auto resource = BufferResource::read(wave.dispatch.chip, &wave.scalars[resource_slot_]);
    if (is_formatted_ && wave.exec() != 0)
      check_format(resource);
    if (resource.base() - scratch_backing <= UINT32_MAX)
      run_in_scratch(wave, resource);
    else
      run_in_global_memory(wave, resource);
    wave.count(counter_, vector_memory_latency, transfer_.result);
  }

private:
  uint32_t offset(const Wave& wave, unsigned lane) const {
    return offset_ + (offset_row_ ? wave.vectors[*offset_row_][lane] : 0);
  }

  void check_format(const BufferResource& resource) const {
    unsigned components = dword_components(resource.behaviour.resource_layout, format_.value_or(resource.format()));
    bool fits = transfer_.writes() ? components * 4 == transfer_.size : components * 4 >= transfer_.size;
    uint32_t used_selects = first_lanes(3 * transfer_.size / 4);
    if (!fits || (!format_ && ((resource.channel_selects() ^ 0xfac) & used_selects) != 0))
      fault("the simulator has only formats with a 32-bit component for each register, in order");
  }

  // The base and the scalar offset count the bytes of a whole wave; the other offsets count those of one lane.
  void run_in_scratch(Wave& wave, const BufferResource& resource) const {
    uint64_t wave_offset = resource.base() + wave.read(scalar_offset_) - scratch_backing - wave.scratch_wave_offset;
    if (wave.exec() != 0) {
      if (resource.swizzle_size() != 4 || !resource.adds_lane() || resource.index_stride() != wave.lanes || index_row_)
        fault("the buffer resource for scratch doesn't interleave the wave's lanes");
      if (wave_offset > UINT32_MAX || wave_offset % (uint64_t(4) * wave.lanes) != 0)
        fault("the scratch address is not in the wave's scratch, or not at the start of a row of lanes");
    }
    Places places;
    for_each_lane(wave.exec(), [&](unsigned lane) {
      places[lane] = scratch_place(wave, lane, uint32_t(wave_offset / wave.lanes + offset(wave, lane)), transfer_);
    });
    perform_private(wave, wave.exec(), places);
  }

  // Returns the address, and how many of its bytes are in range. Each dword of an untyped access is checked alone.
  std::pair<uint64_t, unsigned> locate(const Wave& wave, const BufferResource& resource, unsigned lane) const {
    uint64_t index = (index_row_ ? wave.vectors[*index_row_][lane] : 0) + (resource.adds_lane() ? lane : 0);
    uint64_t start = offset(wave, lane);
    uint64_t scalar_offset = wave.read(scalar_offset_);
    bool is_indivisible = is_formatted_ || transfer_.kind == Transfer::Kind::atomic;
    unsigned unit = is_indivisible ? transfer_.size : std::min(transfer_.size, 4U);
    unsigned valid = transfer_.size;
    while (valid != 0 &&
           !resource.holds(index, index_row_.has_value(), start + valid - unit, start + valid, scalar_offset))
      valid -= unit;

    uint64_t within = index * resource.stride() + start;
    if (uint32_t element = resource.swizzle_size(); element != 0 && valid != 0) {
      if (start % element + transfer_.size > element)
        fault_in_lane(lane, "the access crosses an element of a swizzled buffer");
      uint32_t group = resource.index_stride();
      within = (index / group * resource.stride() + start / element * element) * group + index % group * element +
               start % element;
    }
    return {resource.base() + scalar_offset + within, valid};
  }

  void run_in_global_memory(Wave& wave, const BufferResource& resource) const {
    std::array<std::pair<uint64_t, unsigned>, max_lanes> located;
    bool any_partial = false;
    for_each_lane(wave.exec(), [&](unsigned lane) {
      located[lane] = locate(wave, resource, lane);
      any_partial |= located[lane].second % transfer_.size != 0;
    });
    Transfer part = transfer_;
    part.size = any_partial ? 4 : transfer_.size;
    for (unsigned done = 0; done < transfer_.size; done += part.size, ++part.result_row, ++part.data_row) {
      GlobalPlacer placer(wave.dispatch.memory, part);
      Places places;
      for_each_lane(wave.exec(), [&](unsigned lane) {
        auto [address, valid] = located[lane];
        places[lane] = done < valid ? placer.place(lane, address + done) : nullptr;
      });
      perform_global(wave, part, wave.exec(), places);
    }
  }

  unsigned resource_slot_;
  ScalarSource scalar_offset_;
  uint32_t offset_;
  bool is_formatted_;
  std::optional<unsigned> index_row_;
  std::optional<unsigned> offset_row_;
  std::optional<unsigned> format_; // of a typed instruction; others take the resource's
};

} // namespace

StepPointer translate_buffer(const Translation& from) {
  if (from.info.format != Format::mubuf && from.info.format != Format::mtbuf)
    return nullptr;
  std::optional<Transfer> transfer = describe_transfer(from, 3);
  return transfer ? std::make_unique<BufferStep>(from, *transfer) : nullptr;
}

} // namespace lanec::amdgpu::sim
