// Encodes a function in one sweep and then patches its branches. If some don't reach, it sweeps again with long ones.
#include "amdgpu/codegen/final/emit.h"

#include "amdgpu/codegen/convention.h"
#include "amdgpu/codegen/final/hazards.h"
#include "amdgpu/codegen/final/to_instruction.h"
#include "amdgpu/isa/encode.h"
#include "amdgpu/isa/print.h"
#include "amdgpu/isa/rules.h"
#include "amdgpu/object/symbol_name.h"
#include "mir/module.h"
#include "mir/printer.h"
#include "support/error.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/BinaryFormat/ELF.h>
#include <llvm/Support/raw_ostream.h>

namespace lanec::amdgpu {
namespace {

struct RelocationForm {
  uint32_t type;
  const char* suffix;
};

// By Relocation.
constexpr RelocationForm relocation_forms[] = {
    {llvm::ELF::R_AMDGPU_NONE, ""},
    {llvm::ELF::R_AMDGPU_REL32_LO, "@rel32@lo"},
    {llvm::ELF::R_AMDGPU_REL32_HI, "@rel32@hi"},
    {llvm::ELF::R_AMDGPU_GOTPCREL32_LO, "@gotpcrel32@lo"},
    {llvm::ELF::R_AMDGPU_GOTPCREL32_HI, "@gotpcrel32@hi"},
};

constexpr std::pair<Opcode, Opcode> opposite_branches[] = {{Opcode::s_cbranch_scc0, Opcode::s_cbranch_scc1},
                                                           {Opcode::s_cbranch_vccz, Opcode::s_cbranch_vccnz},
                                                           {Opcode::s_cbranch_execz, Opcode::s_cbranch_execnz}};

// Where s_getpc_b64 doesn't extend the sign of the 48-bit address.
constexpr bool getpc_extends_with_zeros[family_count] = {false, false, false, false, false, true};

// The most dwords by which a branch grows when it becomes long.
constexpr int64_t long_branch_growth = 10;

constexpr uint32_t encoded_nop = 0xbf800000;

Opcode opposite_of(Opcode branch) {
  for (auto [first, second] : opposite_branches)
    if (branch == first || branch == second)
      return branch == first ? second : first;
  internal_error("a branch that is out of reach has no opposite");
}

class Emitter {
public:
  Emitter(const mir::Function& function, bool with_assembly, FunctionCode& code)
      : function_(function), subtarget_(subtarget_of(function)), chip_(subtarget_.chip), code_(code),
        with_assembly_(with_assembly), assembly_(code.assembly), starts_(function.blocks.size()) {}

  void run() {
    do
      sweep();
    while (lengthen_branches());
    for (const Branch& branch : branches_)
      words_[branch.word] |= static_cast<uint32_t>(distance(branch)) & (branch.is_long ? ~0U : 0xffffU);
    code_.words.assign(words_.begin(), words_.end());
    code_.resources.frame_size = function_.properties[frame_size];
    code_.resources.has_dynamic_stack = function_.properties[has_dynamic_frame] != 0;
    code_.resources.spilled_sgprs = function_.properties[spilled_scalars];
    code_.resources.spilled_vgprs = function_.properties[spilled_vectors];
  }

private:
  struct Branch {
    mir::BlockId target;
    uint32_t word;   // that holds the distance
    uint32_t origin; // the dword from which it counts
    bool is_long;
  };

  void sweep() {
    words_.clear();
    branches_.clear();
    code_.relocations.clear();
    code_.assembly.clear();
    code_.resources = {};
    if (plan_of(function_).preloaded_words != 0)
      emit_argument_loads();
    for (mir::BlockId block : function_.block_ids()) {
      starts_[block] = words_.size();
      if (with_assembly_ && block.index != 0)
        assembly_ << label(block) << ":\n";
      emit_block(block);
    }
  }

  // Firmware that preloads arguments starts 256 bytes into the kernel. Older firmware starts here.
  void emit_argument_loads() {
    constexpr unsigned skipped_words = 64;
    for (const Instruction& instruction : argument_loads(plan_of(function_)))
      emit(instruction);
    words_.resize(skipped_words, encoded_nop);
    if (with_assembly_)
      assembly_ << "\t.p2align 8\n";
  }

