// Imports the intrinsics of table.def. The instruction table says which chips have one, and how wide its operands are.
#include "amdgpu/codegen/direct.h"

#include "amdgpu/codegen/intrinsics/import.h"
#include "amdgpu/codegen/intrinsics/shapes.h"
#include "amdgpu/isa/rules.h"

namespace lanec::amdgpu {

using mir::Builder;
using mir::IntrinsicCall;
using mir::MemoryOperand;
using mir::OperandList;
using shape::Argument;
using Value = mir::Operand;

namespace {

struct Row {
  std::string_view name;
  const shape::Shape* shape;
  Opcode opcode;
};

constexpr auto rows = [] {
  auto table = std::to_array<Row>({
#define INTRINSIC(name, form, opcode) {name, &shape::form, Opcode::opcode},
#include "amdgpu/codegen/intrinsics/table.def"
  });
  std::ranges::sort(table, {}, &Row::name);
  return table;
}();

class DirectImporter {
public:
  DirectImporter(Builder& builder, const IntrinsicCall& call, const Row& row)
      : builder_(builder), chip_(subtarget_of(builder.function).chip),
        wave_size_(subtarget_of(builder.function).wave_size), call_(call), shape_(*row.shape), info_(info(row.opcode)),
        direct_{.opcode = row.opcode, .modifiers = shape_.modifiers} {
    for (size_t index = 0; index < call.arguments.size(); ++index)
      read_field(shape_.arguments[index], call.arguments[index][0].bits);
  }

  bool is_on_chip() const {
    return has_opcode(chip_, direct_.opcode) && (direct_.encoding != uses_dpp8 || chip_.has_dpp8) &&
           (direct_.modifiers.word() & ~allowed_modifiers(chip_, direct_.opcode, encoding()).word()) == 0;
  }

  bool suits_types() const {
    if (&shape_ == &shape::mfma_scaled || &shape_ == &shape::mfma_unscaled)
      return suits_scaled_factors();
    if (shape_.moves_bits)
      return true;
    if (given_words() != result_words() || !suits_precision())
      return false;
    for (auto [argument, words] : llvm::zip(shape_.arguments, call_.arguments))
      if (argument.role == Argument::source && shape_.kind != Pseudo::direct_update &&
          info_.sources[argument.place].type != OperandType::lane_mask && words.size() != source_words(argument.place))
        return false;
    return !accesses_memory() || suits_address_space();
  }

  OperandList emit() {
    OperandList results;
    for (size_t word = 0; word < (shape_.moves_bits ? call_.word_count() : 1); ++word) {
      for (size_t index = 0; index < call_.arguments.size(); ++index)
        place(shape_.arguments[index], call_.arguments[index], word);
      mir::Instruction& instruction =
          emit_direct(builder_, shape_.kind, direct_, shape_.moves_bits ? 1 : given_words(), call_.gives_condition);
      if (accesses_memory())
        instruction.memory = builder_.function.memory_operands.add(memory_record());
      llvm::append_range(results, instruction.definitions());
    }
    return results;
  }

private:
  void read_field(const Argument& argument, uint64_t bits) {
    uint64_t field = bits & llvm::maskTrailingOnes<uint64_t>(argument.width);
    if (argument.role == Argument::immediate) {
      direct_.immediate |= static_cast<int32_t>(info_.has(flag::signed_immediate) ? llvm::SignExtend64<16>(field)
                                                                                  : field << argument.place);
    } else if (argument.role == Argument::lane_order) {
      direct_.encoding = uses_dpp8;
      direct_.immediate = Dpp8Controls{static_cast<uint32_t>(bits & 0xffffff)}.pack();
    } else if (argument.role == Argument::part && chip_.has_sdwa) {
      SdwaControls controls;
      controls.sources[0] = static_cast<SdwaSelect>(
          static_cast<unsigned>(argument.width == 2 ? SdwaSelect::byte0 : SdwaSelect::word0) + field);
      direct_.encoding = uses_sdwa;
      direct_.immediate = controls.pack();
    } else if (argument.role == Argument::modifier || argument.role == Argument::part) {
      direct_.modifiers = Modifiers::from_word(direct_.modifiers.word() | (bits & 1) * argument.if_bit_0.word() |
                                               (bits >> 1 & 1) * argument.if_bit_1.word());
    }
  }

