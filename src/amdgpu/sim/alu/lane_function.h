// What a vector instruction computes in one lane, and the loop over all lanes that is made from it.
//
// An instruction is written as a lambda. Its parameter and result types say how wide the operands are, and which of
// them are floats; that is all that the modifiers and the denormal modes need to know.
#pragma once

#include "amdgpu/sim/alu/floats.h"

#include <llvm/ADT/StringMap.h>

#include <array>
#include <utility>

namespace lanec::amdgpu::sim {

inline constexpr unsigned max_lane_sources = 5;
inline constexpr unsigned lanes_per_block = 32;

// An optional last parameter.
struct LaneContext {
  unsigned lane;
  bool clamps;    // an integer result saturates
  bool saturates; // a small float does
  NanRule nan_rule;
  u32 variant; // tells apart instructions that share a lambda
};

// A source of 16 bits is in the low half of its dword, and one of 64 bits in two rows.
struct LaneInputs {
  std::array<const u32*, max_lane_sources> low;
  std::array<const u32*, max_lane_sources> high;
  u64 flags;
  unsigned lane_count;
  LaneContext context;
};

// Returns the flags of the result. It runs inactive lanes too.
using LaneLoop = u64 (*)(const LaneInputs& inputs, u32* low, u32* high);

struct LaneType {
  uint8_t width = 0; // zero if there is no value; one for a Flag
  bool is_float = false;
};

struct LaneFunction {
  LaneLoop loop = nullptr;
  LaneType result;
  bool has_flag_result = false;
  uint8_t source_count = 0;
  std::array<LaneType, max_lane_sources> sources;
  u32 variant = 0;
};

inline constexpr auto lane_bits = [] {
  std::array<u32, lanes_per_block> bits{};
  for (unsigned lane = 0; lane < lanes_per_block; ++lane)
    bits[lane] = 1U << lane;
  return bits;
}();

// Loops are compiled twice on x86-64, and the second copy runs where the processor has AVX2 and FMA.
#if defined(__x86_64__)
#define LANEC_WIDE_VECTORS [[gnu::target("avx2,fma,f16c,bmi,bmi2")]]
inline bool host_has_wide_vectors() {
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("f16c") &&
         __builtin_cpu_supports("bmi2");
}
#else
#define LANEC_WIDE_VECTORS
inline bool host_has_wide_vectors() {
  return false;
}
#endif

namespace detail {

template <typename T>
struct ResultParts {
  using Value = T;
  static constexpr bool has_flag = false;
};
template <typename T>
struct ResultParts<Flagged<T>> {
  using Value = T;
  static constexpr bool has_flag = true;
};
template <>
struct ResultParts<bool> {
  using Value = void;
  static constexpr bool has_flag = true;
};

template <typename T>
constexpr LaneType lane_type() {
  if constexpr (std::is_void_v<T> || std::is_same_v<T, LaneContext>)
    return {};
  else
    return {std::is_same_v<T, Flag> ? 1 : width_of<T>, is_float_type<T>};
}

template <typename T>
[[gnu::always_inline]] inline T read_lane(const LaneInputs& inputs, size_t source, size_t block, size_t offset) {
  size_t lane = block + offset;
  if constexpr (std::is_same_v<T, LaneContext>)
    return {unsigned(lane), inputs.context.clamps, inputs.context.saturates, inputs.context.nan_rule,
            inputs.context.variant};
  else if constexpr (std::is_same_v<T, Flag>)
    return {(u32(inputs.flags >> block) & lane_bits[offset]) != 0};
  else if constexpr (sizeof(T) == 8)
    return from_bits<T>(inputs.low[source][lane] | u64(inputs.high[source][lane]) << 32);
  else
    return from_bits<T>(inputs.low[source][lane]);
}

// Returns the result's flag.
template <typename T>
[[gnu::always_inline]] inline bool write_lane(T result, u32& low, u32& high) {
  if constexpr (std::is_same_v<T, bool>) {
    return result;
  } else if constexpr (ResultParts<T>::has_flag) {
    write_lane(result.value, low, high);
    return result.flag;
  } else {
    low = u32(to_bits(result));
    if constexpr (sizeof(T) == 8)
      high = u32(to_bits(result) >> 32);
    return false;
  }
}

template <typename Lambda, typename Result, typename... Sources>
struct Loops {
  template <size_t... index>
  [[gnu::always_inline]] static u64 run(const LaneInputs& inputs, u32* low, u32* high, std::index_sequence<index...>) {
    u64 flags = 0;
    for (size_t block = 0; block < inputs.lane_count; block += lanes_per_block) {
      u32 block_flags = 0;
      for (size_t offset = 0; offset < lanes_per_block; ++offset) {
        Result result;
        [[clang::always_inline]] result = Lambda{}(read_lane<Sources>(inputs, index, block, offset)...);
        block_flags |= lane_bits[offset] & -u32(write_lane(result, low[block + offset], high[block + offset]));
      }
      flags |= u64(block_flags) << block;
    }
    return flags;
  }

  static u64 portable(const LaneInputs& inputs, u32* __restrict low, u32* __restrict high) {
    return run(inputs, low, high, std::index_sequence_for<Sources...>{});
  }

  LANEC_WIDE_VECTORS static u64 wide(const LaneInputs& inputs, u32* __restrict low, u32* __restrict high) {
    return run(inputs, low, high, std::index_sequence_for<Sources...>{});
  }
};

template <typename Lambda, typename Result, typename... Sources>
LaneFunction describe(Result (Lambda::*)(Sources...) const) {
  using Compiled = Loops<Lambda, Result, Sources...>;
  LaneFunction function{host_has_wide_vectors() ? Compiled::wide : Compiled::portable,
                        lane_type<typename ResultParts<Result>::Value>(), ResultParts<Result>::has_flag};
  for (LaneType type : {lane_type<Sources>()...})
    if (type.width != 0)
      function.sources[function.source_count++] = type;
  return function;
}

} // namespace detail

// Lane functions by the name of the opcode, without its `v_`.
class LaneTable {
public:
  // Adds rows whose names all end in one suffix. `names` has those that share the lambda, with spaces between.
  struct Section {
    template <typename Lambda>
    void operator()(llvm::StringRef names, Lambda /*unused*/, u32 variant = 0) const {
      table.add(names, suffix, detail::describe(&Lambda::operator()), variant);
    }

    LaneTable& table;
    llvm::StringRef suffix;
  };

  static const LaneFunction* find(llvm::StringRef name);

  Section section(llvm::StringRef suffix = "") { return {*this, suffix}; }

private:
  void add(llvm::StringRef names, llvm::StringRef suffix, LaneFunction function, u32 variant);

  llvm::StringMap<LaneFunction> functions_;
};

void add_integer_functions(LaneTable& table);
void add_float_functions(LaneTable& table);
void add_conversions(LaneTable& table);
void add_comparisons(LaneTable& table);
void add_division_steps(LaneTable& table);
void add_dot_products(LaneTable& table);

} // namespace lanec::amdgpu::sim
