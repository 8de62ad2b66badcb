// Reads an AMDGPU code object from any compiler. A malformed file is refused.
#pragma once

#include "amdgpu/object/kernel_descriptor.h"
#include "amdgpu/object/metadata.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace lanec::amdgpu {

// A linked code object, as a loader sees it. Addresses count from the place where it is loaded.
struct CodeObject {
  struct Segment {
    uint64_t address;
    uint64_t size; // in memory; zeros follow the contents
    std::vector<uint8_t> contents;
    bool writable;
    bool executable;
  };

  struct Symbol {
    std::string name;
    uint64_t address;
    uint64_t size;
    bool is_function;
  };

  struct Relocation {
    uint64_t address;
    uint32_t type;   // an ELF::R_AMDGPU_* value
    uint64_t symbol; // its address, or 0 without one
    int64_t addend;
    bool absolute_symbol; // the symbol doesn't move with the object
  };

  struct Kernel {
    KernelMetadata metadata;
    KernelDescriptor descriptor;
    uint64_t descriptor_address;

    uint64_t entry() const { return descriptor_address + descriptor.entry_offset(); }
  };

  uint32_t elf_flags = 0; // they name the chip
  unsigned version = 0;   // of the code object format
  std::vector<Segment> segments;
  std::vector<Symbol> symbols; // those that are defined
  std::vector<Relocation> relocations;
  std::vector<Kernel> kernels;
  std::vector<std::string> printf_formats; // as in the metadata

  const Kernel* find_kernel(llvm::StringRef name) const;
  const Symbol* function_at(uint64_t address) const;
};

CodeObject read_code_object(llvm::StringRef file_contents);

// Parses the MessagePack document of an NT_AMDGPU_METADATA note.
ModuleMetadata read_metadata(llvm::StringRef note);

} // namespace lanec::amdgpu
