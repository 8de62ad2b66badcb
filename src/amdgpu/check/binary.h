// What the checks need of an object, in one form for relocatable and linked ones.
#pragma once

#include "amdgpu/check/check.h"
#include "amdgpu/isa/chip.h"
#include "amdgpu/object/kernel_descriptor.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/Object/ELF.h>

#include <optional>
#include <vector>

namespace lanec::amdgpu::check {

using ElfFile = llvm::object::ELF64LEFile;

struct Kernel {
  llvm::StringRef symbol; // of the descriptor
  uint64_t symbol_size;
  uint64_t address;
  uint64_t entry;
  KernelDescriptor descriptor;
  bool is_aligned;
  bool has_code = false; // the entry lies in an executable section
  bool has_aligned_code = false;

  llvm::StringRef name() const { return symbol.drop_back(llvm::StringRef(".kd").size()); }
  unsigned wave_size() const { return descriptor.get(descriptor_field::wavefront_size32) ? 32 : 64; }
};

struct Function {
  llvm::StringRef name;
  uint64_t address;
  llvm::ArrayRef<uint8_t> code;
  const Kernel* kernel = nullptr;
};

struct Relocation {
  uint32_t type;
  std::optional<uint64_t> symbol; // its address, if it is defined here
  int64_t addend;
};

// The sections of a relocatable object have their file offsets for addresses.
struct Binary {
  const Chip* chip = nullptr;
  unsigned version = 0; // of the code object format
  bool is_linked = false;
  bool may_replay_faults = false; // XNACK is on, or "any"
  std::vector<Kernel> kernels;
  std::vector<Function> functions;                  // by address, without overlap
  llvm::DenseMap<uint64_t, Relocation> relocations; // by the address that they change

  std::optional<unsigned> function_at(uint64_t address) const;
  const Relocation* relocation_at(uint64_t address) const;
};

// The result points into the file.
Binary read_binary(const ElfFile& elf);

[[noreturn]] void refuse_malformed(llvm::Error error);

template <typename T>
T well_formed(llvm::Expected<T> value) {
  if (!value)
    refuse_malformed(value.takeError());
  return std::forward<T>(*value);
}

} // namespace lanec::amdgpu::check
