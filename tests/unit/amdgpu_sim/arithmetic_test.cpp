// The simulator's own float routines against APFloat and the host, and the table's coverage.
#include "amdgpu/isa/opcode.h"
#include "amdgpu/sim/alu/lane_function.h"
#include "amdgpu/sim/step.h"
#include "snippet.h"

#include <gtest/gtest.h>
#include <llvm/ADT/APFloat.h>
#include <llvm/Support/Regex.h>

#include <cfenv>
#include <random>

namespace lanec::amdgpu::sim {
namespace {

using llvm::APFloat;

TEST(Half, WidensExactly) {
  for (u32 bits = 0; bits <= 0xffff; ++bits) {
    APFloat expected(APFloat::IEEEhalf(), llvm::APInt(16, bits));
    double actual = from_bits<Half>(bits);
    ASSERT_TRUE(expected.isNaN() ? is_nan(actual) : to_bits(actual) == to_bits(expected.convertToDouble())) << bits;
  }
}

// The volatile keeps the conversion between the changes of the rounding mode.
[[gnu::noinline]] u16 narrow(const volatile double& value) {
  return Half(value).bits;
}

TEST(Half, RoundsInEveryMode) {
  for (auto [host_mode, mode] : {std::pair{FE_TONEAREST, APFloat::rmNearestTiesToEven},
                                 {FE_UPWARD, APFloat::rmTowardPositive},
                                 {FE_DOWNWARD, APFloat::rmTowardNegative},
                                 {FE_TOWARDZERO, APFloat::rmTowardZero}}) {
    std::vector<double> values{0.0, 1e-300, 65520, 65536, 1e30, 1e300, INFINITY};
    for (u32 bits = 0; bits < 0x7bff; bits += bits < 0x500 ? 1 : 7) {
      double midpoint = (from_bits<Half>(bits) + from_bits<Half>(bits + 1)) / 2;
      values.insert(values.end(), {from_bits<Half>(bits), midpoint, std::nextafter(midpoint, 0), midpoint * 1.0000001});
    }
    for (double magnitude : values) {
      for (double value : {magnitude, -magnitude}) {
        APFloat expected(value);
        bool inexact = false;
        expected.convert(APFloat::IEEEhalf(), mode, &inexact);
        std::fesetround(host_mode);
        u16 actual = narrow(value);
        std::fesetround(FE_TONEAREST);
        ASSERT_EQ(actual, expected.bitcastToAPInt().getZExtValue()) << value << " in mode " << host_mode;
      }
    }
  }
}

// Runs a lane function on one lane.
template <typename T>
Flagged<T> apply(const std::string& name, std::initializer_list<T> sources, bool flag = false) {
  std::array<std::array<u32, lanes_per_block>, 2 * max_lane_sources + 2> rows{};
  LaneInputs inputs{.flags = flag, .lane_count = lanes_per_block};
  for (auto [index, source] : llvm::enumerate(sources)) {
    rows[2 * index + 2][0] = u32(to_bits(source));
    rows[2 * index + 3][0] = u32(u64(to_bits(source)) >> 32);
    inputs.low[index] = rows[2 * index + 2].data();
    inputs.high[index] = rows[2 * index + 3].data();
  }
  u64 flags = LaneTable::find(name + (sizeof(T) == 4 ? "_f32" : "_f64"))->loop(inputs, rows[0].data(), rows[1].data());
  return {from_bits<T>(rows[0][0] | u64(rows[1][0]) << 32), (flags & 1) != 0};
}

// Newton's method between the scaling and the fix-up, as compilers emit it.
template <typename T>
T divide(T numerator, T denominator) {
  T d = apply<T>("div_scale", {denominator, denominator, numerator}).value;
  auto [n, is_scaled] = apply<T>("div_scale", {numerator, denominator, numerator});
  T reciprocal = apply<T>("rcp", {d}).value;
  for (unsigned step = 0; step < sizeof(T) / 4; ++step)
    reciprocal = std::fma(std::fma(-d, reciprocal, T(1)), reciprocal, reciprocal);
  T quotient = n * reciprocal;
  if (sizeof(T) == 4)
    quotient = std::fma(std::fma(-d, quotient, n), reciprocal, quotient);
  quotient = apply<T>("div_fmas", {std::fma(-d, quotient, n), reciprocal, quotient}, is_scaled).value;
  return apply<T>("div_fixup", {quotient, denominator, numerator}).value;
}

template <typename T>
void check_division() {
  std::mt19937_64 random(1);
  auto pick = [&] {
    // Extreme exponents and short fractions are where the scaling matters.
    u64 top = 2 * FloatLayout<T>::bias + 1;
    u64 exponent =
        std::array{random() % (top + 1), random() % 4, top - random() % 4, top / 2 - random() % 60}[random() % 4];
    u64 fraction = random() % FloatLayout<T>::smallest_normal >> (random() % 2 ? 0 : random() % 53);
    return from_bits<T>(random() % 2 * FloatLayout<T>::sign | exponent << FloatLayout<T>::fraction_width | fraction);
  };
  for (unsigned round = 0; round < 100'000; ++round) {
    T a = pick();
    T b = pick();
    T actual = divide(a, b);
    ASSERT_TRUE(is_nan(a / b) ? is_nan(actual) : to_bits(actual) == to_bits(a / b))
        << std::hexfloat << a << " / " << b << " gives " << actual;
  }
}

TEST(Division, IsExactInSinglePrecision) {
  check_division<float>();
}

TEST(Division, IsExactInDoublePrecision) {
  check_division<double>();
}

Instruction with_any_operands(Opcode opcode) {
  auto choose = [](const OperandSpec& spec) {
    bool is_scalar = spec.kind == OperandKind::scalar || spec.kind == OperandKind::scalar_register;
    return !spec.exists()                      ? reg::none
           : is_scalar                         ? reg::sgpr(0)
           : spec.kind == OperandKind::literal ? reg::literal
                                               : reg::vgpr(0);
  };
  Instruction instruction{.opcode = opcode};
  std::ranges::transform(info(opcode).definitions, instruction.definitions.begin(), choose);
  std::ranges::transform(info(opcode).sources, instruction.sources.begin(), choose);
  return instruction;
}

// docs/simulator.md has the same list. Those in the last row run only with certain operands.
TEST(Coverage, EveryOtherOpcodeIsImplemented) {
  llvm::Regex left_out("image_(gather4h|get_lod|msaa_load)|ordered_add|s_barrier_(init|join|leave)|"
                       "s_rfe|s_endpgm_saved|s_sendmsghalt|"
                       "s_sendmsg|s_barrier_(signal|wait)|s_get_barrier_state");
  CodeObject object = Snippet{"gfx900", ""}.object();
  for (const Chip& chip : all_chips()) {
    AddressSpace memory;
    Launch launch{.arguments = {PointerArgument{}, PointerArgument{}}};
    Dispatch dispatch(chip, object, object.kernels[0], launch, memory, 0);
    for (unsigned number = 0; number < opcode_count; ++number) {
      auto opcode = Opcode(number);
      if (has_opcode(chip, opcode) && !left_out.match(info(opcode).name))
        EXPECT_TRUE(translate(Translation(dispatch, with_any_operands(opcode)))) << chip.name << info(opcode).name;
    }
  }
}

} // namespace
} // namespace lanec::amdgpu::sim
