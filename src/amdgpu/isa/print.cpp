// Instructions to text, in llvm-mc's syntax.
#include "amdgpu/isa/print.h"

#include "amdgpu/isa/assembler_gaps.h"
#include "amdgpu/isa/encode.h"
#include "amdgpu/isa/layouts.h"
#include "amdgpu/isa/print_controls.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/raw_ostream.h>

namespace lanec::amdgpu {
namespace {

void print_tuple(llvm::raw_ostream& out, std::string_view file, unsigned first, unsigned dwords) {
  if (dwords <= 1)
    out << file << first;
  else
    out << file << '[' << first << ':' << first + dwords - 1 << ']';
}

struct NamedOperand {
  Operand operand;
  std::string_view name;
  bool is_pair = false; // whose halves end in _lo and _hi
};

constexpr NamedOperand named_operands[] = {
    {reg::vcc, "vcc", true},
    {reg::exec, "exec", true},
    {reg::flat_scratch, "flat_scratch", true},
    {reg::xnack_mask, "xnack_mask", true},
    {reg::none, "off"},
    {reg::m0, "m0"},
    {reg::null, "null"},
    {reg::shared_base, "src_shared_base"},
    {reg::shared_limit, "src_shared_limit"},
    {reg::private_base, "src_private_base"},
    {reg::private_limit, "src_private_limit"},
    {reg::vccz, "src_vccz"},
    {reg::execz, "src_execz"},
    {reg::scc, "src_scc"},
};

constexpr std::string_view float_names[] = {"0.5", "-0.5", "1.0", "-1.0", "2.0", "-2.0", "4.0", "-4.0", "0.15915494"};

class Printer {
public:
  Printer(llvm::raw_ostream& out, const Chip& chip, unsigned wave_size, const Instruction& instruction,
          std::string_view symbol)
      : out_(out), chip_(chip), wave_size_(wave_size), instruction_(instruction), row_(info(instruction.opcode)),
        modifiers_(instruction.modifiers), symbol_(symbol) {}

  void run() {
    if (!assembler_can_express(chip_, instruction_)) {
      raw_dwords();
      names_halves_ = chip_.has_true16;
    }
    if (is_scalar_alu(row_.format))
      return scalar_alu();
    if (is_vector_alu(row_.format))
      return vector_alu();
    out_ << mnemonic(chip_, instruction_.opcode);
    memory_operands();
    print_memory_modifiers(out_, chip_, instruction_);
  }

private:
  // Starts the next operand.
  llvm::raw_ostream& next() { return out_ << (std::exchange(has_operand_, true) ? ", " : " "); }

  void definitions() {
    for (unsigned index = 0; index < max_definitions; ++index) {
      if (Operand operand = instruction_.definitions[index]; !operand.is_none()) {
        print_operand(next(), chip_, operand, definition_dwords(chip_, wave_size_, instruction_, index));
        half(operand, row_.definitions[index].type, op_sel_destination);
      }
    }
  }

  void half(Operand operand, OperandType type, unsigned op_sel_bit) {
    if (is_16_bit(type) && operand.is_vgpr() && row_.format != Format::vop3p && names_halves_)
      out_ << ((modifiers_.op_sel & op_sel_bit) != 0 ? ".h" : ".l");
  }

  void literal(const OperandSpec& spec) {
    if (!symbol_.empty()) {
      out_ << symbol_;
      return;
    }
    // lit() keeps the assembler from choosing an inline constant.
    bool forced = looks_inline(instruction_.literal, spec.type) && spec.kind != OperandKind::literal;
    out_ << (forced ? "lit(" : "") << llvm::format_hex(instruction_.literal, 0) << (forced ? ")" : "");
  }

  void source_value(unsigned index) {
    Operand operand = instruction_.sources[index];
    if (operand.is_literal())
      return literal(row_.sources[index]);
    OperandType type = row_.sources[index].type;
    unsigned dwords = source_dwords(chip_, wave_size_, instruction_, index);
    // A constant is as wide as one element.
    if (operand.is_inline_constant() && (type == OperandType::packed_f32 || row_.has(flag::matrix)))
      dwords = row_.sources[0].type == OperandType::f64 ? 2 : 1;
    print_operand(out_, chip_, operand, dwords);
    half(operand, type, 1U << index);
  }

