// What a target must answer, so that the importer, the generic passes and the text form can serve it.
#pragma once

#include "mir/opcode.h"
#include "mir/operand.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include <optional>

namespace lanec::mir {

class Builder;
class Function;
struct DescribedAccess;
struct IntrinsicCall;
struct Instruction;

// Registers `first` and up are called NAME0, NAME1 and so on, or just NAME if there is only one.
struct RegisterName {
  const char* name;
  Register first;
  uint16_t count;
};

// A named field of Instruction::modifiers.
struct ModifierField {
  const char* name;
  uint8_t shift;
  uint8_t width;
};

struct BankDescription {
  const char* name;
  Register first;
  uint16_t count;
  bool per_lane; // its values live along logical edges; others live along linear ones
};

// IR metadata on an access that stands for a flag of its memory operand.
struct AccessPromise {
  const char* metadata;
  uint16_t flag;
};

// A tag of !mmra that limits a fence to an address space.
struct FenceTag {
  const char* prefix;
  const char* suffix;
  uint8_t address_space;
};

// What the importer and the generic passes must know of a processor that runs C programs, with a C library.
struct CpuTraits {
  unsigned word_bits = 32;
  bool needs_alignment = false;       // a misaligned access faults
  unsigned variadic_list_bytes = 4;   // a list of one word is a pointer to the next argument
  bool aligns_wide_arguments = false; // one of two words begins at an even word
  unsigned most_float_results = 2;    // in registers
};

class Target {
public:
  virtual ~Target() = default;

  llvm::ArrayRef<OpcodeDescription> opcodes; // from Op::first_target
  llvm::ArrayRef<BankDescription> banks;     // by bank number; entry 0 stands for no bank
  llvm::ArrayRef<RegisterName> register_names;
  llvm::ArrayRef<ModifierField> modifier_fields;
  llvm::ArrayRef<const char*> property_names;   // of Function::properties
  llvm::ArrayRef<const char*> relocation_names; // of Operand::relocation; entry 0 stands for none

  llvm::ArrayRef<AccessPromise> access_promises;
  llvm::ArrayRef<FenceTag> fence_tags;

  std::optional<CpuTraits> cpu;
  unsigned optimization_level = 2;
  bool checks_allocation = false;    // --verify
  bool contracts_everywhere = false; // -fp-contract=fast
  uint8_t kernel_argument_space = 0;
  uint8_t stack_space = 0;
  unsigned most_result_registers = 0;  // larger results are returned in memory
  unsigned most_indexed_registers = 0; // elements of the longest row that read_element and write_element may index
  bool has_dynamic_stack = false;      // it selects allocate_stack, save_stack and restore_stack
  bool has_inline_assembly = false;    // it selects assembly, volatile_assembly and assume_uniform

  const OpcodeDescription& describe(Op opcode) const {
    auto index = static_cast<size_t>(opcode);
    auto first_target = static_cast<size_t>(Op::first_target);
    return index < first_target ? generic_opcodes[index] : opcodes[index - first_target];
  }

  // Whether one instruction does an operation on both elements of a packed type.
  virtual bool has_packed(Op opcode, Type type) const = 0;
  virtual bool spaces_may_overlap(unsigned first, unsigned second) const = 0;
  virtual bool is_read_only_space(unsigned address_space) const = 0;
  // Whether each lane may see its own memory at an address.
  virtual bool is_per_lane_space(unsigned address_space) const = 0;
  // Builds an intrinsic that is no opcode, and returns the words of its result; or nothing if it doesn't know it.
  virtual std::optional<llvm::SmallVector<Operand, 4>> import_intrinsic(Builder& builder,
                                                                        const IntrinsicCall& call) const = 0;
  // Builds an access through a pointer that is a descriptor and an offset. Returns false if there are none such.
  virtual bool import_described_access(Builder&, const DescribedAccess&) const { return false; }
  // Whether an output of inline assembly with this constraint is the same in all lanes.
  virtual bool is_uniform_constraint(llvm::StringRef /*code*/) const { return false; }
  // The bits that can be set in the first result of an intrinsic.
  virtual uint64_t possible_bits(const Function& function, const Instruction& instruction) const = 0;
  // The rule that a machine instruction breaks, or nothing. For the verifier.
  virtual llvm::StringRef broken_rule(const Function& function, const Instruction& instruction) const = 0;
};

// One step of a target's pipeline.
struct Pass {
  const char* name;
  void (*run)(Function& function);
  unsigned lowest_level = 0; // the pass is optional if this is above 0, and runs from this -O level up
};

} // namespace lanec::mir
