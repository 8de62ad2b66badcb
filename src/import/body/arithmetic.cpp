// Arithmetic, comparisons and casts, an element at a time or in packed pairs.
#include "import/body/translator.h"

#include "mir/bfloat.h"
#include "mir/intrinsic_call.h"
#include "support/error.h"

namespace lanec::import {

using namespace mir;

namespace {

bool is_shift(Op opcode) {
  return opcode == Op::shl || opcode == Op::lshr || opcode == Op::ashr;
}

bool is_bitwise(Op opcode) {
  return opcode == Op::and_ || opcode == Op::or_ || opcode == Op::xor_;
}

Type packed_type(const Shape& shape) {
  if (shape.length < 2 || shape.is_bfloat)
    return Type::none;
  if (shape.part_type == Type::f32)
    return Type::v2f32;
  if (shape.element_bits == 16)
    return shape.part_type == Type::f16 ? Type::v2f16 : Type::v2i16;
  return Type::none;
}

Predicate predicate_of(llvm::CmpInst::Predicate predicate) {
  // In the order of LLVM's, from ICMP_EQ.
  using enum Predicate;
  constexpr Predicate table[] = {eq, ne, ugt, uge, ult, ule, sgt, sge, slt, sle};
  return table[predicate - llvm::CmpInst::FIRST_ICMP_PREDICATE];
}

// An inexact result gets an odd last bit, so that rounding it again gives what rounding once would have.
Operand round_to_odd_f32(Builder& builder, Operand number) {
  Operand nearest = builder.convert(number, Type::f32);
  Operand back = builder.convert(nearest, Type::f64);
  Operand bits = nearest.as(Type::i32);
  Operand magnitude = builder.fabs(number);
  Operand went_up = builder.compare(FloatPredicate::olt, magnitude, builder.fabs(back));
  Operand odd = builder.bit_or(builder.sub(bits, builder.select(went_up, i32(1), i32(0))), 1);
  return builder.select(builder.compare(FloatPredicate::one, number, back), odd, bits).as(Type::f32);
}

Operand bfloat_sign_operation(Builder& builder, Op opcode, Parts sources) {
  constexpr uint64_t sign = 0x8000;
  if (opcode == Op::fneg)
    return builder.bit_xor(sources[0], sign);
  Operand magnitude = builder.bit_and(sources[0], sign - 1);
  return opcode == Op::fabs ? magnitude : builder.bit_or(magnitude, builder.bit_and(sources[1], sign));
}

} // namespace

uint16_t Translator::float_flags(const llvm::User& user) const {
  const auto* operation = llvm::dyn_cast<llvm::FPMathOperator>(&user);
  if (!operation)
    return 0;
  llvm::FastMathFlags fast = operation->getFastMathFlags();
  uint16_t flags = function_float_flags_;
  flags |= (fast.noNaNs() ? no_nans : 0) | (fast.noInfs() ? no_infinities : 0);
  flags |= (fast.noSignedZeros() ? no_signed_zeros : 0) | (fast.allowReciprocal() ? allow_reciprocal : 0);
  flags |= (fast.allowContract() ? allow_contraction : 0) | (fast.approxFunc() ? approximate : 0);
  float accuracy = operation->getFPAccuracy();
  flags |= accuracy >= 1.0F ? within_1_ulp : 0;
  flags |= accuracy >= (operation->getOpcode() == llvm::Instruction::FDiv ? 2.5F : 2.0F) ? within_3_ulp : 0;
  return flags;
}

// Does the whole pairs of elements. An odd last element is left to the caller.
OperandList Translator::packed_operation(Op opcode, Type type, llvm::ArrayRef<Parts> sources, uint16_t flags) {
  OperandList parts;
  if (type == Type::none || !function_.target->has_packed(opcode, type))
    return parts;
  Type element = sources[0][0].type;
  for (size_t index = 0; index + 1 < sources[0].size(); index += 2) {
    OperandList pairs;
    for (Parts source : sources) {
      Operand pair = type == Type::v2f32 ? builder_.join(source[index], source[index + 1])
                                         : builder_.pack(source[index], source[index + 1]);
      pairs.push_back(pair.as(type));
    }
    Operand result = builder_.apply(opcode, type, pairs, flags);
    parts.push_back((type == Type::v2f32 ? builder_.low(result) : result).as(element));
    parts.push_back(
        (type == Type::v2f32 ? builder_.high(result) : builder_.lshr(result.as(Type::i32), 16)).as(element));
  }
  return parts;
}

OperandList Translator::integer_operation(Op opcode, const llvm::User& user, uint16_t flags) {
  Shape form = shape(&user);
  Parts left = get(user.getOperand(0));
  Parts right = get(user.getOperand(1));
  OperandList parts = packed_operation(opcode, packed_type(form), {left, right}, 0);
  for (unsigned index = parts.size(); index < form.length; ++index) {
    if (form.element_bits == 32 || (form.element_bits == 1 && is_bitwise(opcode))) {
      parts.push_back(builder_.binary(opcode, left[index], right[index], form.element_bits == 32 ? flags : 0));
      continue;
    }
    Integer a = to_integer(builder_, form.element(left, index), form.element_bits);
    Integer b = to_integer(builder_, form.element(right, index), form.element_bits);
    Integer result = is_shift(opcode) ? integers_.shift(opcode, a, integers_.low_word(b), flags)
                                      : integers_.binary(opcode, a, b, flags);
    append_integer(builder_, result, parts);
  }
  return parts;
}

OperandList Translator::float_operation(Op opcode, const llvm::User& user, unsigned source_count) {
  Shape form = shape(&user);
  uint16_t flags = float_flags(user);
  llvm::SmallVector<Parts, 3> sources;
  for (unsigned index = 0; index < source_count; ++index)
    sources.push_back(get(user.getOperand(index)));
  OperandList parts = packed_operation(opcode, packed_type(form), sources, flags);
  for (unsigned index = parts.size(); index < form.length; ++index) {
    OperandList elements;
    for (Parts source : sources)
      elements.push_back(source[index]);
    if (!form.is_bfloat) {
      parts.push_back(builder_.apply(opcode, form.part_type, elements, flags));
    } else if (opcode == Op::fneg || opcode == Op::fabs || opcode == Op::copysign) {
      parts.push_back(bfloat_sign_operation(builder_, opcode, elements));
    } else {
      for (Operand& element : elements)
        element = widen(element, form);
      parts.push_back(narrow(builder_.apply(opcode, Type::f32, elements, flags), form));
    }
  }
  return parts;
}

// An element as a type that can be computed with.
Operand Translator::widen(Operand number, const Shape& shape) {
  return shape.is_bfloat ? widen_bfloat(builder_, number) : number;
}

// A number of any floating type, rounded once to an element.
Operand Translator::narrow(Operand number, const Shape& shape) {
  if (number.type == Type::f64 && shape.element_bits == 16)
    number = round_to_odd_f32(builder_, number);
  if (!shape.is_bfloat)
    return builder_.convert(number, shape.part_type);
  number = builder_.convert(number, Type::f32);
  IntrinsicCall rounding{.name = "round.to.bfloat", .arguments = {{number}}, .has_result = true};
  if (std::optional<OperandList> words = function_.target->import_intrinsic(builder_, rounding);
      words && !words->empty())
    return words->front();
  return round_to_bfloat(builder_, number);
}

OperandList Translator::translate_compare(const llvm::CmpInst& compare) {
  Shape form = shape(compare.getOperand(0));
  Parts left = get(compare.getOperand(0));
  Parts right = get(compare.getOperand(1));
  OperandList parts;
  for (unsigned index = 0; index < form.length; ++index) {
    if (compare.isFPPredicate()) {
      auto predicate = static_cast<FloatPredicate>(compare.getPredicate());
      Operand a = widen(left[index], form);
      parts.push_back(builder_.compare(predicate, a, widen(right[index], form)));
    } else {
      Integer a = to_integer(builder_, form.element(left, index), form.element_bits);
      Integer b = to_integer(builder_, form.element(right, index), form.element_bits);
      parts.push_back(integers_.compare(predicate_of(compare.getPredicate()), a, b));
    }
  }
  return parts;
}

OperandList Translator::translate_select(const llvm::User& select) {
  Parts conditions = get(select.getOperand(0));
  Parts if_true = get(select.getOperand(1));
  Parts if_false = get(select.getOperand(2));
  size_t parts_per_condition = if_true.size() / conditions.size();
  OperandList parts;
  for (size_t index = 0; index < if_true.size(); ++index)
    parts.push_back(builder_.select(conditions[index / parts_per_condition], if_true[index], if_false[index]));
  return parts;
}

OperandList Translator::translate_cast(const llvm::Operator& cast) {
  Shape from = shape(cast.getOperand(0));
  Shape to = shape(&cast);
  Parts source = get(cast.getOperand(0));
  if (from.length != to.length)
    return reinterpret(source, from, to);
  OperandList parts;
  for (unsigned index = 0; index < from.length; ++index)
    cast_element(cast, from.element(source, index), from, to, parts);
  return parts;
}

void Translator::cast_element(const llvm::Operator& cast, Parts element, const Shape& from, const Shape& to,
                              OperandList& parts) {
  unsigned opcode = cast.getOpcode();
  bool is_signed =
      opcode == llvm::Instruction::SExt || opcode == llvm::Instruction::SIToFP || opcode == llvm::Instruction::FPToSI;
  auto integer = [&] {
    if (from.element_bits == 1)
      return Integer{{builder_.select(element[0], i32(is_signed ? -1 : 1), i32(0))}, 32};
    return to_integer(builder_, element, from.element_bits);
  };
  switch (opcode) {
  case llvm::Instruction::BitCast:
    for (const Operand& part : element)
      parts.push_back(part.as(to.part_type));
    return;
  case llvm::Instruction::ZExt:
    if (from.element_bits == 32 && to.element_bits == 64 && llvm::cast<llvm::Instruction>(cast).hasNonNeg())
      return parts.push_back(builder_.apply(Op::join, Type::i64, {element[0], i32(0)}, no_signed_wrap));
    return append_integer(builder_, integers_.resize(integer(), to.element_bits, false), parts);
  case llvm::Instruction::FPExt:
  case llvm::Instruction::FPTrunc: return parts.push_back(narrow(widen(element[0], from), to));
  case llvm::Instruction::FPToSI:
  case llvm::Instruction::FPToUI:
    return append_integer(builder_, integers_.from_float(widen(element[0], from), to.element_bits, is_signed), parts);
  case llvm::Instruction::SIToFP:
  case llvm::Instruction::UIToFP:
    if (!to.is_bfloat)
      return parts.push_back(integers_.to_float(integer(), to.part_type, is_signed));
    return parts.push_back(narrow(integers_.to_odd_double(integer(), is_signed), to));
  case llvm::Instruction::AddrSpaceCast: {
    if (to.is_described && from.element_bits + 32 == to.element_bits && !from.is_described) {
      parts.push_back(i32(0));
      return parts.append(to_words(builder_, element, {from.part_type, from.element_bits}));
    }
    if (from.limbs() > 1 || to.limbs() > 1)
      refuse("the only cast of a buffer pointer that is supported is from a descriptor to a pointer into its buffer");
    const llvm::Value* pointer = cast.getOperand(0);
    bool is_object = llvm::isa<llvm::AllocaInst, llvm::GlobalVariable>(pointer);
    Operand from_space = i32(pointer->getType()->getPointerAddressSpace());
    Operand to_space = i32(cast.getType()->getPointerAddressSpace());
    return parts.push_back(
        builder_.apply(Op::address_cast, to.part_type, {element[0], from_space, to_space}, is_object ? nonzero : 0));
  }
  default: break;
  }
  Integer number = integers_.resize(integer(), to.element_bits, is_signed);
  if (to.is_described)
    parts.append(to_words(builder_, number.limbs, {Type::i64, number.bits}));
  else
    append_integer(builder_, number, parts);
}

} // namespace lanec::import
