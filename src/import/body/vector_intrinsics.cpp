// Intrinsics that rearrange the elements of vectors, or access some of them under a mask.
#include "import/body/translator.h"

#include "support/error.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Intrinsics.h>

namespace lanec::import {

using namespace mir;
namespace id = llvm::Intrinsic;

namespace {

struct MaskedAccess {
  id::ID intrinsic;
  bool is_store;     // the data comes first; otherwise the elements to keep come last
  bool has_pointers; // one for each element
  bool is_dense;     // an element that is left out takes no room
};

constexpr MaskedAccess masked_accesses[] = {
    {id::masked_load, false, false, false},      {id::masked_store, true, false, false},
    {id::masked_gather, false, true, false},     {id::masked_scatter, true, true, false},
    {id::masked_expandload, false, false, true}, {id::masked_compressstore, true, false, true},
};

const MaskedAccess* find_masked_access(id::ID intrinsic) {
  return llvm::find_if(masked_accesses, [&](const MaskedAccess& row) { return row.intrinsic == intrinsic; });
}

// The parts that `access` gives where the condition holds, and `otherwise` elsewhere.
OperandList run_if(Builder& builder, Operand condition, Parts otherwise, llvm::function_ref<OperandList()> access) {
  if (!condition.is_value())
    return condition.is_constant(1) ? access() : OperandList(otherwise);
  BlockId chosen = builder.function.new_block();
  BlockId done = builder.function.new_block();
  builder.branch(condition, chosen, done);
  builder.block = chosen;
  OperandList parts = access();
  builder.jump(done);
  builder.block = done;
  for (auto [part, kept] : llvm::zip(parts, otherwise))
    part = builder.apply(Op::phi, part.type, {kept, part});
  return parts;
}

} // namespace

OperandList Translator::masked_access(const llvm::CallBase& call) {
  const MaskedAccess& kind = *find_masked_access(call.getIntrinsicID());
  unsigned pointer_index = kind.is_store ? 1 : 0;
  const llvm::Value* pointer = call.getArgOperand(pointer_index);
  const llvm::Value* vector = call.getArgOperand(kind.is_store ? 0 : 2);
  Shape form = shape(vector);
  if (form.element_bits % 8 != 0 || shape(pointer).limbs() != 1)
    refuse("the intrinsic " + call.getCalledFunction()->getName() + " is not supported at this type");
  llvm::Type* element_type = vector->getType()->getScalarType();
  unsigned bytes = form.element_bits / 8;
  llvm::Align alignment = call.getParamAlign(pointer_index).valueOrOne();
  Place next{get(pointer)[0], record_of(kind.has_pointers ? Provenance() : translation_of(pointer).provenance, call)};
  next.memory.flags &= ~MemoryOperand::offset_known;
  next.memory.offset = 0;
  next.memory.address_space = pointer->getType()->getPointerAddressSpace();
  next.memory.alignment = kind.has_pointers ? alignment : llvm::commonAlignment(alignment, bytes);

  OperandList parts;
  for (unsigned index = 0; index < form.length; ++index) {
    Place place = next;
    if (!kind.is_dense)
      place.address = kind.has_pointers ? get(pointer)[index] : builder_.add(next.address, uint64_t{index} * bytes);
    Operand is_chosen = get(call.getArgOperand(pointer_index + 1))[index];
    Parts given = form.element(get(vector), index);
    parts.append(run_if(builder_, is_chosen, kind.is_store ? Parts() : given, [&] {
      if (kind.is_store)
        store(place, element_type, given);
      return kind.is_store ? OperandList() : load(place, element_type);
    }));
    if (kind.is_dense)
      next.address = builder_.select(is_chosen, builder_.add(next.address, bytes), next.address);
  }
  return parts;
}

std::optional<OperandList> Translator::vector_intrinsic(const llvm::CallBase& call) {
  id::ID intrinsic = call.getIntrinsicID();
  if (find_masked_access(intrinsic) != std::end(masked_accesses))
    return masked_access(call);

  // Element i of the results is element `source(i)` of the vector operands, all in a row.
  auto rearrange = [&](size_t count, auto source) {
    OperandList given;
    for (const llvm::Use& argument : call.args())
      if (argument->getType()->isVectorTy())
        llvm::append_range(given, get(argument));
    Shape form = shape(call.getArgOperand(0));
    OperandList parts;
    for (size_t index = 0; index < count; ++index)
      llvm::append_range(parts, form.element(given, source(index)));
    return parts;
  };
  auto length_of = [&](unsigned operand) -> size_t { return shape(call.getArgOperand(operand)).length; };
  auto position = [&] {
    return llvm::cast<llvm::ConstantInt>(call.getArgOperand(call.arg_size() - 1))->getSExtValue();
  };
  auto each_index = [&](auto compute) {
    OperandList parts;
    for (unsigned index = 0; index < shape(&call).length; ++index)
      compute(index, parts);
    return parts;
  };
  switch (intrinsic) {
  case id::vector_reverse: return rearrange(length_of(0), [&](size_t index) { return length_of(0) - 1 - index; });
  case id::vector_extract: return rearrange(shape(&call).length, [&](size_t index) { return position() + index; });
  case id::vector_insert:
    return rearrange(length_of(0), [&](size_t index) {
      return index - position() < length_of(1) ? length_of(0) + index - position() : index;
    });
  case id::vector_interleave2:
    return rearrange(2 * length_of(0), [&](size_t index) { return index % 2 * length_of(0) + index / 2; });
  case id::vector_deinterleave2:
    return rearrange(length_of(0), [&](size_t index) { return 2 * index % length_of(0) + 2 * index / length_of(0); });
  case id::stepvector:
    return each_index([&](unsigned index, OperandList& parts) {
      append_integer(builder_, Integers::constant(shape(&call).element_bits, index), parts);
    });
  case id::get_active_lane_mask: {
    Integer left =
        integers_.binary(Op::usub_saturate, get_integer(call.getArgOperand(1)), get_integer(call.getArgOperand(0)));
    left = integers_.resize(left, std::max(left.bits, 32U), false);
    return each_index([&](unsigned index, OperandList& parts) {
      parts.push_back(integers_.compare(Predicate::ugt, left, Integers::constant(left.bits, index)));
    });
  }
  default: return std::nullopt;
  }
}

} // namespace lanec::import
