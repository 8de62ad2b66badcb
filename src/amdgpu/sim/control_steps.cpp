// Branches, calls, waits, barriers, traps and the hardware registers.
#include "amdgpu/isa/wait_counts.h"
#include "amdgpu/sim/alu/indexing.h"
#include "amdgpu/sim/step.h"
#include "amdgpu/sim/timing.h"

namespace lanec::amdgpu::sim {
namespace {

using enum Opcode;

constexpr unsigned abort_trap = 2;
constexpr unsigned debug_trap = 3;
constexpr unsigned interrupt_message = 1;
constexpr unsigned deallocate_vgprs_message = 3;
constexpr unsigned real_time_message = 131;
constexpr uint16_t workgroup_barrier = 0xffff;

// They only tune the timing, or wait for something that we never start.
constexpr Opcode without_effect[] = {
    s_nop,        v_nop,         s_clause,      s_delay_alu,      s_waitcnt_depctr, s_set_inst_prefetch_distance,
    s_setprio,    s_wakeup,      s_version,     s_incperflevel,   s_decperflevel,   s_ttracedata,
    s_icache_inv, s_wait_expcnt, s_wait_bvhcnt, s_waitcnt_expcnt, s_ttracedata_imm, s_wait_event,
    ds_nop,
};

StepPointer no_effect() {
  return make_step([](Wave&) {});
}

template <typename Condition>
StepPointer branch_if(const Translation& from, Condition taken) {
  return make_step([taken, distance = int64_t(from.instruction.immediate) * 4](Wave& wave) {
    if (taken(wave))
      wave.pc += distance;
  });
}

StepPointer translate_jump(const Translation& from) {
  switch (from.instruction.opcode) {
  case s_branch: return branch_if(from, [](const Wave&) { return true; });
  case s_cbranch_scc0: return branch_if(from, [](const Wave& wave) { return !wave.scc(); });
  case s_cbranch_scc1: return branch_if(from, [](const Wave& wave) { return wave.scc(); });
  case s_cbranch_vccz: return branch_if(from, [](const Wave& wave) { return wave.vcc() == 0; });
  case s_cbranch_vccnz: return branch_if(from, [](const Wave& wave) { return wave.vcc() != 0; });
  case s_cbranch_execz: return branch_if(from, [](const Wave& wave) { return wave.exec() == 0; });
  case s_cbranch_execnz: return branch_if(from, [](const Wave& wave) { return wave.exec() != 0; });
  case s_getpc_b64: return make_step([result = from.scalar_result(0)](Wave& wave) { wave.write(result, wave.pc); });
  case s_call_b64:
    return make_step([link = from.scalar_result(0), distance = int64_t(from.instruction.immediate) * 4](Wave& wave) {
      wave.write(link, std::exchange(wave.pc, wave.pc + distance));
    });
  case s_setpc_b64:
  case s_swappc_b64:
    return make_step([link = from.scalar_result(0), source = from.scalar_source(0)](Wave& wave) {
      uint64_t target = wave.read(source);
      if (target % 4 != 0 || !wave.dispatch.memory.find(target, 4, false))
        fault("jump to " + hex(target) + ", where there is no code");
      wave.write(link, std::exchange(wave.pc, target));
    });
  default: return nullptr;
  }
}

struct Wait {
  Counter counter;
  unsigned remaining;
};

StepPointer wait_for(std::initializer_list<Wait> waits) {
  llvm::SmallVector<Wait, 2> needed;
  llvm::copy_if(waits, std::back_inserter(needed), [](Wait wait) { return wait.remaining < Counters::capacity; });
  return make_step([needed](Wave& wave) {
    for (Wait wait : needed)
      wave.wait(wait.counter, wait.remaining);
  });
}

StepPointer wait_with_register(const Translation& from, Counter counter) {
  return make_step([counter, more = from.scalar_source(0), count = from.instruction.immediate](Wave& wave) {
    wave.wait(counter, (wave.read(more) + count) % Counters::capacity);
  });
}

StepPointer translate_wait(const Translation& from) {
  using enum Counter;
  unsigned immediate = from.instruction.immediate;
  unsigned low = immediate & 63;
  unsigned high = immediate >> 8 & 63;
  switch (from.instruction.opcode) {
  case s_waitcnt:
    if (WaitCounts counts = unpack_wait_counts(from.chip, immediate); !from.chip.has_split_counters)
      return wait_for({{load, counts.vm}, {lds, counts.lgkm}});
    [[fallthrough]];
  case s_wait_idle: return wait_for({{load, 0}, {store, 0}, {lds, 0}, {scalar, 0}, {sample, 0}});
  case s_waitcnt_vmcnt: return wait_with_register(from, load);
  case s_waitcnt_vscnt: return wait_with_register(from, store);
  case s_waitcnt_lgkmcnt: return wait_with_register(from, lds);
  case s_wait_loadcnt: return wait_for({{load, low}});
  case s_wait_samplecnt: return wait_for({{sample, low}});
  case s_wait_storecnt: return wait_for({{store, low}});
  case s_wait_dscnt: return wait_for({{lds, low}});
  case s_wait_kmcnt: return wait_for({{scalar, immediate & 31}});
  case s_wait_loadcnt_dscnt: return wait_for({{load, high}, {lds, low}});
  case s_wait_storecnt_dscnt: return wait_for({{store, high}, {lds, low}});
  default: return nullptr;
  }
}

StepPointer translate_barrier(const Translation& from) {
  switch (Opcode opcode = from.instruction.opcode) {
  case s_barrier:
    return make_step([](Wave& wave) {
      wave.signal_barrier();
      wave.wait_for_barrier();
    });
  case s_barrier_signal:
  case s_barrier_signal_isfirst:
    if (from.instruction.sources[0] != reg::integer(-1))
      return nullptr;
    return make_step([opcode](Wave& wave) {
      if (opcode == s_barrier_signal_isfirst)
        wave.set_scc(wave.group.barrier_arrivals == 0);
      wave.signal_barrier();
    });
  case s_barrier_wait:
    if (uint16_t(from.instruction.immediate) != workgroup_barrier)
      return nullptr;
    return make_step([](Wave& wave) { wave.wait_for_barrier(); });
  default: return nullptr;
  }
}

// The immediate of s_getreg and s_setreg.
class HardwareField {
public:
  explicit HardwareField(uint32_t immediate)
      : id_(immediate & 63), shift_(immediate >> 6 & 31), mask_(uint32_t(first_lanes((immediate >> 11 & 31) + 1))) {}

