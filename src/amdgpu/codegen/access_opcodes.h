// The loads and stores of each memory format, by size.
#pragma once

#include "amdgpu/isa/opcode.h"

namespace lanec::amdgpu {

struct AccessOpcodes {
  // 1, 2, 4, 8, 12 and 16 bytes.
  std::array<Opcode, 6> loads;
  std::array<Opcode, 6> stores;
  std::array<Opcode, 2> signed_loads;

  constexpr Opcode find(bool is_store, unsigned bytes) const {
    return (is_store ? stores : loads)[bytes < 4 ? bytes - 1 : bytes / 4 + 1];
  }
};

// clang-format off
#define LANEC_ACCESSES(prefix)                                                                                         \
  inline constexpr AccessOpcodes prefix##_accesses{                                                                    \
      {Opcode::prefix##_load_u8, Opcode::prefix##_load_u16, Opcode::prefix##_load_b32,                                 \
       Opcode::prefix##_load_b64, Opcode::prefix##_load_b96, Opcode::prefix##_load_b128},                              \
      {Opcode::prefix##_store_b8, Opcode::prefix##_store_b16, Opcode::prefix##_store_b32,                              \
       Opcode::prefix##_store_b64, Opcode::prefix##_store_b96, Opcode::prefix##_store_b128},                           \
      {Opcode::prefix##_load_i8, Opcode::prefix##_load_i16}};
LANEC_ACCESSES(flat)
LANEC_ACCESSES(global)
LANEC_ACCESSES(scratch)
LANEC_ACCESSES(buffer)
LANEC_ACCESSES(ds)
#undef LANEC_ACCESSES
// clang-format on

// The load of a byte or a half that extends its sign, for the one that extends with zeros.
constexpr Opcode sign_extending(Opcode load) {
  for (const AccessOpcodes* format :
       {&flat_accesses, &global_accesses, &scratch_accesses, &buffer_accesses, &ds_accesses})
    for (unsigned size = 0; size < 2; ++size)
      if (format->loads[size] == load)
        return format->signed_loads[size];
  return load;
}

} // namespace lanec::amdgpu
