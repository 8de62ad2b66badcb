// Scalar loads (RDNA4 manual, chapter 8). They may return in any order, so only a wait for zero completes them.
#include "amdgpu/sim/alu/bits.h"
#include "amdgpu/sim/memory/buffer_resource.h"
#include "amdgpu/sim/memory/weak_memory.h"
#include "amdgpu/sim/races/detector.h"
#include "amdgpu/sim/timing.h"

#include <llvm/Support/MathExtras.h>

namespace lanec::amdgpu::sim {
namespace {

class ScalarLoadStep final : public Step {
public:
  ScalarLoadStep(const Translation& from, const Transfer& transfer)
      : base_slot_(from.instruction.sources[0].code), scalar_offset_(from.scalar_source(1)),
        offset_(from.instruction.immediate), size_(transfer.size), sign_extends_(transfer.sign_extends),
        is_buffer_(from.name.starts_with("s_buffer")), result_slot_(from.scalar_result(0).slot),
        result_(transfer.result), counter_(counter_on(from.chip, Counter::scalar)), cache_bits_(transfer.cache_bits) {}

  void run(Wave& wave) const override {
    // The low bits of each part of the address are ignored.
    uint64_t aligned = -uint64_t(std::min(size_, 4U));
    uint64_t offset = (wave.read(scalar_offset_) & aligned) + (offset_ & aligned);
    if (int64_t(offset) < 0)
      fault("the offsets of a scalar load add up to less than zero");
    std::array<uint32_t, 16> loaded{};
    if (is_buffer_) {
      auto resource = BufferResource::read(wave.dispatch.chip, &wave.scalars[base_slot_]);
      uint64_t limit = uint64_t(std::max(resource.stride(), 1U)) * resource.records();
      if (offset < limit)
        read(wave, (resource.base() & aligned) + offset,
             std::min<uint64_t>(size_, (limit - offset + ~aligned) & aligned), loaded.data());
    } else {
      read(wave, (wave.pair(base_slot_) & aligned) + offset, size_, loaded.data());
    }
    if (sign_extends_)
      loaded[0] = extract_field(i32(loaded[0]), 0, size_ * 8);
    std::copy_n(loaded.begin(), (size_ + 3) / 4, &wave.scalars[result_slot_]);
    wave.count(counter_, scalar_load_latency, result_, /*in_order=*/false);
  }

private:
  // A compiler may widen a load past the end of a buffer, as far as the alignment of its address goes.
  void read(Wave& wave, uint64_t address, unsigned size, void* bytes) const {
    AddressSpace& memory = wave.dispatch.memory;
    uint64_t alignment = llvm::MinAlign(address, cache_line_size);
    uint8_t* place = memory.find(address, llvm::alignDown(size - 1, alignment) + 1, false);
    if (!place)
      fault(memory.explain(address, size, false));
    if (RaceDetector* races = wave.dispatch.races) [[unlikely]]
      races->observe(wave, RaceDetector::Space::global, {.size = size, .result = result_, .cache_bits = cache_bits_}, 1,
                     {place});
    if (wave.weak_memory)
      wave.weak_memory->load_scalar(wave, place, size, bytes);
    else
      std::memcpy(bytes, place, size);
  }

  unsigned base_slot_;
  ScalarSource scalar_offset_;
  int64_t offset_;
  unsigned size_;
  bool sign_extends_;
  bool is_buffer_;
  unsigned result_slot_;
  RegisterRange result_;
  Counter counter_;
  unsigned cache_bits_;
};

} // namespace

StepPointer translate_scalar_memory(const Translation& from) {
  if (from.info.format != Format::smem)
    return nullptr;
  std::optional<Transfer> transfer = describe_transfer(from, 0);
  return transfer ? std::make_unique<ScalarLoadStep>(from, *transfer) : nullptr;
}

} // namespace lanec::amdgpu::sim
