// A clobbered register becomes a fixed result that nothing reads.
#include "amdgpu/codegen/assembly/select.h"

#include "amdgpu/codegen/assembly/constraints.h"
#include "amdgpu/codegen/convention.h"
#include "support/error.h"

namespace lanec::amdgpu {
namespace {

using mir::OperandList;
using Value = mir::Operand;

class StatementSelector {
public:
  StatementSelector(Emitter& emitter, const mir::Instruction& statement)
      : emitter_(emitter), statement_(statement), constraints_(parse_constraints(emitter.builder.function, statement)),
        outputs_(constraints_.output_count) {}

  OperandList run(llvm::ArrayRef<Value> words) {
    for (const Constraint& input : constraints_.inputs()) {
      if (words.size() < input.words)
        internal_error("inline assembly has too few sources");
      add_input(input, words.take_front(input.words));
      words = words.drop_front(input.words);
    }
    separate_tied_sources();
    add_results();
    emitter_.builder.emit(statement_.opcode, results_, sources_).immediate = statement_.immediate;
    emitter_.condition_in_scc = {};

    OperandList all;
    for (const OperandList& output : outputs_)
      all.append(output);
    size_t wanted = 0;
    for (const Value& result : statement_.definitions())
      wanted += result.type == mir::Type::i1 ? emitter_.masks.registers : result.width() / 32;
    if (all.size() != wanted)
      internal_error("the results of inline assembly differ from its constraints");
    return all;
  }

private:
  void add_input(const Constraint& input, llvm::ArrayRef<Value> words) {
    if (llvm::none_of(words, [](const Value& word) { return word.is_value(); })) {
      Words constant(words[0], words.size() > 1 ? words[1] : Value());
      if (std::optional<int64_t> number = immediate_for(input, constant.bits()))
        return sources_.push_back(mir::i64(*number));
    }
    if (input.bank == 0)
      refuse("in inline assembly: the operand is no constant that the constraint '" + input.code + "' allows",
             statement_.line);
    bool is_vector = llvm::any_of(words, [](const Value& word) { return word.bank == bank::vector; });
    size_t first = sources_.size();
    bool is_scalar = input.bank == bank::scalar && !(input.has_either_bank && is_vector);
    emitter_.append_tuple(sources_, words, is_scalar ? bank::scalar : bank::vector);
    for (auto [index, member] : llvm::enumerate(llvm::drop_begin(sources_, first))) {
      if (input.is_fixed()) {
        member.flags = 0;
        member = member.fixed_to(*input.named + index);
      } else if (input.tied) {
        member = member.with(Value::tied);
      }
      member = input.bank == bank::accumulator ? member.with(for_accumulator) : member;
    }
  }

  // The statement may overwrite a tied input before it has read the others.
  void separate_tied_sources() {
    for (Value& source : sources_) {
      auto is_twin = [&](const Value& other) { return &other != &source && other.same_as(source); };
      bool is_overwritten = source.has(Value::tied) || source.has(Value::fixed);
      if (is_overwritten && source.is_value() && llvm::any_of(sources_, is_twin))
        source.bits = emitter_.copy(Value::of(source.value(), source.type, source.bank), source.bank).bits;
    }
  }

  Value new_word(uint8_t bank) {
    return bank == bank::accumulator ? emitter_.new_word(bank::vector).with(for_accumulator) : emitter_.new_word(bank);
  }

  // An input that is fixed to the same register is the only thing that may be there.
  Value fixed_result(mir::Register code) {
    Operand place{code};
    uint8_t bank = place.is_agpr() ? bank::accumulator : place.is_vgpr() ? bank::vector : bank::scalar;
    Value result = new_word(bank).fixed_to(code);
    bool is_read =
        llvm::any_of(sources_, [&](const Value& source) { return source.has(Value::fixed) && source.reg == code; });
    return results_.emplace_back(is_read ? result : result.with(Value::early_clobber));
  }

  void add_output(const Constraint& output) {
    OperandList& words = outputs_[&output - constraints_.operands.data()];
    for (unsigned index = 0; index < output.words; ++index) {
      if (output.is_fixed()) {
        words.push_back(fixed_result(*output.named + index));
        continue;
      }
      Value word = new_word(output.bank);
      words.push_back(word);
      word = index == 0 ? word : word.with(Value::continues);
      results_.push_back(output.is_early_clobber && !output.tied ? word.with(Value::early_clobber) : word);
    }
  }

  void add_results() {
    for (const Constraint& input : llvm::reverse(constraints_.inputs()))
      if (input.tied && !input.is_fixed())
        add_output(constraints_.operands[*input.tied]);
    for (const Constraint& output : constraints_.outputs())
      if (output.is_fixed())
        add_output(output);
    for (mir::Register code : constraints_.clobbers)
      fixed_result(code);
    for (const Constraint& output : constraints_.outputs())
      if (!output.tied && !output.is_fixed())
        add_output(output);
    for (size_t index = 0; index < constraints_.kept.size(); ++index) {
      Value keeper = emitter_.new_word(bank::scalar).with(Value::early_clobber);
      mir::Register spare = spare_pair(emitter_.builder.function) + index;
      results_.push_back(llvm::is_contained(constraints_.clobbers, spare) ? keeper : keeper.fixed_to(spare));
    }
  }

  Emitter& emitter_;
  const mir::Instruction& statement_;
  Constraints constraints_;
  OperandList sources_;
  OperandList results_;
  llvm::SmallVector<OperandList, 2> outputs_;
};

} // namespace

OperandList select_assembly(Emitter& emitter, const mir::Instruction& statement, llvm::ArrayRef<Value> words) {
  return StatementSelector(emitter, statement).run(words);
}

} // namespace lanec::amdgpu
