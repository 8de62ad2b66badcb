// A record is the number of its format, and then the arguments, each a multiple of four bytes. The runtime reads it by
// the format's entry: "NUMBER:COUNT:SIZE:...:SIZE:TEXT".
#include "import/rewrites.h"

#include "support/error.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

namespace lanec::import {
namespace {

constexpr unsigned buffer_space = 1;
constexpr llvm::Align record_alignment = llvm::Align::Constant<4>();

std::optional<llvm::StringRef> constant_string(const llvm::Value* pointer, const llvm::DataLayout& layout) {
  if (!pointer->getType()->isPointerTy())
    return std::nullopt;
  llvm::APInt offset(layout.getIndexTypeSizeInBits(pointer->getType()), 0);
  const auto* variable =
      llvm::dyn_cast<llvm::GlobalVariable>(pointer->stripAndAccumulateConstantOffsets(layout, offset, true));
  if (!variable || !variable->isConstant() || !variable->hasDefinitiveInitializer())
    return std::nullopt;
  if (variable->getInitializer()->isNullValue())
    return "";
  const auto* data = llvm::dyn_cast<llvm::ConstantDataArray>(variable->getInitializer());
  if (!data || !data->isString())
    return std::nullopt;
  return data->getAsString().substr(offset.getLimitedValue()).split('\0').first;
}

// The letter that ends each conversion.
std::string conversions_of(llvm::StringRef format) {
  std::string letters;
  while (format = format.substr(format.find('%')), format.consume_front("%")) {
    format = format.substr(format.find_first_of("%cdieEfFgGaAosuxXp"));
    if (!format.consume_front("%"))
      letters += format.take_front();
  }
  return letters;
}

void print_escaped(llvm::raw_ostream& out, llvm::StringRef format) {
  constexpr llvm::StringLiteral controls = "\a\b\f\n\r\v";
  for (char character : format) {
    if (size_t index = controls.find(character); index != llvm::StringRef::npos)
      out << '\\' << "abfnrv"[index];
    else if (character == ':')
      out << "\\72";
    else
      out << character;
  }
}

class CallBinder {
public:
  explicit CallBinder(llvm::CallInst& call)
      : call_(call), module_(*call.getModule()), layout_(module_.getDataLayout()), builder_(&call) {}

  void run(const char* allocator) {
    std::optional<llvm::StringRef> format = constant_string(call_.getArgOperand(0), layout_);
    if (!format)
      refuse("in function '" + call_.getFunction()->getName() + "': the format of printf must be a constant string");
    llvm::NamedMDNode* formats = module_.getOrInsertNamedMetadata("llvm.printf.fmts");
    llvm::SmallVector<llvm::Value*, 8> fields{builder_.getInt32(next_number(*formats))};
    std::string conversions = conversions_of(*format);
    for (auto [argument, conversion] : llvm::zip(llvm::drop_begin(call_.args()), conversions))
      fields.push_back(field_for(argument, conversion));

    std::string entry;
    llvm::raw_string_ostream out(entry);
    out << next_number(*formats) << ':' << fields.size() - 1 << ':';
    for (llvm::Value* field : llvm::drop_begin(fields))
      out << size_of(field) << ':';
    print_escaped(out, *format);
    formats->addOperand(llvm::MDNode::get(module_.getContext(), llvm::MDString::get(module_.getContext(), entry)));
    write_record(fields, allocator);
  }

private:
  // Modules that have been bound already may have been linked in.
  static uint32_t next_number(const llvm::NamedMDNode& formats) {
    uint32_t last = 0;
    if (unsigned count = formats.getNumOperands(); count != 0 && formats.getOperand(count - 1)->getNumOperands() != 0)
      if (const auto* entry = llvm::dyn_cast_or_null<llvm::MDString>(formats.getOperand(count - 1)->getOperand(0)))
        entry->getString().split(':').first.getAsInteger(10, last);
    return std::max(last, formats.getNumOperands()) + 1;
  }

  uint64_t size_of(const llvm::Value* field) const { return layout_.getTypeAllocSize(field->getType()); }

