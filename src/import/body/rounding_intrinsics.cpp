// Floating-point intrinsics that name their rounding, or follow the mode that the program has set.
#include "import/body/translator.h"

#include "mir/intrinsic_call.h"
#include "support/error.h"

#include <llvm/IR/FPEnv.h>
#include <llvm/IR/IntrinsicInst.h>

namespace lanec::import {

using namespace mir;
namespace id = llvm::Intrinsic;

namespace {

// These are one instruction, which follows the mode. An expansion would assume rounding to nearest.
std::optional<Op> constrained_opcode(id::ID intrinsic) {
  switch (intrinsic) {
  case id::experimental_constrained_fadd: return Op::fadd;
  case id::experimental_constrained_fsub: return Op::fsub;
  case id::experimental_constrained_fmul: return Op::fmul;
  case id::experimental_constrained_fma:
  case id::experimental_constrained_fmuladd: return Op::fma;
  case id::experimental_constrained_ldexp: return Op::ldexp;
  case id::experimental_constrained_fpext:
  case id::experimental_constrained_fptrunc: return Op::fconvert;
  case id::experimental_constrained_fcmp:
  case id::experimental_constrained_fcmps: return Op::fcompare;
  default: return std::nullopt;
  }
}

[[noreturn]] void refuse_form(const llvm::CallBase& call) {
  refuse("the intrinsic " + call.getCalledFunction()->getName() + " is not supported with these operands");
}

// The same number, which no pass can fold, share with another, or move across a change of the mode.
Operand pinned(Builder& builder, const llvm::CallBase& call, Operand number) {
  bool is_wide = number.width() == 64;
  IntrinsicCall request{.name = "pinned", .has_result = true, .memory = {.size = number.width() / 8}};
  request.arguments = {is_wide ? OperandList{builder.low(number), builder.high(number)} : OperandList{number}};
  std::optional<OperandList> words = builder.function.target->import_intrinsic(builder, request);
  if (!words)
    refuse_form(call);
  return (is_wide ? builder.join((*words)[0], (*words)[1]) : (*words)[0]).as(number.type);
}

} // namespace

OperandList Translator::constrained_operation(const llvm::CallBase& call, Op opcode) {
  Shape from = shape(call.getArgOperand(0));
  Shape to = shape(&call);
  if (to.is_bfloat || (from.element_bits == 64 && to.element_bits == 16) ||
      (opcode == Op::ldexp && shape(call.getArgOperand(1)).element_bits != 32))
    refuse_form(call);
  OperandList parts;
  for (unsigned index = 0; index < from.length; ++index) {
    OperandList sources;
    for (const llvm::Use& argument : call.args())
      if (!argument->getType()->isMetadataTy())
        sources.push_back(pinned(builder_, call, widen(get(argument)[index], from)));
    if (const auto* comparison = llvm::dyn_cast<llvm::ConstrainedFPCmpIntrinsic>(&call))
      parts.push_back(
          builder_.compare(static_cast<FloatPredicate>(comparison->getPredicate()), sources[0], sources[1]));
    else
      parts.push_back(pinned(builder_, call,
                             opcode == Op::fconvert ? builder_.convert(sources[0], to.part_type)
                                                    : builder_.apply(opcode, to.part_type, sources)));
  }
  return parts;
}

// Rounds to a neighbour, and steps to the other one if that was the wrong way.
OperandList Translator::directed_truncation(const llvm::CallBase& call) {
  using enum llvm::RoundingMode;
  const llvm::Metadata* name = llvm::cast<llvm::MetadataAsValue>(call.getArgOperand(1))->getMetadata();
  std::optional<llvm::RoundingMode> mode =
      llvm::convertStrToRoundingMode(llvm::cast<llvm::MDString>(name)->getString());
  if (!llvm::is_contained({NearestTiesToEven, TowardZero, TowardPositive, TowardNegative}, mode))
    refuse_form(call);
  Shape to = shape(&call);
  OperandList parts;
  for (Operand exact : get(call.getArgOperand(0))) {
    Operand near = narrow(exact, to);
    if (mode != NearestTiesToEven) {
      Operand size = builder_.fabs(builder_.convert(widen(near, to), exact.type));
      Operand bits = near.as(Type::i32);
      Operand sign = builder_.bit_and(bits, uint64_t{1} << (to.element_bits - 1));
      Operand goes_outward = mode == TowardZero
                                 ? boolean(false)
                                 : builder_.compare(mode == TowardPositive ? Predicate::eq : Predicate::ne, sign, 0);
      auto step_if = [&](FloatPredicate predicate, int step) {
        return builder_.select(builder_.compare(predicate, size, builder_.fabs(exact)), i32(step), i32(0));
      };
      Operand outward = step_if(FloatPredicate::olt, 1);
      near = builder_.add(bits, builder_.select(goes_outward, outward, step_if(FloatPredicate::ogt, -1)));
    }
    parts.push_back(near.as(to.part_type));
  }
  return parts;
}

std::optional<OperandList> Translator::rounding_intrinsic(const llvm::CallBase& call) {
  if (std::optional<Op> opcode = constrained_opcode(call.getIntrinsicID()))
    return constrained_operation(call, *opcode);
  if (call.getIntrinsicID() == id::fptrunc_round)
    return directed_truncation(call);
  return std::nullopt;
}

} // namespace lanec::import
