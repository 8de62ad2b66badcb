// The hazards between vector ALU instructions on RDNA. They end after a number of other such instructions.
#include "amdgpu/codegen/final/forward_rewrite.h"
#include "amdgpu/codegen/final/hazards.h"

namespace lanec::amdgpu {
namespace {

// A transcendental result is safe to read after this many other vector instructions, or transcendental ones.
constexpr uint8_t transcendental_reach = 6;
constexpr uint8_t transcendental_depth = 2;
// Two sources written on either side of a change of EXEC clash while the older and the newer are this recent.
constexpr uint8_t older_source_reach = 8;
constexpr uint8_t newer_source_reach = 5;

// A write of VGPRs that may still be forwarded from the pipeline.
struct Write {
  enum Kind : uint8_t { transcendental, ordinary, before_exec_change, matrix };

  mir::Register reg;
  uint8_t units;
  Kind kind;
  uint8_t age = 0;                // in vector ALU instructions
  uint8_t transcendental_age = 0; // in transcendental ones

  bool is_same(const Write& other) const { return reg == other.reg && units == other.units && kind == other.kind; }
  bool is_over() const {
    if (kind == transcendental)
      return age >= transcendental_reach || transcendental_age >= transcendental_depth;
    return age >= (kind == matrix ? 1 : older_source_reach);
  }
};

struct Pipeline {
  llvm::SmallVector<Write, 4> writes;
  bool follows_cmpx = false;

  bool absorb(const Pipeline& other) {
    bool grew = other.follows_cmpx && !std::exchange(follows_cmpx, true);
    for (const Write& incoming : other.writes) {
      auto* known = llvm::find_if(writes, [&](const Write& write) { return write.is_same(incoming); });
      if (known == writes.end()) {
        writes.push_back(incoming);
        grew = true;
      } else if (incoming.age < known->age || incoming.transcendental_age < known->transcendental_age) {
        known->age = std::min(known->age, incoming.age);
        known->transcendental_age = std::min(known->transcendental_age, incoming.transcendental_age);
        grew = true;
      }
    }
    return grew;
  }
};

bool permutes_lanes(const mir::Instruction& instruction) {
  switch (machine_opcode(instruction)) {
  case Opcode::v_permlane16_b32:
  case Opcode::v_permlanex16_b32:
  case Opcode::v_permlane16_var_b32:
  case Opcode::v_permlanex16_var_b32:
  case Opcode::v_permlane64_b32: return true;
  default: return false;
  }
}

// With the indices of a sparse instruction.
std::span<const mir::Operand> factors_of(const mir::Instruction& matrix) {
  return matrix.sources().first(row_of(matrix).source_count - 1);
}

class VectorForwarding {
public:
  using State = Pipeline;

  explicit VectorForwarding(mir::Function& function)
      : function_(function), chip_(subtarget_of(function).chip), features_(hazard_features(chip_)),
        tracks_all_writes_(features_.has_partial_forwarding && subtarget_of(function).wave_size == 64) {}

  void enter(mir::BlockId, const State& state, CodeList&) { state_ = state; }
  void visit(llvm::ArrayRef<mir::InstructionId> bundle, CodeList& code) {
    visit_bundle(*this, function_, bundle, code);
  }
  const State& leave(mir::BlockId, CodeList&) const { return state_; }

  void protect(const mir::Instruction& instruction, CodeList& code) {
    if (state_.writes.empty() && !state_.follows_cmpx)
      return;
    if (leaves_function(instruction))
      return settle(code);
    if (!is_vector_alu(row_of(instruction).format))
      return;
    if (state_.follows_cmpx && permutes_lanes(instruction))
      add_move(instruction.source(0).reg, code);
    if (row_of(instruction).has(flag::matrix) && reads(factors_of(instruction), Write::matrix))
      issue(code.add(Opcode::v_nop));
    if (reads(read_operands(instruction), Write::transcendental) || reads_across_exec_change(instruction))
      add_wait(code);
  }

