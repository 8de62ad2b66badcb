#include "amdgpu/codegen/opcodes.h"

#include "amdgpu/isa/table/vocabulary.h"

namespace lanec::amdgpu {

namespace table {
namespace {

// These have results, but also depend on when they run.
constexpr bool observes_wave(Opcode opcode) {
  using enum Opcode;
  return opcode == s_getreg_b32 || opcode == s_memtime || opcode == s_memrealtime || opcode == s_sendmsg_rtn_b32 ||
         opcode == s_sendmsg_rtn_b64 || opcode == s_barrier_signal_isfirst || opcode == s_get_barrier_state;
}

constexpr mir::OpcodeDescription describe(Opcode opcode, const OpcodeInfo& row) {
  uint16_t traits = mir::machine;
  traits |= row.has(flag::load) ? mir::reads_memory : 0;
  traits |= row.has(flag::store) ? mir::writes_memory : 0;
  if (opcode == Opcode::s_swappc_b64)
    traits |= mir::calls | mir::side_effect;
  else if (row.has(flag::branch | flag::jump) || opcode == Opcode::s_endpgm)
    traits |= mir::terminator;
  else if (observes_wave(opcode) || row.has(flag::writes_exec) ||
           (row.definition_count == 0 && !row.has(flag::store | flag::writes_scc)))
    traits |= mir::side_effect;
  return {row.name.data(), -1, -1, traits};
}

constexpr mir::OpcodeDescription machine_descriptions[] = {
#define ROW(name, ...) describe(Opcode::name, {Opcode::name, #name, __VA_ARGS__}),
#include "amdgpu/isa/table/all.def"
#undef ROW
};

} // namespace
} // namespace table

namespace {

using enum mir::Trait;

constexpr mir::OpcodeDescription pseudo_descriptions[] = {
#define PSEUDO(enumerator, name, definitions, sources, traits) {name, definitions, sources, traits},
#include "amdgpu/codegen/pseudo.def"
};

constexpr auto descriptions = [] {
  std::array<mir::OpcodeDescription, opcode_count + std::size(pseudo_descriptions)> all{};
  std::ranges::copy(pseudo_descriptions, std::ranges::copy(table::machine_descriptions, all.begin()).out);
  return all;
}();

} // namespace

llvm::ArrayRef<mir::OpcodeDescription> opcode_descriptions() {
  return descriptions;
}

} // namespace lanec::amdgpu
