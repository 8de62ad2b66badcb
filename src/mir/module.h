// The symbols of a module: everything about it but the bodies of its functions.
// Each StringRef points into the input, which outlives the module.
#pragma once

#include "mir/ids.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Alignment.h>

#include <array>
#include <optional>
#include <string>

namespace lanec::mir {

// An argument as the IR declares it.
struct Parameter {
  enum class Access : uint8_t { any, read_only, write_only };

  uint32_t size = 0;
  uint32_t kernel_offset = 0; // of a kernel's argument, in the block of arguments

  // The rest is known for kernels only. A byref argument is described by what it points at.
  llvm::Align alignment;
  std::optional<uint8_t> pointer_space;
  llvm::Align pointee_alignment;
  Access proven_access = Access::any; // of all that is done to the memory behind a pointer
  bool is_preloaded = false;          // it may arrive in a register, like all before it
  llvm::StringRef name;
  // As OpenCL C spells them.
  llvm::StringRef type_name;
  llvm::StringRef base_type_name;
  llvm::StringRef access_qualifier;
  llvm::StringRef type_qualifiers;
};

struct Attribute {
  llvm::StringRef key;
  llvm::StringRef value;
};

// A place in a variable that holds the address of a symbol, plus an addend.
struct AddressSlot {
  uint64_t offset = 0;
  int64_t addend = 0;
  SymbolId symbol;
  uint8_t size = 0;
  SymbolId origin; // if there is one, its address is subtracted
};

struct Initializer {
  std::vector<uint8_t> bytes;         // zeros follow, up to the variable's size
  std::vector<AddressSlot> addresses; // by offset; their bytes are zero
  bool is_undefined = true;           // any contents will do

  bool is_zero() const { return bytes.empty() && addresses.empty(); }
};

// What OpenCL's attributes say about a kernel.
struct KernelHints {
  std::optional<std::array<uint32_t, 3>> required_workgroup_size;
  std::optional<std::array<uint32_t, 3>> likely_workgroup_size;
  std::string vector_type;
  SymbolId enqueue_handle;
};

struct Symbol {
  enum class Kind : uint8_t { variable, function, kernel };
  // Definitions that may be repeated in other objects (linkonce, weak, common, comdat members) are all weak.
  enum class Linkage : uint8_t { local, global, weak };
  enum class Visibility : uint8_t { normal, hidden, protected_ };

  std::string name;
  Kind kind = Kind::variable;
  bool is_defined = false;
  bool is_preemptible = false; // its address is not known until the object is loaded
  bool is_constant = false;
  uint8_t address_space = 0;
  llvm::Align alignment;
  uint64_t size = 0;

  Linkage linkage = Linkage::global;
  Visibility visibility = Visibility::normal;
  bool is_used = false; // code or an initializer refers to it
  llvm::StringRef section;
  llvm::StringRef comdat; // the group of definitions that a linker keeps or drops together

  // An alias is a second name for a place in another symbol, which is no alias.
  SymbolId aliasee;
  uint64_t alias_offset = 0;

  // Of a variable.
  Initializer initializer;
  std::optional<uint64_t> fixed_address;

  // Of a function.
  std::vector<Parameter> parameters;
  std::vector<Attribute> attributes; // those that are strings
  llvm::SmallVector<SymbolId, 2> callees;
  llvm::SmallVector<SymbolId, 2> variables; // that its instructions refer to
  bool has_indirect_calls = false;
  bool is_address_taken = false;
  unsigned foreign_convention = 0; // LLVM's number for a calling convention that is neither C's nor a kernel's
  llvm::StringRef collector;       // LLVM's gc
  KernelHints hints;
  uint32_t first_line = 0; // in the source program; 0 if unknown
  uint32_t source_file = 0;

  bool has_body() const { return kind != Kind::variable && is_defined && !aliasee; }
  std::optional<llvm::StringRef> attribute(llvm::StringRef key) const;
  bool has_attribute(llvm::StringRef key) const { return attribute(key).has_value(); }
};

struct ModuleFlag {
  llvm::StringRef key;
  uint64_t value = 0;
};

struct SourceFile {
  llvm::StringRef directory;
  llvm::StringRef name;
};

// What the import of symbols has to know of a target.
struct ModuleConventions {
  uint32_t spaces_with_all_ones_null = 0;    // a bit for each address space in which the null pointer is not zero
  std::optional<unsigned> kernel_convention; // LLVM's number for it
  // The attribute which promises that no stack address becomes a generic one. Variadic calls break that promise.
  const char* stack_cast_waiver = nullptr;
  // If set, a call of printf fills a record in a buffer, which it gets from this function.
  const char* printf_allocator = nullptr;
  // If set, the IR text of the kernels that run the global constructors and destructors.
  const char* constructing_kernel = nullptr;
  const char* destructing_kernel = nullptr;
  bool runs_constructors = false;
  bool takes_module_assembly = false;
  bool has_distances = false; // an initializer may hold the distance between two symbols
};

// A function that runs before `main`, or after it.
struct Constructor {
  SymbolId function;
  uint32_t priority = 0;
  bool is_destructor = false;
};

struct Module {
  llvm::StringRef name;
  Table<SymbolId, Symbol> symbols;
  std::vector<Constructor> constructors;

  std::vector<ModuleFlag> flags; // those that are integers
  std::optional<std::array<uint32_t, 2>> opencl_version;
  std::vector<llvm::StringRef> printf_formats;
  llvm::StringRef assembly; // at the level of the module

  // Empty without debug information. The first is the file that was compiled.
  std::vector<SourceFile> source_files;
  llvm::StringRef producer;
  uint16_t source_language = 0; // as DWARF numbers them

  std::optional<uint64_t> flag(llvm::StringRef key) const;
};

} // namespace lanec::mir
