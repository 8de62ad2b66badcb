// Each instruction is decoded, built, and then converted as emission will convert it. The two must agree.
#include "amdgpu/codegen/assembly/lift.h"

#include "amdgpu/codegen/assembly/raw_code.h"
#include "amdgpu/codegen/final/to_instruction.h"
#include "amdgpu/isa/decode.h"
#include "amdgpu/isa/rules.h"
#include "mir/builder.h"

namespace lanec::amdgpu {
namespace {

using Value = mir::Operand;

bool is_movable(const Instruction& instruction) {
  const OpcodeInfo& row = info(instruction.opcode);
  bool depends_on_place = row.has(flag::jump) || (row.has(flag::branch) && row.definition_count != 0) ||
                          instruction.opcode == Opcode::s_getpc_b64 || instruction.opcode == Opcode::s_clause;
  bool indexes_registers = row.has(flag::writes_m0) || instruction.opcode == Opcode::s_set_gpr_idx_off ||
                           (row.has(flag::reads_m0) && (row.format == Format::sop1 || row.format == Format::vop1));
  // These stand for VCC and EXEC without naming them.
  bool reads_summary =
      llvm::is_contained(instruction.sources, reg::vccz) || llvm::is_contained(instruction.sources, reg::execz);
  // The older encodings of an image instruction don't say how many registers its address has.
  return !depends_on_place && !indexes_registers && !reads_summary && row.format != Format::mimg;
}

uint16_t encoding_flags(Encoding encoding) {
  if (encoding == Encoding::sdwa)
    return uses_sdwa;
  return is_dpp16(encoding) ? uses_dpp16 : is_dpp8(encoding) ? uses_dpp8 : 0;
}

class Lifter {
public:
  Lifter(mir::Function& function, llvm::SmallVectorImpl<LiftedInstruction>& code)
      : function_(function), subtarget_(subtarget_of(function)), chip_(subtarget_.chip),
        wave_size_(subtarget_.wave_size), code_(code) {}

  bool run(std::span<const uint32_t> words) {
    for (uint32_t word = 0; word < words.size();) {
      std::optional<Decoded> decoded = decode(chip_, words.subspan(word));
      if (!decoded || !add(decoded->instruction, word, 0))
        return false;
      if (decoded->second && (dual_problem(chip_, wave_size_, decoded->instruction, *decoded->second) ||
                              !add(*decoded->second, word, mir::bundled)))
        return false;
      word += decoded->size / 4;
    }
    return mark_targets(words.size());
  }

private:
  Value source_of(const Instruction& instruction, unsigned index) const {
    Operand code = instruction.sources[index];
    if (code.is_none())
      return {};
    unsigned dwords = source_dwords(chip_, wave_size_, instruction, index);
    if (!code.is_literal() && !code.is_inline_constant())
      return Value::physical(code.code, dwords);
    OperandType type = info(instruction.opcode).sources[index].type;
    type = type == OperandType::lane_mask && wave_size_ == 32 ? OperandType::b32 : type;
    uint64_t bits = code.is_literal() ? literal_bits(instruction.literal, type) : inline_constant_bits(code, type);
    return dwords == 2 ? mir::i64(bits) : mir::i32(bits);
  }

  bool add(const Instruction& decoded, uint32_t word, uint16_t flags) {
    if (!is_movable(decoded) || (decoded.encoding != Encoding::dual && operand_problem(chip_, wave_size_, decoded)))
      return false;
    const OpcodeInfo& row = info(decoded.opcode);
    mir::OperandList results;
    mir::OperandList sources;
    for (unsigned index = 0; index < row.definition_count; ++index)
      if (Operand code = decoded.definitions[index]; !code.is_none())
        results.push_back(Value::physical(code.code, definition_dwords(chip_, wave_size_, decoded, index)));
    for (unsigned index = 0; index < row.source_count; ++index)
      sources.push_back(source_of(decoded, index));
    if (row.has(flag::branch))
      sources.push_back(Value::of(mir::BlockId(0)));

    code_.push_back({function_.create(op(decoded.opcode), results, sources), word});
    mir::Instruction& instruction = function_[code_.back().id];
    instruction.flags = flags | handwritten | encoding_flags(decoded.encoding);
    instruction.immediate = decoded.immediate;
    instruction.modifiers = decoded.modifiers.word();
    if (!converts_back(instruction, decoded))
      return false;
    if (row.has(flag::branch))
      code_.back().target = word + 1 + std::exchange(instruction.immediate, 0);
    return true;
  }

  bool converts_back(const mir::Instruction& instruction, const Instruction& decoded) const {
    Instruction converted;
    if (!subtarget_.broken_rule(function_, instruction).empty() || to_instruction(subtarget_, instruction, converted))
      return false;
    converted.encoding = decoded.encoding;
    if (!has_literal(decoded))
      converted.literal = decoded.literal;
    return converted == decoded;
  }

  bool mark_targets(uint32_t end) {
    for (const LiftedInstruction& branch : code_) {
      if (!row_of(function_[branch.id]).has(flag::branch) || branch.target == end)
        continue;
      auto* target = std::ranges::lower_bound(code_, branch.target, {}, &LiftedInstruction::word);
      if (target == code_.end() || target->word != branch.target)
        return false;
      target->is_target = true;
    }
    return true;
  }

  mir::Function& function_;
  const Subtarget& subtarget_;
  const Chip& chip_;
  unsigned wave_size_;
  llvm::SmallVectorImpl<LiftedInstruction>& code_;
};

} // namespace

bool lift(mir::Function& function, std::span<const uint32_t> words, llvm::SmallVectorImpl<LiftedInstruction>& code) {
  code.clear();
  return Lifter(function, code).run(words);
}

} // namespace lanec::amdgpu
