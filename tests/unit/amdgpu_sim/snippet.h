// Runs a few lines of assembly as a kernel. llvm-mc assembles them, so the tests don't lean on our encoder.
#pragma once

#include "amdgpu/sim/simulator.h"

namespace lanec::amdgpu::sim {

// The code starts with the work-item id in v0, the workgroup id in s2 (before gfx12), and in s[4:5] a zeroed buffer of
// 1024 bytes. Each work-item's v1 is its result.
struct Snippet {
  std::string chip;
  std::string code;
  unsigned items = 0; // one wave by default
  unsigned groups = 1;
  unsigned lds = 256;
  unsigned scratch = 0;
  DenormMode denormals = DenormMode::keep;
  bool ieee = true;
  std::optional<uint64_t> weak_memory_seed;
  bool is_wave64 = false; // on a chip that has both sizes

  CodeObject object() const;
  std::vector<uint32_t> run(Statistics* statistics = nullptr) const;
  // The message of the fault, or nothing if there is none.
  std::string fault_message() const;
};

struct Example {
  const char* chip;
  std::string code;
  uint32_t expected;
  unsigned lane = 0;
};

// Runs each example's code after the snippet's own, and expects its result.
void check(std::initializer_list<Example> examples, const Snippet& snippet = {});

} // namespace lanec::amdgpu::sim
