// Runs an operation in three stages: gather the sources into rows, call the lane loop, and write the active lanes.
// Each modifier is a pass over a row of its own, so the lane loops know none of them.
#include "amdgpu/sim/alu/operation.h"

#include <cfenv>

namespace lanec::amdgpu::sim {
namespace {

// A value in every lane. Only 64-bit values use the second row.
using Rows = std::array<Row, 2>;

struct Outcome {
  Rows rows;
  LaneMask active;
  LaneMask flags;
};

// Round to nearest, denormals kept, and overflows infinite.
constexpr uint32_t float_mode_mask = 0xff | Mode::fp16_overflow;
constexpr uint32_t plain_float_mode = 0xf0;

// The lane count is a constant, which lets the compiler unroll and vectorize every pass.
template <unsigned lanes>
class Runner {
public:
  [[gnu::always_inline]] static void compute(const Operation& operation, const Wave& wave, Outcome& outcome) {
    const LaneFunction& function = operation.function;
    bool has_odd_mode = operation.has_floats && (wave.mode.bits & float_mode_mask) != plain_float_mode;
    outcome.active = operation.is_scalar ? 1 : wave.exec();
    std::array<Rows, max_lane_sources> copies;
    LaneInputs inputs;
    inputs.lane_count = operation.is_scalar ? lanes_per_block : lanes;
    inputs.context = {0, operation.clamps, wave.mode.saturates(), nan_rule(operation, wave.mode), function.variant};
    for (unsigned index = 0; index < function.source_count; ++index) {
      const OperationSource& source = operation.sources[index];
      LaneType type = function.sources[index];
      bool is_plain = !source.is_modified && !has_odd_mode && !operation.shuffle;
      if (type.width == 1) {
        inputs.flags = wave.read(source.scalar) & outcome.active;
      } else if (source.is_vector && is_plain) {
        inputs.low[index] = wave.vectors[source.row].data();
        inputs.high[index] = inputs.low[index] + max_lanes;
      } else {
        copy_source(source, type, wave, copies[index]);
        if (index == 0 && operation.shuffle)
          shuffle(*operation.shuffle, type, copies[index], outcome.active);
        if (!is_plain)
          modify(source, type, wave.mode, copies[index]);
        inputs.low[index] = copies[index][0].data();
        inputs.high[index] = copies[index][1].data();
      }
    }

    unsigned rounding = has_odd_mode ? wave.mode.rounding(operation.rounding_width) : 0;
    if (rounding != 0) [[unlikely]]
      std::fesetround(std::array{FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}[rounding]);
    outcome.flags = function.loop(inputs, outcome.rows[0].data(), outcome.rows[1].data()) & outcome.active;
    if (has_odd_mode && wave.mode.saturates() && function.result.is_float && function.result.width == 16)
      saturate_halves(function, inputs, outcome.rows[0]);
    if (function.result.is_float && (has_odd_mode || operation.clamps))
      finish_floats(operation, wave.mode, outcome.rows);
    if (rounding != 0) [[unlikely]]
      std::fesetround(FE_TONEAREST);
  }

  [[gnu::always_inline]] static void commit(const Operation& operation, Outcome& outcome, Wave& wave) {
    const OperationResult& result = operation.result;
    if (result.row) {
      Row* target = &wave.vectors[*result.row];
      if (result.field.width != 32)
        place_field(result, target[0], outcome.rows[0]);
      write_active(outcome.rows[0], outcome.active, target[0]);
      if (operation.function.result.width == 64)
        write_active(outcome.rows[1], outcome.active, target[1]);
    } else if (result.scalar) {
      wave.write(*result.scalar, outcome.rows[0][0]);
    }
    for (ScalarDestination destination : operation.flag_results)
      wave.write(destination, outcome.flags);
  }

private:
  static NanRule nan_rule(const Operation& operation, Mode mode) {
    if (!operation.has_ieee_mode)
      return NanRule::number_wins;
    return mode.bits & Mode::ieee ? NanRule::signaling_wins : NanRule::pass;
  }