  llvm::Value* field_for(llvm::Value* argument, char conversion) {
    llvm::Type* type = argument->getType();
    if (!type->isSingleValueType() || type->isScalableTy() || !type->isSized())
      refuse("in function '" + call_.getFunction()->getName() + "': an argument of printf is no scalar or vector");
    if (conversion == 's' && type->isPointerTy()) {
      std::string text = constant_string(argument, layout_).value_or("???").str();
      text.resize(llvm::alignTo(text.size() + 1, record_alignment));
      return llvm::ConstantDataArray::getString(module_.getContext(), text, /*AddNull=*/false);
    }
    if (size_of(argument) % record_alignment.value() != 0) {
      llvm::Type* bits = type->getWithNewType(builder_.getIntNTy(type->getScalarSizeInBits()));
      return builder_.CreateIntCast(builder_.CreateBitCast(argument, bits), bits->getWithNewBitWidth(32),
                                    !llvm::StringRef("xXuo").contains(conversion));
    }
    // A float that was promoted for the call travels as it was.
    const auto* extension = llvm::dyn_cast<llvm::FPExtInst>(argument);
    if (conversion == 'f' && type->isDoubleTy() && extension && extension->getSrcTy()->isFloatTy())
      return extension->getOperand(0);
    if (conversion == 'f' && type->isDoubleTy() && llvm::isa<llvm::ConstantFP>(argument))
      return builder_.CreateFPTrunc(argument, builder_.getFloatTy());
    return argument;
  }

  // The allocator returns null when the buffer is full, and printf then returns -1.
  void write_record(llvm::ArrayRef<llvm::Value*> fields, const char* allocator) {
    uint64_t size = 0;
    for (const llvm::Value* field : fields)
      size += size_of(field);
    llvm::FunctionCallee allocate =
        module_.getOrInsertFunction(allocator, builder_.getPtrTy(buffer_space), builder_.getInt32Ty());
    llvm::Value* record = builder_.CreateCall(allocate, builder_.getInt32(size));
    llvm::Value* is_full = builder_.CreateIsNull(record);
    call_.replaceAllUsesWith(builder_.CreateSExt(is_full, call_.getType()));

    llvm::BasicBlock* before = call_.getParent();
    llvm::BasicBlock* after = before->splitBasicBlock(&call_);
    auto* fill = llvm::BasicBlock::Create(module_.getContext(), "", before->getParent(), after);
    before->getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(before);
    builder_.CreateCondBr(is_full, after, fill);
    builder_.SetInsertPoint(fill);
    uint64_t offset = 0;
    for (llvm::Value* field : fields) {
      llvm::Value* place = builder_.CreateConstInBoundsGEP1_64(builder_.getInt8Ty(), record, offset);
      builder_.CreateAlignedStore(as_words(field), place, record_alignment);
      offset += size_of(field);
    }
    builder_.CreateBr(after);
    call_.eraseFromParent();
  }

  llvm::Value* as_words(llvm::Value* field) const {
    const auto* text = llvm::dyn_cast<llvm::ConstantDataArray>(field);
    if (!text)
      return field;
    return llvm::ConstantDataVector::getRaw(text->getRawDataValues(), text->getNumElements() / 4,
                                            llvm::Type::getInt32Ty(module_.getContext()));
  }

  llvm::CallInst& call_;
  llvm::Module& module_;
  const llvm::DataLayout& layout_;
  llvm::IRBuilder<> builder_;
};

} // namespace

void bind_printf(llvm::Module& module, const char* allocator) {
  const llvm::Function* printf = module.getFunction("printf");
  if (!printf || !printf->isDeclaration() || module.getModuleFlag("openmp"))
    return;
  llvm::SmallVector<llvm::CallInst*> calls;
  for (llvm::Function& function : module)
    for (llvm::BasicBlock& block : function)
      for (llvm::Instruction& instruction : block)
        if (auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction))
          if (call->getCalledOperand() == printf && !call->isNoBuiltin() && call->arg_size() != 0 &&
              call->getType()->isIntegerTy(32))
            calls.push_back(call);
  for (llvm::CallInst* call : calls)
    CallBinder(*call).run(allocator);
}

} // namespace lanec::import
