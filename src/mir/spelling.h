// The words of the machine IR's text form, shared by the printer and the parser. docs/machine-ir.md has the grammar.
#pragma once

#include "mir/opcode.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringExtras.h>

namespace lanec::mir::spelling {

inline constexpr unsigned version = 1;

inline bool is_word_character(char character) {
  return llvm::isAlnum(character) || character == '_' || character == '.';
}

using Names = llvm::ArrayRef<const char*>;

// By the value of an enumerator.
inline constexpr const char* phases[] = {"generic", "selected", "allocated", "final"};
inline constexpr const char* types[] = {"none", "i1", "i32", "i64", "f16", "f32", "f64", "v2i16", "v2f16", "v2f32"};
inline constexpr const char* symbol_kinds[] = {"variable", "function", "kernel"};
inline constexpr const char* slot_kinds[] = {"local", "spill", "incoming_argument", "outgoing_argument"};
inline constexpr const char* edge_kinds[] = {"logical", "linear"};
inline constexpr const char* orderings[] = {"none",    "unordered",       "monotonic", "acquire",
                                            "release", "acquire_release", "sequential"};
inline constexpr const char* scopes[] = {"single_thread", "wavefront", "workgroup", "cluster", "agent", "system"};
inline constexpr const char* object_kinds[] = {"unknown", "argument",         "noalias_argument", "symbol",
                                               "slot",    "kernel_arguments", "constant_pool",    "jump_table"};
inline constexpr const char* predicates[] = {"eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"};
inline constexpr const char* float_predicates[] = {"never", "oeq", "ogt", "oge", "olt", "ole", "one", "ord",
                                                   "uno",   "ueq", "ugt", "uge", "ult", "ule", "une", "always"};
// clang-format off
inline constexpr const char* atomic_operations[] = {
    "exchange", "add", "sub", "and", "nand", "or", "xor", "smax", "smin", "umax", "umin", "fadd", "fsub", "fmax",
    "fmin", "fmaximum", "fminimum", "increment_wrap", "decrement_wrap", "sub_if_enough", "sub_saturate"};

// By the position of a bit.
inline constexpr const char* operand_flags[] = {
    "continues", "fixed", "tied", "early_clobber", "last_use", "implicit", "preferred"};
inline constexpr const char* instruction_flags[] = {
    "no_unsigned_wrap", "no_signed_wrap", "in_bounds", "nonzero", "no_nans", "no_infinities", "no_signed_zeros",
    "allow_reciprocal", "allow_contraction", "approximate", "within_1_ulp", "within_3_ulp", "bundled",
    "target_flag0", "target_flag1", "target_flag2"};
inline constexpr const char* memory_flags[] = {
    "load", "store", "volatile", "non_temporal", "invariant", "dereferenceable", "in_bounds", "offset_known",
    "one_address_space", "unclobbered", "not_fine_grained", "not_remote", "any_denormal_mode", "not_private"};
// clang-format on

// The names of an opcode's immediates; empty if they are plain numbers.
inline Names immediates(Op opcode) {
  switch (opcode) {
  case Op::compare: return predicates;
  case Op::fcompare: return float_predicates;
  case Op::atomic: return atomic_operations;
  default: return {};
  }
}

} // namespace lanec::mir::spelling
