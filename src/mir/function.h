// The machine IR of one function, in any phase.
#pragma once

#include "mir/memory_operand.h"
#include "mir/opcode.h"
#include "mir/operand.h"
#include "mir/signature.h"
#include "mir/target.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/Allocator.h>

#include <array>
#include <memory>
#include <span>
#include <string>

namespace lanec::mir {

struct Module;

enum class Phase : uint8_t {
  generic,   // SSA; generic opcodes and intrinsics; logical edges only
  selected,  // machine instructions and pseudo-instructions on values that have a bank; both kinds of edge
  allocated, // no values and no phis; tuples are joined; copies, spills and slots remain
  final,     // machine instructions only; control follows block operands and the order of the blocks
};

struct Instruction {
  Operand* operand_data = nullptr; // definitions, then sources
  uint64_t modifiers = 0;          // the target's fields
  int32_t immediate = 0;
  MemoryId memory;
  uint32_t line = 0; // a row of Function::source_lines; 0 if unknown
  uint32_t operand_count = 0;
  uint16_t definition_count = 0;
  Op opcode = Op::copy;
  uint16_t flags = 0;  // InstructionFlag
  uint16_t traits = 0; // the opcode's; change both through Function::set_opcode

  std::span<Operand> operands() const { return {operand_data, operand_count}; }
  std::span<Operand> definitions() const { return {operand_data, definition_count}; }
  std::span<Operand> sources() const { return operands().subspan(definition_count); }
  Operand& result() const { return definitions()[0]; }
  Operand& source(size_t index) const { return sources()[index]; }

  bool is(Op other) const { return opcode == other; }
  bool is_phi() const { return opcode == Op::phi || opcode == Op::linear_phi; }
  bool is_assembly() const { return opcode == Op::assembly || opcode == Op::volatile_assembly; }
  bool has(Trait trait) const { return (traits & trait) != 0; }
  bool has(InstructionFlag flag) const { return (flags & flag) != 0; }
  bool touches_memory() const { return (traits & (reads_memory | writes_memory)) != 0; }
  // Whether the results depend on the sources alone.
  bool is_pure() const {
    return (traits & (terminator | side_effect | reads_memory | writes_memory | convergent)) == 0;
  }
};

// Logical edges are the paths that a lane can take, and linear edges those that the wave as a whole takes.
enum class EdgeKind : uint8_t { logical, linear };

using BlockList = llvm::SmallVector<BlockId, 2>;

struct Edges {
  BlockList predecessors;
  BlockList successors;
};

struct Block {
  std::vector<InstructionId> instructions; // phis first, terminators last
  Edges logical;
  Edges linear;

  Edges& edges(EdgeKind kind) { return kind == EdgeKind::logical ? logical : linear; }
  const Edges& edges(EdgeKind kind) const { return kind == EdgeKind::logical ? logical : linear; }
};

struct Value {
  InstructionId definition; // the latest one; only lane-mask variables have several
  Type type = Type::none;
  uint8_t bank = 0; // 0 until a bank is chosen
};

struct StackSlot {
  enum class Kind : uint8_t { local, spill, incoming_argument, outgoing_argument };
  uint32_t size = 0;
  int32_t offset = 0; // in the frame; arguments have theirs from the start, the others once the frame is laid out
  llvm::Align alignment;
  Kind kind = Kind::local;
  uint8_t bank = 0; // of the registers that a spill slot holds
};

// A place in the source program.
struct SourceLine {
  uint32_t number = 0;
  uint32_t column = 0;
  uint32_t file = 0; // an index of Module::source_files

