// Buffer instructions, untyped and typed (RDNA3 manual, chapter 9).
#include "amdgpu/sim/memory/buffer_resource.h"
#include "amdgpu/sim/memory/transfer.h"
#include "amdgpu/sim/timing.h"

namespace lanec::amdgpu::sim {
namespace {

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
      format_ = BufferResource::format_number(behaviour_of(from.chip), modifiers.format);
  }

  void run(Wave& wave) const override {
    ++wave.serial;
    auto resource = BufferResource::read(wave.dispatch.chip, &wave.scalars[resource_slot_]);
    Transfer transfer = transfer_;
    if (is_formatted_ && wave.exec() != 0)
      choose_format(resource, transfer);
    if (resource.base() - scratch_backing <= UINT32_MAX)
      run_in_scratch(wave, resource, transfer);
    else
      run_in_global_memory(wave, resource, transfer);
    report_residency(wave);
    wave.count(counter_, vector_memory_latency, transfer_.result);
  }

private:
  uint32_t offset(const Wave& wave, unsigned lane) const {
    return offset_ + (offset_row_ ? wave.vectors[*offset_row_][lane] : 0);
  }

  // A typed instruction names the format, and has no swizzle.
  void choose_format(const BufferResource& resource, Transfer& transfer) const {
    TexelFormat format = texel_format(resource.behaviour.resource_layout, format_.value_or(resource.format()));
    transfer.use_format(format, format_ ? Swizzle::identity(format) : Swizzle{uint16_t(resource.channel_selects())});
  }

  // The base and the scalar offset count the bytes of a whole wave; the other offsets count those of one lane.
  void run_in_scratch(Wave& wave, const BufferResource& resource, const Transfer& transfer) const {
    uint64_t wave_offset = resource.base() + wave.read(scalar_offset_) - scratch_backing - wave.scratch_wave_offset;
    if (wave.exec() != 0) {
      if (resource.swizzle_size() != 4 || !resource.adds_lane() || resource.index_stride() != wave.lanes || index_row_)
        fault("the buffer resource for scratch doesn't interleave the wave's lanes");
      if (wave_offset > UINT32_MAX || wave_offset % (uint64_t(4) * wave.lanes) != 0)
        fault("the scratch address is not in the wave's scratch, or not at the start of a row of lanes");
    }
    Places places;
    for_each_lane(wave.exec(), [&](unsigned lane) {
      places[lane] = scratch_place(wave, lane, uint32_t(wave_offset / wave.lanes + offset(wave, lane)), transfer);
    });
    perform_private(wave, transfer, wave.exec(), places);
  }

  // Returns the address, and how many of its bytes are in range. Each dword of an untyped access is checked alone.
  std::pair<uint64_t, unsigned> locate(const Wave& wave, const BufferResource& resource, const Transfer& transfer,
                                       unsigned lane) const {
    uint64_t index = (index_row_ ? wave.vectors[*index_row_][lane] : 0) + (resource.adds_lane() ? lane : 0);
    uint64_t start = offset(wave, lane);
    uint64_t scalar_offset = wave.read(scalar_offset_);
    bool is_indivisible = is_formatted_ || transfer.kind == Transfer::Kind::atomic;
    unsigned unit = is_indivisible ? transfer.size : std::min(transfer.size, 4U);
    unsigned valid = transfer.size;
    while (valid != 0 &&
           !resource.holds(index, index_row_.has_value(), start + valid - unit, start + valid, scalar_offset))
      valid -= unit;

    uint64_t within = index * resource.stride() + start;
    if (uint32_t element = resource.swizzle_size(); element != 0 && valid != 0) {
      if (start % element + transfer.size > element)
        fault_in_lane(lane, "the access crosses an element of a swizzled buffer");
      uint32_t group = resource.index_stride();
      within = (index / group * resource.stride() + start / element * element) * group + index % group * element +
               start % element;
    }
    return {resource.base() + scalar_offset + within, valid};
  }

  void run_in_global_memory(Wave& wave, const BufferResource& resource, const Transfer& transfer) const {
    std::array<std::pair<uint64_t, unsigned>, max_lanes> located;
    bool any_partial = false;
    for_each_lane(wave.exec(), [&](unsigned lane) {
      located[lane] = locate(wave, resource, transfer, lane);
      any_partial |= located[lane].second % transfer.size != 0;
    });
    Transfer part = transfer;
    part.size = any_partial ? 4 : transfer.size;
    for (unsigned done = 0; done < transfer.size; done += part.size, ++part.result_row, ++part.data_row) {
      GlobalPlacer placer(wave.dispatch.memory, part);
      Places places;
      for_each_lane(wave.exec(), [&](unsigned lane) {
        auto [address, valid] = located[lane];
        places[lane] = done < valid ? placer.place(lane, address + done) : nullptr;
      });
      perform_global(wave, part, wave.exec(), places);
      if (part.lds_target)
        part.lds_target->offset += part.size;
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
