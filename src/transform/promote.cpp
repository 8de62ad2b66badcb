// A promoted slot gets the address zero, which makes each pointer into it its own offset. Its words become values, with
// phis on the iterated dominance frontier of its stores (Cytron and others, 1991).
#include "transform/promote.h"

#include "analysis/dominators.h"
#include "mir/builder.h"
#include "transform/passes.h"

namespace lanec::transform {

using namespace mir;

namespace {

// Which slot each pointer points into, and which slots are reached in other ways than by plain aligned accesses.
class PointerFlow {
public:
  explicit PointerFlow(const Function& function)
      : escapes(function.slots.size()), function_(function), origins_(function.values.size()) {
    for (auto visit : {&PointerFlow::follow, &PointerFlow::check})
      for (const Block& block : function.blocks)
        for (InstructionId id : block.instructions)
          (this->*visit)(function[id]);
  }

  Table<SlotId, uint8_t> escapes;

  SlotId origin_of(const Operand& operand) const {
    if (operand.kind == Operand::Kind::slot)
      return operand.slot();
    return operand.is_value() && origins_.contains(operand.value()) ? origins_[operand.value()] : SlotId();
  }

private:
  static bool passes_pointer(const Instruction& instruction) {
    return llvm::is_contained({Op::address, Op::add, Op::phi, Op::select, Op::copy}, instruction.opcode) &&
           instruction.definition_count == 1;
  }

  void follow(const Instruction& instruction) {
    if (passes_pointer(instruction))
      for (const Operand& source : instruction.sources())
        if (origin_of(source))
          origins_[instruction.result().value()] = origin_of(source);
  }

  bool is_plain_access(const Instruction& instruction) const {
    if ((!instruction.is(Op::load) && !instruction.is(Op::store)) || !instruction.memory)
      return false;
    const MemoryOperand& memory = function_[instruction.memory];
    return memory.is_plain() && memory.alignment.value() >= std::min(memory.size, 4U) &&
           function_.slots[origin_of(instruction.source(0))].alignment.value() >= std::min(memory.size, 4U);
  }

  bool is_harmless(const Instruction& instruction, size_t index) const {
    SlotId slot = origin_of(instruction.source(index));
    auto agrees = [&](const Operand& other) { return origin_of(other) == slot; };
    if (instruction.is(Op::add))
      return !origin_of(instruction.source(1 - index));
    if (instruction.is(Op::compare))
      return llvm::all_of(instruction.sources(), agrees);
    if (passes_pointer(instruction))
      return agrees(instruction.result()) &&
             llvm::all_of(instruction.sources().subspan(instruction.is(Op::select) ? 1 : 0),
                          [&](const Operand& other) { return other.is_undefined() || agrees(other); });
    return index == 0 && is_plain_access(instruction);
  }

  void check(const Instruction& instruction) {
    for (auto [index, source] : llvm::enumerate(instruction.sources()))
      if (SlotId slot = origin_of(source); slot && escapes[slot] == 0 && !is_harmless(instruction, index))
        escapes[slot] = 1;
  }

  const Function& function_;
  Table<ValueId, SlotId> origins_;
};

// The words of one slot, as they change from block to block.
struct Row {
  SlotId slot;
  unsigned length;
  Table<BlockId, uint8_t> has_phis;
  Table<BlockId, uint32_t> at_end; // an index into Promoter::contents_
};

class Promoter {
public:
  Promoter(Function& function, const PointerFlow& flow, llvm::ArrayRef<SlotId> slots)
      : function_(function), flow_(flow), dominators_(function), builder_(function) {
    for (SlotId slot : slots)
      rows_.push_back({slot, static_cast<unsigned>(llvm::divideCeil(function.slots[slot].size, 4)),
                       Table<BlockId, uint8_t>(function.blocks.size()),
                       Table<BlockId, uint32_t>(function.blocks.size())});
  }

  void run() {
    place_phis();
    for (BlockId block : function_.block_ids()) {
      std::span<const InstructionId> former = builder_.rebuild(block);
      for (Row& row : rows_)
        begin(row, block);
      for (InstructionId id : former)
        visit(id);
    }
    for (const auto& [phi, block, row, word] : phis_)
      for (auto [source, predecessor] : llvm::zip(phi->sources(), function_[block].logical.predecessors))
        source = contents_[row->at_end[predecessor]][word];
  }

private:
  Row* row_of(const Instruction& instruction) {
    if (!instruction.is(Op::load) && !instruction.is(Op::store) && !instruction.is(Op::address))
      return nullptr;
    auto found = std::ranges::find(rows_, flow_.origin_of(instruction.source(0)), &Row::slot);
    return found == rows_.end() ? nullptr : &*found;
  }

  Table<BlockId, BlockList> find_frontiers() const {
    Table<BlockId, BlockList> frontiers(function_.blocks.size());
    for (BlockId join : function_.block_ids())
      for (BlockId block : function_[join].logical.predecessors)
        for (; block != dominators_.parent(join) && (frontiers[block].empty() || frontiers[block].back() != join);
             block = dominators_.parent(block))
          frontiers[block].push_back(join);
    return frontiers;
  }

