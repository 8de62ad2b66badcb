// A short cut for packed half-precision sums and products in the usual mode. It does both halves of every lane in one
// loop of single-precision arithmetic, where the general way makes two passes in double precision.
#include "amdgpu/sim/alu/operation.h"

namespace lanec::amdgpu::sim {
namespace {

constexpr u32 two_ones = 0x3c003c00, two_negative_zeros = 0x80008000;

// A source with its halves chosen and their signs set.
struct PairSource {
  PairSource(u32 constant) : place{.scalar = {constant}} {}
  PairSource(const OperationSource& low, const OperationSource& high)
      : place(low), low_shift(low.field.shift), high_shift(high.field.shift),
        signs(pack_halves(low.negates << 15, high.negates << 15)) {}

  u32 arrange(u32 bits) const { return pack_halves(bits >> low_shift, bits >> high_shift) ^ signs; }

  OperationSource place;
  unsigned low_shift = 0;
  unsigned high_shift = 16;
  u32 signs = 0;
};

// The product of two halves is exact. The sum is rounded to odd, after which rounding to half is as if done once.
[[gnu::always_inline]] inline _Float16 multiply_add(float a, float b, float c) {
  float product = a * b;
  float sum = product + c;
  float part = sum - product;
  float error = (product - (sum - part)) + (c - part);
  u32 is_inexact = error < 0 || error > 0;
  u32 was_rounded_away = is_inexact & (to_bits(error) ^ to_bits(sum)) >> 31;
  return _Float16(from_bits<float>((to_bits(sum) - was_rounded_away) | is_inexact));
}

class PackedHalvesStep final : public Step {
public:
  PackedHalvesStep(const std::array<PairSource, 3>& sources, unsigned result_row, StepPointer general)
      : sources_(sources), result_row_(result_row), general_(std::move(general)) {}

  LANEC_WIDE_VECTORS void run(Wave& wave) const override {
    if (!wave.mode.is_plain(16))
      return general_->run(wave);
    for (unsigned first = 0; first < wave.lanes; first += lanes_per_block) {
      Halves a = read(sources_[0], wave, first), b = read(sources_[1], wave, first), c = read(sources_[2], wave, first);
      for (size_t index = 0; index < a.size(); ++index)
        a[index] = multiply_add(a[index], b[index], c[index]);
      auto results = std::bit_cast<Pairs>(a);
      auto active = u32(wave.exec() >> first);
      u32* target = &wave.vectors[result_row_][first];
      for (size_t lane = 0; lane < lanes_per_block; ++lane)
        target[lane] ^= (target[lane] ^ results[lane]) & (active & lane_bits[lane] ? ~0U : 0);
    }
  }

private:
  using Pairs = std::array<u32, lanes_per_block>;
  using Halves = std::array<_Float16, size_t(2) * lanes_per_block>;

  [[gnu::always_inline]] static Halves read(const PairSource& source, const Wave& wave, unsigned first) {
    Pairs pairs;
    if (source.place.is_vector)
      std::transform(&wave.vectors[source.place.row][first], &wave.vectors[source.place.row][first] + lanes_per_block,
                     pairs.begin(), [&](u32 bits) { return source.arrange(bits); });
    else
      pairs.fill(source.arrange(wave.read(source.place.scalar)));
    return std::bit_cast<Halves>(pairs);
  }

  std::array<PairSource, 3> sources_;
  unsigned result_row_;
  StepPointer general_;
};

} // namespace

StepPointer make_packed_step(const Translation& from, const Operation& low, const Operation& high) {
  using enum Opcode;
  StepPointer general = make_operation_step(low, high);
  Opcode opcode = from.instruction.opcode;
  if (!llvm::is_contained({v_pk_add_f16, v_pk_mul_f16, v_pk_fma_f16}, opcode) || low.clamps || !host_has_wide_vectors())
    return general;
  auto source = [&](unsigned index) { return PairSource(low.sources[index], high.sources[index]); };
  std::array sources{source(0), opcode == v_pk_add_f16 ? two_ones : source(1),
                     opcode == v_pk_mul_f16 ? two_negative_zeros : source(from.info.source_count - 1)};
  return std::make_unique<PackedHalvesStep>(sources, from.result_row(), std::move(general));
}

} // namespace lanec::amdgpu::sim
