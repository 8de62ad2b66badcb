// Translates everything in an LLVM module but the bodies of its functions.
#include "import/module_importer.h"

#include "import/initializer.h"
#include "import/kernel_description.h"
#include "support/error.h"

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Module.h>

namespace lanec::import {
namespace {

using mir::Symbol;
using mir::SymbolId;

// Intrinsics, and lists such as llvm.used, are notes to the compiler.
bool becomes_symbol(const llvm::GlobalValue& value) {
  return !value.getName().starts_with("llvm.") ? value.getSection() != "llvm.metadata"
                                               : llvm::isa<llvm::GlobalVariable>(value) && value.hasLocalLinkage();
}

Symbol::Kind kind_of(const llvm::GlobalValue& value, const mir::ModuleConventions& conventions) {
  const auto* function = llvm::dyn_cast_or_null<llvm::Function>(value.getAliaseeObject());
  if (!function)
    return Symbol::Kind::variable;
  llvm::CallingConv::ID convention = function->getCallingConv();
  bool is_kernel = convention == conventions.kernel_convention || convention == llvm::CallingConv::SPIR_KERNEL;
  return is_kernel ? Symbol::Kind::kernel : Symbol::Kind::function;
}

Symbol::Linkage linkage_of(const llvm::GlobalValue& value) {
  if (value.hasLocalLinkage())
    return Symbol::Linkage::local;
  const llvm::Comdat* comdat = value.getComdat();
  bool may_repeat = value.isWeakForLinker() || (comdat && comdat->getSelectionKind() != llvm::Comdat::NoDeduplicate);
  return may_repeat ? Symbol::Linkage::weak : Symbol::Linkage::global;
}

Symbol::Visibility visibility_of(const llvm::GlobalValue& value) {
  if (value.hasHiddenVisibility())
    return Symbol::Visibility::hidden;
  return value.hasProtectedVisibility() ? Symbol::Visibility::protected_ : Symbol::Visibility::normal;
}

bool follows_c_convention(const llvm::Function& function) {
  using namespace llvm::CallingConv;
  return llvm::is_contained<ID>({C, Fast, Cold, SPIR_FUNC}, function.getCallingConv());
}

template <typename Ids>
void sort_and_unique(Ids& ids) {
  llvm::sort(ids);
  ids.erase(llvm::unique(ids), ids.end());
}

class ModuleImporter {
public:
  ModuleImporter(const llvm::Module& source, const mir::ModuleConventions& conventions)
      : source_(source), conventions_(conventions),
        constants_{source.getDataLayout(), result_.symbols, conventions.spaces_with_all_ones_null,
                   conventions.has_distances} {}

  ImportedModule run() {
    refuse_unsupported_parts();
    describe_source();
    size_t count = source_.size() + source_.global_size() + source_.alias_size();
    result_.module.symbols.reserve(count);
    result_.symbols.reserve(count);
    for (const llvm::GlobalValue& value : source_.global_values())
      if (becomes_symbol(value))
        declare(value);
    for (size_t index = 0; index < result_.sources.size(); ++index)
      describe(SymbolId(index));
    result_.module.name = source_.getModuleIdentifier();
    result_.module.assembly = source_.getModuleInlineAsm();
    import_constructors("llvm.global_ctors", false);
    import_constructors("llvm.global_dtors", true);
    if (has_variadic_calls_ && conventions_.stack_cast_waiver)
      drop_attribute(conventions_.stack_cast_waiver);
    import_flags();
    import_opencl_notes(source_, result_.module);
    return std::move(result_);
  }

private:
  void refuse_unsupported_parts() const {
    if (!conventions_.takes_module_assembly && !llvm::StringRef(source_.getModuleInlineAsm()).trim().empty())
      refuse("module-level assembly is not supported");
    if (!source_.ifunc_empty())
      refuse("the ifunc '" + source_.ifunc_begin()->getName() + "' is not supported");
  }

  void import_constructors(const char* name, bool are_destructors) {
    const llvm::GlobalVariable* list = source_.getNamedGlobal(name);
    if (!list || !list->hasInitializer())
      return;
    for (const llvm::Value* entry : list->getInitializer()->operand_values()) {
      if (!conventions_.runs_constructors)
        refuse(llvm::Twine("global constructors and destructors (") + name + ") are not supported");
      const auto* fields = llvm::dyn_cast<llvm::ConstantStruct>(entry);
      const auto* priority = fields ? llvm::dyn_cast<llvm::ConstantInt>(fields->getOperand(0)) : nullptr;
      const auto* function = priority ? llvm::dyn_cast<llvm::GlobalValue>(fields->getOperand(1)) : nullptr;
      if (!function)
        continue;
      SymbolId id = symbol_of(*function, result_.symbols);
      result_.module.symbols[id].is_used = true;
      result_.module.constructors.push_back(
          {id, static_cast<uint32_t>(priority->getLimitedValue(65535)), are_destructors});
    }
  }

