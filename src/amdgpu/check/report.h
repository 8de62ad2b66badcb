// Collects findings.
#pragma once

#include "amdgpu/check/check.h"
#include "amdgpu/check/routine.h"

#include <llvm/ADT/Twine.h>

#include <string>
#include <vector>

namespace lanec::amdgpu::check {

class Report {
public:
  // An empty name stands for the whole object.
  void add(llvm::StringRef function, Topic topic, const llvm::Twine& rule);
  void add(const Routine& routine, const Step& step, Topic topic, const llvm::Twine& rule);
  void add(Finding place, Topic topic, const llvm::Twine& rule);

  // Puts the findings since the last call in the order of their instructions.
  void sort_latest();

  std::vector<Finding> take() { return std::move(findings_); }

private:
  std::vector<Finding> findings_;
  size_t ordered_ = 0;
};

// A finding that has no rule yet.
Finding place_of(const Routine& routine, const Step& step);

// As in "+0x1c".
std::string place_text(uint64_t offset);
// As in "v_rcp_f32 at +0x1c".
std::string step_text(const Routine& routine, const Step& step);
std::string register_text(const Chip& chip, Operand operand);

} // namespace lanec::amdgpu::check