  template <typename Change>
  [[gnu::always_inline]] static void change_each(Row& row, Change change) {
    for (unsigned lane = 0; lane < lanes; ++lane)
      row[lane] = change(row[lane]);
  }

  // Calls `change` with each lane's value as a Half, a float or a double.
  template <typename Change>
  [[gnu::always_inline]] static void change_floats(Rows& rows, unsigned width, Change change) {
    if (width == 16)
      return change_each(rows[0], [&](u32 bits) { return to_bits(change(from_bits<Half>(bits))); });
    if (width == 32)
      return change_each(rows[0], [&](u32 bits) { return to_bits(change(from_bits<float>(bits))); });
    for (unsigned lane = 0; lane < lanes; ++lane) {
      u64 bits = to_bits(change(from_bits<double>(rows[0][lane] | u64(rows[1][lane]) << 32)));
      rows[0][lane] = u32(bits);
      rows[1][lane] = u32(bits >> 32);
    }
  }

  [[gnu::always_inline]] static void copy_source(const OperationSource& source, LaneType type, const Wave& wave,
                                                 Rows& copy) {
    for (unsigned half = 0; half < (type.width == 64 ? 2 : 1); ++half) {
      if (source.is_vector)
        std::memcpy(&copy[half], &wave.vectors[source.row + half], lanes * sizeof(u32));
      else
        std::fill_n(copy[half].begin(), lanes, u32(wave.read(source.scalar) >> 32 * half));
    }
  }

  static void shuffle(const LaneShuffle& how, LaneType type, Rows& rows, LaneMask& active) {
    const Rows before = rows;
    LaneMask readable = how.fetches_inactive ? ~LaneMask(0) : active;
    for (unsigned lane = 0; lane < lanes; ++lane) {
      unsigned from = how.source_lane[lane];
      bool has_source = from != LaneShuffle::no_lane && has_lane(readable, from);
      for (unsigned half = 0; half < (type.width == 64 ? 2 : 1); ++half)
        rows[half][lane] = has_source ? before[half][from] : 0;
      if (!has_source && !how.reads_zero)
        active &= ~(LaneMask(1) << lane);
    }
    active &= how.enabled;
  }

  [[gnu::always_inline]] static void modify(const OperationSource& source, LaneType type, Mode mode, Rows& rows) {
    if (BitField field = source.field; field.width != 32) {
      unsigned above = 32 - field.shift - field.width;
      unsigned unused = 32 - field.width;
      u32 keep = source.sign_extends ? ~0U : ~0U >> unused;
      change_each(rows[0], [=](u32 bits) { return u32(i32(bits << above) >> unused) & keep; });
    }
    if (source.widens_half)
      change_each(rows[0], [](u32 bits) { return to_bits(float(from_bits<Half>(bits))); });
    if (source.takes_absolute || source.negates) {
      u32 sign = type.width == 16 ? 0x8000 : 0x80000000;
      u32 keep = source.takes_absolute ? ~sign : ~0U;
      u32 flip = source.negates ? sign : 0;
      change_each(rows[type.width == 64], [=](u32 bits) { return (bits & keep) ^ flip; });
    }
    if (type.is_float && mode.flushes_sources(type.width))
      change_floats(rows, type.width, [](auto value) { return flushed(value); });
  }

  // Rounding toward zero tells an overflow, which then gives the largest number, from a true infinity.
  static void saturate_halves(const LaneFunction& function, const LaneInputs& inputs, Row& results) {
    Rows truncated;
    int rounding = std::fegetround();
    std::fesetround(FE_TOWARDZERO);
    function.loop(inputs, truncated[0].data(), truncated[1].data());
    std::fesetround(rounding);
    for (unsigned lane = 0; lane < lanes; ++lane)
      if (is_infinite(from_bits<Half>(results[lane])))
        results[lane] = truncated[0][lane];
  }