  void source(unsigned index) {
    next();
    source_value(index);
  }

  void source_if_present(unsigned index) {
    if (!instruction_.sources[index].is_none())
      source(index);
  }

  void scalar_alu() {
    out_ << mnemonic(chip_, instruction_.opcode);
    bool immediate_first =
        instruction_.opcode == Opcode::s_setreg_b32 || instruction_.opcode == Opcode::s_setreg_imm32_b32;
    if (immediate_first)
      print_scalar_immediate(next(), chip_, instruction_);
    definitions();
    for (unsigned index = 0; index < row_.source_count; ++index)
      if (!row_.is_tied(index))
        source(index);
    if (row_.has(flag::branch) && !symbol_.empty())
      next() << symbol_;
    else if (row_.has(flag::has_immediate | flag::signed_immediate | flag::branch) && !immediate_first)
      print_scalar_immediate(next(), chip_, instruction_);
  }

  void vector_alu() {
    vector_mnemonic();
    definitions();
    for (unsigned index = 0; index < 3 && index < row_.source_count; ++index) {
      bool implied_mask = instruction_.encoding == Encoding::dual && row_.sources[index].type == OperandType::lane_mask;
      if (!row_.is_tied(index) && !implied_mask)
        vector_source(index);
    }
    if (row_.has(flag::scaled)) {
      source(3);
      source(4);
    }
    print_vector_modifiers(out_, chip_, instruction_);
  }

  // For what the assembler has no syntax for. The instruction follows as a comment.
  void raw_dwords() {
    llvm::SmallVector<uint32_t, 4> code;
    encode(chip_, instruction_, code);
    out_ << ".long ";
    llvm::ListSeparator comma;
    for (unsigned index = 0; index < code.size(); ++index) {
      if (index + 1 == code.size() && has_literal(instruction_) && !symbol_.empty())
        out_ << comma << symbol_;
      else
        out_ << comma << llvm::format_hex(code[index], 10);
    }
    out_ << " ; ";
  }

  void vector_mnemonic() {
    std::string_view name = mnemonic(chip_, instruction_.opcode);
    Encoding encoding = instruction_.encoding;
    if (encoding == Encoding::dual) {
      out_ << "v_dual" << name.substr(1);
      return;
    }
    out_ << name;
    bool wide = layout::is_wide(chip_, instruction_.opcode, encoding);
    if (encoding == Encoding::sdwa)
      out_ << "_sdwa";
    else if (is_dpp16(encoding) || is_dpp8(encoding))
      out_ << (wide ? "_e64_dpp" : "_dpp");
    else if (format_on(chip_, instruction_.opcode) < Format::vop3 && !row_.has(flag::no_vop3))
      out_ << (wide ? "_e64" : "_e32");
  }

  void vector_source(unsigned index) {
    bool inline_modifiers = row_.format != Format::vop3p || row_.has(flag::mixed);
    bool neg = inline_modifiers && (modifiers_.neg >> index & 1) != 0;
    bool abs = (modifiers_.abs >> index & 1) != 0;
    bool sign_extend = instruction_.encoding == Encoding::sdwa &&
                       (SdwaControls::unpack(instruction_.immediate).sign_extend >> index & 1) != 0;
    // A minus before a constant would make another constant.
    Operand operand = instruction_.sources[index];
    bool spelt_out = neg && !abs && (operand.is_inline_constant() || operand.is_literal());
    next() << (spelt_out ? "neg(" : neg ? "-" : "") << (sign_extend ? "sext(" : "") << (abs ? "|" : "");
    source_value(index);
    out_ << (abs ? "|" : "") << (sign_extend ? ")" : "") << (spelt_out ? ")" : "");
  }

