// Runs the kernels of a linked code object on the CPU. docs/simulator.md says what it models and what it checks.
#pragma once

#include "amdgpu/isa/chip.h"
#include "amdgpu/object/reader.h"
#include "amdgpu/sim/fault.h"
#include "amdgpu/sim/memory/address_space.h"

#include <array>
#include <functional>
#include <optional>
#include <variant>

namespace lanec::amdgpu::sim {

using Extent = std::array<uint32_t, 3>;

// The kinds of explicit kernel argument.
struct ValueArgument {
  std::vector<uint8_t> bytes;
};
struct PointerArgument {
  uint64_t address = 0; // zero is the null pointer, also of LDS
};
struct LocalArgument {
  uint32_t size = 0;
};
using Argument = std::variant<ValueArgument, PointerArgument, LocalArgument>;

// Takes the text of one printf, and whether it is for standard error.
using Printer = std::function<void(llvm::StringRef text, bool is_error)>;

// Two accesses to the same bytes that nothing orders.
struct Race {
  struct Side {
    std::string description; // the kind of access, the instruction and the work-item
    uint64_t address;        // of the instruction, in the code object
  };

  std::string place;
  std::array<Side, 2> sides; // in the order in which they ran
};

struct Launch {
  std::string kernel;
  unsigned dimensions = 1;
  Extent global_size{1, 1, 1}; // in work-items
  Extent local_size{1, 1, 1};
  std::array<uint64_t, 3> global_offset{};
  uint32_t dynamic_lds = 0;
  uint32_t stack_size = 16 * 1024; // of a lane, beyond the fixed size, if the kernel has a dynamic stack
  std::vector<Argument> arguments;
  uint64_t max_instructions = 10'000'000'000;
  std::optional<uint64_t> weak_memory_seed;
  Printer print = [](llvm::StringRef, bool) {};
  // If set, races are looked for, and it gets the first one of each pair of instructions.
  std::function<void(const Race&)> report_race;
};

struct Statistics {
  uint64_t waves = 0;
  uint64_t instructions = 0; // each counts once for its wave
  uint64_t issue_cycles = 0; // summed over the waves
  uint64_t wave_cycles = 0;  // the same, with the time spent waiting
  uint64_t cycles = 0;
};

// A chip with one code object loaded. Buffers and the object's variables keep their contents from run to run.
class Simulator {
public:
  explicit Simulator(CodeObject object);

  const Chip& chip() const { return chip_; }
  const CodeObject::Kernel& kernel(llvm::StringRef name) const;

  // Returns the address of a zeroed buffer. Faults call it by its name.
  uint64_t add_buffer(std::string name, uint64_t size);
  llvm::MutableArrayRef<uint8_t> buffer(uint64_t address);

  // Throws a Fault if the kernel is wrong, and an Error if the launch is.
  Statistics run(const Launch& launch);

private:
  CodeObject object_;
  const Chip& chip_;
  AddressSpace memory_;
  uint64_t image_base_;
};

} // namespace lanec::amdgpu::sim