  uint32_t get(Wave& wave) const { return whole(wave) >> shift_ & mask_; }

  void set(Wave& wave, uint32_t value) const {
    uint32_t merged = (whole(wave) & ~(mask_ << shift_)) | (value & mask_) << shift_;
    if (id_ == mode)
      wave.mode.bits = merged;
    else if (id_ == flat_scratch_low || id_ == flat_scratch_high)
      wave.flat_scratch()[id_ - flat_scratch_low] = merged;
    else if (llvm::is_contained(plain_ids, id_))
      wave.hardware_registers[id_] = merged;
    else
      fault("the simulator can't write hardware register " + llvm::Twine(id_));
  }

private:
  enum Id : uint8_t {
    mode = 1,
    memory_bases = 15,
    flat_scratch_low = 20,
    flat_scratch_high = 21,
    cycles = 29,
    cycles_high = 30
  };
  // The flags and masks of exceptions, which we never raise, and gfx12's scheduling mode.
  static constexpr std::array<unsigned, 5> plain_ids{3, 17, 18, 19, 26};

  // The others tell where the wave runs, and read as zero.
  uint32_t whole(Wave& wave) const {
    switch (id_) {
    case mode: return wave.mode.bits;
    case memory_bases: return shared_aperture >> 32 | private_aperture >> 48;
    case flat_scratch_low: return wave.flat_scratch()[0];
    case flat_scratch_high: return wave.flat_scratch()[1];
    case cycles: return wave.cycle;
    case cycles_high: return wave.cycle >> 32;
    default: return wave.hardware_registers[id_];
    }
  }

