// A descriptor is used again and again, and often shares words with others. Each gets registers of its own, filled
// once, where the last of its words is made.
#include "amdgpu/codegen/select/selector.h"

#include "amdgpu/codegen/passes.h"

namespace lanec::amdgpu {

using mir::InstructionId;
using mir::OperandList;
using Value = mir::Operand;

namespace {

constexpr size_t descriptor_size = 4;

class DescriptorBuilder {
public:
  explicit DescriptorBuilder(mir::Function& function)
      : function_(function), made_at_(function.values.size()), is_claimed_(function.values.size()) {}

  void run() {
    uint32_t position = 0;
    for (const mir::Block& block : function_.blocks) {
      for (InstructionId id : block.instructions) {
        std::span<Value> sources = function_[id].sources();
        for (size_t index = 0; function_[id].touches_memory() && index < sources.size(); ++index)
          if (sources[index].bank == bank::scalar && !sources[index].has(Value::continues) &&
              mir::tuple_size(sources, index) == descriptor_size)
            replace(sources.subspan(index, descriptor_size));
        ++position;
        for (const Value& result : function_[id].definitions())
          if (result.is_value())
            made_at_[result.value()] = position;
      }
    }
    if (!copies_.empty())
      insert_copies();
  }

private:
  using Words = std::array<Value, descriptor_size>;

  Value origin_of(const Value& word) const {
    const mir::Instruction* copy = function_.match(word, mir::Op::copy);
    return copy && copy->source(0).is_constant() ? copy->source(0) : word;
  }

  // A load may have put all of it in place.
  bool is_made_whole(const Words& words) const {
    const mir::Instruction* maker = function_.definition_of(words[0]);
    return maker && !maker->is(mir::Op::arguments) &&
           llvm::all_of(words, [&](const Value& word) { return function_.definition_of(word) == maker; });
  }

  Words build(Words words, uint32_t last_made) {
    for (Value& word : words) {
      if (word.is_undefined() || (word.is_value() && function_.definition_of(word)->definition_count == 1 &&
                                  std::exchange(is_claimed_[word.value()], 1) == 0))
        continue;
      Value source = word.is_value() ? Value::of(word.value(), word.type, word.bank) : mir::i32(word.bits);
      word = function_.new_value(mir::Type::i32, bank::scalar);
      copies_.emplace_back(last_made, function_.create(mir::Op::copy, word, source));
    }
    return words;
  }

  void replace(std::span<Value> tuple) {
    Words words;
    uint32_t last_made = 0;
    for (auto [word, operand] : llvm::zip(words, tuple)) {
      word = origin_of(operand);
      last_made = std::max(last_made, word.is_value() ? made_at_[word.value()] : 0);
    }
    if (last_made == 0 || is_made_whole(words))
      return;
    constexpr size_t most_remembered = 32;
    auto recent = llvm::ArrayRef(built_).take_back(most_remembered);
    auto known = llvm::find_if(recent, [&](const auto& pair) {
      return llvm::equal(pair.first, words, [](const Value& a, const Value& b) { return a.same_as(b); });
    });
    Words built = known != recent.end() ? known->second : built_.emplace_back(words, build(words, last_made)).second;
    for (auto [operand, word] : llvm::zip(tuple, built)) {
      operand.kind = word.kind;
      operand.bits = word.bits;
    }
  }

  // Those that follow a phi wait for the last of the block's phis.
  void insert_copies() {
    llvm::sort(copies_);
    mir::Builder builder(function_);
    uint32_t position = 0;
    auto next = copies_.begin();
    for (mir::BlockId block : function_.block_ids()) {
      for (InstructionId id : builder.rebuild(block)) {
        for (; !function_[id].is_phi() && next != copies_.end() && next->first <= position; ++next)
          builder.append(next->second);
        builder.append(id);
        ++position;
      }
    }
    sweep_unused(function_);
  }

  mir::Function& function_;
  Table<mir::ValueId, uint32_t> made_at_;
  Table<mir::ValueId, uint8_t> is_claimed_;
  std::vector<std::pair<Words, Words>> built_;
  std::vector<std::pair<uint32_t, InstructionId>> copies_; // each with the position that it follows
};

} // namespace

void build_descriptors(mir::Function& function) {
  auto is_through_descriptor = [](const mir::MemoryOperand& memory) {
    return memory.address_space > space::constant32;
  };
  if (llvm::any_of(function.memory_operands, is_through_descriptor))
    DescriptorBuilder(function).run();
}

} // namespace lanec::amdgpu
