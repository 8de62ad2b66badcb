// Comparisons, logic on conditions, and selects.
//
// SCC is never allocated or spilled. Whoever needs a condition there sets it right before, by comparing again if that
// is how the condition was made; the mask made at the definition then goes unused, and is swept away.
#include "amdgpu/codegen/select/selector.h"

namespace lanec::amdgpu {

using mir::i32;
using mir::Type;
using enum Opcode;

namespace {

// clang-format off
// By mir::Predicate.
constexpr Opcode scalar_compares[] = {s_cmp_eq_u32, s_cmp_lg_u32, s_cmp_lt_u32, s_cmp_le_u32, s_cmp_gt_u32,
                                      s_cmp_ge_u32, s_cmp_lt_i32, s_cmp_le_i32, s_cmp_gt_i32, s_cmp_ge_i32};
#define COMPARES(bits)                                                                                                 \
  {v_cmp_eq_u##bits, v_cmp_ne_u##bits, v_cmp_lt_u##bits, v_cmp_le_u##bits, v_cmp_gt_u##bits,                           \
   v_cmp_ge_u##bits, v_cmp_lt_i##bits, v_cmp_le_i##bits, v_cmp_gt_i##bits, v_cmp_ge_i##bits}
constexpr Opcode vector_compares[2][10] = {COMPARES(32), COMPARES(64)};
#undef COMPARES

// By mir::FloatPredicate, from `oeq` to `une`.
#define COMPARES(type)                                                                                                 \
  {v_cmp_eq_##type, v_cmp_gt_##type,  v_cmp_ge_##type,  v_cmp_lt_##type,  v_cmp_le_##type,  v_cmp_lg_##type,  v_cmp_o_##type, \
   v_cmp_u_##type,  v_cmp_nlg_##type, v_cmp_nle_##type, v_cmp_nlt_##type, v_cmp_nge_##type, v_cmp_ngt_##type, v_cmp_neq_##type}
constexpr Opcode float_compares[3][14] = {COMPARES(f16), COMPARES(f32), COMPARES(f64)};
#undef COMPARES
// clang-format on

} // namespace

Words Selector::vector_compare(mir::Predicate predicate, Words a, Words b) {
  return emitter_.vector(vector_compares[a.size() - 1][static_cast<int>(predicate)], {a, b});
}

Words Selector::float_compare(mir::FloatPredicate predicate, const Value& a, const Value& b) {
  int row = static_cast<int>(a.type) - static_cast<int>(Type::f16);
  return emitter_.vector(float_compares[row][static_cast<int>(predicate) - 1], {float_source(a), float_source(b)});
}

void Selector::scalar_compare(Generic compare) {
  auto predicate = static_cast<mir::Predicate>(compare.immediate);
  bool is_equal = predicate == mir::Predicate::eq;
  const Value& a = compare.source(0);
  const Value& b = compare.source(1);
  const mir::Instruction* masked = predicate <= mir::Predicate::ne && b.is_constant(0) ? match(a, Op::and_) : nullptr;
  if (a.width() == 64)
    emitter_.scalar(is_equal ? s_cmp_eq_u64 : s_cmp_lg_u64, {words(a), words(b)});
  else if (masked && masked->source(1).is_constant() && llvm::isPowerOf2_64(masked->source(1).bits))
    emitter_.scalar(is_equal ? s_bitcmp0_b32 : s_bitcmp1_b32,
                    {word(masked->source(0)), i32(llvm::Log2_64(masked->source(1).bits))});
  else
    emitter_.scalar(scalar_compares[compare.immediate], {words(a), words(b)});
  emitter_.condition_in_scc = compare.result().value();
}

void Selector::set_scc(const Value& condition) {
  if (condition.is_value() && emitter_.condition_in_scc == condition.value())
    return;
  if (const mir::Instruction* compare = match(condition, Op::compare); compare && is_scalar(condition))
    return scalar_compare(*compare);
  Emitted test = emitter_.scalar(masks_.bit_and, {words(condition), masks_.exec()});
  for (Value& result : test.instruction->definitions())
    result.type = Type::i1;
  emitter_.condition_in_scc = condition.is_value() ? condition.value() : mir::ValueId();
}

Words Selector::select_compare(Generic instruction) {
  const Value& a = instruction.source(0);
  const Value& b = instruction.source(1);
  if (instruction.is(Op::fcompare))
    return float_compare(static_cast<mir::FloatPredicate>(instruction.immediate), a, b);
  if (!is_scalar(instruction.result()))
    return vector_compare(static_cast<mir::Predicate>(instruction.immediate), words(a), words(b));
  scalar_compare(instruction);
  return emitter_.scalar(masks_.select, {Words::wide(-1), Words::wide(0)});
}

Words Selector::select_logic(Generic instruction) {
  Opcode opcode = instruction.is(Op::and_) ? masks_.bit_and : instruction.is(Op::or_) ? masks_.bit_or : masks_.bit_xor;
  Value a = instruction.source(0);
  Value b = instruction.source(1);
  for (unsigned side = 0; side < 2 && !instruction.is(Op::xor_); ++side, std::swap(a, b)) {
    if (const mir::Instruction* negation = match(b, Op::xor_); negation && negation->source(1).is_all_ones()) {
      opcode = instruction.is(Op::and_) ? masks_.and_not : masks_.or_not;
      b = negation->source(0);
      break;
    }
  }
  Words result = emitter_.scalar(opcode, {words(a), words(b)});
  // SCC says whether the result has any bit set, and a scalar condition has all or none.
  if (is_scalar(instruction.result()))
    emitter_.condition_in_scc = instruction.result().value();
  return result;
}

Words Selector::select_choice(Generic instruction) {
  const Value& condition = instruction.source(0);
  Words yes = words(instruction.source(1));
  Words no = words(instruction.source(2));
  bool on_scalar_unit = is_scalar(instruction.result());
  if (on_scalar_unit)
    set_scc(condition);
  if (on_scalar_unit && yes.size() == 2 && yes.high.is_value() && no.high.is_value())
    return emitter_.scalar(s_cselect_b64, {yes, no});
  if (!on_scalar_unit && instruction.result().type == Type::f32)
    return emitter_.vector(v_cndmask_b32, {float_source(instruction.source(2).as(Type::f32)),
                                           float_source(instruction.source(1).as(Type::f32)), words(condition)});
  auto choose = [&](const Value& if_true, const Value& if_false) {
    if (!if_true || if_true.same_as(if_false))
      return if_true;
    return (on_scalar_unit ? emitter_.scalar(s_cselect_b32, {if_true, if_false})
                           : emitter_.vector(v_cndmask_b32, {if_false, if_true, words(condition)}))
        .result.low;
  };
  Value low = choose(yes.low, no.low);
  return {low, choose(yes.high, no.high)};
}

} // namespace lanec::amdgpu
