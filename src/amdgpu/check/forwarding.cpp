// The results that the ALUs of gfx11 and gfx12 forward wrongly, unless the program waits for them.
#include "amdgpu/check/checks.h"
#include "amdgpu/check/counters.h"
#include "amdgpu/check/dataflow.h"

namespace lanec::amdgpu::check {
namespace {

using enum Opcode;

// A recent VALU result that may take part in a hazard.
struct Recent {
  enum class Kind : uint8_t {
    transcendental,
    transcendental_behind_another,
    matrix,
    // In wave64: a result, then a write to EXEC by SALU, then the result in `partner`.
    before_exec,
    behind_exec,
    paired,
  };

  Kind kind;
  Operand result;
  Operand partner;
  uint8_t age; // in VALU instructions
  const Step* writer;

  uint64_t key() const { return uint64_t(kind) << 32 | uint64_t(result.code) << 16 | partner.code; }

  // The most VALU instructions that can come between and leave the hazard.
  unsigned lifetime() const {
    constexpr uint8_t by_kind[] = {5, 5, 0, 2, 2, 4};
    return by_kind[unsigned(kind)];
  }
};

// A 16-bit source doesn't depend on a 16-bit result in the other half of its register.
bool reads_same_half(const Recent& recent, const Step& step) {
  const Step& writer = *recent.writer;
  bool wrote_high = (writer.instruction.modifiers.op_sel & op_sel_destination) != 0;
  bool has_halves = is_16_bit(writer.row().definitions[0].type) && !step.second && step.row().format != Format::vop3p;
  return llvm::any_of(step.sources, [&](Access source) {
    if (!source.contains(recent.result))
      return false;
    bool is_half = has_halves && is_16_bit(step.row().sources[source.place].type);
    return !is_half || ((step.instruction.modifiers.op_sel >> source.place & 1) != 0) == wrote_high;
  });
}

class VectorResults {
  using enum Recent::Kind;

public:
  bool join(const VectorResults& other) { return join_youngest(recent_, other.recent_); }

  void pass(const Routine& routine, const Step& step, Report* report) {
    if (step.is_valu()) {
      check(routine, step, report);
      advance(routine, step);
    } else if (step.transfer == Transfer::call) {
      recent_.clear();
    } else if (step.is_vmem_or_lds() || drains(step, Dependency::va_vdst)) {
      std::erase_if(recent_, [](const Recent& recent) { return recent.kind != matrix; });
    } else if (step.writes(exec_mask)) {
      for (Recent& recent : recent_)
        if (recent.kind == before_exec)
          recent.kind = behind_exec;
    }
  }

private:
  static const char* broken_rule(const Recent& recent, const Step& step) {
    switch (recent.kind) {
    case transcendental:
    case transcendental_behind_another:
      return reads_same_half(recent, step) ? "that needs a wait for va_vdst" : nullptr;
    case matrix: {
      unsigned accumulator = step.has(flag::tied) ? 3 : 2;
      auto multiplies = [&](Access source) { return source.place != accumulator && source.contains(recent.result); };
      return step.has(flag::matrix) && llvm::any_of(step.sources, multiplies) ? "that needs a VALU instruction between"
                                                                              : nullptr;
    }
    case paired:
      return step.reads({recent.result}) && step.reads({recent.partner})
                 ? "with a result from after a change of EXEC, that needs a wait for va_vdst"
                 : nullptr;
    default: return nullptr;
    }
  }

  void check(const Routine& routine, const Step& step, Report* report) {
    std::erase_if(recent_, [&](const Recent& recent) {
      const char* rule = broken_rule(recent, step);
      if (rule && report)
        std::exchange(report, nullptr)
            ->add(routine, step, Topic::hazard,
                  "reads " + register_text(routine.chip, recent.result) + " too soon after " +
                      step_text(routine, *recent.writer) + ": " + rule);
      return rule != nullptr;
    });
  }

  void advance(const Routine& routine, const Step& step) {
    bool is_transcendental = step.has(flag::transcendental);
    llvm::SmallVector<Recent> fresh;
    for (Access result : step.results)
      for (unsigned index = 0; result.is_vector() && index < result.count; ++index)
        add_result(routine, step, result.first + index, fresh);
    for (Recent& recent : recent_) {
      ++recent.age;
      if (is_transcendental && recent.kind == transcendental_behind_another)
        recent.age = recent.lifetime() + 1;
      if (is_transcendental && recent.kind == transcendental)
        recent.kind = transcendental_behind_another;
    }
    std::erase_if(recent_, [&](const Recent& recent) {
      bool replaced = recent.kind >= before_exec && (step.writes({recent.result}) || step.writes({recent.partner}));
      return replaced || recent.age > recent.lifetime();
    });
    llvm::append_range(recent_, fresh);
  }

