#include "amdgpu/codegen/intrinsics/import.h"

#include "support/error.h"

namespace lanec::amdgpu {

namespace {

// The starts of the names that belong to graphics shaders.
constexpr llvm::StringLiteral graphics_names[] = {
    "cs.chain",   "ds.add.gs.",  "ds.ordered.",        "ds.sub.gs.",  "exp",   "implicit.buffer", "init.",  "interp.",
    "kill",       "lds.direct.", "lds.param.",         "live.mask",   "pops.", "ps.live",         "reloc.", "softwqm",
    "strict.wqm", "wqm",         "set.inactive.chain", "s.wait.event"};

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
  if (ImportedWords words = import_composed(builder, call, name); words || !is_own)
    return words;
  if (ImportedWords words = import_direct(builder, call, name))
    return words;
  if (ImportedWords words = import_resource_access(builder, call, name))
    return words;
  if (llvm::any_of(graphics_names, [&](llvm::StringRef start) { return name.starts_with(start); }))
    refuse_call(call, "in compute code: it is for graphics shaders");
  refuse_on_chip(call, chip);
}

} // namespace lanec::amdgpu
