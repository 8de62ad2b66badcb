// MIPS32 and its release 2, under the o32 ABI, in either byte order.
#pragma once

#include "cpu/common/processor.h"

namespace lanec::cpu::mips {

// Only the even floating-point registers are used, so the code is the same whether they are 32 or 64 bits wide.
// clang-format off
enum : Register {
  v0, v1, a0, a1, a2, a3, t0, t9 = t0 + 9, s0, s7 = s0 + 7, fp, gp, at, ra, sp, zero_register,
  f0, f2, f12 = f0 + 6, f14, f20 = f0 + 10, f30 = f0 + 15
};

// The endings of branches, conditional moves and comparisons of floats. Those last are in the order of their encodings.
enum Condition : uint8_t {
  equal, not_equal, negative, not_negative, not_positive, positive, flag_set, flag_clear, if_nonzero, if_zero,
  unordered, ordered_equal, unordered_equal, ordered_less, unordered_less, ordered_at_most, unordered_at_most
};
// clang-format on

#define LANEC_INSTRUCTIONS "cpu/mips/instructions.def"
#include "cpu/common/table.inc"

class Mips final : public Processor {
public:
  explicit Mips(Settings chosen);

  bool is_release_2;

  bool is_native(const Expression& expression) const override;
  CallLayout lay_out_call(const Signature& signature, bool is_incoming) const override;
  void load_constant(Builder& builder, Register target, uint32_t bits) const override;
  void swap(Builder& builder, Register first, Register second) const override;
  void complete_frame(const Function& function, Frame& frame) const override;
  void emit_prologue(Builder& builder, const Frame& frame) const override;
  void emit_epilogue(Builder& builder, const Frame& frame, InstructionId exit) const override;
  void print_operand(Printer& printer, const Instruction& instruction, char style, size_t index) const override;

private:
  void choose_abi();
  void move_stack(Builder& builder, int64_t bytes) const;
};

void select_instructions(Function& function);

} // namespace lanec::cpu::mips