  // A unit without debug information may still give places, for messages.
  void describe_source() {
    auto units = source_.debug_compile_units();
    if (units.empty())
      return;
    const llvm::DICompileUnit* unit = *units.begin();
    result_.module.producer = unit->getProducer();
    if (!unit->getSourceLanguage().hasVersionedName())
      result_.module.source_language = unit->getSourceLanguage().getName();
    number_file(unit->getFile());
  }

  uint32_t number_file(const llvm::DIFile* file) {
    auto [entry, is_new] = result_.files.try_emplace(file, result_.files.size());
    if (is_new)
      result_.module.source_files.push_back({file ? file->getDirectory() : "", file ? file->getFilename() : ""});
    return entry->second;
  }

  // The numbers must not depend on the order in which threads take the functions.
  void find_source_files(const llvm::Function& function, Symbol& symbol) {
    const llvm::DISubprogram* description = function.getSubprogram();
    if (!description || result_.files.empty())
      return;
    symbol.first_line = description->getScopeLine() != 0 ? description->getScopeLine() : description->getLine();
    symbol.source_file = number_file(description->getFile());
    const llvm::DILocalScope* last = nullptr;
    for (const llvm::BasicBlock& block : function)
      for (const llvm::Instruction& instruction : block)
        if (const llvm::DILocation* place = instruction.getDebugLoc(); place && place->getScope() != last)
          number_file((last = place->getScope())->getFile());
  }

  void declare(const llvm::GlobalValue& value) {
    SymbolId id = result_.sources.add(&value);
    result_.symbols[&value] = id;
    Symbol& symbol = result_.module.symbols.emplace_back();
    symbol.name = name_of(value, id);
    symbol.kind = kind_of(value, conventions_);
    symbol.is_defined = !value.isDeclarationForLinker();
    symbol.linkage = linkage_of(value);
    symbol.visibility = visibility_of(value);
    // A linker that makes a shared object doesn't know of dso_local, and goes by the visibility alone.
    symbol.is_preemptible =
        value.hasExternalWeakLinkage() || (!value.hasLocalLinkage() && value.hasDefaultVisibility());
    symbol.address_space = static_cast<uint8_t>(value.getAddressSpace());
    symbol.section = value.getSection();
    if (const llvm::Comdat* comdat = value.getComdat(); comdat && comdat->getSelectionKind() == llvm::Comdat::Any)
      symbol.comdat = comdat->getName();
  }

  std::string name_of(const llvm::GlobalValue& value, SymbolId id) const {
    std::string name = llvm::GlobalValue::dropLLVMManglingEscape(value.getName()).str();
    if (name.empty())
      for (name = "__unnamed_" + std::to_string(id.index); source_.getNamedValue(name);)
        name += '_';
    return name;
  }

  void describe(SymbolId id) {
    const llvm::GlobalValue& value = *result_.sources[id];
    Symbol& symbol = result_.module.symbols[id];
    try {
      if (value.isThreadLocal())
        refuse("thread-local storage is not supported");
      if (value.getAddressSpace() > UINT8_MAX)
        refuse("address space " + llvm::Twine(value.getAddressSpace()) + " is not supported");
      if (const auto* function = llvm::dyn_cast<llvm::Function>(&value))
        describe_function(*function, symbol);
      else if (const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&value))
        describe_variable(*variable, symbol);
      else
        describe_alias(llvm::cast<llvm::GlobalAlias>(value), symbol);
      find_users(value, id);
    } catch (const Error& error) {
      const char* kind = symbol.kind == Symbol::Kind::variable ? "in variable '" : "in function '";
      refuse(kind + symbol.name + "': " + error.what());
    }
  }

  void describe_function(const llvm::Function& function, Symbol& symbol) {
    symbol.alignment = function.getAlign().valueOrOne();
    if (symbol.kind != Symbol::Kind::kernel && !follows_c_convention(function))
      symbol.foreign_convention = function.getCallingConv();
    symbol.is_address_taken = function.hasAddressTaken(nullptr, /*IgnoreCallbackUses=*/false,
                                                       /*IgnoreAssumeLikeCalls=*/true, /*IngoreLLVMUsed=*/true);
    llvm::AttributeSet attributes = function.getAttributes().getFnAttrs();
    symbol.attributes.reserve(attributes.getNumAttributes());
    for (llvm::Attribute attribute : attributes)
      if (attribute.isStringAttribute())
        symbol.attributes.push_back({attribute.getKindAsString(), attribute.getValueAsString()});
    import_parameters(function, symbol);
    if (!symbol.is_defined)
      return;
    if (function.hasPrefixData() || function.hasPrologueData())
      refuse("prefix and prologue data are not supported");
    if (symbol.kind == Symbol::Kind::kernel)
      symbol.hints = import_kernel_hints(function, result_.symbols);
    if (function.hasGC())
      symbol.collector = function.getGC();
    find_callees(function, symbol);
    find_source_files(function, symbol);
  }