  unsigned id_;
  unsigned shift_;
  uint32_t mask_;
};

StepPointer set_mode_field(const Translation& from, unsigned shift) {
  return make_step([shift, value = from.instruction.immediate & 15U](Wave& wave) {
    wave.mode.bits = (wave.mode.bits & ~(15U << shift)) | value << shift;
  });
}

// M0 holds the index in its low byte, and from bit 12 the operands that it applies to.
StepPointer set_indexing(const Translation& from, uint32_t changed_bits) {
  return make_step([changed_bits, index = from.scalar_source(0), operands = from.instruction.immediate & 15U,
                    turns_on = from.instruction.opcode == s_set_gpr_idx_on](Wave& wave) {
    wave.m0() = (wave.m0() & ~changed_bits) | ((uint8_t(wave.read(index)) | operands << 12) & changed_bits);
    wave.indexes_vgprs |= turns_on;
  });
}

// For a value that arrives as that of a scalar load does.
template <typename Read>
StepPointer read_slowly(const Translation& from, Read read) {
  return make_step([read, result = from.scalar_result(0), registers = from.result_registers(),
                    counter = counter_on(from.chip, Counter::scalar)](Wave& wave) {
    wave.write(result, read(wave));
    wave.count(counter, scalar_load_latency, registers, /*in_order=*/false);
  });
}

StepPointer read_clock(const Translation& from) {
  return read_slowly(from, [](const Wave& wave) { return wave.cycle; });
}

StepPointer translate_state(const Translation& from) {
  unsigned immediate = from.instruction.immediate;
  switch (from.instruction.opcode) {
  case s_getreg_b32:
    return make_step([field = HardwareField(immediate), result = from.scalar_result(0)](Wave& wave) {
      wave.write(result, field.get(wave));
    });
  case s_setreg_b32:
  case s_setreg_imm32_b32:
    return make_step([field = HardwareField(immediate), value = from.scalar_source(0)](Wave& wave) {
      field.set(wave, wave.read(value));
    });
  case s_round_mode: return set_mode_field(from, Mode::round_shift);
  case s_denorm_mode: return set_mode_field(from, Mode::denorm_shift);
  case s_set_gpr_idx_on: return set_indexing(from, 0xf0ff);
  case s_set_gpr_idx_idx: return set_indexing(from, 0x00ff);
  case s_set_gpr_idx_mode: return set_indexing(from, 0xf000);
  case s_set_gpr_idx_off: return make_step([](Wave& wave) { wave.indexes_vgprs = false; });
  case s_get_waveid_in_workgroup: return read_slowly(from, [](const Wave& wave) { return wave.index; });
  case s_get_barrier_state:
    if (from.instruction.sources[0] != reg::integer(-1))
      return nullptr;
    return read_slowly(
        from, [](const Wave& wave) { return wave.group.barrier_arrivals << 16 | wave.group.live_waves << 4 | 1; });
  case s_memtime:
  case s_memrealtime: return read_clock(from);
  case s_sendmsg_rtn_b32:
  case s_sendmsg_rtn_b64: return immediate == real_time_message ? read_clock(from) : nullptr;
  default: return nullptr;
  }
}

// AMDGPUUsage, "Trap Handler ABI". Without a debugger, the trap for it does nothing.
StepPointer translate_trap(unsigned number) {
  if (number == debug_trap)
    return no_effect();
  return make_step([number](Wave&) {
    fault(number == abort_trap ? "the kernel trapped: it called abort or __builtin_trap, or an assert failed"
                               : "the kernel trapped");
  });
}

StepPointer translate_stop(const Translation& from) {
  unsigned immediate = from.instruction.immediate;
  switch (from.instruction.opcode) {
  case s_endpgm: return make_step([](Wave& wave) { wave.end(); });
  case s_sleep:
  case s_sleep_var: return make_step([](Wave& wave) { wave.state = Wave::State::yielding; });
  case s_trap: return translate_trap(immediate);
  case s_sethalt: return immediate % 2 == 0 ? no_effect() : make_step([](Wave&) { fault("the wave halted"); });
  case s_code_end: return make_step([](Wave&) { fault("the wave has left the code"); });
  case s_sendmsg:
    return immediate == interrupt_message || immediate == deallocate_vgprs_message ? no_effect() : nullptr;
  default: return nullptr;
  }
}

} // namespace

StepPointer translate_control(const Translation& from) {
  if (llvm::is_contained(without_effect, from.instruction.opcode) || from.info.has(flag::prefetch))
    return no_effect();
  if (is_relative_move(from.instruction.opcode)) {
    // The program runs a plain move in its place.
    StepPointer step = no_effect();
    step->is_relative = true;
    return step;
  }
  for (auto translator : {translate_jump, translate_wait, translate_barrier, translate_state, translate_stop})
    if (StepPointer step = translator(from))
      return step;
  return nullptr;
}

} // namespace lanec::amdgpu::sim
