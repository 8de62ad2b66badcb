// One launch of a kernel: what the runtime and the command processor set up, and all waves share.
#pragma once

#include "amdgpu/sim/host/hostcall.h"
#include "amdgpu/sim/simulator.h"

namespace lanec::amdgpu::sim {

class RaceDetector;

inline constexpr unsigned max_resident_groups = 64;

// A semaphore or a barrier of the GWS instructions.
struct WaveSync {
  uint32_t counter = 0;
  uint64_t releases = 0; // how often it has let all waiting waves go
};

struct Dispatch {
  // Checks the launch against the kernel, and writes the kernel arguments and the dispatch packet.
  Dispatch(const Chip& chip, const CodeObject& object, const CodeObject::Kernel& kernel, const Launch& launch,
           AddressSpace& memory, uint64_t image_base);

  uint32_t field(DescriptorField which) const { return kernel.descriptor.get(which); }
  // With error correction on, a load of half a register clears the other half.
  bool may_have_sramecc() const;
  uint64_t total_groups() const;
  // Prints the records that the kernel has left, if it has such a buffer.
  void empty_printf_buffer();

  const Chip& chip;
  const CodeObject& object;
  const CodeObject::Kernel& kernel;
  const Launch& launch;
  AddressSpace& memory;
  uint64_t image_base;

  unsigned wave_size = 0;
  unsigned sgpr_count = 0;
  unsigned vgpr_count = 0;
  unsigned agpr_count = 0;   // they follow the VGPRs in the register file
  uint32_t lds_size = 0;     // of a workgroup, static and dynamic
  uint32_t scratch_size = 0; // of a lane
  bool has_dynamic_stack = false;
  Extent group_count{};

  uint64_t kernarg_address = 0;
  uint64_t packet_address = 0;
  uint64_t queue_address = 0;
  uint64_t printf_buffer_address = 0;
  std::optional<Hostcalls> hostcalls;
  std::array<WaveSync, 64> wave_syncs;
  RaceDetector* races = nullptr; // null unless the launch asks for one
};

} // namespace lanec::amdgpu::sim