  void find_callees(const llvm::Function& function, Symbol& symbol) {
    for (const llvm::BasicBlock& block : function)
      for (const llvm::Instruction& instruction : block) {
        const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
        if (!call || call->isInlineAsm())
          continue;
        has_variadic_calls_ |= call->getFunctionType()->isVarArg();
        const auto* callee = llvm::dyn_cast<llvm::Function>(call->getCalledOperand());
        if (!callee)
          callee = llvm::dyn_cast<llvm::Function>(call->getCalledOperand()->stripPointerCastsAndAliases());
        if (!callee)
          symbol.has_indirect_calls = true;
        else if (!callee->isIntrinsic())
          symbol.callees.push_back(symbol_of(*callee, result_.symbols));
      }
    sort_and_unique(symbol.callees);
  }

  void describe_variable(const llvm::GlobalVariable& variable, Symbol& symbol) const {
    symbol.is_constant = variable.isConstant();
    symbol.alignment = variable.getAlign().valueOrOne();
    if (variable.getValueType()->isSized()) {
      symbol.size = checked_size(variable.getValueType(), constants_.layout);
      symbol.alignment = constants_.layout.getValueOrABITypeAlignment(variable.getAlign(), variable.getValueType());
    }
    if (std::optional<llvm::ConstantRange> range = variable.getAbsoluteSymbolRange())
      if (const llvm::APInt* address = range->getSingleElement())
        symbol.fixed_address = address->getLimitedValue();
    if (symbol.is_defined)
      symbol.initializer = import_initializer(*variable.getInitializer(), constants_);
  }

  void describe_alias(const llvm::GlobalAlias& alias, Symbol& symbol) const {
    ConstantAddress address = evaluate_address(*alias.getAliasee(), constants_);
    while (address.symbol) {
      const auto* next = llvm::dyn_cast<llvm::GlobalAlias>(result_.sources[address.symbol]);
      if (!next)
        break;
      ConstantAddress inner = evaluate_address(*next->getAliasee(), constants_);
      address = {inner.symbol, inner.offset + address.offset};
    }
    if (!address.symbol)
      refuse("an alias must name a place in a function or a variable");
    symbol.aliasee = address.symbol;
    symbol.alias_offset = address.offset;
    if (symbol.kind == Symbol::Kind::variable && alias.getValueType()->isSized())
      symbol.size = checked_size(alias.getValueType(), constants_.layout);
  }

  // Follows the uses of a symbol through constants, which is far quicker than looking at every operand.
  void find_users(const llvm::GlobalValue& value, SymbolId id) {
    Symbol& symbol = result_.module.symbols[id];
    llvm::SmallVector<const llvm::Value*> pending{&value};
    llvm::SmallPtrSet<const llvm::Value*, 8> seen;
    while (!pending.empty())
      for (const llvm::User* user : pending.pop_back_val()->users()) {
        if (const auto* instruction = llvm::dyn_cast<llvm::Instruction>(user))
          note_use(*instruction->getFunction(), id);
        else if (const auto* holder = llvm::dyn_cast<llvm::GlobalValue>(user))
          symbol.is_used |= becomes_symbol(*holder);
        else if (seen.insert(user).second)
          pending.push_back(user);
      }
  }

  void note_use(const llvm::Function& function, SymbolId used) {
    if (function.isDeclarationForLinker())
      return;
    Symbol& symbol = result_.module.symbols[used];
    symbol.is_used = true;
    auto& variables = result_.module.symbols[symbol_of(function, result_.symbols)].variables;
    if (symbol.kind == Symbol::Kind::variable && (variables.empty() || variables.back() != used))
      variables.push_back(used);
  }

  void drop_attribute(llvm::StringRef key) {
    for (Symbol& symbol : result_.module.symbols)
      std::erase_if(symbol.attributes, [&](const mir::Attribute& attribute) { return attribute.key == key; });
  }

  void import_flags() {
    llvm::SmallVector<llvm::Module::ModuleFlagEntry> entries;
    source_.getModuleFlagsMetadata(entries);
    for (const llvm::Module::ModuleFlagEntry& entry : entries)
      if (const auto* number = llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(entry.Val))
        result_.module.flags.push_back({entry.Key->getString(), number->getLimitedValue()});
  }

  const llvm::Module& source_;
  const mir::ModuleConventions& conventions_;
  ImportedModule result_;
  ConstantContext constants_;
  bool has_variadic_calls_ = false;
};

} // namespace

ImportedModule import_module(const llvm::Module& source, const mir::ModuleConventions& conventions) {
  return ModuleImporter(source, conventions).run();
}

} // namespace lanec::import