  void emit_block(mir::BlockId block) {
    const std::vector<mir::InstructionId>& ids = function_[block].instructions;
    for (size_t index = 0; index < ids.size(); ++index) {
      const mir::Instruction& instruction = function_[ids[index]];
      Instruction converted = convert(instruction);
      if (index + 1 < ids.size() && function_[ids[index + 1]].has(mir::machine) &&
          is_second_of_dual(chip_, function_[ids[index + 1]])) {
        const mir::Instruction& second = function_[ids[++index]];
        emit_dual(converted, convert(second), second);
      } else if (row_of(instruction).has(flag::branch)) {
        emit_branch(converted, block, branch_target(instruction));
      } else if (const mir::Operand* symbol = encoded_symbol(instruction)) {
        emit_relocated(converted, *symbol, instruction);
      } else {
        emit(converted);
      }
    }
  }

  void require(const char* problem, const mir::Instruction& instruction) const {
    if (!problem)
      return;
    std::string text;
    llvm::raw_string_ostream out(text);
    mir::print_instruction(function_, instruction, out);
    internal_error("can't encode `" + text + "`: " + problem);
  }

  Instruction convert(const mir::Instruction& instruction) {
    require(instruction.has(mir::machine) ? nullptr : "it is no machine instruction", instruction);
    for (const mir::Operand& operand : instruction.operands()) {
      if (operand.is_physical())
        count_registers({operand.reg}, operand.units);
      else if (operand.is_value() || operand.kind == mir::Operand::Kind::slot ||
               (operand.is_constant() && operand.bank != 0))
        require("an operand has no place yet", instruction);
    }
    code_.resources.uses_vcc |= row_of(instruction).has(flag::reads_vcc);
    Instruction converted;
    require(to_instruction(subtarget_, instruction, converted), instruction);
    return converted;
  }

  void count_registers(Operand first, unsigned count) {
    FunctionResources& resources = code_.resources;
    auto end = static_cast<uint16_t>(first.index() + count);
    if (first.is_vgpr())
      resources.vgprs = std::max(resources.vgprs, end);
    else if (first.code < chip_.addressable_sgprs)
      resources.sgprs = std::max(resources.sgprs, end);
    else if (first.is_agpr())
      resources.agprs = std::max(resources.agprs, end);
    else if (first == reg::vcc || first == reg::vcc_hi)
      resources.uses_vcc = true;
    else if (first == reg::flat_scratch || first == reg::flat_scratch + 1)
      resources.uses_flat_scratch = true;
  }

  void emit(const Instruction& instruction, std::string_view symbol = {}) {
    encode(chip_, instruction, words_);
    ++code_.resources.instruction_count;
    if (instruction.opcode == Opcode::s_getpc_b64)
      after_getpc_ = words_.size();
    if (with_assembly_) {
      print(assembly_ << '\t', chip_, subtarget_.wave_size, instruction, symbol);
      assembly_ << '\n';
    }
  }

  void emit_dual(Instruction x, Instruction y, const mir::Instruction& second) {
    x.encoding = y.encoding = Encoding::dual;
    require(dual_problem(chip_, subtarget_.wave_size, x, y), second);
    encode_dual(chip_, x, y, words_);
    ++code_.resources.instruction_count;
    if (with_assembly_) {
      print_dual(assembly_ << '\t', chip_, subtarget_.wave_size, x, y);
      assembly_ << '\n';
    }
  }

  static const mir::Operand* encoded_symbol(const mir::Instruction& instruction) {
    for (const mir::Operand& source : instruction.sources())
      if (source.kind == mir::Operand::Kind::symbol && !source.has(mir::Operand::implicit))
        return &source;
    return nullptr;
  }

  // The linker counts from the literal itself, but the code adds it to the address after s_getpc_b64.
  void emit_relocated(const Instruction& converted, const mir::Operand& symbol, const mir::Instruction& instruction) {
    if (symbol.relocation == 0 || symbol.relocation >= std::size(relocation_forms) || after_getpc_ == 0)
      require("a symbol needs a relocation and an s_getpc_b64 before it", instruction);
    const RelocationForm& form = relocation_forms[symbol.relocation];
    uint32_t literal_offset = words_.size() * 4 + encoded_size(chip_, converted) - 4;
    int64_t addend = int64_t{symbol.offset()} + literal_offset - after_getpc_ * 4;
    code_.relocations.push_back({literal_offset, form.type, symbol.symbol().index, addend});
    std::string text;
    if (with_assembly_) {
      llvm::raw_string_ostream out(text);
      print_symbol_name(out, function_.module->symbols[symbol.symbol()].name);
      out << form.suffix << (addend < 0 ? "" : "+") << addend;
    }
    emit(converted, text);
  }