  void issue(const mir::Instruction& instruction) {
    Format format = row_of(instruction).format;
    if (is_vector_alu(format))
      return issue_vector(instruction);
    if (state_.writes.empty())
      return;
    // A memory instruction waits for all VGPR writes by itself.
    if (format >= Format::ds || depctr::waits_for(instruction, depctr::vector_writes))
      llvm::erase_if(state_.writes, [](const Write& write) { return write.kind != Write::matrix; });
    else if (tracks_all_writes_ && writes_exec(instruction))
      for (Write& write : state_.writes)
        write.kind = write.kind == Write::ordinary ? Write::before_exec_change : write.kind;
  }

private:
  void issue_vector(const mir::Instruction& instruction) {
    const OpcodeInfo& row = row_of(instruction);
    if (!is(instruction, Opcode::v_nop))
      state_.follows_cmpx = writes_exec(instruction);
    if (!state_.writes.empty() && !is_second_of_dual(chip_, instruction)) {
      for (Write& write : state_.writes) {
        ++write.age;
        write.transcendental_age += row.has(flag::transcendental) ? 1 : 0;
      }
      llvm::erase_if(state_.writes, [](const Write& write) { return write.is_over(); });
    }
    if (row.has(flag::matrix))
      note(instruction, Write::matrix);
    if (row.has(flag::transcendental) && chip_.has_transcendental_use_hazard)
      note(instruction, Write::transcendental);
    if (tracks_all_writes_)
      note(instruction, Write::ordinary);
  }

  void note(const mir::Instruction& instruction, Write::Kind kind) {
    for (const mir::Operand& written : written_operands(instruction))
      if (is_vector_register(written))
        state_.writes.push_back({written.reg, written.units, kind});
  }

  static bool reads(std::span<const mir::Operand> sources, const Write& write) {
    return any_overlaps(sources, mir::Operand::physical(write.reg, write.units));
  }

  bool reads(std::span<const mir::Operand> sources, Write::Kind kind) const {
    return llvm::any_of(state_.writes, [&](const Write& write) { return write.kind == kind && reads(sources, write); });
  }

  // The newer write may have been followed by a second change of EXEC, so either kind can play its part.
  bool reads_across_exec_change(const mir::Instruction& instruction) const {
    std::span<const mir::Operand> sources = read_operands(instruction);
    for (const Write& older : state_.writes)
      if (older.kind == Write::before_exec_change && reads(sources, older))
        for (const Write& newer : state_.writes)
          if ((newer.reg != older.reg || newer.units != older.units) && newer.age < newer_source_reach &&
              reads(sources, newer))
            return true;
    return false;
  }

  // No hazard may outlast a call or a return. Every function has v0.
  void settle(CodeList& code) {
    if (state_.follows_cmpx ||
        llvm::is_contained(llvm::map_range(state_.writes, std::mem_fn(&Write::kind)), Write::matrix))
      add_move(Operand::first_vgpr, code);
    if (!state_.writes.empty())
      add_wait(code);
  }

  void add_wait(CodeList& code) { issue(code.add(Opcode::s_waitcnt_depctr, depctr::wait_for(depctr::vector_writes))); }

  // v_nop is dropped before it can separate anything from a v_cmpx, so it takes a real instruction.
  void add_move(mir::Register reg, CodeList& code) {
    mir::Operand same = mir::Operand::physical(reg);
    if (reads({&same, 1}, Write::transcendental))
      add_wait(code);
    issue(code.add(Opcode::v_mov_b32, 0, same, same));
  }

  mir::Function& function_;
  const Chip& chip_;
  const HazardFeatures& features_;
  bool tracks_all_writes_;
  State state_;
};

} // namespace

void resolve_vector_forwarding(mir::Function& function) {
  VectorForwarding pass(function);
  rewrite_forward(function, pass);
}

} // namespace lanec::amdgpu