  void place(const Argument& argument, llvm::ArrayRef<Value> words, size_t word) {
    if (argument.role == Argument::source) {
      bool is_moved = shape_.moves_bits && argument.place == 0;
      direct_.sources[argument.place] = is_moved                  ? words.slice(word, 1)
                                        : info_.has(flag::matrix) ? words.take_front(source_words(argument.place))
                                                                  : words;
    } else if (argument.role == Argument::old) {
      direct_.old = words.slice(word, 1);
    } else if (argument.role == Argument::address) {
      address_ = words.size() == 2 ? builder_.join(words[0], words[1]) : words[0];
      direct_.sources[0] = address_;
    } else if (argument.role == Argument::m0) {
      m0_ = builder_.shl(words[0], argument.place);
      direct_.m0 = m0_;
    }
  }

  Encoding encoding() const {
    return direct_.encoding == uses_sdwa   ? Encoding::sdwa
           : direct_.encoding == uses_dpp8 ? Encoding::dpp8
                                           : Encoding::vop3;
  }

  // Enough of the instruction to tell the sizes of its operands.
  Instruction sample() const {
    Instruction instruction{.opcode = direct_.opcode, .immediate = direct_.immediate};
    instruction.definitions.fill(reg::vgpr(0));
    instruction.sources.fill(reg::vgpr(0));
    return instruction;
  }

  unsigned source_words(unsigned index) const { return source_dwords(chip_, wave_size_, sample(), index); }
  unsigned given_words() const { return call_.has_result ? call_.word_count() : 0; }
  unsigned result_words() const {
    return definition_dwords(chip_, wave_size_, sample(), 0) * (&shape_ == &shape::exchange ? 2 : 1);
  }

  // An intrinsic whose result has the type of its first operand may have a row for each precision.
  bool suits_precision() const {
    OperandType type = info_.definitions[0].type;
    const IntrinsicCall::Form* form = call_.forms.begin();
    if (type != info_.sources[0].type || info_.has(flag::partial) || shape_.arguments[0].role != Argument::source)
      return true;
    if (type == OperandType::f16 || type == OperandType::f32 || type == OperandType::f64)
      return form->length == 1 && !form->is_bfloat && is_16_bit(type) == (form->element_bits == 16);
    return !info_.has(flag::truth_table) || is_16_bit(type) == (call_.memory.size == 2);
  }

  // A factor may be longer than its format needs. Two scales that are the constant zero ask for no scaling.
  bool suits_scaled_factors() const {
    constexpr unsigned last_format = 4;
    MatrixControls formats = MatrixControls::unpack(direct_.immediate);
    bool is_unscaled = call_.arguments[6][0].is_constant(0) && call_.arguments[8][0].is_constant(0);
    return is_unscaled == (&shape_ == &shape::mfma_unscaled) && std::max(formats.cbsz, formats.blgp) <= last_format &&
           call_.arguments[0].size() >= source_words(0) && call_.arguments[1].size() >= source_words(1);
  }

  bool accesses_memory() const { return shape_.kind >= Pseudo::direct_load; }

  bool suits_address_space() const {
    uint8_t expected = info_.format == Format::ds     ? space::local
                       : info_.format == Format::flat ? space::flat
                                                      : space::global;
    return call_.forms[0].address_space == expected;
  }

  MemoryOperand memory_record() const {
    MemoryOperand memory = call_.memory;
    memory.address_space = call_.forms[0].address_space;
    memory.flags |= MemoryOperand::load | (shape_.kind == Pseudo::direct_update ? MemoryOperand::store : 0);
    return memory;
  }

  Builder& builder_;
  const Chip& chip_;
  unsigned wave_size_;
  const IntrinsicCall& call_;
  const shape::Shape& shape_;
  const OpcodeInfo& info_;
  DirectInstruction direct_;
  Value address_;
  Value m0_;
};

} // namespace

ImportedWords import_direct(Builder& builder, const IntrinsicCall& call, llvm::StringRef name) {
  auto candidates = std::ranges::equal_range(rows, std::string_view(name), {}, &Row::name);
  if (candidates.empty())
    return std::nullopt;
  bool is_on_chip = false;
  for (const Row& row : candidates) {
    DirectImporter importer(builder, call, row);
    if (importer.is_on_chip() && importer.suits_types())
      return importer.emit();
    is_on_chip |= importer.is_on_chip();
  }
  const Subtarget& subtarget = subtarget_of(builder.function);
  if (!is_on_chip)
    refuse_on_chip(call, subtarget.chip);
  refuse_call(call,
              "at this type on " + llvm::Twine(subtarget.chip.name) + " in wave" + llvm::Twine(subtarget.wave_size));
}

} // namespace lanec::amdgpu
