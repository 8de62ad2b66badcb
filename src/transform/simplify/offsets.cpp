// Pulls the constant terms out of an address, so that neighbours share a base and an access can hold the rest.
#include "transform/simplify/simplifier.h"

namespace lanec::transform {

using namespace mir;

namespace {

constexpr unsigned deepest_search = 6;

} // namespace

Operand Simplifier::with_offset_last(const Operand& address) {
  const Instruction* outer = match_constant(address, Op::add);
  Operand base = outer ? outer->source(0) : address;
  uint64_t constant = 0;
  Operand rest = without_constant(base, constant, 0);
  // An address that is already in this form keeps its promises.
  if (rest.same_as(base))
    return address;
  return add(rest, constant + (outer ? outer->source(1).bits : 0));
}

// Returns the operand less what it sets `constant` to.
Operand Simplifier::without_constant(const Operand& operand, uint64_t& constant, unsigned depth) {
  const Instruction* definition = function.definition_of(operand);
  if (!definition || depth == deepest_search || definition->sources().size() != 2 ||
      definition->result().type != operand.type)
    return operand;
  const Operand& a = definition->source(0);
  const Operand& b = definition->source(1);
  bool is_disjoint =
      definition->is(Op::or_) && (definition->has(no_unsigned_wrap) || (known.possible(a) & known.possible(b)) == 0);
  if (definition->is(Op::add) || is_disjoint) {
    Operand left = without_constant(a, constant, depth + 1);
    if (b.is_constant()) {
      constant += b.bits;
      return left;
    }
    uint64_t other = 0;
    Operand right = without_constant(b, other, depth + 1);
    constant += other;
    return left.same_as(a) && right.same_as(b) ? operand : add(left, right);
  }
  if ((definition->is(Op::shl) || definition->is(Op::mul)) && b.is_constant()) {
    Operand scaled = without_constant(a, constant, depth + 1);
    constant = definition->is(Op::shl) ? constant << b.bits : constant * b.bits;
    return scaled.same_as(a) ? operand : binary(definition->opcode, scaled, b);
  }
  return definition->is(Op::join) ? extension_without_constant(*definition, constant) : operand;
}

// Either extension is right, and neighbouring addresses share their base only if they use the same.
Operand Simplifier::extend_non_negative(const Operand& word) {
  return word.is_value() && is_sign_extended_.grown_to(word.value()) != 0 ? sign_extend(word) : zero_extend(word);
}

// A constant comes out of an extension if adding it didn't wrap.
Operand Simplifier::extension_without_constant(const Instruction& extension, uint64_t& constant) {
  const Operand& word = extension.source(0);
  const Instruction* sign = match_constant(extension.source(1), Op::ashr);
  bool is_signed = sign && sign->source(0).same_as(word) && sign->source(1).is_constant(31);
  if (!is_signed && !extension.source(1).is_constant(0))
    return extension.result();

  // A zero-extended index may have been scaled in 32 bits, where that is known to lose nothing.
  const Instruction* scaling = is_signed ? nullptr : match_constant(word, Op::shl);
  unsigned amount = scaling ? scaling->source(1).bits : 0;
  if (scaling && !known.fits_unsigned(scaling->source(0), 32 - amount))
    return extension.result();
  const Operand& index = scaling ? scaling->source(0) : word;
  const Instruction* sum =
      match_constant(index, Op::add) ? match_constant(index, Op::add) : match_constant(index, Op::or_);
  if (!sum)
    return extension.has(no_signed_wrap) ? extend_non_negative(word) : extension.result();

  const Operand& rest = sum->source(0);
  const Operand& term = sum->source(1);
  bool is_disjoint = (known.possible(rest) & term.bits) == 0;
  bool is_small = sum->is(Op::add) && known.possible(rest) + term.bits <= (is_signed ? INT32_MAX : UINT32_MAX);
  if (is_disjoint || is_small || sum->has(is_signed ? no_signed_wrap : no_unsigned_wrap)) {
    constant = is_signed ? term.signed_constant() : term.bits << amount;
    return is_signed ? sign_extend(rest) : zero_extend(shl(rest, amount));
  }
  // What is not negative after a subtraction was not negative before it.
  if (!scaling && sum->is(Op::add) && sum->has(no_signed_wrap) && extension.has(no_signed_wrap) &&
      term.signed_constant() < 0) {
    constant = term.signed_constant();
    return extend_non_negative(rest);
  }
  return extension.result();
}

} // namespace lanec::transform
