// Waits to instructions, and back.
#include "amdgpu/codegen/final/counters.h"

namespace lanec::amdgpu {
namespace {

struct SplitWait {
  Counter counter;
  Opcode alone;
  std::optional<Opcode> with_lds; // holds the count in its high byte, and that of LDS in its low one
  uint8_t limit;
};

constexpr SplitWait split_waits[] = {
    {Counter::load, Opcode::s_wait_loadcnt, Opcode::s_wait_loadcnt_dscnt, 63},
    {Counter::store, Opcode::s_wait_storecnt, Opcode::s_wait_storecnt_dscnt, 63},
    {Counter::sample, Opcode::s_wait_samplecnt, {}, 63},
    {Counter::lds, Opcode::s_wait_dscnt, {}, 63},
    {Counter::scalar, Opcode::s_wait_kmcnt, {}, 31},
};

void add_split_wait(Wait wait, CodeList& code, uint16_t flags) {
  for (const SplitWait& row : split_waits) {
    unsigned count = wait.counts[row.counter];
    if (count == Wait::any)
      continue;
    if (row.with_lds && wait.counts[Counter::lds] != Wait::any)
      code.add(*row.with_lds, count << 8 | std::exchange(wait.counts[Counter::lds], Wait::any)).flags = flags;
    else
      code.add(row.alone, count).flags = flags;
  }
}

Wait split_wait_of(const mir::Instruction& instruction) {
  Wait wait;
  for (const SplitWait& row : split_waits) {
    if (is(instruction, row.alone)) {
      wait.require(row.counter, instruction.immediate & 0xffff);
    } else if (row.with_lds && is(instruction, *row.with_lds)) {
      wait.require(row.counter, instruction.immediate >> 8 & row.limit);
      wait.require(Counter::lds, instruction.immediate & row.limit);
    }
  }
  return wait;
}

} // namespace

unsigned largest_count(const Chip& chip, Counter counter) {
  if (chip.has_split_counters || counter == Counter::store)
    return split_waits[static_cast<unsigned>(counter)].limit - 1;
  WaitCounts limits = max_wait_counts(chip);
  return (counter >= Counter::lds ? limits.lgkm : limits.vm) - 1;
}

Wait wait_of(const Chip& chip, const mir::Instruction& instruction) {
  if (chip.has_split_counters)
    return split_wait_of(instruction);
  Wait wait;
  if (is(instruction, Opcode::s_waitcnt)) {
    WaitCounts counts = unpack_wait_counts(chip, instruction.immediate);
    wait.require(Counter::load, counts.vm);
    wait.require(Counter::lds, counts.lgkm);
  } else if (is(instruction, Opcode::s_waitcnt_vscnt) && instruction.source(0).overlaps(reg::null.code, 1)) {
    wait.require(Counter::store, instruction.immediate & 0xffff);
  }
  return wait;
}

void add_wait(const Chip& chip, Wait wait, CodeList& code, uint16_t flags) {
  if (chip.has_split_counters)
    return add_split_wait(wait, code, flags);
  WaitCounts counts{.vm = wait.counts[Counter::load], .lgkm = wait.counts[Counter::lds]};
  if (counts != WaitCounts{})
    code.add(Opcode::s_waitcnt, pack_wait_counts(chip, counts)).flags = flags;
  if (wait.counts[Counter::store] != Wait::any)
    code.add(Opcode::s_waitcnt_vscnt, wait.counts[Counter::store], {}, mir::Operand::physical(reg::null.code)).flags =
        flags;
}

void add_entry_wait(const Chip& chip, CodeList& code) {
  if (!chip.has_split_counters) {
    code.add(Opcode::s_waitcnt, pack_wait_counts(chip, {0, 0, 0}));
    return;
  }
  for (Opcode opcode : {Opcode::s_wait_loadcnt_dscnt, Opcode::s_wait_expcnt, Opcode::s_wait_samplecnt,
                        Opcode::s_wait_bvhcnt, Opcode::s_wait_kmcnt})
    code.add(opcode);
}

} // namespace lanec::amdgpu
