#include "analysis/aliasing.h"

namespace lanec::analysis {

using namespace mir;

namespace {

bool ranges_overlap(int64_t first, uint32_t first_size, int64_t second, uint32_t second_size, unsigned address_bits) {
  // Addresses wrap, so the distance is taken both ways round.
  uint64_t mask = llvm::maskTrailingOnes<uint64_t>(address_bits);
  uint64_t distance = static_cast<uint64_t>(second) - static_cast<uint64_t>(first);
  return (distance & mask) < first_size || (-distance & mask) < second_size;
}

bool are_distinct_objects(const MemoryOperand& a, const MemoryOperand& b) {
  if (a.object_kind == ObjectKind::unknown || b.object_kind == ObjectKind::unknown)
    return false;
  if (a.object_kind == b.object_kind && a.object == b.object)
    return false;
  // A plain argument may point into whatever existed before the call, unless that is reached through noalias.
  auto may_point_into = [](const MemoryOperand& pointer, const MemoryOperand& other) {
    return pointer.object_kind == ObjectKind::argument && other.object_kind != ObjectKind::noalias_argument &&
           other.object_kind != ObjectKind::slot;
  };
  return !may_point_into(a, b) && !may_point_into(b, a);
}

// In some domain, every scope of the one is a scope that the other doesn't alias.
bool scopes_exclude(const Function& function, const MemoryOperand& inside, const MemoryOperand& outside) {
  return llvm::any_of(function.alias_domains, [&](uint64_t domain) {
    uint64_t scopes = inside.alias_scopes & domain;
    return scopes != 0 && (scopes & ~outside.no_alias_scopes) == 0;
  });
}

bool is_generic_access(const Instruction& instruction) {
  return instruction.opcode >= Op::load && instruction.opcode <= Op::compare_exchange;
}

bool are_apart_from_common_base(const Function& function, const Instruction& a, const Instruction& b) {
  if (!is_generic_access(a) || !is_generic_access(b) ||
      function[a.memory].address_space != function[b.memory].address_space)
    return false;
  BaseAndOffset first = split_address(function, a.source(0));
  BaseAndOffset second = split_address(function, b.source(0));
  return first.base.same_as(second.base) && !ranges_overlap(first.offset, function[a.memory].size, second.offset,
                                                            function[b.memory].size, a.source(0).width());
}

bool reads_constant(const Function& function, const Instruction& instruction) {
  return instruction.memory && !function.has_effect(instruction) &&
         function[instruction.memory].has(MemoryOperand::invariant);
}

} // namespace

BaseAndOffset split_address(const Function& function, const Operand& address) {
  if (address.is_constant())
    return {{}, address.signed_constant()};
  const Instruction* sum = function.match(address, Op::add);
  if (sum && sum->source(1).is_constant() && !is_packed(sum->result().type))
    return {sum->source(0), sum->source(1).signed_constant()};
  return {address, 0};
}

bool may_overlap(const Function& function, const MemoryOperand& a, const MemoryOperand& b) {
  if (!function.target->spaces_may_overlap(a.address_space, b.address_space) || are_distinct_objects(a, b))
    return false;
  bool is_same_object = a.object_kind != ObjectKind::unknown && a.object_kind == b.object_kind && a.object == b.object;
  if (is_same_object && a.has(MemoryOperand::offset_known) && b.has(MemoryOperand::offset_known))
    return ranges_overlap(a.offset, a.size, b.offset, b.size, 32);
  return !scopes_exclude(function, a, b) && !scopes_exclude(function, b, a);
}

bool may_reorder(const Function& function, const Instruction& a, const Instruction& b) {
  auto is_inert = [&](const Instruction& instruction) {
    return (!instruction.touches_memory() && !instruction.has(side_effect)) || reads_constant(function, instruction);
  };
  if (is_inert(a) || is_inert(b))
    return true;
  if (a.has(side_effect) || b.has(side_effect) || !a.memory || !b.memory)
    return false;
  const MemoryOperand& first = function[a.memory];
  const MemoryOperand& second = function[b.memory];
  if (std::max(first.ordering, std::max(second.ordering, std::max(first.failure_ordering, second.failure_ordering))) >
      Ordering::monotonic)
    return false;
  if (!first.is_plain() && !second.is_plain())
    return false;
  if (!a.has(writes_memory) && !b.has(writes_memory))
    return true;
  return !may_overlap(function, first, second) || are_apart_from_common_base(function, a, b);
}

} // namespace lanec::analysis