  std::string label(mir::BlockId block) const { return local_label("BB", block.index); }

  std::string local_label(const char* kind, uint32_t number) const {
    if (!with_assembly_)
      return {};
    return (".L" + llvm::Twine(kind) + llvm::Twine(function_.symbol.index) + "_" + llvm::Twine(number)).str();
  }

  void emit_branch(Instruction branch, mir::BlockId from, mir::BlockId target) {
    uint32_t word = words_.size();
    branch.immediate = 0;
    if (branches_.size() >= is_long_.size() || !is_long_[branches_.size()]) {
      branches_.push_back({target, word, word + 1, false});
      return emit(branch, label(target));
    }
    if (branch.opcode == Opcode::s_branch)
      return emit_long_jump(from, target);
    std::string skip = local_label("skip", branches_.size());
    emit({.opcode = opposite_of(branch.opcode)}, skip);
    emit_long_jump(from, target);
    words_[word] |= words_.size() - word - 1;
    if (with_assembly_)
      assembly_ << skip << ":\n";
  }

  void emit_long_jump(mir::BlockId from, mir::BlockId target) {
    Operand low = reg::sgpr(function_.properties[spare_scalars]);
    Operand high = low + 1;
    count_registers(low, 2);
    auto emit_and_settle = [&](const Instruction& instruction) {
      emit(instruction);
      if (has_scalar_read_hazard(subtarget_))
        emit({.opcode = Opcode::s_waitcnt_depctr, .immediate = depctr::wait_for(depctr::scalar_writes)});
    };

    std::string origin = local_label("pc", branches_.size());
    if (with_assembly_)
      assembly_ << origin << ":\n";
    emit_and_settle({.opcode = Opcode::s_getpc_b64, .definitions = {low}});
    if (row_for(chip_, getpc_extends_with_zeros))
      emit_and_settle({.opcode = Opcode::s_sext_i32_i16, .definitions = {high}, .sources = {high}});
    emit({.opcode = Opcode::s_add_u32, .definitions = {low}, .sources = {low, reg::literal}},
         "(" + label(target) + "-" + origin + "-4)&4294967295");
    branches_.push_back({target, static_cast<uint32_t>(words_.size() - 1), after_getpc_, true});
    Operand sign = reg::integer(target <= from ? -1 : 0);
    emit_and_settle({.opcode = Opcode::s_addc_u32, .definitions = {high}, .sources = {high, sign}});
    emit({.opcode = Opcode::s_setpc_b64, .sources = {low}});
  }

  // A short branch counts dwords, and a long one bytes.
  int64_t distance(const Branch& branch) const {
    return (int64_t{starts_[branch.target]} - branch.origin) * (branch.is_long ? 4 : 1);
  }

  // Once one branch is out of reach, all become long that could be pushed out of it, so a second sweep is the last.
  bool lengthen_branches() {
    if (llvm::all_of(branches_,
                     [&](const Branch& branch) { return branch.is_long || llvm::isInt<16>(distance(branch)); }))
      return false;
    is_long_.resize(branches_.size());
    for (auto [index, branch] : llvm::enumerate(branches_)) {
      auto at_target = std::ranges::lower_bound(branches_, starts_[branch.target], {}, &Branch::word);
      int64_t branches_between = at_target - branches_.begin() - static_cast<int64_t>(index);
      if (!llvm::isInt<16>(distance(branch) + branches_between * long_branch_growth))
        is_long_.set(index);
    }
    return true;
  }

  const mir::Function& function_;
  const Subtarget& subtarget_;
  const Chip& chip_;
  FunctionCode& code_;
  bool with_assembly_;
  llvm::raw_string_ostream assembly_;
  llvm::SmallVector<uint32_t, 1024> words_;
  Table<mir::BlockId, uint32_t> starts_;
  std::vector<Branch> branches_;
  llvm::BitVector is_long_;  // by a branch's place among the branches
  uint32_t after_getpc_ = 0; // in dwords
};

} // namespace

void emit_function(const mir::Function& function, bool with_assembly, FunctionCode& code) {
  Emitter(function, with_assembly, code).run();
}

} // namespace lanec::amdgpu
