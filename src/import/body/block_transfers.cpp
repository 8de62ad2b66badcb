// memcpy, memmove and memset: straight code when they are short, and loops otherwise.
#include "import/body/translator.h"

#include "support/error.h"

#include <llvm/IR/IntrinsicInst.h>

namespace lanec::import {

using namespace mir;

namespace {

constexpr unsigned longest_unrolled = 256;
constexpr unsigned chunk = 16;

} // namespace

struct Translator::Transfer {
  Place target;
  Place source;
  Operand pattern; // the word that a memset stores
};

// Moves `bytes` bytes at an offset that is a multiple of `stride`. All is read before any is written.
void Translator::transfer_bytes(const Transfer& transfer, Operand offset, unsigned bytes, unsigned stride) {
  auto at_offset = [&](Place place) {
    if (offset.is_constant())
      return advanced(place, offset.bits);
    Operand distance = integers_.resize({{offset}, offset.width()}, place.address.width(), false).limbs[0];
    place.address = builder_.binary(Op::add, place.address, distance, in_bounds | no_unsigned_wrap);
    place.memory.flags &= ~MemoryOperand::offset_known;
    place.memory.offset = 0;
    place.memory.alignment = llvm::commonAlignment(place.memory.alignment, stride);
    return place;
  };
  Shape words{Type::i32, 32, bytes / 4};
  Shape tail{Type::i32, bytes % 4 * 8};
  OperandList word_data(words.length, transfer.pattern);
  OperandList tail_data{transfer.pattern};
  if (!transfer.pattern) {
    Place source = at_offset(transfer.source);
    if (words.bits() != 0)
      word_data = load(source, words);
    if (tail.bits() != 0)
      tail_data = load(advanced(source, bytes & ~3U), tail);
  }
  Place target = at_offset(transfer.target);
  if (words.bits() != 0)
    store(target, words, word_data);
  if (tail.bits() != 0)
    store(advanced(target, bytes & ~3U), tail, tail_data);
}

// Moves the bytes from `start` to `end`, which may be none, `step` at a time.
void Translator::transfer_loop(const Transfer& transfer, Operand start, Operand end, unsigned step,
                               Operand is_backward) {
  BlockId before_loop = function_.new_block();
  BlockId done = function_.new_block();
  builder_.branch(builder_.compare(Predicate::ne, start, end), before_loop, done);
  builder_.block = before_loop;
  LoopBuilder loop(builder_, start);
  Operand next = builder_.add(loop[0], step);
  transfer_bytes(transfer, builder_.select(is_backward, builder_.sub(end, next), loop[0]), step, step);
  loop.repeat_if(builder_.compare(Predicate::ne, next, end), next);
  builder_.jump(done);
  builder_.block = done;
}

void Translator::translate_transfer(const llvm::CallBase& call) {
  const auto& intrinsic = llvm::cast<llvm::MemIntrinsic>(call);
  Transfer transfer{place_of(intrinsic.getRawDest(), intrinsic.getDestAlign().valueOrOne(), call)};
  if (const auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&call)) {
    transfer.source = place_of(copy->getRawSource(), copy->getSourceAlign().valueOrOne(), call);
    if (function_.target->is_read_only_space(transfer.source.memory.address_space))
      transfer.source.memory.flags |= MemoryOperand::invariant;
  } else {
    transfer.pattern = builder_.mul(builder_.bit_and(get_one(call.getArgOperand(1)), 0xff), 0x01010101);
  }
  bool may_overlap =
      llvm::isa<llvm::MemMoveInst>(call) &&
      function_.target->spaces_may_overlap(transfer.source.memory.address_space, transfer.target.memory.address_space);
  Operand length =
      integers_.resize(get_integer(intrinsic.getLength()), transfer.target.address.width(), false).limbs[0];

  if (!may_overlap)
    return transfer_apart(transfer, length);
  if (length.is_constant() && length.bits <= longest_unrolled)
    return transfer_bytes(transfer, i32(0), length.bits, longest_unrolled);
  auto generic_address = [&](const Place& place) {
    if (!place.descriptor.empty())
      refuse("a memmove through a buffer pointer must have a constant length of at most " +
             llvm::Twine(longest_unrolled));
    return builder_.apply(Op::address_cast, generic_pointer().part_type,
                          {place.address, i32(place.memory.address_space), i32(0)}, nonzero);
  };
  Operand source = generic_address(transfer.source);
  transfer_loop(transfer, Operand::constant(length.type, 0), length, 1,
                builder_.compare(Predicate::ult, source, generic_address(transfer.target)));
}

void Translator::copy_bytes(const Place& target, const Place& source, uint64_t length) {
  transfer_apart({target, source}, Operand::constant(target.address.type, length));
}

void Translator::transfer_apart(const Transfer& transfer, Operand length) {
  if (length.is_constant() && length.bits <= longest_unrolled) {
    constexpr unsigned step = 4 * chunk;
    for (unsigned done = 0; done < length.bits; done += step)
      transfer_bytes(transfer, i32(done), std::min<unsigned>(step, length.bits - done), step);
    return;
  }
  Operand whole = length.is_constant() ? Operand::constant(length.type, llvm::alignDown(length.bits, chunk))
                                       : builder_.bit_and(length, ~uint64_t{chunk - 1});
  transfer_loop(transfer, Operand::constant(length.type, 0), whole, chunk, boolean(false));
  if (!length.is_constant())
    transfer_loop(transfer, whole, length, 1, boolean(false));
  else if (length.bits != whole.bits)
    transfer_bytes(transfer, whole, length.bits - whole.bits, chunk);
}

} // namespace lanec::import
