// The kernel's code as steps, each made when a wave first reaches it.
#pragma once

#include "amdgpu/sim/step.h"

#include <llvm/ADT/DenseMap.h>

namespace lanec::amdgpu::sim {

class Program {
public:
  explicit Program(Dispatch& dispatch);

  // Runs up to `budget` instructions, while the wave's state is `running`.
  void run(Wave& wave, uint64_t budget, Statistics& totals);

  // The place and the text of an instruction, for a message.
  std::string describe(uint64_t pc) const;

private:
  const Step& step_at(uint64_t pc);
  const Step& indexed_step(Wave& wave);
  std::optional<Decoded> decode_at(uint64_t pc) const;
  StepPointer prepare(const Decoded& decoded) const;
  void check_late_sources(const Wave& wave, const Step& step) const;
  void check_waits(const Wave& wave, const Step& step, const Step::Touch& touch) const;

  Dispatch& dispatch_;
  uint64_t code_address_ = 0;
  std::vector<uint32_t> code_;
  std::vector<StepPointer> steps_; // by dword
  // Instructions whose registers depend on M0, with that resolved: by address and value of M0.
  llvm::DenseMap<std::pair<uint64_t, uint32_t>, StepPointer> indexed_steps_;
};

} // namespace lanec::amdgpu::sim
