// Loads a code object as the ROCm loader does, and starts runs.
#include "amdgpu/sim/simulator.h"

#include "amdgpu/sim/dispatch.h"
#include "amdgpu/sim/scheduler.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/BinaryFormat/ELF.h>

#include <cstring>

namespace lanec::amdgpu::sim {
namespace {

using namespace llvm::ELF;

const Chip& chip_of(const CodeObject& object) {
  const Chip* chip = find_chip_by_machine(object.elf_flags & EF_AMDGPU_MACH);
  if (!chip)
    refuse("the code object is for a chip that is not supported (e_flags " + hex(object.elf_flags) + ")");
  return *chip;
}

void relocate(Region& image, const CodeObject::Relocation& relocation) {
  uint64_t value = (relocation.absolute_symbol ? 0 : image.base()) + relocation.symbol + relocation.addend;
  unsigned size = 4;
  switch (relocation.type) {
  case R_AMDGPU_NONE: return;
  case R_AMDGPU_ABS32:
  case R_AMDGPU_ABS32_LO: break;
  case R_AMDGPU_ABS32_HI: value >>= 32; break;
  case R_AMDGPU_ABS64:
  case R_AMDGPU_RELATIVE64: size = 8; break;
  default: refuse("the ROCm loader has no dynamic relocation of type " + llvm::Twine(relocation.type));
  }
  if (relocation.address > image.size() || image.size() - relocation.address < size)
    refuse("a relocation lies outside the loaded segments");
  std::memcpy(image.data() + relocation.address, &value, size);
}

uint64_t load_image(const CodeObject& object, AddressSpace& memory) {
  uint64_t size = object.segments.empty() ? 0 : object.segments.back().address + object.segments.back().size;
  Region& image = memory.allocate("the code object", size, 4096);
  auto writable = llvm::find_if(object.segments, [](const auto& segment) { return segment.writable; });
  image.protect_up_to(writable == object.segments.end() ? size : writable->address);
  for (const CodeObject::Segment& segment : object.segments)
    llvm::copy(segment.contents, image.data() + segment.address);
  for (const CodeObject::Relocation& relocation : object.relocations)
    relocate(image, relocation);
  return image.base();
}

} // namespace

Simulator::Simulator(CodeObject object)
    : object_(std::move(object)), chip_(chip_of(object_)), image_base_(load_image(object_, memory_)) {}

const CodeObject::Kernel& Simulator::kernel(llvm::StringRef name) const {
  const CodeObject::Kernel* kernel = object_.find_kernel(name);
  if (!kernel)
    refuse("the code object has no kernel named " + name);
  return *kernel;
}

uint64_t Simulator::add_buffer(std::string name, uint64_t size) {
  return memory_.allocate(std::move(name), size).base();
}

llvm::MutableArrayRef<uint8_t> Simulator::buffer(uint64_t address) {
  Region* region = memory_.nearest(address);
  if (!region || region->base() != address)
    refuse("no buffer starts at " + hex(address));
  return region->bytes();
}

Statistics Simulator::run(const Launch& launch) {
  llvm::scope_exit free_dispatch([this, count = memory_.region_count()] { memory_.shrink(count); });
  Dispatch dispatch(chip_, object_, kernel(launch.kernel), launch, memory_, image_base_);
  try {
    Statistics statistics = run_grid(dispatch);
    dispatch.empty_printf_buffer();
    return statistics;
  } catch (const Fault&) {
    // What was printed may explain the fault. A record that the fault has cut short must not hide it.
    try {
      dispatch.empty_printf_buffer();
    } catch (const Fault&) { // NOLINT(bugprone-empty-catch)
    }
    throw;
  }
}

} // namespace lanec::amdgpu::sim
