// gfx950's conversions with a scale, between 32-bit or 16-bit floats and those of a byte or less (CDNA4 manual, 7.3).
// Their names are v_cvt_scalef32_[sr_][pk_|pk32_|2xpk16_]RESULT_SOURCE.
#include "amdgpu/sim/alu/small_floats.h"
#include "amdgpu/sim/items.h"
#include "amdgpu/sim/step.h"

namespace lanec::amdgpu::sim {
namespace {

constexpr unsigned max_elements = 32;

// A source in vector registers, or the same in all lanes.
class Source {
public:
  Source() = default;
  Source(const Translation& from, unsigned index)
      : negates_(has_lane(from.instruction.modifiers.neg, index)),
        takes_absolute_(has_lane(from.instruction.modifiers.abs, index)) {
    if (from.instruction.sources[index].is_vector_register())
      row_ = from.source_row(index);
    else
      scalar_ = from.scalar_source(index);
  }

  u32 item(const Wave& wave, unsigned lane, unsigned item, unsigned width) const {
    if (row_)
      return read_item(&wave.vectors[*row_], lane, item, width);
    return wave.read(scalar_) >> item * width % 64 & first_lanes(width);
  }

  double modified(double value) const { return (takes_absolute_ ? std::abs(value) : value) * (negates_ ? -1 : 1); }

private:
  std::optional<unsigned> row_;
  ScalarSource scalar_;
  bool negates_ = false;
  bool takes_absolute_ = false;
};

// Without a small format it is single precision.
struct ElementFormat {
  unsigned width() const { return small ? small->width() : 32; }

  double decode(u32 bits, Mode mode) const {
    if (small)
      return small->decode(bits);
    return mode.flushes_sources(32) ? flushed(from_bits<float>(bits)) : from_bits<float>(bits);
  }

  u32 encode(double value, Mode mode, std::optional<u32> random) const {
    if (!small)
      return to_bits(float(value));
    bool saturates = mode.saturates() && (width() <= 8 || !is_infinite(value));
    return small->encode(value, saturates, random);
  }

  const SmallFloat* small = nullptr;
};

class ScaledConversionStep final : public Step {
public:
  ScaledConversionStep(const Translation& from, llvm::StringRef name) : result_row_(from.result_row()) {
    bool is_stochastic = name.consume_front("sr_");
    bool interleaves = name.consume_front("2xpk16_");
    count_ = interleaves || name.consume_front("pk32_") ? max_elements : name.consume_front("pk_") ? 2 : 1;
    result_ = {find_small_float(name.split('_').first, false)};
    source_ = {find_small_float(name.split('_').second, false)};
    has_two_sources_ = interleaves || (count_ == 2 && !source_.small && !is_stochastic);

    unsigned next = 0;
    values_[0] = Source(from, next++);
    if (has_two_sources_)
      values_[1] = Source(from, next++);
    if (is_stochastic)
      seed_ = Source(from, next++);
    scale_ = Source(from, next);

    // Where the source or the result is a byte, two bits of op_sel choose it, and one where it is half a register.
    unsigned op_sel = from.instruction.modifiers.op_sel;
    unsigned source_bits = count_ * source_.width();
    unsigned result_bits = count_ * result_.width();
    first_source_ = count_ * (source_bits == 8 ? op_sel & 3 : source_bits == 16 ? op_sel & 1 : 0);
    first_result_ = count_ * (result_bits == 8 ? op_sel >> 2 : result_bits == 16 ? op_sel >> 3 : 0);
  }

  void run(Wave& wave) const override {
    for_each_lane(wave.exec(), [&](unsigned lane) {
      std::array<u32, max_elements> results = convert(wave, lane);
      for (unsigned index = 0; index < count_; ++index)
        write_item(&wave.vectors[result_row_], lane, first_result_ + index, result_.width(), results[index]);
    });
  }

private:
  // Narrowing divides by the scale, and widening multiplies.
  std::array<u32, max_elements> convert(const Wave& wave, unsigned lane) const {
    double scale = scale_factor(biased_exponent(from_bits<float>(scale_.item(wave, lane, 0, 32))));
    double factor = result_.width() < source_.width() ? 1 / scale : scale;
    std::optional<u32> random = seed_ ? std::optional(seed_->item(wave, lane, 0, 32)) : std::nullopt;
    std::array<u32, max_elements> results{};
    for (unsigned index = 0; index < count_; ++index) {
      const Source& source = values_[has_two_sources_ ? index % 2 : 0];
      u32 bits = source.item(wave, lane, first_source_ + (index >> has_two_sources_), source_.width());
      results[index] = result_.encode(source.modified(source_.decode(bits, wave.mode)) * factor, wave.mode, random);
      if (random)
        random = next_random(*random);
    }
    return results;
  }

  unsigned result_row_;
  unsigned count_ = 1;
  bool has_two_sources_ = false;
  ElementFormat result_, source_;
  std::array<Source, 2> values_;
  std::optional<Source> seed_;
  Source scale_;
  unsigned first_source_ = 0;
  unsigned first_result_ = 0;
};

} // namespace

StepPointer translate_scaled_conversion(const Translation& from) {
  llvm::StringRef name = from.name;
  return name.consume_front("v_cvt_scalef32_") ? std::make_unique<ScaledConversionStep>(from, name) : nullptr;
}

} // namespace lanec::amdgpu::sim
