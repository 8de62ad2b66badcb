// All that goes into a code object, before it has a layout: the writers' common input.
#pragma once

#include "amdgpu/isa/chip.h"
#include "amdgpu/object/function_code.h"
#include "amdgpu/object/kernel_descriptor.h"
#include "amdgpu/object/metadata.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Alignment.h>

namespace lanec::amdgpu {

// What code demands of a mode in which the chip may run.
enum class FeatureSetting : uint8_t { any, off, on };

struct TargetId {
  const Chip* chip = nullptr;
  FeatureSetting xnack = FeatureSetting::any;
  FeatureSetting sramecc = FeatureSetting::any;

  std::string name() const; // as in amdgcn-amd-amdhsa--gfx942:xnack-
  uint32_t elf_flags() const;
};

// In the order in which a linked object has them.
enum class SectionKind : uint8_t { read_only, code, writable, zeros };

struct ProgramSymbol {
  enum class Form : uint8_t { omitted, undefined, alias, function, descriptor, variable };

  std::string name;
  Form form = Form::omitted;
  bool is_function = false;
  uint8_t binding = 0;    // ELF::STB_*
  uint8_t visibility = 0; // ELF::STV_*
  uint64_t size = 0;

  // Of an alias.
  uint32_t aliasee = 0;
  uint64_t alias_offset = 0;

  // Of a definition.
  std::string section;
  SectionKind section_kind = SectionKind::read_only;
  llvm::Align alignment;
  llvm::ArrayRef<uint8_t> bytes;           // zeros follow, up to `size`
  std::vector<CodeRelocation> relocations; // by offset
  llvm::StringRef assembly;
  llvm::ArrayRef<LineRow> lines;
  std::optional<uint32_t> group; // the symbol that names its comdat group, in which it has a section to itself
};

struct ProgramKernel {
  uint32_t symbol = 0;
  uint32_t descriptor_symbol = 0;
  KernelDescriptor descriptor;
  // What the assembler computes the descriptor's register fields from.
  uint16_t next_free_vgpr = 0;
  uint16_t next_free_sgpr = 0;
  bool uses_vcc = false;
};

struct SourceFileName {
  llvm::StringRef directory;
  llvm::StringRef name;
};

// For the line tables.
struct SourceDescription {
  std::vector<SourceFileName> files; // the first is the one that was compiled
  llvm::StringRef producer;
  uint16_t language = 0;
};

struct Program {
  TargetId target;
  unsigned version = 6;
  std::vector<ProgramSymbol> symbols; // relocations index this
  std::vector<ProgramKernel> kernels;
  ModuleMetadata metadata;
  SourceDescription source;
};

// The ELF::SHT_* of a section of the program.
uint32_t section_type(llvm::StringRef name, SectionKind kind);

} // namespace lanec::amdgpu
