#include "analysis/known_bits.h"

#include <bit>

namespace lanec::analysis {

using namespace mir;

namespace {

constexpr uint64_t anything = ~uint64_t{0};

// The bits of the numbers up to `maximum` that end in `zeros` zeros.
uint64_t up_to(uint64_t maximum, unsigned zeros = 0) {
  return llvm::maskTrailingOnes<uint64_t>(std::bit_width(maximum)) &
         llvm::maskTrailingZeros<uint64_t>(std::min(zeros, 64U));
}

Known make(uint64_t possible, unsigned signed_bits = 64) {
  return {possible, static_cast<uint8_t>(std::min(signed_bits, 64U))};
}

Known either(Known a, Known b) {
  return make(a.possible | b.possible, std::max(a.signed_bits, b.signed_bits));
}

Known shifted(Op opcode, Known a, const Operand& by, unsigned width) {
  bool may_be_negative = a.possible >> (width - 1) != 0;
  if (!by.is_constant()) {
    if (opcode == Op::shl)
      return make(up_to(anything, std::countr_zero(a.possible)));
    return make(up_to(a.possible), opcode == Op::ashr ? a.signed_bits : 64);
  }
  unsigned amount = by.bits % width;
  if (opcode == Op::shl)
    return make(a.possible << amount, a.signed_bits + amount);
  if (opcode == Op::lshr || !may_be_negative)
    return make(a.possible >> amount);
  return make(llvm::SignExtend64(a.possible, width) >> amount, a.signed_bits > amount ? a.signed_bits - amount : 1);
}

// A value whose top bits are zero is also short as a signed number.
Known normalized(Known known, unsigned width) {
  known.possible &= llvm::maskTrailingOnes<uint64_t>(width);
  return make(known.possible, std::min<unsigned>(known.signed_bits, std::bit_width(known.possible) + 1));
}

// A counter keeps the low zeros that its start and its steps have, and stays non-negative if it rises without wrapping.
Known of_phi(const Function& function, const KnownBits& bits, const Instruction& phi) {
  Known starts = make(0, 1);
  uint64_t steps = 0;
  bool only_rises = true;
  for (const Operand& source : phi.sources()) {
    const Instruction* sum = function.match(source, Op::add);
    if (sum && !is_packed(sum->result().type) && sum->source(0).same_as(phi.result()) && sum->source(1).is_constant()) {
      steps |= sum->source(1).bits;
      only_rises &= sum->has(no_signed_wrap) && sum->source(1).signed_constant() >= 0;
    } else {
      starts = either(starts, bits.of(source));
    }
  }
  if (steps == 0)
    return starts;
  uint64_t sign = uint64_t{1} << (phi.result().width() - 1);
  return make(up_to(only_rises && (starts.possible & sign) == 0 ? sign - 1 : anything,
                    std::countr_zero(starts.possible | steps)));
}

} // namespace

Known KnownBits::of_constant(const Operand& constant) {
  // The high half of an f16 is unspecified, but a constant is always made with zeros there.
  int64_t number = constant.signed_constant();
  return make(constant.bits, std::bit_width(static_cast<uint64_t>(number < 0 ? ~number : number)) + 1);
}

Known KnownBits::evaluate(const Expression& expression) const {
  if (expression.type != Type::i32 && expression.type != Type::i64 && expression.opcode != Op::select)
    return {};
  return normalized(evaluate_operation(expression), register_bits(expression.type));
}

Known KnownBits::evaluate_operation(const Expression& expression) const {
  llvm::ArrayRef<Operand> sources = expression.sources;
  Known a = !sources.empty() ? of(sources[0]) : Known();
  Known b = sources.size() > 1 ? of(sources[1]) : Known();
  unsigned width = register_bits(expression.type);
  uint64_t sign = uint64_t{1} << (width - 1);
  unsigned longer = std::max(a.signed_bits, b.signed_bits);
  unsigned common_zeros = std::countr_zero(a.possible | b.possible);
  bool stays_non_negative = (expression.flags & no_signed_wrap) != 0 && ((a.possible | b.possible) & sign) == 0;
  uint64_t sign_filter = stays_non_negative ? ~sign : anything;

  switch (expression.opcode) {
  case Op::copy:
  case Op::prefer_scalar:
  case Op::per_lane_copy:
  case Op::low: return a;
  case Op::add:
    if ((a.possible & b.possible) == 0)
      return make(a.possible | b.possible, longer + 1);
    return make(up_to(llvm::SaturatingAdd(a.possible, b.possible), common_zeros) & sign_filter, longer + 1);
  case Op::sub:
    return make(up_to((expression.flags & no_unsigned_wrap) != 0 ? a.possible : anything, common_zeros), longer + 1);
  case Op::mul:
    return make(up_to(llvm::SaturatingMultiply(a.possible, b.possible),
                      std::countr_zero(a.possible) + std::countr_zero(b.possible)) &
                    sign_filter,
                a.signed_bits + b.signed_bits);
  case Op::umul_high: {
    unsigned product_bits = std::bit_width(a.possible) + std::bit_width(b.possible);
    return make(llvm::maskTrailingOnes<uint64_t>(product_bits > width ? product_bits - width : 0));
  }
  case Op::udiv: return make(up_to(a.possible));
  case Op::urem:
  case Op::umin: return make(up_to(std::min(a.possible, b.possible)));
  case Op::and_: return make(a.possible & b.possible, longer);
  case Op::or_:
  case Op::xor_:
  case Op::umax:
  case Op::smin: return either(a, b);
  case Op::smax: return make((a.possible | b.possible) & ~(sign & ~(a.possible & b.possible)), longer);
  case Op::shl:
  case Op::lshr:
  case Op::ashr: return shifted(expression.opcode, a, sources[1], width);
  case Op::leading_zeros:
  case Op::trailing_zeros:
  case Op::count_ones: return make(up_to(sources[0].width()));
  case Op::sign_extend: return make(llvm::SignExtend64(a.possible, expression.immediate), expression.immediate);
  case Op::select: return expression.type == Type::f16 ? Known() : either(b, of(sources[2]));
  case Op::high: return make(a.possible >> 32, a.signed_bits > 32 ? a.signed_bits - 32 : 1);
  case Op::pack: return make((a.possible & 0xffff) | b.possible << 16);
  case Op::join: {
    const Instruction* shift = function_.match(sources[1], Op::ashr);
    bool is_extension = shift && shift->source(0).same_as(sources[0]) && shift->source(1).is_constant(31);
    return make(a.possible | b.possible << 32, is_extension ? a.signed_bits : 32 + b.signed_bits);
  }
  default: return {};
  }
}

void KnownBits::record(const Instruction& instruction) {
  if (instruction.definition_count != 1)
    return;
  const Operand& result = instruction.result();
  Known known;
  if (instruction.is(Op::load) && instruction.memory) {
    const MemoryOperand& memory = function_[instruction.memory];
    unsigned bits = memory.size * 8;
    known = instruction.immediate != 0 ? make(anything, bits)
                                       : make(up_to(memory.maximum) & llvm::maskTrailingOnes<uint64_t>(bits));
  } else if (instruction.is(Op::phi) && result.type != Type::f16) {
    known = of_phi(function_, *this, instruction);
  } else if (instruction.opcode >= Op::first_target) {
    known = make(function_.target->possible_bits(function_, instruction));
  } else {
    known = evaluate(
        {instruction.opcode, result.type, array_of(instruction.sources()), instruction.flags, instruction.immediate});
  }
  set(result.value(), normalized(known, result.width()));
}

} // namespace lanec::analysis
