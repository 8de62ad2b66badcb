// What the constraints of inline assembly ask for, and how that lies in the operands of its instruction.
//
// Once selected, a statement's sources are its inputs in order, each a constant or a tuple; but one in a named register
// is a fixed source for each word. Its results are, in this order, the tied outputs from the last input to the first,
// the named and clobbered registers, the other outputs, and the places that keep reserved registers.
#pragma once

#include "amdgpu/codegen/subtarget.h"

namespace lanec::amdgpu {

// The letters for immediates.
enum class ImmediateKind : uint8_t { any, inline_integer, int16, inline_any, int32, uint32, two_inline, two_int32 };

struct Constraint {
  llvm::StringRef code;
  uint16_t bits = 0;
  uint8_t words = 0;
  uint8_t bank = 0;             // 0 if only an immediate will do
  bool has_either_bank = false; // the scalar or the vector one, as the input comes
  bool is_early_clobber = false;
  llvm::SmallVector<ImmediateKind, 2> immediates;
  std::optional<mir::Register> named;
  // A named register in which no value can live, such as M0, is moved from or to an SGPR beside the statement.
  bool is_staged = false;
  std::optional<uint16_t> tied; // the number of the output, or the input, that has the same registers
  uint16_t position = 0;        // of an output that isn't fixed, among the results, with each tuple counted once

  bool is_fixed() const { return named && !is_staged; }
};

struct Constraints {
  llvm::SmallVector<Constraint, 6> operands; // outputs first
  unsigned output_count = 0;
  llvm::SmallVector<mir::Register, 4> clobbers; // none twice, and none that is a fixed output
  llvm::SmallVector<mir::Register, 4> kept;     // reserved registers that must be restored afterwards

  llvm::ArrayRef<Constraint> outputs() const { return llvm::ArrayRef(operands).take_front(output_count); }
  llvm::ArrayRef<Constraint> inputs() const { return llvm::ArrayRef(operands).drop_front(output_count); }
};

Constraints parse_constraints(const mir::Function& function, const mir::Instruction& statement);

// The number that stands in the text for a constant input, if its constraint allows it.
std::optional<int64_t> immediate_for(const Constraint& constraint, uint64_t bits);

} // namespace lanec::amdgpu
