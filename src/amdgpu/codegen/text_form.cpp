// The `target` and `plan` lines. One list of fields serves for printing and for reading, and defaults are left out.
#include "amdgpu/codegen/text_form.h"

#include "amdgpu/codegen/final/emit.h"
#include "amdgpu/codegen/pipeline.h"
#include "amdgpu/codegen/subtarget.h"
#include "mir/printer.h"

#include <llvm/Support/raw_ostream.h>

namespace lanec::amdgpu {
namespace {

// Each calls `visit(name, field)` until it returns true.
bool visit_settings(auto& subtarget, auto visit) {
  return visit("level", subtarget.optimization_level) || visit("code_object_version", subtarget.code_object_version) ||
         visit("contracts_everywhere", subtarget.contracts_everywhere) ||
         visit("may_replay_faults", subtarget.may_replay_faults) ||
         visit("compute_unit_mode", subtarget.compute_unit_mode) ||
         visit("splits_workgroups", subtarget.splits_workgroups) || visit("register_cap", subtarget.register_cap) ||
         visit("branch_bits", subtarget.branch_bits);
}

bool visit_plan(auto& plan, auto visit) {
  return visit("uses_work_item_x", plan.uses_work_item_id[0]) || visit("uses_work_item_y", plan.uses_work_item_id[1]) ||
         visit("uses_work_item_z", plan.uses_work_item_id[2]) || visit("uses_workgroup_x", plan.uses_workgroup_id[0]) ||
         visit("uses_workgroup_y", plan.uses_workgroup_id[1]) || visit("uses_workgroup_z", plan.uses_workgroup_id[2]) ||
         visit("implicit_argument_offset", plan.implicit_argument_offset) ||
         visit("kernel_argument_size", plan.kernel_argument_size) ||
         visit("has_implicit_arguments", plan.has_implicit_arguments) || visit("user_sgprs", plan.user_sgpr_count) ||
         visit("initial_sgprs", plan.initial_sgpr_count) || visit("largest_workgroup", plan.largest_workgroup) ||
         visit("largest_x", plan.largest_work_item_id[0]) || visit("largest_y", plan.largest_work_item_id[1]) ||
         visit("largest_z", plan.largest_work_item_id[2]) || visit("keeps_f32_denormals", plan.keeps_f32_denormals) ||
         visit("keeps_f64_denormals", plan.keeps_f64_denormals) ||
         visit("has_dynamic_denormal_mode", plan.has_dynamic_denormal_mode) ||
         visit("f32_denormal_mode", plan.f32_denormal_mode) || visit("f64_denormal_mode", plan.f64_denormal_mode) ||
         visit("ieee_mode", plan.ieee_mode) || visit("dx10_clamp", plan.dx10_clamp) ||
         visit("vector_limit", plan.vector_limit) || visit("scalar_limit", plan.scalar_limit) ||
         visit("most_vgprs", plan.most_vgprs) || visit("fewest_vgprs", plan.fewest_vgprs) ||
         visit("accumulator_limit", plan.accumulator_limit) || visit("preloaded_words", plan.preloaded_words) ||
         visit("lds_size", plan.lds_size) || visit("uses_dynamic_lds", plan.uses_dynamic_lds);
}

// clang-format off
constexpr const char* input_names[input_count] = {
    "scratch_resource", "dispatch_pointer", "queue_pointer", "kernel_arguments", "implicit_arguments", "dispatch_id",
    "flat_scratch_init", "workgroup_id_x", "workgroup_id_y", "workgroup_id_z", "scratch_wave_offset"};
// clang-format on

// A visitor that lists the fields.
struct Fields {
  llvm::SmallVector<std::pair<const char*, uint64_t>, 32> all;

  auto collector() {
    return [this](const char* name, auto field) {
      all.emplace_back(name, static_cast<uint64_t>(field));
      return false;
    };
  }

  void print_unlike(const Fields& defaults, llvm::raw_ostream& out) const {
    for (auto [field, usual] : llvm::zip(all, defaults.all))
      if (field.second != usual.second)
        out << ' ' << field.first << '=' << field.second;
  }
};

// A visitor that reads the field which comes next.
struct FieldReader {
  mir::LineReader& line;

