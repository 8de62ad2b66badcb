// Comparisons. A predicate is the set of relations for which it holds, so one loop serves all those of a type.
#include "amdgpu/sim/alu/lane_function.h"

namespace lanec::amdgpu::sim {
namespace {

enum Relation : u32 { less = 1, equal = 2, greater = 4, unordered = 8 };

// Indexed by the set of relations.
constexpr std::array integer_predicates{"f", "lt", "eq", "le", "gt", "ne", "ge", "t"};
constexpr std::array float_predicates{"f", "lt",  "eq",  "le",  "gt",  "lg",  "ge",  "o",
                                      "u", "nge", "nlg", "ngt", "nle", "neq", "nlt", "t"};

template <typename T>
u32 relation(T a, T b) {
  return a < b ? less : a == b ? equal : a > b ? greater : unordered;
}

// The bit of v_cmp_class's mask that stands for the value.
template <typename T>
u32 class_bit(T value) {
  u32 distance_from_zero = is_infinite(value) ? 3 : biased_exponent(value) != 0 ? 2 : is_zero(value) ? 0 : 1;
  u32 number = is_negative(value) ? 5 - distance_from_zero : 6 + distance_from_zero;
  return is_signaling(value) ? 0 : is_nan(value) ? 1 : number;
}

template <typename T>
void add_predicates(LaneTable::Section row, const auto& predicates) {
  auto compare = [](T a, T b, LaneContext x) { return (relation(a, b) & x.variant) != 0; };
  for (u32 relations = 0; relations < predicates.size(); ++relations)
    for (std::string prefix : {"cmp_", "cmpx_"})
      row(prefix + predicates[relations], compare, relations);
}

template <typename T>
void add_float_predicates(LaneTable::Section row) {
  using Mask = std::conditional_t<sizeof(T) == 2, u16, u32>;
  add_predicates<T>(row, float_predicates);
  // The source is taken as bits, since no mode flushes it.
  row("cmp_class cmpx_class", [](BitsOf<T> a, Mask mask) { return (mask >> class_bit(from_bits<T>(a)) & 1) != 0; });
}

} // namespace

void add_comparisons(LaneTable& table) {
  add_predicates<i16>(table.section("_i16"), integer_predicates);
  add_predicates<u16>(table.section("_u16"), integer_predicates);
  add_predicates<i32>(table.section("_i32"), integer_predicates);
  add_predicates<u32>(table.section("_u32"), integer_predicates);
  add_predicates<i64>(table.section("_i64"), integer_predicates);
  add_predicates<u64>(table.section("_u64"), integer_predicates);
  add_float_predicates<Half>(table.section("_f16"));
  add_float_predicates<float>(table.section("_f32"));
  add_float_predicates<double>(table.section("_f64"));
}

} // namespace lanec::amdgpu::sim
