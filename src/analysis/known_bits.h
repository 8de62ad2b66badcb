// What is known about the bits of integers, worked out forwards as a pass meets their definitions.
#pragma once

#include "mir/builder.h"

namespace lanec::analysis {

struct Known {
  uint64_t possible = ~uint64_t{0}; // the bits that may be set
  uint8_t signed_bits = 64;         // the value is the sign extension of this many low bits
};

class KnownBits {
public:
  explicit KnownBits(const mir::Function& function) : function_(function), values_(function.values.size()) {}

  Known of(const mir::Operand& operand) const {
    if (operand.is_constant())
      return of_constant(operand);
    Known known = operand.is_value() && values_.contains(operand.value()) ? values_[operand.value()] : Known();
    return {known.possible & llvm::maskTrailingOnes<uint64_t>(operand.width()),
            static_cast<uint8_t>(std::min<unsigned>(known.signed_bits, operand.width()))};
  }
  uint64_t possible(const mir::Operand& operand) const { return of(operand).possible; }
  bool fits_unsigned(const mir::Operand& operand, unsigned bits) const { return possible(operand) >> bits == 0; }
  bool fits_signed(const mir::Operand& operand, unsigned bits) const { return of(operand).signed_bits <= bits; }
  bool is_non_negative(const mir::Operand& operand) const { return fits_unsigned(operand, operand.width() - 1); }

  Known evaluate(const mir::Expression& expression) const;
  void set(mir::ValueId value, Known known) { values_.grown_to(value) = known; }
  // Works out the results of any instruction. What has not been met yet counts as unknown.
  void record(const mir::Instruction& instruction);

private:
  static Known of_constant(const mir::Operand& constant);
  Known evaluate_operation(const mir::Expression& expression) const;

  const mir::Function& function_;
  Table<mir::ValueId, Known> values_;
};

} // namespace lanec::analysis