  bool operator()(const char* name, auto& field) const { return line.accept_field(name, field); }
  bool operator()(const char* name, DenormMode& mode) const {
    if (!line.accept_key(name))
      return false;
    mode = static_cast<DenormMode>(line.number(static_cast<unsigned>(DenormMode::keep)));
    return true;
  }
};

void print_plan(const FunctionPlan& plan, llvm::raw_ostream& out) {
  for (auto [name, first_sgpr] : llvm::zip(input_names, plan.inputs))
    if (first_sgpr)
      out << ' ' << name << '=' << *first_sgpr;
  const FunctionPlan usual;
  Fields fields;
  Fields defaults;
  visit_plan(plan, fields.collector());
  visit_plan(usual, defaults.collector());
  fields.print_unlike(defaults, out);
}

void print_lds_address(const ModulePlan& plan, mir::SymbolId variable, mir::SymbolId user, llvm::raw_ostream& out) {
  for (mir::SymbolId listed_user : {user, mir::SymbolId()})
    if (auto found = plan.lds_addresses.find({variable.index, listed_user.index}); found != plan.lds_addresses.end()) {
      out << " lds_address=" << found->second;
      return;
    }
}

class TextSubtarget final : public mir::TextTarget {
public:
  TextSubtarget(const Chip& chip, unsigned wave_size, mir::LineReader& line) : subtarget_(chip, wave_size) {
    while (visit_settings(subtarget_, FieldReader{line})) {
    }
  }

  const mir::Target& target() const override { return subtarget_; }
  llvm::ArrayRef<mir::Pass> passes() const override { return pipeline(); }
  std::string describe(const mir::Function& function) const override { return describe_target(function); }

  void read_plan(mir::SymbolId symbol, mir::LineReader& line) override {
    FunctionPlan& plan = subtarget_.plan.functions.grown_to(symbol);
    while (!line.at_end()) {
      if (line.accept_key("lds_address")) {
        subtarget_.plan.lds_addresses[{symbol.index, mir::SymbolId().index}] = line.number<uint32_t>();
      } else if (!visit_plan(plan, FieldReader{line})) {
        auto input = line.one_of<size_t>(input_names, "a field of a plan");
        line.expect("=");
        plan.inputs[input] = line.number<uint16_t>(subtarget_.chip.addressable_sgprs - 1);
      }
    }
  }

  void finish(const mir::Module& module) override {
    subtarget_.plan.functions.resize(module.symbols.size());
    for (auto [symbol, plan] : llvm::zip(module.symbols, subtarget_.plan.functions))
      plan.is_kernel = symbol.kind == mir::Symbol::Kind::kernel;
  }

  std::string assemble(const mir::Function& function) const override {
    FunctionCode code;
    emit_function(function, true, code);
    return std::move(code.assembly);
  }

private:
  Subtarget subtarget_;
};

} // namespace

std::string describe_target(const mir::Function& function) {
  const Subtarget& subtarget = subtarget_of(function);
  const Subtarget usual(subtarget.chip, subtarget.wave_size);
  Fields fields;
  Fields defaults;
  visit_settings(subtarget, fields.collector());
  visit_settings(usual, defaults.collector());

  std::string text;
  llvm::raw_string_ostream out(text);
  out << "target amdgcn " << subtarget.chip.name << " wave_size=" << subtarget.wave_size;
  fields.print_unlike(defaults, out);
  out << '\n';
  for (mir::SymbolId symbol : mir::named_symbols(function)) {
    std::string plan;
    llvm::raw_string_ostream plan_out(plan);
    if (subtarget.plan.functions.contains(symbol))
      print_plan(subtarget.plan.functions[symbol], plan_out);
    print_lds_address(subtarget.plan, symbol, function.symbol, plan_out);
    if (!plan.empty()) {
      mir::print_symbol(*function.module, symbol, out << "plan ");
      out << plan << '\n';
    }
  }
  return text;
}

std::unique_ptr<mir::TextTarget> read_target(mir::LineReader& line) {
  llvm::StringRef name = line.word();
  const Chip* chip = find_chip(name);
  if (!chip)
    line.fail("there is no chip `" + name + "`");
  unsigned wave_size = chip->default_wave_size;
  if (line.accept_field("wave_size", wave_size) && !chip->supports_wave_size(wave_size))
    line.fail(name + " has no waves of " + llvm::Twine(wave_size));
  return std::make_unique<TextSubtarget>(*chip, wave_size, line);
}

} // namespace lanec::amdgpu
