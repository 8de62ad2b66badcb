// Floating-point arithmetic. Denormal flushing by mode, output modifiers and clamping happen around these functions.
#include "amdgpu/sim/alu/lane_function.h"

#include <numbers>

namespace lanec::amdgpu::sim {
namespace {

using Context = LaneContext;

template <typename T>
T median(T a, T b, T c, NanRule rule) {
  if (is_nan(a) || is_nan(b) || is_nan(c))
    return float_min(float_min(a, b, rule), c, rule);
  T largest = float_max(float_max(a, b, rule), c, rule);
  return largest == a ? float_max(b, c, rule) : largest == b ? float_max(a, c, rule) : float_max(a, b, rule);
}

template <typename T>
T fraction(T value) {
  T below_one = from_bits<T>(to_bits(T(1.0)) - 1);
  T result = real(value) - std::floor(real(value));
  return result > below_one ? below_one : result;
}

template <typename T>
T scale(T value, i32 exponent) {
  if constexpr (std::is_same_v<T, double>)
    return std::ldexp(value, exponent);
  else
    return T(double(value) * from_bits<double>(u64(std::clamp(exponent, -400, 400) + 1023) << 52));
}

struct Normalized {
  double mantissa;
  i32 exponent;
};

Normalized normalize(double value) {
  bool is_denormal = biased_exponent(value) == 0;
  double normal = is_denormal ? value * 0x1p64 : value;
  if (is_zero(value) || is_infinite(value) || is_nan(value))
    return {value, 0};
  return {from_bits<double>((to_bits(normal) & ~FloatLayout<double>::infinity) | to_bits(0.5)),
          biased_exponent(normal) - 1022 - (is_denormal ? 64 : 0)};
}

// The multiply-add that rounds twice and has no denormals.
template <typename T>
T unfused(T a, T b, T c) {
  return flushed(T(flushed(T(flushed(a) * flushed(b))) + flushed(c)));
}

// Zero times anything is zero.
float dx9_factor(float factor, float other) {
  return factor == 0 || other == 0 ? 0.0F : factor;
}

// Unlike std::sqrt it never sets errno, so that lane loops vectorize.
template <typename T>
T square_root(T value) {
  return __builtin_elementwise_sqrt(value);
}

// The angle is in turns. Reducing it first makes the zeros exact.
double sine(double turns) {
  double reduced = turns == 0 ? turns : turns - __builtin_roundeven(turns);
  return std::sin(2 * std::numbers::pi * (std::abs(reduced) > 0.25 ? std::copysign(0.5, reduced) - reduced : reduced));
}

double cosine(double turns) {
  return std::sin(2 * std::numbers::pi * (0.25 - std::abs(turns - __builtin_roundeven(turns))));
}

// An approximation as the hardware gives it. In single precision it has no denormals, whatever the mode. In double
// precision it is good to 2^29 units in the last place, so we spoil it as much, and code that fails to refine it shows.
template <typename T, typename Function>
T approximate(T value, Function exact) {
  if constexpr (std::is_same_v<T, float>)
    return flushed(float(exact(flushed(value))));
  T result = exact(real(value));
  if constexpr (std::is_same_v<T, double>)
    return biased_exponent(result) == 0 ? result : from_bits<double>(to_bits(result) >> 28 << 28);
  return result;
}

struct CubeFace {
  float id, s, t, major;
};

CubeFace cube_face(float x, float y, float z) {
  if (std::abs(z) >= std::abs(x) && std::abs(z) >= std::abs(y))
    return z < 0 ? CubeFace{5, -x, -y, z} : CubeFace{4, x, -y, z};
  if (std::abs(y) >= std::abs(x))
    return y < 0 ? CubeFace{3, x, -z, y} : CubeFace{2, x, z, y};
  return x < 0 ? CubeFace{1, z, -y, x} : CubeFace{0, -z, -y, x};
}

template <typename T>
void add_for_every_width(LaneTable::Section row) {
  using Exponent = std::conditional_t<sizeof(T) == 2, i16, i32>;
  row("add", [](T a, T b) -> T { return a + b; });
  row("mul", [](T a, T b) -> T { return a * b; });
  row("fma fmac fmaak fmamk fma_legacy", [](T a, T b, T c) -> T { return std::fma(real(a), real(b), real(c)); });
  row("min", [](T a, T b, Context x) { return float_min(a, b, x.nan_rule); });
  row("max", [](T a, T b, Context x) { return float_max(a, b, x.nan_rule); });
  row("minimum", [](T a, T b) { return float_min(a, b, NanRule::any_nan_wins); });
  row("maximum", [](T a, T b) { return float_max(a, b, NanRule::any_nan_wins); });
  row("floor", [](T a) -> T { return std::floor(real(a)); });
  row("ceil", [](T a) -> T { return std::ceil(real(a)); });
  row("trunc", [](T a) -> T { return std::trunc(real(a)); });
  row("rndne", [](T a) -> T { return __builtin_elementwise_roundeven(real(a)); });
  row("fract", [](T a) { return fraction(a); });
  row("ldexp", [](T a, Exponent exponent) { return scale(a, exponent); });
  row("frexp_mant", [](T a) { return T(normalize(a).mantissa); });
  row(sizeof(T) == 2 ? "frexp_exp_i16" : "frexp_exp_i32", [](T a) { return Exponent(normalize(a).exponent); });
  row("rcp rcp_iflag", [](T a) { return approximate(a, [](auto v) { return 1 / v; }); });
  row("sqrt", [](T a) { return approximate(a, [](auto v) { return square_root(v); }); });
  row("rsq", [](T a) { return approximate(a, [](double v) { return 1 / square_root(v); }); });
}

template <typename T>
void add_for_half_and_single(LaneTable::Section row) {
  constexpr auto strict = NanRule::any_nan_wins;
  row("sub", [](T a, T b) -> T { return a - b; });
  row("subrev", [](T a, T b) -> T { return b - a; });
  row("mad mac madak madmk mad_legacy", [](T a, T b, T c) { return unfused(a, b, c); });
  row("min3", [](T a, T b, T c, Context x) { return float_min(float_min(a, b, x.nan_rule), c, x.nan_rule); });
  row("max3", [](T a, T b, T c, Context x) { return float_max(float_max(a, b, x.nan_rule), c, x.nan_rule); });
  row("minmax", [](T a, T b, T c, Context x) { return float_max(float_min(a, b, x.nan_rule), c, x.nan_rule); });
  row("maxmin", [](T a, T b, T c, Context x) { return float_min(float_max(a, b, x.nan_rule), c, x.nan_rule); });
  row("med3", [](T a, T b, T c, Context x) { return median(a, b, c, x.nan_rule); });
  row("minimum3", [](T a, T b, T c) { return float_min(float_min(a, b, strict), c, strict); });
  row("maximum3", [](T a, T b, T c) { return float_max(float_max(a, b, strict), c, strict); });
  row("minimummaximum", [](T a, T b, T c) { return float_max(float_min(a, b, strict), c, strict); });
  row("maximumminimum", [](T a, T b, T c) { return float_min(float_max(a, b, strict), c, strict); });
  row("exp exp_legacy", [](T a) { return approximate(a, [](auto v) { return std::exp2(v); }); });
  row("log log_legacy", [](T a) { return approximate(a, [](auto v) { return std::log2(v); }); });
  row("sin", [](T a) { return T(sine(a)); });
  row("cos", [](T a) { return T(cosine(a)); });
}

void add_for_single(LaneTable::Section row) {
  row("mul_dx9_zero", [](float a, float b) { return dx9_factor(a, b) * dx9_factor(b, a); });
  row("fma_dx9_zero fmac_dx9_zero", [](float a, float b, float c) { return a == 0 || b == 0 ? c : std::fma(a, b, c); });
  row("mad_legacy mac_legacy",
      [](float a, float b, float c) { return unfused(dx9_factor(a, b), dx9_factor(b, a), c); });
  row("cubeid", [](float x, float y, float z) { return cube_face(x, y, z).id; });
  row("cubesc", [](float x, float y, float z) { return cube_face(x, y, z).s; });
  row("cubetc", [](float x, float y, float z) { return cube_face(x, y, z).t; });
  row("cubema", [](float x, float y, float z) { return 2 * cube_face(x, y, z).major; });
}

// The half-precision sources of these have been widened already.
void add_mixed(LaneTable::Section row) {
  row("fma_mix_f32", [](float a, float b, float c) { return std::fma(a, b, c); });
  row("fma_mixlo_f16 fma_mixhi_f16", [](float a, float b, float c) { return Half(std::fma(a, b, c)); });
  row("mad_mix_f32", [](float a, float b, float c) { return unfused(a, b, c); });
  row("mad_mixlo_f16 mad_mixhi_f16", [](float a, float b, float c) { return Half(unfused(a, b, c)); });
}

} // namespace

void add_float_functions(LaneTable& table) {
  add_for_every_width<Half>(table.section("_f16"));
  add_for_every_width<float>(table.section("_f32"));
  add_for_every_width<double>(table.section("_f64"));
  add_for_half_and_single<Half>(table.section("_f16"));
  add_for_half_and_single<float>(table.section("_f32"));
  add_for_single(table.section("_f32"));
  add_mixed(table.section());
}

} // namespace lanec::amdgpu::sim