  void place_phis() {
    Table<BlockId, BlockList> frontiers = find_frontiers();
    std::vector<std::pair<Row*, BlockId>> changes;
    for (BlockId block : function_.block_ids())
      for (InstructionId id : function_[block].instructions)
        if (Row* row = function_[id].is(Op::store) ? row_of(function_[id]) : nullptr)
          changes.emplace_back(row, block);
    while (!changes.empty()) {
      auto [row, block] = changes.back();
      changes.pop_back();
      for (BlockId join : frontiers[block])
        if (std::exchange(row->has_phis[join], 1) == 0)
          changes.emplace_back(row, join);
    }
  }

  void begin(Row& row, BlockId block) {
    if (block.index != 0 && row.has_phis[block] == 0) {
      row.at_end[block] = row.at_end[dominators_.parent(block)];
      return;
    }
    OperandList words(row.length, Operand::undefined(Type::i32));
    OperandList blanks(function_[block].logical.predecessors.size());
    for (unsigned word = 0; word < row.length && block.index != 0; ++word) {
      words[word] = function_.new_value(Type::i32);
      phis_.push_back({&builder_.emit(Op::phi, words[word], blanks), block, &row, word});
    }
    update(row, std::move(words));
  }

  void update(Row& row, OperandList words) {
    row.at_end[builder_.block] = contents_.size();
    contents_.push_back(std::move(words));
  }

  void visit(InstructionId id) {
    const Instruction& instruction = function_[id];
    Row* row = row_of(instruction);
    if (!row)
      return builder_.append(id);
    builder_.line = instruction.line;
    if (instruction.is(Op::address))
      builder_.emit(Op::copy, instruction.result(), i32(instruction.source(0).offset()));
    else if (instruction.is(Op::load))
      load(contents_[row->at_end[builder_.block]], instruction);
    else
      update(*row, store(contents_[row->at_end[builder_.block]], instruction));
  }

  Operand index_of(const Instruction& access, unsigned word) {
    const MemoryOperand& memory = function_[access.memory];
    if (memory.object_kind == ObjectKind::slot && memory.has(MemoryOperand::offset_known))
      return i32(memory.offset / 4 + word);
    return builder_.add(builder_.lshr(access.source(0), 2), word);
  }

  Operand read(const OperandList& words, const Operand& index) {
    if (index.is_constant() || words.size() == 1)
      return words[std::min<size_t>(index.is_constant() ? index.bits : 0, words.size() - 1)];
    OperandList sources{index};
    sources.append(words);
    return builder_.apply(Op::read_element, Type::i32, sources);
  }

  void write(OperandList& words, const Operand& index, const Operand& value) {
    if (index.is_constant() || words.size() == 1) {
      words[std::min<size_t>(index.is_constant() ? index.bits : 0, words.size() - 1)] = value;
      return;
    }
    OperandList sources{index, value};
    sources.append(words);
    for (Operand& word : words)
      word = function_.new_value(Type::i32);
    builder_.emit(Op::write_element, words, sources);
  }

  void load(const OperandList& words, const Instruction& access) {
    unsigned size = function_[access.memory].size;
    unsigned next = 0;
    for (const Operand& result : access.definitions()) {
      Operand value = read(words, index_of(access, next++));
      if (result.width() == 64)
        value = builder_.join(value, read(words, index_of(access, next++)));
      if (size < 4)
        value = builder_.extend_in_place(builder_.binary(Op::lshr, value, builder_.shl(access.source(0), 3)), 8 * size,
                                         access.immediate != 0);
      builder_.emit(Op::copy, result, value.as(result.type));
    }
  }

  OperandList store(OperandList words, const Instruction& access) {
    unsigned size = function_[access.memory].size;
    unsigned next = 0;
    for (const Operand& data : access.sources().subspan(1)) {
      Operand index = index_of(access, next++);
      Operand value = data.width() == 64 ? builder_.low(data) : data.as(Type::i32);
      if (size < 4) {
        Operand shift = builder_.shl(access.source(0), 3);
        Operand mask = builder_.binary(Op::shl, i32(llvm::maskTrailingOnes<uint32_t>(8 * size)), shift);
        value = builder_.bit_or(builder_.bit_and(builder_.binary(Op::shl, value, shift), mask),
                                builder_.bit_and(read(words, index), builder_.bit_not(mask)));
      }
      write(words, index, value);
      if (data.width() == 64)
        write(words, index_of(access, next++), builder_.high(data));
    }
    return words;
  }

  struct Phi {
    Instruction* instruction;
    BlockId block;
    const Row* row;
    unsigned word;
  };

  Function& function_;
  const PointerFlow& flow_;
  analysis::Dominators dominators_;
  Builder builder_;
  std::vector<Row> rows_;
  std::vector<OperandList> contents_;
  std::vector<Phi> phis_;
};

} // namespace

void promote_slots(Function& function, unsigned most_words) {
  if (function.slots.empty())
    return;
  sort_blocks(function);
  PointerFlow flow(function);
  std::vector<SlotId> slots;
  for (auto [index, slot] : llvm::enumerate(function.slots))
    if (flow.escapes[SlotId(index)] == 0 && slot.size != 0 && slot.size <= 4 * function.target->most_indexed_registers)
      slots.emplace_back(index);
  std::ranges::sort(slots, {}, [&](SlotId slot) { return std::pair(function.slots[slot].size, slot); });
  size_t count = 0;
  for (uint64_t words = 0; count < slots.size(); ++count) {
    words += llvm::divideCeil(function.slots[slots[count]].size, 4);
    if (words > most_words)
      break;
  }
  if (count != 0)
    Promoter(function, flow, llvm::ArrayRef(slots).take_front(count)).run();
}

} // namespace lanec::transform
