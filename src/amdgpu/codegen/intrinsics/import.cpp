#include "amdgpu/codegen/intrinsics/import.h"

#include "support/error.h"

namespace lanec::amdgpu {

namespace {

// The starts of the names that belong to graphics shaders.
constexpr llvm::StringLiteral graphics_names[] = {
    "cs.chain",   "ds.add.gs.",  "ds.ordered.",        "ds.sub.gs.",  "exp",   "implicit.buffer", "init.",  "interp.",
    "kill",       "lds.direct.", "lds.param.",         "live.mask",   "pops.", "ps.live",         "reloc.", "softwqm",
    "strict.wqm", "wqm",         "set.inactive.chain", "s.wait.event"};

constexpr llvm::StringLiteral named_barrier_names[] = {"s.barrier.init", "s.barrier.join", "s.barrier.leave",
                                                       "s.barrier.signal.var", "s.get.named.barrier.state"};
constexpr llvm::StringLiteral internal_names[] = {"if", "if.break", "else", "loop", "end.cf", "lds.kernel.id"};

constexpr llvm::StringLiteral names_with_conditions[] = {
    "dead", "div.fmas", "div.scale", "s.barrier.signal.isfirst", "strict.wwm", "wwm"};

bool is_for_graphics(llvm::StringRef name) {
  return llvm::any_of(graphics_names, [&](llvm::StringRef start) { return name.starts_with(start); });
}

bool involves_condition(const mir::IntrinsicCall& call) {
  return call.gives_condition ||
         llvm::any_of(call.arguments, [](const mir::OperandList& words) { return words[0].type == mir::Type::i1; });
}

} // namespace

void refuse_call(const mir::IntrinsicCall& call, const llvm::Twine& reason) {
  refuse("the intrinsic llvm." + call.name + " is not supported " + reason);
}

void refuse_on_chip(const mir::IntrinsicCall& call, const Chip& chip) {
  refuse_call(call, "on " + llvm::Twine(chip.name));
}

ImportedWords Subtarget::import_intrinsic(mir::Builder& builder, const mir::IntrinsicCall& call) const {
  llvm::StringRef name = call.name;
  bool is_own = name.consume_front("amdgcn.");
  if (involves_condition(call) && !llvm::is_contained(names_with_conditions, name) && is_own &&
      !is_for_graphics(name) && !llvm::is_contained(internal_names, name))
    refuse_call(call, "at this type");
  if (ImportedWords words = import_composed(builder, call, name); words || !is_own)
    return words;
  if (ImportedWords words = import_direct(builder, call, name))
    return words;
  if (name.contains("bvh"))
    refuse_call(call, "because ray tracing is not");
  if (ImportedWords words = import_resource_access(builder, call, name))
    return words;
  if (is_for_graphics(name))
    refuse_call(call, "in compute code: it is for graphics shaders");
  if (llvm::is_contained(named_barrier_names, name))
    refuse_call(call, "because named barriers are not");
  if (llvm::is_contained(internal_names, name))
    refuse_call(call, "in input: it belongs inside LLVM's code generator");
  refuse_on_chip(call, chip);
}

} // namespace lanec::amdgpu