  bool operator==(const SourceLine&) const = default;
};

// A statement of inline assembly, spelt as in LLVM IR.
struct InlineAssembly {
  std::string text;
  std::string constraints;
  llvm::SmallVector<uint16_t, 8> operand_bits; // of each output and input
};

// Counts ids from zero: `for (BlockId id : function.block_ids())`.
template <typename Key>
struct IdRange {
  struct Iterator {
    uint32_t index;
    Key operator*() const { return Key(index); }
    void operator++() { ++index; }
    bool operator==(const Iterator&) const = default;
  };
  uint32_t count;
  Iterator begin() const { return {0}; }
  Iterator end() const { return {count}; }
};

class Function {
public:
  const Target* target = nullptr;
  const Module* module = nullptr;
  SymbolId symbol;
  Phase phase = Phase::generic;

  Table<BlockId, Block> blocks; // in layout order; the first is the entry, and has no predecessor
  Table<ValueId, Value> values;
  Table<MemoryId, MemoryOperand> memory_operands;
  Table<SlotId, StackSlot> slots;
  Signature signature;
  std::vector<Signature> call_signatures;
  std::vector<InlineAssembly> assemblies;
  std::vector<SourceLine> source_lines;         // row 0 is the unknown place
  llvm::SmallVector<uint64_t, 2> alias_domains; // the alias scopes of each domain, as a set of bits
  std::array<int64_t, 24> properties{};         // what the target's passes tell each other; the target names them

  // Empties the function for the next one, and keeps its memory.
  void reset(const Target& new_target, const Module& new_module, SymbolId new_symbol);

  // Instructions and their operands never move, so references to them stay good while a pass adds more.
  Instruction& operator[](InstructionId id) const { return (*pages_[id.index / page_size])[id.index % page_size]; }
  Block& operator[](BlockId id) { return blocks[id]; }
  const Block& operator[](BlockId id) const { return blocks[id]; }
  MemoryOperand& operator[](MemoryId id) { return memory_operands[id]; }
  const MemoryOperand& operator[](MemoryId id) const { return memory_operands[id]; }

  uint32_t instruction_count() const { return instruction_count_; }
  IdRange<BlockId> block_ids() const { return {static_cast<uint32_t>(blocks.size())}; }
  IdRange<ValueId> value_ids() const { return {static_cast<uint32_t>(values.size())}; }
  Instruction& terminator_of(BlockId id) const { return (*this)[blocks[id].instructions.back()]; }

  Operand new_value(Type type, uint8_t bank = 0) { return Operand::of(values.add({{}, type, bank}), type, bank); }
  BlockId new_block() { return blocks.add({}); }

  // Makes an instruction that is in no block yet.
  InstructionId create(Op opcode, llvm::ArrayRef<Operand> definitions, llvm::ArrayRef<Operand> sources);
  void set_opcode(Instruction& instruction, Op opcode) const;
  void set_sources(Instruction& instruction, llvm::ArrayRef<Operand> sources);
  void set_operands(InstructionId id, llvm::ArrayRef<Operand> definitions, llvm::ArrayRef<Operand> sources);

  // The instruction that defines an operand, if the operand is a value.
  Instruction* definition_of(const Operand& operand) const {
    return operand.is_value() && values[operand.value()].definition ? &(*this)[values[operand.value()].definition]
                                                                    : nullptr;
  }
  Instruction* match(const Operand& operand, Op opcode) const {
    Instruction* definition = definition_of(operand);
    return definition && definition->is(opcode) ? definition : nullptr;
  }

  // Whether an instruction has to stay although nothing reads its results.
  bool has_effect(const Instruction& instruction) const;

private:
  static constexpr uint32_t page_size = 256;
  std::vector<std::unique_ptr<std::array<Instruction, page_size>>> pages_;
  uint32_t instruction_count_ = 0;
  llvm::BumpPtrAllocatorImpl<llvm::MallocAllocator, 1 << 16> operand_memory_;
};

// The number of operands in the tuple that begins at `index`.
inline unsigned tuple_size(std::span<const Operand> operands, size_t index) {
  unsigned size = 1;
  while (index + size < operands.size() && operands[index + size].has(Operand::continues))
    ++size;
  return size;
}

inline llvm::ArrayRef<Operand> array_of(std::span<const Operand> operands) {
  return {operands.data(), operands.size()};
}

} // namespace lanec::mir