  void add_result(const Routine& routine, const Step& step, Operand result,
                  llvm::SmallVectorImpl<Recent>& fresh) const {
    if (step.has(flag::transcendental) && routine.chip.has_transcendental_use_hazard)
      fresh.push_back({transcendental, result, reg::none, 0, &step});
    if (step.has(flag::matrix))
      fresh.push_back({matrix, result, reg::none, 0, &step});
    if (routine.chip.family != Family::gfx11 || routine.wave_size != 64)
      return;
    fresh.push_back({before_exec, result, reg::none, 0, &step});
    for (const Recent& recent : recent_)
      if (recent.kind == behind_exec && !step.writes({recent.result}))
        fresh.push_back({paired, recent.result, result, 0, recent.writer});
  }

  std::vector<Recent> recent_;
};

// Once VALU has read an SGPR, a value written to it later must be waited for before an ALU reads it. On gfx12 that
// holds for both registers of the pair, and for good (RDNA4 manual, 5.7). On gfx11 it holds in wave64 for a lane
// mask, until it is written or VALU reads another scalar.
class ScalarResults {
public:
  explicit ScalarResults(const Routine& routine) {
    if (!routine.is_kernel() && watches_all_reads(routine))
      watched_ = affected();
  }

  bool join(const ScalarResults& other) {
    bool changed = join_bits(watched_, other.watched_);
    changed |= join_bits(from_salu_, other.from_salu_);
    changed |= join_bits(from_valu_, other.from_valu_);
    return changed;
  }

  void pass(const Routine& routine, const Step& step, Report* report) {
    if (step.is(s_waitcnt_depctr))
      return pass_wait(step);
    if (!step.is_salu() && !step.is_valu())
      return pass_memory(step);
    ScalarSet read = scalars_of(step.sources) & affected();
    // SALU waits for VALU's results by itself.
    if (step.is_salu())
      drain_valu((read & vcc()).any(), (read & ~vcc()).any());
    bool leaves = step.transfer != Transfer::none && watches_all_reads(routine);
    check(routine, step, leaves ? affected() : read, report);
    if (step.is_valu())
      watch(routine, step, read);
    ScalarSet written = scalars_of(step.results);
    (step.is_salu() ? from_valu_ : from_salu_) &= ~written;
    (step.is_salu() ? from_salu_ : from_valu_) |= written & watched_;
    if (!watches_all_reads(routine))
      watched_ &= ~written;
    if (step.transfer == Transfer::call)
      *this = after_call(routine);
  }

private:
  static bool watches_all_reads(const Routine& routine) { return routine.chip.family == Family::gfx12; }
  static ScalarSet vcc() { return ScalarSet(0b11) << reg::vcc.code; }
  static ScalarSet affected() { return ~ScalarSet() >> (128 - Operand::first_ttmp); }

  static ScalarResults after_call(const Routine& routine) {
    ScalarResults state(routine);
    if (watches_all_reads(routine))
      state.watched_ = affected();
    return state;
  }

  void drain_valu(bool of_vcc, bool of_sgprs) {
    if (of_vcc)
      from_valu_ &= ~vcc();
    if (of_sgprs)
      from_valu_ &= vcc();
  }

  void pass_wait(const Step& step) {
    if (drains(step, Dependency::sa_sdst))
      from_salu_.reset();
    drain_valu(drains(step, Dependency::va_vcc), drains(step, Dependency::va_sdst));
  }

  // An access that has scalar operands waits for all scalar results.
  void pass_memory(const Step& step) {
    Format format = step.row().format;
    if (format == Format::smem || format >= Format::mubuf || (step.is_vmem() && step.source(1))) {
      from_salu_.reset();
      from_valu_.reset();
    }
  }

  void check(const Routine& routine, const Step& step, const ScalarSet& read, Report* report) {
    ScalarSet early = read & (from_salu_ | from_valu_);
    if (early.none())
      return;
    Operand first = first_of(early);
    const char* counter = from_salu_[first.code] ? "sa_sdst" : vcc_mask.contains(first) ? "va_vcc" : "va_sdst";
    if (report)
      report->add(routine, step, Topic::hazard,
                  llvm::Twine(step.reads({first}) ? "reads " : "hands on ") + register_text(routine.chip, first) +
                      ", rewritten since VALU read it: that needs a wait for " + counter);
    from_salu_ &= ~early;
    from_valu_ &= ~early;
  }

  void watch(const Routine& routine, const Step& step, const ScalarSet& read) {
    if (watches_all_reads(routine)) {
      for (Access source : step.sources)
        if (source.first < Operand{Operand::first_ttmp})
          watched_ |= ScalarSet(0b11) << (source.begin() & ~1U);
      return;
    }
    if (read.any() || has_literal(step.instruction))
      watched_.reset();
    for (Access source : step.sources)
      if (source.place != Access::implied && step.row().sources[source.place].type == OperandType::lane_mask)
        watched_ |= scalars_of(source) & affected();
  }

  ScalarSet watched_, from_salu_, from_valu_;
};

} // namespace

void check_forwarding(const Routine& routine, Report& report) {
  if (routine.chip.family < Family::gfx11)
    return;
  follow_paths(routine, VectorResults(), report);
  if (routine.chip.family == Family::gfx12 || routine.wave_size == 64)
    follow_paths(routine, ScalarResults(routine), report);
}

} // namespace lanec::amdgpu::check
