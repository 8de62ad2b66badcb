// Accesses through pointers that are a descriptor and an offset. The target builds them.
#include "import/body/translator.h"

#include "mir/atomics.h"
#include "mir/described_access.h"
#include "support/error.h"

namespace lanec::import {

using namespace mir;

OperandList Translator::mask_described_pointer(const llvm::CallBase& call) {
  OperandList parts(get(call.getArgOperand(0)));
  unsigned stride = shape(&call).limbs();
  for (auto [lane, mask] : llvm::enumerate(get(call.getArgOperand(1))))
    parts[lane * stride] = builder_.bit_and(parts[lane * stride], mask);
  return parts;
}

void Translator::access_through_descriptor(Op opcode, const Place& place, Parts results, Parts data) {
  DescribedAccess access{opcode, results, place.descriptor, place.address, data, 0, place.memory};
  if (!function_.target->import_described_access(builder_, access))
    refuse(llvm::Twine(place.memory.is_atomic() ? "atomic " : "") + "accesses of " +
           llvm::Twine(place.memory.size * 8) + " bits to address space " +
           llvm::Twine(unsigned{place.memory.address_space}) + " are not supported");
}

// Returns false if it takes a loop, which the target's own passes can't make through a descriptor.
bool Translator::emit_atomic(const Place& place, AtomicOperation operation, Operand old, Operand operand) {
  auto immediate = static_cast<int32_t>(operation);
  if (!place.descriptor.empty())
    return function_.target->import_described_access(
        builder_, {Op::atomic, old, place.descriptor, place.address, operand, immediate, place.memory});
  builder_.emit(Op::atomic, old, {place.address, operand}, place.memory).immediate = immediate;
  return true;
}

Operand Translator::update_with_loop(const Place& place, llvm::function_ref<Operand(Operand)> update) {
  if (place.descriptor.empty())
    return update_with_compare_exchange(builder_, place.address, place.memory, update);
  auto access = [&](Op opcode, Operand result, Parts data, const MemoryOperand& memory) {
    access_through_descriptor(opcode, {place.address, memory, place.descriptor}, result, data);
  };
  return update_with_compare_exchange(builder_, access, place.memory, update);
}

} // namespace lanec::import