  // RDNA3 manual, 7.2.3.1.
  [[gnu::always_inline]] static void finish_floats(const Operation& operation, Mode mode, Rows& rows) {
    unsigned width = operation.function.result.width;
    if (mode.flushes_results(width)) {
      change_floats(rows, width, [](auto value) { return flushed(value); });
      if (operation.output_modifier != 0 && !(mode.bits & Mode::ieee))
        apply_output_modifier(std::array{1.0, 2.0, 4.0, 0.5}[operation.output_modifier], width, rows);
    }
    if (operation.clamps) {
      bool keeps_nan = operation.has_ieee_mode && !(mode.bits & Mode::dx10_clamp);
      change_floats(rows, width, [keeps_nan]<typename T>(T value) {
        T zero = from_bits<T>(0);
        T one = T(1.0);
        return is_nan(value)          ? (keeps_nan ? value : zero)
               : is_negative(value)   ? zero
               : is_below(one, value) ? one
                                      : value;
      });
    }
  }

  static void apply_output_modifier(double factor, unsigned width, Rows& rows) {
    change_floats(rows, width, [factor]<typename T>(T value) {
      T scaled = T(value * factor);
      return biased_exponent(scaled) == 0 ? from_bits<T>(0) : scaled;
    });
  }

  [[gnu::always_inline]] static void place_field(const OperationResult& result, const Row& old, Row& row) {
    unsigned unused = 32 - result.field.width;
    unsigned shift = result.field.shift;
    u32 field = ~0U >> unused << shift;
    u32 written = result.rest == SdwaUnused::sign_extend ? ~0U : field;
    u32 kept = result.rest == SdwaUnused::preserve ? ~field : 0;
    for (unsigned lane = 0; lane < lanes; ++lane)
      row[lane] = (u32(i32(row[lane] << unused) >> unused) << shift & written) | (old[lane] & kept);
  }

  [[gnu::always_inline]] static void write_active(const Row& values, LaneMask active, Row& target) {
    if (active == first_lanes(lanes)) {
      std::memcpy(&target, &values, lanes * sizeof(u32));
      return;
    }
    for (unsigned block = 0; block < lanes; block += lanes_per_block) {
      for (unsigned lane = 0; lane < lanes_per_block; ++lane) {
        u32 mask = u32(active >> block) & lane_bits[lane] ? ~0U : 0;
        target[block + lane] ^= (target[block + lane] ^ values[block + lane]) & mask;
      }
    }
  }
};

template <size_t count>
class OperationStep : public Step {
public:
  explicit OperationStep(const std::array<Operation, count>& operations) : operations_(operations) {}

  void run(Wave& wave) const override { run_for_wave_size(wave); }

protected:
  [[gnu::always_inline]] void run_for_wave_size(Wave& wave) const {
    if (wave.lanes == 32)
      run_lanes<32>(wave);
    else
      run_lanes<64>(wave);
  }

private:
  template <unsigned lanes>
  [[gnu::always_inline]] void run_lanes(Wave& wave) const {
    std::array<Outcome, count> outcomes;
    for (size_t index = 0; index < count; ++index)
      Runner<lanes>::compute(operations_[index], wave, outcomes[index]);
    for (size_t index = 0; index < count; ++index)
      Runner<lanes>::commit(operations_[index], outcomes[index], wave);
  }

  std::array<Operation, count> operations_;
};

template <size_t count>
class WideOperationStep final : public OperationStep<count> {
public:
  using OperationStep<count>::OperationStep;

  LANEC_WIDE_VECTORS void run(Wave& wave) const override { this->run_for_wave_size(wave); }
};

template <size_t count>
StepPointer make_for_host(const std::array<Operation, count>& operations) {
  if (host_has_wide_vectors())
    return std::make_unique<WideOperationStep<count>>(operations);
  return std::make_unique<OperationStep<count>>(operations);
}

} // namespace

StepPointer make_operation_step(const Operation& operation) {
  return make_for_host(std::array{operation});
}

StepPointer make_operation_step(const Operation& first, const Operation& second) {
  return make_for_host(std::array{first, second});
}

} // namespace lanec::amdgpu::sim
