// Look-ups in a module.
#include "mir/module.h"

#include <algorithm>

namespace lanec::mir {

std::optional<llvm::StringRef> Symbol::attribute(llvm::StringRef key) const {
  auto found = std::ranges::find(attributes, key, &Attribute::key);
  return found == attributes.end() ? std::nullopt : std::optional(found->value);
}

std::optional<uint64_t> Module::flag(llvm::StringRef key) const {
  auto found = std::ranges::find(flags, key, &ModuleFlag::key);
  return found == flags.end() ? std::nullopt : std::optional(found->value);
}

} // namespace lanec::mir
