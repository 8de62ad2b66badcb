// LLVM's intrinsics that belong to no target.
#include "import/body/translator.h"

#include "mir/intrinsic_call.h"
#include "support/error.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Intrinsics.h>

#include <cmath>

namespace lanec::import {

using namespace mir;
namespace id = llvm::Intrinsic;

namespace {

// The intrinsics that are one opcode applied to each element.
std::optional<Op> elementwise_opcode(id::ID intrinsic) {
  switch (intrinsic) {
  case id::smin: return Op::smin;
  case id::smax: return Op::smax;
  case id::umin: return Op::umin;
  case id::umax: return Op::umax;
  case id::uadd_sat: return Op::uadd_saturate;
  case id::usub_sat: return Op::usub_saturate;
  case id::sadd_sat: return Op::sadd_saturate;
  case id::ssub_sat: return Op::ssub_saturate;
  case id::fma: return Op::fma;
  case id::fmuladd: return Op::fmuladd;
  case id::fabs: return Op::fabs;
  case id::copysign: return Op::copysign;
  case id::minnum: return Op::fmin;
  case id::maxnum: return Op::fmax;
  case id::minimum: return Op::fminimum;
  case id::maximum: return Op::fmaximum;
  case id::canonicalize: return Op::canonicalize;
  case id::sqrt: return Op::sqrt;
  case id::floor: return Op::floor;
  case id::ceil: return Op::ceil;
  case id::trunc: return Op::truncate;
  case id::rint:
  case id::nearbyint:
  case id::roundeven: return Op::round_even;
  case id::round: return Op::round_away;
  case id::exp: return Op::exp;
  case id::exp2: return Op::exp2;
  case id::exp10: return Op::exp10;
  case id::log: return Op::log;
  case id::log2: return Op::log2;
  case id::log10: return Op::log10;
  case id::sin: return Op::sin;
  case id::cos: return Op::cos;
  default: return std::nullopt;
  }
}

std::optional<Op> reduction_opcode(id::ID intrinsic) {
  switch (intrinsic) {
  case id::vector_reduce_add: return Op::add;
  case id::vector_reduce_mul: return Op::mul;
  case id::vector_reduce_and: return Op::and_;
  case id::vector_reduce_or: return Op::or_;
  case id::vector_reduce_xor: return Op::xor_;
  case id::vector_reduce_smin: return Op::smin;
  case id::vector_reduce_smax: return Op::smax;
  case id::vector_reduce_umin: return Op::umin;
  case id::vector_reduce_umax: return Op::umax;
  case id::vector_reduce_fadd: return Op::fadd;
  case id::vector_reduce_fmul: return Op::fmul;
  case id::vector_reduce_fmin: return Op::fmin;
  case id::vector_reduce_fmax: return Op::fmax;
  case id::vector_reduce_fminimum: return Op::fminimum;
  case id::vector_reduce_fmaximum: return Op::fmaximum;
  default: return std::nullopt;
  }
}

bool is_only_a_hint(id::ID intrinsic) {
  switch (intrinsic) {
  case id::assume:
  case id::lifetime_start:
  case id::lifetime_end:
  case id::experimental_noalias_scope_decl:
  case id::invariant_start:
  case id::invariant_end:
  case id::donothing:
  case id::vaend:
  case id::sideeffect:
  case id::prefetch:
  case id::var_annotation:
  case id::fake_use:
  case id::pseudoprobe:
  case id::codeview_annotation:
  case id::pcmarker:
  case id::reloc_none:
  case id::is_constant: return true; // false, as the zero that a hint gives
  default: return false;
  }
}

bool returns_its_operand(id::ID intrinsic) {
  switch (intrinsic) {
  case id::expect:
  case id::expect_with_probability:
  case id::annotation:
  case id::ptr_annotation:
  case id::launder_invariant_group:
  case id::strip_invariant_group:
  case id::ssa_copy:
  case id::arithmetic_fence: return true;
  default: return false;
  }
}

Integer multiply_fixed(Integers& integers, const Integer& a, const Integer& b, Operand scale, bool is_signed,
                       bool saturates) {
  unsigned bits = 2 * a.bits;
  Integer product = integers.binary(Op::mul, integers.resize(a, bits, is_signed), integers.resize(b, bits, is_signed));
  product = integers.shift(is_signed ? Op::ashr : Op::lshr, product, scale);
  llvm::APInt highest = llvm::APInt::getLowBitsSet(bits, is_signed ? a.bits - 1 : a.bits);
  if (saturates)
    product = integers.binary(is_signed ? Op::smin : Op::umin, product, Integers::constant(highest));
  if (saturates && is_signed)
    product = integers.binary(Op::smax, product, Integers::constant(~highest));
  return integers.resize(product, a.bits, false);
}

// By squaring, which is all the accuracy that llvm.powi promises.
Operand constant_power(Builder& builder, Operand base, int64_t exponent) {
  Operand one = float_constant(base.type, 1);
  Operand power;
  for (uint64_t left = exponent < 0 ? -static_cast<uint64_t>(exponent) : exponent; left != 0; left /= 2) {
    if (left % 2 != 0)
      power = power ? builder.fmul(power, base) : base;
    base = builder.fmul(base, base);
  }
  return exponent < 0 ? builder.binary(Op::fdiv, one, power) : power ? power : one;
}

bool is_true(const llvm::Value* flag) {
  return llvm::cast<llvm::Constant>(flag)->isOneValue();
}

} // namespace

OperandList Translator::translate_intrinsic(const llvm::CallBase& call) {
  id::ID intrinsic = call.getIntrinsicID();
  if (std::optional<Op> opcode = elementwise_opcode(intrinsic))
    return call.getType()->isFPOrFPVectorTy() ? float_operation(*opcode, call, call.arg_size())
                                              : integer_operation(*opcode, call, 0);
  if (std::optional<Op> opcode = reduction_opcode(intrinsic))
    return reduce(call, *opcode);
  if (is_only_a_hint(intrinsic))
    return filled(call.getType(), true);
  if (returns_its_operand(intrinsic))
    return OperandList(get(call.getArgOperand(0)));
  switch (intrinsic) {
  case id::memcpy:
  case id::memcpy_inline:
  case id::memmove:
  case id::memset:
  case id::memset_inline: translate_transfer(call); return {};
  case id::trap:
  case id::ubsantrap:
  case id::debugtrap: builder_.emit(Op::trap, {}, {}).immediate = intrinsic == id::debugtrap ? 1 : 0; return {};
  case id::vastart:
  case id::vacopy: set_variadic_list(call); return {};
  case id::stacksave: return change_stack(Op::save_stack, call.getType(), {});
  case id::stackrestore: return change_stack(Op::restore_stack, call.getType(), get(call.getArgOperand(0)));
  case id::experimental_convergence_entry:
  case id::experimental_convergence_anchor:
  case id::experimental_convergence_loop: return {}; // only operand bundles read these tokens
  case id::allow_runtime_check:
  case id::allow_ubsan_check: return {boolean(true)};
  case id::read_volatile_register:
  case id::read_register: return read_register(call);
  case id::objectsize: return {Operand::constant(shape(&call).part_type, is_true(call.getArgOperand(1)) ? 0 : -1)};
  default: break;
  }
  if (std::optional<OperandList> parts = integer_intrinsic(call))
    return *parts;
  if (std::optional<OperandList> parts = float_intrinsic(call))
    return *parts;
  if (std::optional<OperandList> parts = vector_intrinsic(call))
    return *parts;
  if (std::optional<OperandList> parts = rounding_intrinsic(call))
    return *parts;
  return call_target_intrinsic(call);
}

OperandList Translator::each_integer(const llvm::CallBase& call, unsigned source_count,
                                     llvm::function_ref<Integer(llvm::ArrayRef<Integer>)> compute) {
  Shape form = shape(call.getArgOperand(0));
  llvm::SmallVector<Parts, 3> sources;
  for (unsigned index = 0; index < source_count; ++index)
    sources.push_back(get(call.getArgOperand(index)));
  OperandList parts;
  for (unsigned index = 0; index < form.length; ++index) {
    llvm::SmallVector<Integer, 3> elements;
    for (Parts source : sources)
      elements.push_back(to_integer(builder_, form.element(source, index), form.element_bits));
    append_integer(builder_, compute(elements), parts);
  }
  return parts;
}

OperandList Translator::with_overflow(const llvm::CallBase& call, Op opcode, bool is_signed) {
  OperandList overflows;
  OperandList parts = each_integer(call, 2, [&](llvm::ArrayRef<Integer> x) {
    Overflowing outcome = integers_.with_overflow(opcode, is_signed, x[0], x[1]);
    overflows.push_back(outcome.overflowed);
    return outcome.result;
  });
  parts.append(overflows);
  return parts;
}

std::optional<OperandList> Translator::integer_intrinsic(const llvm::CallBase& call) {
  using Sources = llvm::ArrayRef<Integer>;
  id::ID intrinsic = call.getIntrinsicID();
  auto count = [&](Op opcode) {
    bool is_nonzero = call.arg_size() > 1 && is_true(call.getArgOperand(1));
    return each_integer(call, 1, [&](Sources x) { return integers_.count(opcode, x[0], is_nonzero); });
  };
  switch (intrinsic) {
  case id::ctlz: return count(Op::leading_zeros);
  case id::cttz: return count(Op::trailing_zeros);
  case id::ctpop: return count(Op::count_ones);
  case id::abs: return each_integer(call, 1, [&](Sources x) { return integers_.absolute(x[0]); });
  case id::bswap: return each_integer(call, 1, [&](Sources x) { return integers_.reverse(Op::reverse_bytes, x[0]); });
  case id::bitreverse:
    return each_integer(call, 1, [&](Sources x) { return integers_.reverse(Op::reverse_bits, x[0]); });
  case id::ptrmask:
    return shape(&call).is_described ? mask_described_pointer(call) : integer_operation(Op::and_, call, 0);
  case id::fshl:
  case id::fshr:
    return each_integer(call, 3,
                        [&](Sources x) { return integers_.funnel_shift(intrinsic == id::fshl, x[0], x[1], x[2]); });
  case id::ushl_sat:
  case id::sshl_sat:
    return each_integer(call, 2,
                        [&](Sources x) { return integers_.saturating_shift(x[0], x[1], intrinsic == id::sshl_sat); });
  case id::ucmp:
  case id::scmp:
    return each_integer(call, 2, [&](Sources x) {
      Predicate less = intrinsic == id::scmp ? Predicate::slt : Predicate::ult;
      Operand above = builder_.select(integers_.compare(less, x[1], x[0]), i32(1), i32(0));
      Operand order = builder_.select(integers_.compare(less, x[0], x[1]), i32(-1), above);
      return integers_.resize({{order}, 32}, shape(&call).element_bits, true);
    });
  case id::smul_fix:
  case id::umul_fix:
  case id::smul_fix_sat:
  case id::umul_fix_sat:
    return each_integer(call, 2, [&](Sources x) {
      return multiply_fixed(integers_, x[0], x[1], get_one(call.getArgOperand(2)),
                            intrinsic == id::smul_fix || intrinsic == id::smul_fix_sat,
                            intrinsic == id::smul_fix_sat || intrinsic == id::umul_fix_sat);
    });
  case id::uadd_with_overflow: return with_overflow(call, Op::add, false);
  case id::sadd_with_overflow: return with_overflow(call, Op::add, true);
  case id::usub_with_overflow: return with_overflow(call, Op::sub, false);
  case id::ssub_with_overflow: return with_overflow(call, Op::sub, true);
  case id::umul_with_overflow: return with_overflow(call, Op::mul, false);
  case id::smul_with_overflow: return with_overflow(call, Op::mul, true);
  default: return std::nullopt;
  }
}

Integer Translator::saturating_conversion(Operand number, unsigned bits, bool is_signed) {
  if (number.type == Type::f16)
    number = builder_.convert(number, Type::f32);
  // Both bounds are powers of two or zero, and so exact, or else infinite.
  double beyond = std::ldexp(1.0, static_cast<int>(is_signed ? bits - 1 : bits));
  auto holds = [&](FloatPredicate predicate, double bound) {
    return builder_.compare(predicate, number, float_constant(number.type, bound));
  };
  llvm::APInt lowest = is_signed ? llvm::APInt::getSignedMinValue(bits) : llvm::APInt::getZero(bits);
  Integer result = integers_.from_float(number, bits, is_signed);
  result = integers_.select(holds(FloatPredicate::ole, is_signed ? -beyond : 0), Integers::constant(lowest), result);
  result = integers_.select(holds(FloatPredicate::oge, beyond), Integers::constant(~lowest), result);
  return integers_.select(holds(FloatPredicate::uno, 0), Integers::constant(bits, 0), result);
}

std::optional<OperandList> Translator::float_intrinsic(const llvm::CallBase& call) {
  id::ID intrinsic = call.getIntrinsicID();
  const auto* times = intrinsic == id::powi ? llvm::dyn_cast<llvm::ConstantInt>(call.getArgOperand(1)) : nullptr;
  if (!llvm::is_contained({id::pow, id::powi, id::sincos, id::modf, id::ldexp, id::frexp, id::is_fpclass,
                           id::fptosi_sat, id::fptoui_sat, id::lround, id::llround, id::lrint, id::llrint,
                           id::minimumnum, id::maximumnum},
                          intrinsic))
    return std::nullopt;
  Shape form = shape(call.getArgOperand(0));
  Parts source = get(call.getArgOperand(0));
  OperandList parts;
  OperandList second_results;
  for (unsigned index = 0; index < form.length; ++index) {
    Operand number = widen(source[index], form);
    if (times) {
      parts.push_back(narrow(constant_power(builder_, number, times->getValue().sextOrTrunc(64).getSExtValue()), form));
    } else if (intrinsic == id::pow || intrinsic == id::powi) {
      const llvm::Value* given = call.getArgOperand(1);
      Operand exponent = intrinsic == id::pow ? widen(get(given)[index], form)
                                              : integers_.resize(get_integer(given), 32, true).limbs[0];
      IntrinsicCall request{.name = intrinsic == id::pow ? "pow" : "powi", .arguments = {{number}, {exponent}}};
      std::optional<OperandList> power = function_.target->import_intrinsic(builder_, request);
      if (!power || (intrinsic == id::powi && shape(given).element_bits > 32))
        return std::nullopt;
      parts.push_back(narrow(power->front(), form));
    } else if (intrinsic == id::sincos) {
      parts.push_back(narrow(builder_.unary(Op::sin, number, float_flags(call)), form));
      second_results.push_back(narrow(builder_.unary(Op::cos, number, float_flags(call)), form));
    } else if (intrinsic == id::modf) {
      Operand whole = builder_.unary(Op::truncate, number);
      Operand is_whole = builder_.compare(FloatPredicate::oeq, whole, number); // as infinities are
      Operand rest = builder_.select(is_whole, float_constant(number.type, 0), builder_.fsub(number, whole));
      parts.push_back(narrow(builder_.binary(Op::copysign, rest, number), form));
      second_results.push_back(narrow(whole, form));
    } else if (intrinsic == id::ldexp) {
      Shape power_form = shape(call.getArgOperand(1));
      Integer power =
          to_integer(builder_, power_form.element(get(call.getArgOperand(1)), index), power_form.element_bits);
      if (power.bits > 32) {
        power = integers_.binary(Op::smin, power, Integers::constant(power.bits, INT32_MAX));
        power = integers_.binary(Op::smax, power, Integers::constant(power.bits, INT32_MIN));
      }
      parts.push_back(narrow(builder_.binary(Op::ldexp, number, integers_.resize(power, 32, true).limbs[0]), form));
    } else if (intrinsic == id::frexp) {
      parts.push_back(narrow(builder_.unary(Op::mantissa, number), form));
      Integer exponent{{builder_.apply(Op::exponent, Type::i32, number)}, 32};
      unsigned bits = call.getType()->getStructElementType(1)->getScalarSizeInBits();
      append_integer(builder_, integers_.resize(exponent, bits, true), second_results);
    } else if (intrinsic == id::minimumnum || intrinsic == id::maximumnum) {
      // Here a signalling NaN must lose too.
      Operand left = builder_.unary(Op::canonicalize, number);
      Operand right = builder_.unary(Op::canonicalize, widen(get(call.getArgOperand(1))[index], form));
      parts.push_back(narrow(builder_.binary(intrinsic == id::minimumnum ? Op::fmin : Op::fmax, left, right), form));
    } else if (intrinsic == id::is_fpclass) {
      parts.push_back(builder_.apply(Op::fclass, Type::i1, {number, get_one(call.getArgOperand(1))}));
    } else if (intrinsic == id::fptosi_sat || intrinsic == id::fptoui_sat) {
      append_integer(builder_, saturating_conversion(number, shape(&call).element_bits, intrinsic == id::fptosi_sat),
                     parts);
    } else {
      Op rounding = intrinsic == id::lround || intrinsic == id::llround ? Op::round_away : Op::round_even;
      append_integer(builder_, integers_.from_float(builder_.unary(rounding, number), shape(&call).element_bits, true),
                     parts);
    }
  }
  parts.append(second_results);
  return parts;
}

OperandList Translator::reduce(const llvm::CallBase& call, Op opcode) {
  Shape form = shape(&call);
  OperandList elements;
  for (const llvm::Use& argument : call.args())
    llvm::append_range(elements, get(argument));
  Parts rest = elements;
  OperandList total(take(rest, form.limbs()));
  while (!rest.empty()) {
    Parts next = take(rest, form.limbs());
    if (call.getType()->isFloatingPointTy()) {
      Operand left = widen(total[0], form);
      total = {narrow(builder_.binary(opcode, left, widen(next[0], form), float_flags(call)), form)};
    } else if (opcode == Op::and_ || opcode == Op::or_ || opcode == Op::xor_) {
      for (auto [part, other] : llvm::zip(total, next))
        part = builder_.binary(opcode, part, other);
    } else {
      Integer left = to_integer(builder_, total, form.element_bits);
      Integer result = integers_.binary(opcode, left, to_integer(builder_, next, form.element_bits));
      total.clear();
      append_integer(builder_, result, total);
    }
  }
  return total;
}

} // namespace lanec::import
