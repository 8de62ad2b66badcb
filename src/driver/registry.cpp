// The targets, and the choice among them.
#include "driver/amdgpu_backend.h"
#include "driver/backend.h"
#include "driver/cpu_backend.h"

#include "support/error.h"

#include <llvm/TargetParser/Triple.h>

namespace lanec::driver {
namespace {

constexpr const TargetEntry* targets[] = {&amdgpu_target, &x86_64_target, &i686_target,
                                          &mips_target,   &mipsel_target, &sparc_target};

// Lets a chip's or an architecture's name stand for the triple.
llvm::StringRef usual_triple(const TargetOptions& options) {
  for (const TargetEntry* target : targets)
    if (options.architecture.empty() ? target->has_chip(options.chip) : options.architecture == target->architecture)
      return target->usual_triple;
  if (!options.architecture.empty())
    refuse("the architecture '" + options.architecture + "' is not supported");
  if (!options.chip.empty())
    refuse("the chip '" + options.chip + "' is not supported");
  refuse("the module has no target triple: give -mtriple= or -mcpu=");
}

} // namespace

std::string resolve_triple(const TargetOptions& options, llvm::StringRef module_triple) {
  llvm::StringRef stated = options.triple.empty() ? module_triple : options.triple;
  llvm::Triple triple(llvm::Triple::normalize(stated.empty() ? usual_triple(options) : stated));
  if (llvm::Triple::ArchType chosen = llvm::Triple::getArchTypeForLLVMName(options.architecture))
    triple.setArch(chosen);
  else if (!options.architecture.empty())
    triple.setArchName(options.architecture);
  find_target(triple.str());
  return triple.str();
}

const TargetEntry& find_target(llvm::StringRef name) {
  llvm::Triple triple(name);
  std::string choices;
  for (const TargetEntry* target : targets) {
    llvm::Triple usual(target->usual_triple);
    if (triple.getArch() == usual.getArch() && (triple.getOS() == usual.getOS() || target != &amdgpu_target))
      return *target;
    choices += (choices.empty() ? "" : ", ") + usual.str();
  }
  refuse("the triple '" + name + "' is not supported; lanec compiles for " + choices);
}

} // namespace lanec::driver
