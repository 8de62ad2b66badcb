// The hazards that time resolves: pairs of instructions that need a number of wait states between them.
#pragma once

#include "amdgpu/check/routine.h"

#include <llvm/ADT/ArrayRef.h>

namespace lanec::amdgpu::check {

struct WaitStateRule {
  bool (*holds_on)(const Chip&);
  bool (*starts)(const Step& first);
  // The wait states that the pair needs, up to `most`; zero if the rule doesn't apply to it.
  unsigned (*needs)(const Chip&, const Step& first, const Step& second);
  unsigned most;
  const char* what; // that the second does; the first's name follows
};

llvm::ArrayRef<WaitStateRule> general_rules();
llvm::ArrayRef<WaitStateRule> matrix_rules();

// MFMAs run in order, so one that works on the registers of an earlier one takes over its hazards.
bool takes_over(const Step& first, const Step& second);

// Turns a test of a pair into WaitStateRule::needs.
template <unsigned states, bool (*applies)(const Step&, const Step&)>
unsigned when(const Chip& /*chip*/, const Step& first, const Step& second) {
  return applies(first, second) ? states : 0;
}

template <unsigned states, bool (*applies)(const Step&, const Step&)>
constexpr WaitStateRule fixed_rule(bool (*holds_on)(const Chip&), bool (*starts)(const Step&), const char* what) {
  return {holds_on, starts, when<states, applies>, states, what};
}

inline bool reads_vector_result(const Step& first, const Step& second) {
  return llvm::any_of(first.results, [&](Access result) { return result.is_vector() && second.reads(result); });
}

inline bool overwrites_vector_result(const Step& first, const Step& second) {
  return llvm::any_of(first.results, [&](Access result) { return result.is_vector() && second.writes(result); });
}

inline bool valu_writes_vector(const Step& step) {
  return step.is_valu() && llvm::any_of(step.results, [](Access result) { return result.is_vector(); });
}

inline bool is_dot(const Step& step) {
  return step.is_valu() && step.row().name.starts_with("v_dot");
}

inline bool valu_writes_exec(const Step& step) {
  return step.is_valu() && step.writes(exec_mask);
}

} // namespace lanec::amdgpu::check
