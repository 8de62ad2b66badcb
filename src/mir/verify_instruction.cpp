// The verifier's rules for one instruction: what generic opcodes accept, and what memory operands must say.
#include "mir/module.h"
#include "mir/spelling.h"
#include "mir/verifier.h"

#include <algorithm>
#include <string_view>

namespace lanec::mir {
namespace {

// The widths of an opcode's operands, result first, a letter each: `b` is 1 bit, `w` 32, `d` 64 and `n` either of
// those two. Every `N` is the same one of 32 and 64, and every `A` the same width of any kind.
std::string_view shape_of(Op opcode) {
  using enum Op;
  switch (opcode) {
  case and_:
  case or_:
  case xor_: return "AAA";
  case shl:
  case lshr:
  case ashr:
  case ldexp: return "NNw";
  case funnel_right: return "NNNw";
  case leading_zeros:
  case trailing_zeros:
  case count_ones:
  case exponent: return "wn";
  case compare:
  case fcompare: return "bNN";
  case fclass: return "bnw";
  case select: return "AbAA";
  case join: return "dww";
  case low:
  case high: return "wd";
  case pack: return "www";
  case copysign: return "NNn";
  case fconvert:
  case signed_to_float:
  case unsigned_to_float:
  case float_to_signed:
  case float_to_unsigned: return "nn";
  case address:
  case kernel_arguments: return "n";
  case address_cast: return "nnww";
  case atomic: return "NnN";
  case compare_exchange: return "NnNN";
  case allocate_stack: return "NN";
  case save_stack:
  case restore_stack: return "n";
  case assume_uniform:
  case per_lane_copy:
  case prefer_scalar: return "AA";
  case branch: return "b";
  default: return opcode >= add && opcode <= mantissa ? "NNNN" : "";
  }
}

bool fits_shape(const Instruction& instruction, std::string_view shape) {
  unsigned shared = 0;
  for (auto [letter, operand] : llvm::zip(shape, instruction.operands())) {
    unsigned width = operand.width();
    bool fits = letter == 'b'   ? width == 1
                : letter == 'w' ? width == 32
                : letter == 'd' ? width == 64
                                : width >= (letter == 'A' ? 1 : 32);
    if (letter == 'N' || letter == 'A') {
      fits &= shared == 0 || shared == width;
      shared = width;
    }
    if (!fits)
      return false;
  }
  return true;
}

bool matches_parts(std::span<const Operand> operands, llvm::ArrayRef<Part> parts) {
  return std::ranges::equal(operands, parts, {}, &Operand::width,
                            [](const Part& part) { return register_bits(part.type); });
}

const char* broken_call_rule(const Function& function, const Instruction& call) {
  if (static_cast<size_t>(call.immediate) >= function.call_signatures.size())
    return "the call's signature doesn't exist";
  const Signature& signature = function.call_signatures[call.immediate];
  if (call.sources().empty() || !matches_parts(call.sources().subspan(1), signature.parameters) ||
      !matches_parts(call.definitions(), signature.results))
    return "the call differs from its signature";
  return nullptr;
}

// A short access has one operand, and a longer one fills its operands exactly.
bool covers(std::span<const Operand> data, uint32_t size) {
  uint64_t bytes = 0;
  for (const Operand& operand : data)
    bytes += operand.width() / 8;
  return bytes == size || (data.size() == 1 && (size == 1 || size == 2));
}

const char* broken_ordering_rule(const Instruction& instruction, const MemoryOperand& memory) {
  bool loads = memory.has(MemoryOperand::load);
  bool stores = memory.has(MemoryOperand::store);
  if (!stores && (memory.ordering == Ordering::release || memory.ordering == Ordering::acquire_release))
    return "a load can't release";
  if (!loads && (memory.ordering == Ordering::acquire || memory.ordering == Ordering::acquire_release))
    return "a store can't acquire";
  if (memory.failure_ordering != Ordering::none && !(loads && memory.is_atomic()))
    return "only an atomic access that reads can have a failure ordering";
  if ((instruction.is(Op::atomic) || instruction.is(Op::compare_exchange)) && !memory.is_atomic())
    return "an atomic operation needs an ordering";
  return nullptr;
}

} // namespace

const char* broken_generic_rule(const Function& function, const Instruction& instruction) {
  if (!fits_shape(instruction, shape_of(instruction.opcode)))
    return "an operand has the wrong width";
  spelling::Names immediates = spelling::immediates(instruction.opcode);
  if (!immediates.empty() && static_cast<size_t>(instruction.immediate) >= immediates.size())
    return "the immediate has no meaning";

  std::span<const Operand> sources = instruction.sources();
  switch (instruction.opcode) {
  case Op::phi:
    if (!llvm::all_of(sources, [&](const Operand& source) { return source.width() == instruction.result().width(); }))
      return "an operand has the wrong width";
    break;
  case Op::copy:
    if (!std::ranges::equal(instruction.definitions(), sources, {}, &Operand::width, &Operand::width))
      return "a copy needs a source of the same width for each result";
    break;
  case Op::sign_extend:
    if (instruction.immediate < 1 || instruction.immediate > static_cast<int>(instruction.result().width()))
      return "the immediate has no meaning";
    break;
  case Op::address:
    if (sources[0].kind != Operand::Kind::symbol && sources[0].kind != Operand::Kind::slot)
      return "only a symbol or a slot has an address";
    break;
  case Op::load:
  case Op::store:
    if (instruction.operand_count < 2)
      return "an access needs an address and data";
    break;
  case Op::read_element:
  case Op::write_element:
    if (!llvm::all_of(instruction.operands(), [](const Operand& operand) { return operand.width() == 32; }))
      return "an operand has the wrong width";
    if (sources.size() < 2 ||
        (instruction.is(Op::write_element) && sources.size() != instruction.definition_count + 2U))
      return "the number of sources is wrong";
    break;
  case Op::call: return broken_call_rule(function, instruction);
  case Op::return_:
    if (!matches_parts(sources, function.signature.results))
      return "the results differ from the function's signature";
    break;
  default: break;
  }
  return nullptr;
}

const char* broken_memory_rule(const Function& function, const Instruction& instruction) {
  if (!instruction.memory)
    return instruction.is(Op::fence) ? "a fence needs a memory operand" : nullptr;
  if (!function.memory_operands.contains(instruction.memory))
    return "the memory operand doesn't exist";
  const MemoryOperand& memory = function[instruction.memory];
  if (instruction.is(Op::fence))
    return memory.ordering >= Ordering::acquire ? nullptr : "a fence must acquire or release";

  bool loads = memory.has(MemoryOperand::load);
  bool stores = memory.has(MemoryOperand::store);
  if (!instruction.touches_memory() && !instruction.has(side_effect) && !instruction.is(Op::reload))
    return "the instruction has a memory operand, but touches no memory";
  if ((instruction.has(reads_memory) && !loads) || (instruction.has(writes_memory) && !stores))
    return "the memory operand lacks the instruction's `load` or `store`";
  if (stores && memory.has(MemoryOperand::invariant))
    return "invariant memory can't be written";
  if ((memory.object_kind == ObjectKind::slot && !function.slots.contains(SlotId(memory.object))) ||
      (memory.object_kind == ObjectKind::symbol && !function.module->symbols.contains(SymbolId(memory.object))))
    return "the memory operand's object doesn't exist";
  if ((instruction.is(Op::load) && !covers(instruction.definitions(), memory.size)) ||
      (instruction.is(Op::store) && !covers(instruction.sources().subspan(1), memory.size)))
    return "the size of the access differs from that of its data";
  return broken_ordering_rule(instruction, memory);
}

} // namespace lanec::mir
