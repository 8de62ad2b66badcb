// The memory model's tables. Each row is: bits of a load, of a store and of a read-modify-write; when to drain;
// the write-back of a release; the invalidations of an acquire.
#include "amdgpu/codegen/final/cache_rules.h"

namespace lanec::amdgpu {
namespace {

using namespace cache;
using enum Drain;
using enum Opcode;

// clang-format off
constexpr CacheRules gfx9{
    .by_reach = {{
        /* wave         */ {},
        /* compute unit */ {},
        /* processor    */ {},
        /* agent        */ {glc, 0, 0, always, {}, {{{buffer_wbinvl1_vol}}}},
        /* system       */ {glc, 0, 0, always, {}, {{{buffer_wbinvl1_vol}}}},
    }},
    .volatile_bits = {glc, 0},
    .non_temporal_bits = {glc | slc, glc | slc},
};

// L2 can hold lines of another agent's memory.
constexpr CacheRules gfx90a{
    .by_reach = {{
        /* wave         */ {},
        /* compute unit */ {},
        /* processor    */ {glc, 0, 0, always, {},            {{{buffer_wbinvl1_vol}}}},
        /* agent        */ {glc, 0, 0, always, {},            {{{buffer_wbinvl1_vol}}}},
        /* system       */ {glc, 0, 0, always, {buffer_wbl2}, {{{buffer_invl2}, {buffer_wbinvl1_vol}}}},
    }},
    .volatile_bits = {glc, 0},
    .non_temporal_bits = {glc | slc, glc | slc},
};

// An agent has several L2 caches. A read-modify-write needs sc0 to ask for its result, and reaches the agent anyway.
constexpr CacheRules gfx942{
    .by_reach = {{
        /* wave         */ {},
        /* compute unit */ {sc0,       sc0},
        /* processor    */ {sc0,       sc0,       0,   always, {},                       {{{buffer_inv, sc0}}}},
        /* agent        */ {sc1,       sc1,       0,   always, {buffer_wbl2, sc1},       {{{buffer_inv, sc1}}}},
        /* system       */ {sc0 | sc1, sc0 | sc1, sc1, always, {buffer_wbl2, sc0 | sc1}, {{{buffer_inv, sc0 | sc1}}}},
    }},
    .volatile_bits = {sc0 | sc1, sc0 | sc1},
    .non_temporal_bits = {nt, nt},
};

// The outer cache is invalidated first, or the inner one could fill from it again.
constexpr CacheRules gfx10{
    .by_reach = {{
        /* wave         */ {},
        /* compute unit */ {0,         0, 0, on_release},
        /* processor    */ {glc,       0, 0, always, {}, {{{buffer_gl0_inv}}}},
        /* agent        */ {glc | dlc, 0, 0, always, {}, {{{buffer_gl1_inv}, {buffer_gl0_inv}}}},
        /* system       */ {glc | dlc, 0, 0, always, {}, {{{buffer_gl1_inv}, {buffer_gl0_inv}}}},
    }},
    .volatile_bits = {glc | dlc, 0},
    .non_temporal_bits = {slc, glc | slc},
};

// glc now passes L1 too, and dlc keeps a line out of the last-level cache.
constexpr CacheRules gfx11{
    .by_reach = {{
        /* wave         */ {},
        /* compute unit */ {0,   0, 0, on_release},
        /* processor    */ {glc, 0, 0, always, {}, {{{buffer_gl0_inv}}}},
        /* agent        */ {glc, 0, 0, always, {}, {{{buffer_gl1_inv}, {buffer_gl0_inv}}}},
        /* system       */ {glc, 0, 0, always, {}, {{{buffer_gl1_inv}, {buffer_gl0_inv}}}},
    }},
    .volatile_bits = {glc | dlc, dlc},
    .non_temporal_bits = {slc | dlc, glc | slc | dlc},
};

constexpr CacheRules gfx12{
    .by_reach = {{
        /* wave         */ {},
        /* compute unit */ {scope_cu,     scope_cu,     scope_cu,     on_release},
        /* processor    */ {scope_se,     scope_se,     scope_se,     always, {}, {{{global_inv, scope_se}}}},
        /* agent        */ {scope_device, scope_device, scope_device, always, {}, {{{global_inv, scope_device}}}},
        /* system       */ {scope_system, scope_system, scope_system, always, {global_wb, scope_system},
                            {{{global_inv, scope_system}}}},
    }},
    .volatile_bits = {scope_system, scope_system},
    .non_temporal_bits = {hint_non_temporal, hint_non_temporal},
    .has_scope_field = true,
};
// clang-format on

constexpr CacheRules tables[family_count] = {gfx9, gfx90a, gfx942, gfx10, gfx11, gfx12};

} // namespace

const CacheRules& cache_rules(const Chip& chip) {
  return row_for(chip, tables);
}

} // namespace lanec::amdgpu
