// The host's side of ROCm's hostcalls, through which HIP kernels print, report a failed assert and get memory.
//
// A wave pops a packet from the free stack, fills a slot for each lane, pushes the packet on the ready stack, and
// sleeps until the host has answered in the slots and cleared the packet's flag.
#pragma once

#include "amdgpu/sim/simulator.h"

#include <llvm/ADT/DenseMap.h>

namespace lanec::amdgpu::sim {

class Hostcalls {
public:
  // `waves` is how many may call at once.
  Hostcalls(AddressSpace& memory, const Printer& print, unsigned waves);

  uint64_t buffer_address() const { return buffer_address_; }
  // Answers the packets that are ready.
  void serve();

private:
  struct Buffer;
  struct Header;
  using Slot = std::array<uint64_t, 8>;

  template <typename T>
  T* add(const char* name, size_t count, uint64_t& address);
  void answer(uint32_t service, Slot& slot);
  void continue_message(Slot& slot);

  AddressSpace& memory_;
  const Printer& print_;
  unsigned packet_count_;
  uint64_t buffer_address_ = 0;
  Buffer* buffer_;
  Header* headers_;
  Slot* slots_;
  llvm::DenseMap<uint64_t, std::string> messages_; // those that are begun and not ended
  uint64_t messages_begun_ = 0;
};

} // namespace lanec::amdgpu::sim
