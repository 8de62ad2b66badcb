// Imports what a runtime must know to launch a kernel: the layout of its arguments, and OpenCL's notes.
// The verifier doesn't check these notes, so nothing is assumed about their shape.
#include "import/kernel_description.h"

#include "import/body/shape.h"
#include "import/initializer.h"
#include "support/error.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

namespace lanec::import {
namespace {

using mir::Parameter;

constexpr uint64_t largest_argument_block = uint64_t{1} << 30;

const llvm::Metadata* operand_of(const llvm::MDNode* node, unsigned index) {
  return node && index < node->getNumOperands() ? node->getOperand(index).get() : nullptr;
}

llvm::StringRef string_at(const llvm::MDNode* node, unsigned index) {
  const auto* text = llvm::dyn_cast_or_null<llvm::MDString>(operand_of(node, index));
  return text ? text->getString() : "";
}

const llvm::Constant* constant_at(const llvm::MDNode* node, unsigned index) {
  const auto* wrapper = llvm::dyn_cast_or_null<llvm::ConstantAsMetadata>(operand_of(node, index));
  return wrapper ? wrapper->getValue() : nullptr;
}

template <size_t count>
std::optional<std::array<uint32_t, count>> numbers_of(const llvm::MDNode* node) {
  std::array<uint32_t, count> numbers{};
  for (unsigned index = 0; index < count; ++index) {
    const auto* number = llvm::dyn_cast_or_null<llvm::ConstantInt>(constant_at(node, index));
    if (!number)
      return std::nullopt;
    numbers[index] = number->getLimitedValue(UINT32_MAX);
  }
  return numbers;
}

Parameter::Access proven_access(const llvm::Argument& argument) {
  // The attributes speak of accesses through this pointer only; noalias rules out the others.
  if (!argument.hasNoAliasAttr())
    return Parameter::Access::any;
  if (argument.onlyReadsMemory())
    return Parameter::Access::read_only;
  return argument.hasAttribute(llvm::Attribute::WriteOnly) ? Parameter::Access::write_only : Parameter::Access::any;
}

void lay_out_kernel_parameters(const llvm::Function& kernel, std::vector<Parameter>& parameters) {
  const llvm::DataLayout& layout = kernel.getDataLayout();
  uint64_t end = 0;
  bool preloads = true;
  for (const llvm::Argument& argument : kernel.args()) {
    Parameter& parameter = parameters[argument.getArgNo()];
    llvm::Type* by_reference = argument.getType()->isPointerTy() ? argument.getParamByRefType() : nullptr;
    llvm::Type* type = by_reference ? by_reference : argument.getType();
    if (!type->isSized())
      refuse("argument " + llvm::Twine(argument.getArgNo()) + " has no size");
    parameter.alignment =
        layout.getValueOrABITypeAlignment(by_reference ? argument.getParamAlign() : std::nullopt, type);
    parameter.is_preloaded = preloads =
        preloads && argument.hasInRegAttr() && !by_reference && !type->isAggregateType();
    uint64_t offset = llvm::alignTo(end, parameter.alignment);
    end = offset + checked_size(type, layout);
    if (end > largest_argument_block)
      refuse("the arguments take more than 1 GiB");
    parameter.kernel_offset = offset;
    parameter.size = end - offset;
    parameter.proven_access = proven_access(argument);
    // A descriptor with an offset is nothing that a runtime could fill in.
    if (type->isPointerTy() && !shape_of(type, layout).is_described) {
      parameter.pointer_space = type->getPointerAddressSpace();
      parameter.pointee_alignment = argument.getParamAlign().valueOrOne();
    }
    parameter.name = argument.getName();
  }
}

void name_kernel_parameters(const llvm::Function& kernel, std::vector<Parameter>& parameters) {
  constexpr std::pair<llvm::StringLiteral, llvm::StringRef Parameter::*> lists[] = {
      {"kernel_arg_name", &Parameter::name},
      {"kernel_arg_type", &Parameter::type_name},
      {"kernel_arg_base_type", &Parameter::base_type_name},
      {"kernel_arg_access_qual", &Parameter::access_qualifier},
      {"kernel_arg_type_qual", &Parameter::type_qualifiers},
  };
  for (auto [key, member] : lists)
    if (const llvm::MDNode* list = kernel.getMetadata(key))
      for (unsigned index = 0; index < parameters.size() && index < list->getNumOperands(); ++index)
        parameters[index].*member = string_at(list, index);
}

std::string opencl_scalar_name(const llvm::Type& type, bool is_signed) {
  if (type.isHalfTy())
    return "half";
  if (type.isFloatTy())
    return "float";
  if (type.isDoubleTy())
    return "double";
  if (!type.isIntegerTy())
    return "unknown";
  std::string sign = is_signed ? "" : "u";
  switch (type.getIntegerBitWidth()) {
  case 8: return sign + "char";
  case 16: return sign + "short";
  case 32: return sign + "int";
  case 64: return sign + "long";
  default: return sign + "i" + std::to_string(type.getIntegerBitWidth());
  }
}

// The hint holds a value of the type, and whether the type is signed.
std::string vector_type_name(const llvm::MDNode* hint) {
  const llvm::Constant* example = constant_at(hint, 0);
  const llvm::Constant* is_signed = constant_at(hint, 1);
  if (!example || !is_signed)
    return "";
  std::string name = opencl_scalar_name(*example->getType()->getScalarType(), !is_signed->isNullValue());
  if (const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(example->getType()))
    name += std::to_string(vector->getNumElements());
  return name;
}

} // namespace

void import_parameters(const llvm::Function& function, mir::Symbol& symbol) {
  symbol.parameters.resize(function.arg_size());
  if (symbol.kind == mir::Symbol::Kind::kernel) {
    lay_out_kernel_parameters(function, symbol.parameters);
    name_kernel_parameters(function, symbol.parameters);
    return;
  }
  for (auto [parameter, type] : llvm::zip(symbol.parameters, function.getFunctionType()->params()))
    if (type->isSized())
      parameter.size = std::min(checked_size(type, function.getDataLayout()), largest_argument_block);
}

mir::KernelHints import_kernel_hints(const llvm::Function& kernel, const SymbolMap& symbols) {
  mir::KernelHints hints;
  hints.required_workgroup_size = numbers_of<3>(kernel.getMetadata("reqd_work_group_size"));
  hints.likely_workgroup_size = numbers_of<3>(kernel.getMetadata("work_group_size_hint"));
  hints.vector_type = vector_type_name(kernel.getMetadata("vec_type_hint"));
  const llvm::Constant* handle = constant_at(kernel.getMetadata(llvm::LLVMContext::MD_associated), 0);
  if (const auto* global = llvm::dyn_cast_or_null<llvm::GlobalValue>(handle))
    hints.enqueue_handle = symbols.lookup(global);
  return hints;
}

void import_opencl_notes(const llvm::Module& source, mir::Module& module) {
  const llvm::NamedMDNode* versions = source.getNamedMetadata("opencl.ocl.version");
  if (versions && versions->getNumOperands() != 0)
    module.opencl_version = numbers_of<2>(versions->getOperand(0));
  if (const llvm::NamedMDNode* formats = source.getNamedMetadata("llvm.printf.fmts"))
    for (const llvm::MDNode* format : formats->operands())
      if (format->getNumOperands() != 0)
        module.printf_formats.push_back(string_at(format, 0));
}

} // namespace lanec::import
