// On RDNA 1 a unit can overwrite an SGPR that another has yet to read, and a branch lets LDS and vector memory
// accesses pass each other.
#include "amdgpu/codegen/final/counters.h"
#include "amdgpu/codegen/final/forward_rewrite.h"
#include "amdgpu/codegen/final/hazards.h"

#include <bitset>

namespace lanec::amdgpu {
namespace {

using Registers = std::bitset<128>;

enum Access : uint8_t { lds_access = 1, vector_access = 2 };

struct Readers {
  Registers by_vector_memory; // and by LDS instructions
  Registers by_scalar_memory;
  bool exec_is_read = false; // by anything but the vector ALU
  uint8_t last_access = 0;
  uint8_t before_branch = 0; // the last access, once a branch has followed it

  bool absorb(const Readers& other) {
    Readers both{by_vector_memory | other.by_vector_memory, by_scalar_memory | other.by_scalar_memory,
                 exec_is_read || other.exec_is_read, static_cast<uint8_t>(last_access | other.last_access),
                 static_cast<uint8_t>(before_branch | other.before_branch)};
    return std::exchange(*this, both) != both;
  }
  bool operator==(const Readers&) const = default;
};

Registers scalar_registers(std::span<const mir::Operand> operands) {
  Registers registers;
  for (const mir::Operand& operand : operands)
    if (is_scalar_register(operand))
      add_registers(registers, {&operand, 1});
  return registers;
}

Registers exec_registers() {
  return Registers(3) << reg::exec.code;
}

Registers read_by(const mir::Instruction& instruction) {
  const OpcodeInfo& row = row_of(instruction);
  Registers read = scalar_registers(instruction.sources());
  if (row.has(flag::reads_m0) || modifiers_of(instruction).lds != 0)
    read.set(reg::m0.code);
  bool reads_exec = row.has(flag::reads_exec) || row.format >= Format::ds || is(instruction, Opcode::s_sendmsg);
  return reads_exec ? read | exec_registers() : read;
}

Registers written_by(const mir::Instruction& instruction) {
  Registers written = scalar_registers(instruction.definitions());
  return row_of(instruction).has(flag::writes_exec) ? written | exec_registers() : written;
}

uint8_t access_of(Format format) {
  return format == Format::ds ? lds_access : is_vector_memory(format) ? vector_access : 0;
}

class UnitRaces {
public:
  using State = Readers;

  explicit UnitRaces(mir::Function& function) : function_(function), chip_(subtarget_of(function).chip) {}

  void enter(mir::BlockId block, const State& state, CodeList&) {
    state_ = state;
    if (block.index == 0 && !plan_of(function_).is_kernel)
      resume_after_unknown_code();
  }
  void visit(llvm::ArrayRef<mir::InstructionId> bundle, CodeList& code) {
    visit_bundle(*this, function_, bundle, code);
  }
  const State& leave(mir::BlockId, CodeList&) const { return state_; }

  void protect(const mir::Instruction& instruction, CodeList& code) {
    Format format = row_of(instruction).format;
    bool leaves = leaves_function(instruction);
    Registers written = leaves ? ~Registers() : written_by(instruction);
    // A branch may become a long one, which computes its target in the spare registers.
    if (int64_t spare = function_.properties[spare_scalars]; spare != 0 && row_of(instruction).has(flag::branch))
      written |= Registers(3) << spare;
    if (format <= Format::smem && (written & state_.by_vector_memory).any())
      issue(code.add(Opcode::s_waitcnt_depctr, depctr::wait_for(depctr::memory_reads)));
    if ((is_vector_alu(format) || leaves) && (written & state_.by_scalar_memory).any())
      issue(code.add(Opcode::s_mov_b32, 0, mir::Operand::physical(reg::null.code), mir::i32(0)));
    if (is_vector_alu(format) && state_.exec_is_read && writes_exec(instruction))
      issue(code.add(Opcode::s_waitcnt_depctr, depctr::wait_for(depctr::scalar_writes)));
    uint8_t access = access_of(format);
    if (leaves ? state_.last_access != 0 : access != 0 && (state_.before_branch & ~access) != 0)
      issue(code.add(Opcode::s_waitcnt_vscnt, 0, {}, mir::Operand::physical(reg::null.code)));
  }

  void issue(const mir::Instruction& instruction) {
    Format format = row_of(instruction).format;
    if (is_vector_alu(format)) {
      state_.by_vector_memory.reset();
      // Writing a lane mask waits for the readers.
      bool reads_lane = is(instruction, Opcode::v_readlane_b32) || is(instruction, Opcode::v_readfirstlane_b32);
      state_.exec_is_read &= reads_lane || written_by(instruction).none();
      return;
    }
    Registers read = read_by(instruction);
    state_.exec_is_read |= (read & exec_registers()).any();
    if (is_scalar_alu(format)) {
      issue_scalar(instruction);
    } else if (format == Format::smem) {
      state_.by_scalar_memory |= read;
    } else {
      state_.by_vector_memory |= read;
      state_.last_access = access_of(format);
      state_.before_branch = 0;
    }
  }

private:
  void issue_scalar(const mir::Instruction& instruction) {
    const OpcodeInfo& row = row_of(instruction);
    Wait wait = wait_of(chip_, instruction);
    if (row.has(flag::branch))
      state_.before_branch = state_.last_access;
    if (wait.counts[Counter::store] == 0)
      state_.last_access = state_.before_branch = 0;
    if (wait.counts[Counter::lds] == 0 || (row.format != Format::sopp && row.format != Format::sopk))
      state_.by_scalar_memory.reset();
    if (depctr::waits_for(instruction, depctr::memory_reads) ||
        (is(instruction, Opcode::s_waitcnt) && instruction.immediate == 0))
      state_.by_vector_memory.reset();
    if (depctr::waits_for(instruction, depctr::scalar_writes))
      state_.exec_is_read = false;
    if (is(instruction, Opcode::s_swappc_b64))
      resume_after_unknown_code();
  }

  // The other races were settled before the jump. A wait for this one is rarely needed, so it is left to the writer.
  void resume_after_unknown_code() { state_ = {.exec_is_read = true}; }

  mir::Function& function_;
  const Chip& chip_;
  State state_;
};

} // namespace

void resolve_unit_races(mir::Function& function) {
  UnitRaces pass(function);
  rewrite_forward(function, pass);
}

} // namespace lanec::amdgpu
