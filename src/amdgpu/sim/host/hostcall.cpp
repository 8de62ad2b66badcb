// Lays out the hostcall buffer as the device library expects it, and provides the services.
#include "amdgpu/sim/host/hostcall.h"

#include "amdgpu/sim/host/printf.h"
#include "amdgpu/sim/wave.h"

namespace lanec::amdgpu::sim {
namespace {

enum Service : uint8_t { printf_service = 2, memory_service = 3 };

constexpr unsigned signal_size = 64;
constexpr uint64_t slab_alignment = 2 << 20;

// The first word of a slot that carries part of a message.
constexpr uint64_t begins_message = 1, ends_message = 2;
constexpr unsigned length_shift = 5, number_shift = 8;

} // namespace

// A stack holds a packet's index, with a tag above it so that it is never zero.
struct Hostcalls::Buffer {
  uint64_t headers;
  uint64_t slots;
  uint64_t doorbell;
  uint64_t free_stack;
  uint64_t ready_stack;
  uint64_t index_mask;
};

struct Hostcalls::Header {
  uint64_t next;
  LaneMask lanes;
  uint32_t service;
  uint32_t is_ready;
};

template <typename T>
T* Hostcalls::add(const char* name, size_t count, uint64_t& address) {
  Region& region = memory_.allocate(name, count * sizeof(T));
  address = region.base();
  return reinterpret_cast<T*>(region.data());
}

Hostcalls::Hostcalls(AddressSpace& memory, const Printer& print, unsigned waves)
    : memory_(memory), print_(print), packet_count_(std::bit_ceil(waves)),
      buffer_(add<Buffer>("the hostcall buffer", 1, buffer_address_)),
      headers_(add<Header>("the hostcall headers", packet_count_, buffer_->headers)),
      slots_(add<Slot>("the hostcall slots", size_t(packet_count_) * max_lanes, buffer_->slots)) {
  // The signal has no mailbox, so waves raise no interrupt. We look at the ready stack after each turn instead.
  add<uint8_t>("the hostcall doorbell", signal_size, buffer_->doorbell);
  buffer_->index_mask = packet_count_ - 1;
  for (unsigned index = 0; index < packet_count_; ++index)
    headers_[index].next = std::exchange(buffer_->free_stack, packet_count_ + index);
}

void Hostcalls::serve() {
  for (uint64_t next = std::exchange(buffer_->ready_stack, 0); next != 0;) {
    size_t index = next % packet_count_;
    Header& header = headers_[index];
    if (std::exchange(header.is_ready, 0) != 1)
      fault("a hostcall's packet is on the ready stack, but not marked as ready");
    next = header.next;
    for_each_lane(header.lanes, [&](unsigned lane) { answer(header.service, slots_[index * max_lanes + lane]); });
  }
}

void Hostcalls::answer(uint32_t service, Slot& slot) {
  if (service == printf_service)
    return continue_message(slot);
  if (service != memory_service)
    fault("the simulator has no hostcall service " + llvm::Twine(service));
  // An address to free, which lasts until the run ends all the same, or else a size to allocate.
  if (slot[0] == 0 && slot[1] <= AddressSpace::max_region_size)
    slot[0] = memory_.allocate("memory from the heap", slot[1], slab_alignment).base();
}

// A message is a word that chooses the stream, and then printf's arguments. The answer to a part is the first word for
// the next one, and at the end what printf returns.
void Hostcalls::continue_message(Slot& slot) {
  bool begins = slot[0] & begins_message;
  uint64_t number = begins ? ++messages_begun_ : slot[0] >> number_shift;
  auto found = begins ? messages_.try_emplace(number).first : messages_.find(number);
  if (found == messages_.end())
    fault("a hostcall continues a message that was never begun");
  std::string& message = found->second;
  message.append(reinterpret_cast<const char*>(&slot[1]), 8 * (slot[0] >> length_shift & 7));
  if (!(slot[0] & ends_message)) {
    slot[0] = number << number_shift;
    return;
  }
  std::string text = format_message(llvm::StringRef(message).substr(8));
  print_(text, message.front() & 1);
  slot[0] = text.size();
  messages_.erase(found);
}

} // namespace lanec::amdgpu::sim
