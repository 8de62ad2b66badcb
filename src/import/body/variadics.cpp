// Variadic functions on a target without a C library. The caller puts the arguments for the `...` into a block on its
// stack, each at a multiple of four bytes, and passes its generic address last. A va_list is that address.
#include "import/body/translator.h"

#include "support/error.h"

#include <llvm/IR/Intrinsics.h>

namespace lanec::import {

using namespace mir;

namespace {

constexpr llvm::Align slot_alignment = llvm::Align::Constant<4>();

llvm::Type* copied_type(const llvm::CallBase& call, unsigned index) {
  llvm::Type* by_value = call.getParamByValType(index);
  return by_value ? by_value : call.getParamByRefType(index);
}

} // namespace

Shape Translator::generic_pointer() const {
  unsigned bits = layout_.getPointerSizeInBits(0);
  return {integer_type(bits), bits};
}

uint64_t Translator::variadic_size(llvm::Type* type) const {
  if (type->isScalableTy())
    refuse("scalable vectors are not supported");
  return llvm::alignTo(layout_.getTypeAllocSize(type), slot_alignment);
}

Operand Translator::pack_variadic_arguments(const llvm::CallBase& call) {
  auto indices = llvm::seq<unsigned>(call.getFunctionType()->getNumParams(), call.arg_size());
  auto type_of = [&](unsigned index) {
    llvm::Type* copied = copied_type(call, index);
    return copied ? copied : call.getArgOperand(index)->getType();
  };
  uint64_t size = 0;
  for (unsigned index : indices)
    size = llvm::SaturatingAdd(size, variadic_size(type_of(index)));
  Place block = new_slot(size, slot_alignment);

  uint64_t offset = 0;
  for (unsigned index : indices) {
    const llvm::Value* argument = call.getArgOperand(index);
    Place place = advanced(block, offset);
    if (copied_type(call, index))
      copy_bytes(place, place_of(argument, call.getParamAlign(index).valueOrOne(), call),
                 layout_.getTypeAllocSize(type_of(index)));
    else
      store(place, argument->getType(), get(argument));
    offset += variadic_size(type_of(index));
  }
  return builder_.apply(Op::address_cast, generic_pointer().part_type,
                        {block.address, i32(block.memory.address_space), i32(0)}, nonzero);
}

void Translator::set_variadic_list(const llvm::CallBase& call) {
  auto list = [&](unsigned index) { return place_of(call.getArgOperand(index), slot_alignment, call); };
  if (call.getIntrinsicID() == llvm::Intrinsic::vacopy)
    return store(list(0), generic_pointer(), load(list(1), generic_pointer()));
  if (!variadic_block_)
    refuse("llvm.va_start is called in a function that isn't variadic");
  store(list(0), generic_pointer(), variadic_block_);
}

OperandList Translator::next_packed_argument(const llvm::VAArgInst& instruction) {
  Place list = place_of(instruction.getPointerOperand(), slot_alignment, instruction);
  Operand next = load(list, generic_pointer())[0];
  store(list, generic_pointer(), builder_.add(next, variadic_size(instruction.getType())));
  return load({next, {.alignment = slot_alignment}}, instruction.getType());
}

} // namespace lanec::import
