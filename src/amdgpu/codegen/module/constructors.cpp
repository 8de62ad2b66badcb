// A linker sorts the entries by the priority in their section's name.
#include "amdgpu/codegen/module/constructors.h"

#include <llvm/ADT/Twine.h>
#include <llvm/BinaryFormat/ELF.h>

namespace lanec::amdgpu {
namespace {

using namespace llvm::ELF;
using Form = ProgramSymbol::Form;

constexpr uint32_t usual_priority = 65535;

void add_array(llvm::ArrayRef<const mir::Constructor*> entries, llvm::StringRef array, bool is_linked,
               Program& program) {
  auto first = static_cast<uint32_t>(program.symbols.size());
  for (const mir::Constructor* entry : entries) {
    bool has_priority = !is_linked && entry->priority != usual_priority;
    program.symbols.push_back({
        .name = ("." + array + ".entry." + llvm::Twine(program.symbols.size())).str(),
        .form = Form::variable,
        .size = sizeof(uint64_t),
        .section = ("." + array + (has_priority ? "." + std::to_string(entry->priority) : "")).str(),
        .section_kind = SectionKind::writable,
        .alignment = llvm::Align(sizeof(uint64_t)),
        .relocations = {{0, R_AMDGPU_ABS64, entry->function.index, 0}},
    });
  }
  if (!is_linked || entries.empty())
    return;
  for (ProgramSymbol& symbol : program.symbols) {
    llvm::StringRef name = symbol.name;
    if (symbol.form != Form::undefined || !name.consume_front("__") || !name.consume_front(array) ||
        (name != "_start" && name != "_end"))
      continue;
    symbol.form = Form::alias;
    symbol.aliasee = first;
    symbol.alias_offset = name == "_end" ? entries.size() * sizeof(uint64_t) : 0;
  }
}

} // namespace

void add_constructor_arrays(const mir::Module& module, bool is_linked, Program& program) {
  for (bool are_destructors : {false, true}) {
    std::vector<const mir::Constructor*> entries;
    for (const mir::Constructor& entry : module.constructors)
      if (entry.is_destructor == are_destructors)
        entries.push_back(&entry);
    std::ranges::sort(entries, {}, [](const mir::Constructor* entry) { return std::pair(entry->priority, entry); });
    add_array(entries, are_destructors ? "fini_array" : "init_array", is_linked, program);
  }
}

} // namespace lanec::amdgpu
