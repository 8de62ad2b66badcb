// Once the vector unit has read an SGPR, an ALU instruction can miss the next write to its pair unless it waits for it.
// On gfx12 any read sets this up; on gfx11 only that of a lane mask in wave64.
#include "amdgpu/codegen/assembly/raw_code.h"
#include "amdgpu/codegen/final/forward_rewrite.h"
#include "amdgpu/codegen/final/hazards.h"

#include <bitset>

namespace lanec::amdgpu {
namespace {

using Registers = std::bitset<128>;

struct Exposure {
  Registers exposed;       // whole pairs
  Registers scalar_writes; // exposed registers that the scalar unit has written since the last wait for it
  Registers vector_writes;

  bool absorb(const Exposure& other) {
    Exposure both{exposed | other.exposed, scalar_writes | other.scalar_writes, vector_writes | other.vector_writes};
    return std::exchange(*this, both) != both;
  }
  bool operator==(const Exposure&) const = default;
};

Registers range(unsigned first, unsigned count) {
  return Registers(llvm::maskTrailingOnes<uint64_t>(std::min(count, 64U))) << first;
}

// M0, EXEC and the trap temporaries aren't affected.
bool is_affected(const mir::Operand& operand) {
  return operand.is_physical() && operand.reg <= reg::vcc_hi.code && !operand.has(mir::Operand::implicit);
}

Registers registers_of(std::span<const mir::Operand> operands) {
  Registers registers;
  for (const mir::Operand& operand : operands)
    if (is_affected(operand))
      registers |= range(operand.reg, operand.units);
  return registers;
}

class ScalarForwarding {
public:
  using State = Exposure;

  explicit ScalarForwarding(mir::Function& function)
      : function_(function), any_read_exposes_(hazard_features(subtarget_of(function).chip).has_scalar_read) {}

  void enter(mir::BlockId block, const State& state, CodeList&) {
    state_ = state;
    if (block.index == 0 && !plan_of(function_).is_kernel)
      state_.exposed.set();
  }
  void visit(llvm::ArrayRef<mir::InstructionId> bundle, CodeList& code) {
    visit_bundle(*this, function_, bundle, code);
  }
  const State& leave(mir::BlockId, CodeList&) const { return state_; }

  void protect(const mir::Instruction& instruction, CodeList& code) {
    if (state_.scalar_writes.none() && state_.vector_writes.none())
      return;
    Format format = row_of(instruction).format;
    if (any_read_exposes_ && !is_scalar_alu(format) && !is_vector_alu(format))
      return;
    Registers read = leaves_function(instruction) ? ~Registers() : read_by(instruction);
    unsigned fields = (read & state_.scalar_writes).any() ? depctr::scalar_writes : 0;
    // The scalar unit waits for the vector unit's writes by itself.
    if (!any_read_exposes_ || is_vector_alu(format) || leaves_function(instruction)) {
      fields |= (read & state_.vector_writes & vcc_).any() ? depctr::vector_vcc_writes : 0;
      fields |= (read & state_.vector_writes & ~vcc_).any() ? depctr::vector_sgpr_writes : 0;
    }
    if (fields != 0)
      issue(code.add(Opcode::s_waitcnt_depctr, depctr::wait_for(fields)));
  }

  void issue(const mir::Instruction& instruction) {
    Format format = row_of(instruction).format;
    if (is_vector_alu(format)) {
      expose_sources(instruction);
      state_.vector_writes |= registers_of(instruction.definitions()) & state_.exposed;
    } else if (is(instruction, Opcode::s_swappc_b64) || is_raw_word(instruction)) {
      state_.exposed.set();
    } else if (is(instruction, Opcode::s_waitcnt_depctr)) {
      apply_wait(instruction);
    } else if (is_scalar_alu(format)) {
      issue_scalar(instruction);
    } else if (any_read_exposes_ && (format == Format::smem || format >= Format::mubuf)) {
      state_.scalar_writes.reset(); // these wait for every SGPR write
      state_.vector_writes.reset();
    }
  }

private:
  Registers read_by(const mir::Instruction& instruction) const {
    return registers_of(instruction.sources()) | (row_of(instruction).has(flag::reads_vcc) ? vcc_ : Registers());
  }

  void expose_sources(const mir::Instruction& instruction) {
    for (auto [source, spec] : llvm::zip(instruction.sources(), row_of(instruction).sources))
      if (is_affected(source) && (any_read_exposes_ || spec.type == OperandType::lane_mask))
        state_.exposed |= range(source.reg & ~1U, llvm::alignTo(source.units, 2));
  }

  void issue_scalar(const mir::Instruction& instruction) {
    if (any_read_exposes_ && state_.vector_writes.any()) {
      Registers read = read_by(instruction) & state_.exposed;
      if ((read & vcc_).any())
        state_.vector_writes &= ~vcc_;
      if ((read & ~vcc_).any())
        state_.vector_writes &= vcc_;
    }
    state_.scalar_writes |= registers_of(instruction.definitions()) & state_.exposed;
  }

  void apply_wait(const mir::Instruction& wait) {
    if (depctr::waits_for(wait, depctr::scalar_writes))
      state_.scalar_writes.reset();
    if (depctr::waits_for(wait, depctr::vector_vcc_writes))
      state_.vector_writes &= ~vcc_;
    if (depctr::waits_for(wait, depctr::vector_sgpr_writes))
      state_.vector_writes &= vcc_;
  }

  mir::Function& function_;
  bool any_read_exposes_;
  const Registers vcc_ = range(reg::vcc.code, 2);
  State state_;
};

} // namespace

void resolve_scalar_forwarding(mir::Function& function) {
  ScalarForwarding pass(function);
  rewrite_forward(function, pass);
}

} // namespace lanec::amdgpu
