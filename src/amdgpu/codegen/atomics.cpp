#include "amdgpu/codegen/atomics.h"

namespace lanec::amdgpu {

using mir::AtomicOperation;
using mir::MemoryOperand;

namespace {

struct AtomicRow {
  AtomicOperation operation;
  unsigned bytes;
  Opcode global;
  Opcode flat;
  Opcode local;
  Opcode local_returning;
};

// clang-format off
#define ROWS(operation, name, type)                                                                                    \
  {AtomicOperation::operation, 4, Opcode::global_atomic_##name##_##type##32, Opcode::flat_atomic_##name##_##type##32,  \
   Opcode::ds_##name##_##type##32, Opcode::ds_##name##_rtn_##type##32},                                                \
  {AtomicOperation::operation, 8, Opcode::global_atomic_##name##_##type##64, Opcode::flat_atomic_##name##_##type##64,  \
   Opcode::ds_##name##_##type##64, Opcode::ds_##name##_rtn_##type##64}

constexpr AtomicRow atomic_rows[] = {
    {AtomicOperation::exchange, 4, Opcode::global_atomic_swap_b32, Opcode::flat_atomic_swap_b32,
     Opcode::ds_storexchg_rtn_b32, Opcode::ds_storexchg_rtn_b32},
    {AtomicOperation::exchange, 8, Opcode::global_atomic_swap_b64, Opcode::flat_atomic_swap_b64,
     Opcode::ds_storexchg_rtn_b64, Opcode::ds_storexchg_rtn_b64},
    ROWS(add, add, u), ROWS(sub, sub, u), ROWS(and_, and, b), ROWS(or_, or, b), ROWS(xor_, xor, b),
    ROWS(smax, max, i), ROWS(smin, min, i), ROWS(umax, max, u), ROWS(umin, min, u),
    ROWS(increment_wrap, inc, u), ROWS(decrement_wrap, dec, u),
    ROWS(fadd, add, f), ROWS(fmax, max, f), ROWS(fmin, min, f),
};
#undef ROWS

// Additions to two f16, and to two bfloats.
constexpr AtomicRow pair_rows[] = {
    {AtomicOperation::fadd, 4, Opcode::global_atomic_pk_add_f16, Opcode::flat_atomic_pk_add_f16,
     Opcode::ds_pk_add_f16, Opcode::ds_pk_add_rtn_f16},
    {AtomicOperation::fadd, 4, Opcode::global_atomic_pk_add_bf16, Opcode::flat_atomic_pk_add_bf16,
     Opcode::ds_pk_add_bf16, Opcode::ds_pk_add_rtn_bf16},
};
// clang-format on

Opcode compare_exchange_opcode(const Chip& chip, const MemoryOperand& memory) {
  bool is_wide = memory.size == 8;
  if (memory.address_space == space::flat)
    return is_wide ? Opcode::flat_atomic_cmpswap_b64 : Opcode::flat_atomic_cmpswap_b32;
  if (memory.address_space != space::local)
    return is_wide ? Opcode::global_atomic_cmpswap_b64 : Opcode::global_atomic_cmpswap_b32;
  if (has_opcode(chip, Opcode::ds_cmpstore_rtn_b32))
    return is_wide ? Opcode::ds_cmpstore_rtn_b64 : Opcode::ds_cmpstore_rtn_b32;
  return is_wide ? Opcode::ds_cmpst_rtn_b64 : Opcode::ds_cmpst_rtn_b32;
}

// Memory across a bus, or fine-grained, may have no floating-point atomics; and the f32 addition of some chips flushes
// denormals whatever the mode.
bool is_float_atomic_safe(const mir::Function& function, const MemoryOperand& memory, bool adds_singles) {
  const Chip& chip = subtarget_of(function).chip;
  bool is_near = memory.scope < mir::Scope::system || memory.has(MemoryOperand::not_remote);
  if (!memory.has(MemoryOperand::not_fine_grained) && !(chip.has_coherent_float_atomics && is_near))
    return false;
  return !adds_singles || chip.has_denormal_float_atomics || memory.has(MemoryOperand::any_denormal_mode) ||
         !plan_of(function).keeps_f32_denormals;
}

} // namespace

std::optional<Opcode> atomic_opcode(const mir::Function& function, const mir::Instruction& atomic, bool returns) {
  const Chip& chip = subtarget_of(function).chip;
  const MemoryOperand& memory = function[atomic.memory];
  if (memory.size < 4 || memory.address_space == space::scratch)
    return std::nullopt;
  if (atomic.is(mir::Op::compare_exchange))
    return compare_exchange_opcode(chip, memory);
  auto operation = static_cast<AtomicOperation>(atomic.immediate);
  const AtomicRow* row = llvm::find_if(atomic_rows, [&](const AtomicRow& candidate) {
    return candidate.operation == operation && candidate.bytes == memory.size;
  });
  if (row == std::end(atomic_rows))
    return std::nullopt;
  mir::Type type = atomic.result().type;
  if (operation == AtomicOperation::fadd && is_packed(type))
    row = &pair_rows[type == mir::Type::v2f16 ? 0 : 1];
  Opcode opcode = returns ? row->local_returning : row->local;
  if (memory.address_space != space::local) {
    bool is_float = operation >= AtomicOperation::fadd && operation <= AtomicOperation::fmin;
    bool adds = operation == AtomicOperation::fadd;
    if (is_float && !is_float_atomic_safe(function, memory, adds && memory.size == 4 && !is_packed(type)))
      return std::nullopt;
    if (adds && returns && !chip.has_returning_float_atomics)
      return std::nullopt;
    opcode = memory.address_space == space::flat ? row->flat : row->global;
  }
  return has_opcode(chip, opcode) ? std::optional(opcode) : std::nullopt;
}

} // namespace lanec::amdgpu
