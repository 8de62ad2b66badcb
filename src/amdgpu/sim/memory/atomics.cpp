// What each atomic leaves in memory. LDS and the other address spaces spell some of them differently.
#include "amdgpu/sim/alu/floats.h"
#include "amdgpu/sim/memory/transfer.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

namespace lanec::amdgpu::sim {
namespace {

// A lambda takes the old value and the data, and may take the second operand too.
template <typename T>
struct Section {
  template <typename Lambda>
  static uint64_t update(const AtomicOperands& operands) {
    auto adjusted = [&](T value) {
      if constexpr (is_float_type<T>)
        return operands.flushes_denormals ? flushed(value) : value;
      else
        return value;
    };
    T old = adjusted(from_bits<T>(operands.old));
    T data = adjusted(from_bits<T>(operands.data));
    if constexpr (std::is_invocable_v<Lambda, T, T>)
      return to_bits(adjusted(Lambda{}(old, data)));
    else
      return to_bits(adjusted(Lambda{}(old, data, adjusted(from_bits<T>(operands.second)))));
  }

  template <typename Lambda>
  void operator()(llvm::StringRef names, Lambda /*unused*/) const {
    for (llvm::StringRef name : llvm::split(names, ' '))
      table[(name + suffix).str()] = {update<Lambda>, sizeof(T)};
  }

  llvm::StringMap<Atomic>& table;
  llvm::StringRef suffix;
};

template <typename T>
void add_exchanges(Section<T> row) {
  row("swap storexchg", [](T, T data) { return data; });
  row("cmpswap cmpstore", [](T old, T data, T expected) { return old == expected ? data : old; });
  row("cmpst", [](T old, T expected, T data) { return old == expected ? data : old; });
}

template <typename T>
void add_bitwise(Section<T> row) {
  add_exchanges(row);
  row("and", [](T old, T data) { return old & data; });
  row("or", [](T old, T data) { return old | data; });
  row("xor", [](T old, T data) { return old ^ data; });
  row("mskor", [](T old, T mask, T data) { return (old & ~mask) | data; });
  row("wrap", [](T old, T data, T refill) { return old >= data ? old - data : old + refill; });
}

template <typename T>
void add_orderings(Section<T> row) {
  row("min", [](T old, T data) { return std::min(old, data); });
  row("max", [](T old, T data) { return std::max(old, data); });
}

template <typename T>
void add_unsigned(Section<T> row) {
  add_orderings(row);
  row("add", [](T old, T data) { return old + data; });
  row("sub", [](T old, T data) { return old - data; });
  row("rsub", [](T old, T data) { return data - old; });
  row("inc", [](T old, T limit) { return old >= limit ? 0 : old + 1; });
  row("dec", [](T old, T limit) { return old == 0 || old > limit ? limit : old - 1; });
  row("csub sub_clamp", [](T old, T data) { return old >= data ? old - data : 0; });
  row("cond_sub", [](T old, T data) { return old >= data ? old - data : old; });
}

template <typename T>
void add_floats(Section<T> row) {
  add_exchanges(row);
  row("add", [](T old, T data) { return old + data; });
  row("min", [](T old, T data) { return float_min(old, data, NanRule::number_wins); });
  row("max", [](T old, T data) { return float_max(old, data, NanRule::number_wins); });
}

void add_packed(Section<u32> row) {
  row("pk_add_f16", [](u32 old, u32 data) {
    auto add = [](u16 a, u16 b) { return Half(from_bits<Half>(a) + from_bits<Half>(b)).bits; };
    return pack_halves(add(old, data), add(old >> 16, data >> 16));
  });
  row("pk_add_bf16", [](u32 old, u32 data) {
    auto add = [](u16 a, u16 b) { return to_bfloat(from_bfloat(a) + from_bfloat(b)); };
    return pack_halves(add(old, data), add(old >> 16, data >> 16));
  });
}

// Each dword is stored, without its highest bit, if it has that bit.
void add_conditional(Section<u64> row) {
  row("condxchg32", [](u64 old, u64 data) {
    auto choose = [](u32 kept, u32 given) { return u64(given >> 31 ? given & INT32_MAX : kept); };
    return choose(old, data) | choose(old >> 32, data >> 32) << 32;
  });
}

llvm::StringMap<Atomic> make_table() {
  llvm::StringMap<Atomic> table;
  add_bitwise<u32>({table, "_b32"});
  add_bitwise<u64>({table, "_b64"});
  add_unsigned<u32>({table, "_u32"});
  add_unsigned<u64>({table, "_u64"});
  add_orderings<i32>({table, "_i32"});
  add_orderings<i64>({table, "_i64"});
  add_floats<float>({table, "_f32"});
  add_floats<double>({table, "_f64"});
  add_packed({table, ""});
  add_conditional({table, "_b64"});
  return table;
}

} // namespace

Atomic find_atomic(llvm::StringRef name) {
  static const llvm::StringMap<Atomic> table = make_table();
  return table.lookup(name);
}

} // namespace lanec::amdgpu::sim