  void memory_operands() {
    switch (row_.format) {
    case Format::smem: return scalar_memory_operands();
    case Format::ds:
      definitions();
      for (unsigned index = 0; index < 3; ++index)
        source_if_present(index);
      return;
    case Format::mubuf:
    case Format::mtbuf:
      shared_data();
      for (unsigned index = 0; index < 3 && row_.source_count != 0; ++index)
        source(index);
      return;
    case Format::mimg:
      shared_data();
      image_addresses();
      source(1);
      return source_if_present(2);
    default:
      definitions();
      for (unsigned index : {0, 2, 1})
        if (row_.sources[index].exists())
          source(index);
    }
  }

  void scalar_memory_operands() {
    definitions();
    if (row_.source_count == 0)
      return;
    source_if_present(0);
    int64_t offset = instruction_.immediate;
    if (row_.has(flag::prefetch)) {
      next() << offset;
      print_operand(next(), chip_, instruction_.sources[1].is_none() ? reg::null : instruction_.sources[1], 1);
      next() << modifiers_.offset1;
      return;
    }
    source_if_present(1);
    if (instruction_.sources[1].is_none())
      next();
    else if (offset != 0)
      out_ << " offset:";
    else
      return;
    out_ << (offset < 0 ? "-" : "") << llvm::format_hex(std::abs(offset), 0);
  }

  void shared_data() {
    if (instruction_.sources[3].is_none())
      definitions();
    else
      source(3);
  }

  void image_addresses() {
    ImageAddresses addresses = layout::separate_addresses(chip_, instruction_);
    if (addresses.count == 0)
      return source(0);
    next() << '[';
    print_operand(out_, chip_, instruction_.sources[0], 1);
    unsigned last_dwords = image_address_dwords(chip_, instruction_) - addresses.count;
    for (unsigned index = 0; index < addresses.count; ++index)
      print_tuple(out_ << ", ", "v", addresses.vgprs[index], index + 1 == addresses.count ? last_dwords : 1);
    out_ << ']';
  }

  llvm::raw_ostream& out_;
  const Chip& chip_;
  const unsigned wave_size_;
  const Instruction& instruction_;
  const OpcodeInfo& row_;
  const Modifiers modifiers_;
  const std::string_view symbol_;
  bool names_halves_ = chip_.assembly_names_halves;
  bool has_operand_ = false;
};

void print_named(llvm::raw_ostream& out, Operand operand, unsigned dwords) {
  for (const NamedOperand& named : named_operands) {
    if (operand == named.operand) {
      out << named.name << (named.is_pair && dwords <= 1 ? "_lo" : "");
      return;
    }
    if (named.is_pair && operand == named.operand + 1) {
      out << named.name << "_hi";
      return;
    }
  }
  out << "<operand " << operand.code << '>';
}

} // namespace

void print_operand(llvm::raw_ostream& out, const Chip& chip, Operand operand, unsigned dwords) {
  if (operand.is_vector_register())
    print_tuple(out, operand.is_vgpr() ? "v" : "a", operand.index(), dwords);
  else if (operand.code < chip.addressable_sgprs)
    print_tuple(out, "s", operand.code, dwords);
  else if (operand.is_ttmp())
    print_tuple(out, "ttmp", operand.code - Operand::first_ttmp, dwords);
  else if (operand.is_inline_integer())
    out << static_cast<int64_t>(inline_constant_bits(operand, OperandType::i64));
  else if (operand == reg::inverse_two_pi && dwords == 2)
    out << "0.15915494309189532";
  else if (operand.is_inline_float())
    out << float_names[operand.code - 240];
  else
    print_named(out, operand, dwords);
}

void print(llvm::raw_ostream& out, const Chip& chip, unsigned wave_size, const Instruction& instruction,
           std::string_view symbol) {
  Printer(out, chip, wave_size, instruction, symbol).run();
}

void print_dual(llvm::raw_ostream& out, const Chip& chip, unsigned wave_size, const Instruction& x,
                const Instruction& y) {
  llvm::ListSeparator separator(" :: ");
  for (Instruction half : {x, y}) {
    half.encoding = Encoding::dual;
    print(out << separator, chip, wave_size, half);
  }
}

std::string to_string(const Chip& chip, unsigned wave_size, const Instruction& instruction) {
  std::string text;
  llvm::raw_string_ostream out(text);
  print(out, chip, wave_size, instruction);
  return text;
}

} // namespace lanec::amdgpu
