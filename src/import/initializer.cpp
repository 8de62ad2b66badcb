// Turns the constants that initialize variables into bytes and addresses.
#include "import/initializer.h"

#include "support/error.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DataLayout.h>
#include <llvm/IR/GlobalValue.h>
#include <llvm/IR/Operator.h>
#include <llvm/Support/MathExtras.h>

namespace lanec::import {
namespace {

constexpr uint64_t largest_variable = uint64_t{1} << 46;
constexpr uint64_t largest_initialized_variable = uint64_t{1} << 30;
constexpr unsigned largest_expression = 256;

[[noreturn]] void refuse_constant(const llvm::Twine& what) {
  refuse(what + " is not supported in an initializer");
}

class Evaluator {
public:
  explicit Evaluator(const ConstantContext& context) : context_(context) {}

  ConstantAddress evaluate(const llvm::Constant& constant) {
    if (const auto* global = llvm::dyn_cast<llvm::GlobalValue>(&constant))
      return {symbol_of(*global, context_.symbols)};
    if (!constant.getType()->isIntOrPtrTy() || width_of(constant) > 64)
      refuse_constant("an expression that is no integer or pointer of up to 64 bits");
    if (constant.isNullValue() || llvm::isa<llvm::UndefValue>(constant))
      return {};
    if (const auto* number = llvm::dyn_cast<llvm::ConstantInt>(&constant))
      return {{}, number->getZExtValue()};
    const auto* expression = llvm::dyn_cast<llvm::ConstantExpr>(&constant);
    if (!expression)
      refuse_constant("the address of a label or of a stub");
    // Operands may be shared, so steps are counted rather than levels.
    if (++steps_ > largest_expression)
      refuse_constant("an expression of more than " + llvm::Twine(largest_expression) + " operations");
    ConstantAddress result = evaluate_operation(*expression);
    if (!result.symbol)
      result.offset &= llvm::maskTrailingOnes<uint64_t>(width_of(constant));
    return result;
  }

private:
  ConstantAddress evaluate_operation(const llvm::ConstantExpr& expression) {
    ConstantAddress first = evaluate(*expression.getOperand(0));
    switch (expression.getOpcode()) {
    case llvm::Instruction::GetElementPtr: return {first.symbol, first.offset + offset_of(expression)};
    case llvm::Instruction::AddrSpaceCast: return cast_space(expression, first);
    case llvm::Instruction::BitCast:
    case llvm::Instruction::IntToPtr:
    case llvm::Instruction::PtrToAddr:
    case llvm::Instruction::PtrToInt:
    case llvm::Instruction::Trunc:
      if (first.symbol && width_of(expression) != width_of(*expression.getOperand(0)))
        refuse_constant("an address that is cast to another width");
      return first;
    case llvm::Instruction::Add: {
      ConstantAddress second = evaluate(*expression.getOperand(1));
      if (first.symbol && second.symbol)
        refuse_constant("the sum of two addresses");
      return {first.symbol ? first.symbol : second.symbol, first.offset + second.offset};
    }
    case llvm::Instruction::Sub: {
      ConstantAddress second = evaluate(*expression.getOperand(1));
      if (second.symbol && second.symbol != first.symbol)
        refuse_constant("the distance between two symbols");
      return {second.symbol ? mir::SymbolId() : first.symbol, first.offset - second.offset};
    }
    default: refuse_constant(llvm::Twine("'") + expression.getOpcodeName() + "'");
    }
  }

  uint64_t offset_of(const llvm::ConstantExpr& expression) const {
    llvm::APInt offset(context_.layout.getIndexTypeSizeInBits(expression.getType()), 0);
    if (!llvm::cast<llvm::GEPOperator>(expression).accumulateConstantOffset(context_.layout, offset))
      refuse_constant("an index that depends on an address");
    return offset.getSExtValue();
  }

  ConstantAddress cast_space(const llvm::ConstantExpr& cast, ConstantAddress source) const {
    const llvm::Constant& operand = *cast.getOperand(0);
    if (!source.symbol && source.offset == null_of(operand))
      return {{}, null_of(cast)};
    if (width_of(cast) != width_of(operand))
      refuse_constant("a cast of an address from address space " +
                      llvm::Twine(operand.getType()->getPointerAddressSpace()) + " to " +
                      llvm::Twine(cast.getType()->getPointerAddressSpace()));
    return source;
  }

  uint64_t null_of(const llvm::Constant& pointer) const {
    unsigned space = pointer.getType()->getPointerAddressSpace();
    bool is_all_ones = space < 32 && (context_.spaces_with_all_ones_null >> space & 1) != 0;
    return is_all_ones ? llvm::maskTrailingOnes<uint64_t>(width_of(pointer)) : 0;
  }

  unsigned width_of(const llvm::Constant& constant) const {
    return context_.layout.getTypeSizeInBits(constant.getType()).getFixedValue();
  }

  const ConstantContext& context_;
  unsigned steps_ = 0;
};

class InitializerBuilder {
public:
  explicit InitializerBuilder(const ConstantContext& context) : context_(context), layout_(context.layout) {}

  mir::Initializer run(const llvm::Constant& whole) {
    result_.is_undefined = llvm::isa<llvm::UndefValue>(whole);
    if (!result_.is_undefined && !whole.isNullValue() &&
        layout_.getTypeAllocSize(whole.getType()) > largest_initialized_variable)
      refuse("a variable of more than 1 GiB must be all zeros");
    pending_.push_back({&whole, 0});
    while (!pending_.empty()) {
      auto [constant, offset] = pending_.pop_back_val();
      place(*constant, offset);
    }
    return std::move(result_);
  }

private:
  void place(const llvm::Constant& constant, uint64_t offset) {
    if (constant.isNullValue() || llvm::isa<llvm::UndefValue>(constant))
      return;
    if (const auto* data = llvm::dyn_cast<llvm::ConstantDataSequential>(&constant))
      place_data(*data, offset);
    else if (constant.getType()->isVectorTy())
      place_vector(constant, offset);
    else if (llvm::isa<llvm::ConstantAggregate>(constant))
      queue_members(constant, offset);
    else if (llvm::isa<llvm::ConstantInt, llvm::ConstantFP>(constant))
      place_bits(bits_of(constant), offset);
    else
      place_address(constant, offset);
  }

  // The last member is queued first, so that addresses are found in order.
  void queue_members(const llvm::Constant& aggregate, uint64_t offset) {
    auto* structure = llvm::dyn_cast<llvm::StructType>(aggregate.getType());
    for (unsigned index = aggregate.getNumOperands(); index-- != 0;) {
      const auto* member = llvm::cast<llvm::Constant>(aggregate.getOperand(index));
      uint64_t position = structure ? layout_.getStructLayout(structure)->getElementOffset(index)
                                    : index * layout_.getTypeAllocSize(member->getType());
      pending_.push_back({member, offset + position});
    }
  }

  void place_data(const llvm::ConstantDataSequential& data, uint64_t offset) {
    llvm::StringRef bytes = data.getRawDataValues();
    uint8_t* destination = reserve(offset, bytes.size());
    llvm::copy(bytes, destination);
    if (layout_.isLittleEndian() == llvm::sys::IsLittleEndianHost)
      return;
    for (size_t start = 0, step = data.getElementByteSize(); start < bytes.size(); start += step)
      std::reverse(destination + start, destination + start + step);
  }

  // The elements of a vector follow each other bit by bit, without padding.
  void place_vector(const llvm::Constant& vector, uint64_t offset) {
    auto* type = llvm::cast<llvm::FixedVectorType>(vector.getType());
    unsigned count = type->getNumElements();
    uint64_t width = layout_.getTypeSizeInBits(type->getElementType());
    if (width % 8 == 0) {
      for (unsigned index = count; index-- != 0;)
        pending_.push_back({&element_of(vector, index), offset + index * width / 8});
      return;
    }
    llvm::APInt bits(count * width, 0);
    for (unsigned index = 0; index < count; ++index)
      if (const llvm::Constant& element = element_of(vector, index); !llvm::isa<llvm::UndefValue>(element))
        bits.insertBits(bits_of(element), (layout_.isLittleEndian() ? index : count - 1 - index) * width);
    place_bits(bits, offset);
  }

  static const llvm::Constant& element_of(const llvm::Constant& vector, unsigned index) {
    const llvm::Constant* element = vector.getAggregateElement(index);
    if (!element)
      refuse_constant("an expression on vectors");
    return *element;
  }

  static llvm::APInt bits_of(const llvm::Constant& number) {
    if (const auto* real = llvm::dyn_cast<llvm::ConstantFP>(&number))
      return real->getValueAPF().bitcastToAPInt();
    if (const auto* integer = llvm::dyn_cast<llvm::ConstantInt>(&number))
      return integer->getValue();
    refuse_constant("an address that doesn't fill whole bytes");
  }

  // Position-independent tables hold the distance of each entry's target from the table, cut to 32 bits.
  bool place_distance(const llvm::Constant& constant, uint64_t offset) {
    const auto* difference = llvm::dyn_cast<llvm::ConstantExpr>(&constant);
    if (difference && difference->getOpcode() == llvm::Instruction::Trunc)
      difference = llvm::dyn_cast<llvm::ConstantExpr>(difference->getOperand(0));
    if (!difference || difference->getOpcode() != llvm::Instruction::Sub)
      return false;
    ConstantAddress target = Evaluator(context_).evaluate(*difference->getOperand(0));
    ConstantAddress origin = Evaluator(context_).evaluate(*difference->getOperand(1));
    if (!target.symbol || !origin.symbol || target.symbol == origin.symbol)
      return false;
    result_.addresses.push_back({offset, static_cast<int64_t>(target.offset - origin.offset), target.symbol,
                                 static_cast<uint8_t>(layout_.getTypeStoreSize(constant.getType())), origin.symbol});
    return true;
  }

  void place_address(const llvm::Constant& constant, uint64_t offset) {
    if (context_.has_distances && place_distance(constant, offset))
      return;
    ConstantAddress address = Evaluator(context_).evaluate(constant);
    auto size = static_cast<uint8_t>(layout_.getTypeStoreSize(constant.getType()));
    if (address.symbol)
      result_.addresses.push_back({offset, static_cast<int64_t>(address.offset), address.symbol, size});
    else if (address.offset != 0)
      place_bits(llvm::APInt(size * 8, address.offset), offset);
  }

  void place_bits(const llvm::APInt& bits, uint64_t offset) {
    unsigned size = llvm::divideCeil(bits.getBitWidth(), 8);
    uint8_t* destination = reserve(offset, size);
    for (unsigned index = 0; index < size; ++index)
      destination[layout_.isLittleEndian() ? index : size - 1 - index] =
          bits.extractBitsAsZExtValue(std::min(8U, bits.getBitWidth() - index * 8), index * 8);
  }

  uint8_t* reserve(uint64_t offset, uint64_t size) {
    if (result_.bytes.size() < offset + size)
      result_.bytes.resize(offset + size);
    return &result_.bytes[offset];
  }

  const ConstantContext& context_;
  const llvm::DataLayout& layout_;
  llvm::SmallVector<std::pair<const llvm::Constant*, uint64_t>> pending_;
  mir::Initializer result_;
};

} // namespace

mir::SymbolId symbol_of(const llvm::GlobalValue& value, const SymbolMap& symbols) {
  mir::SymbolId id = symbols.lookup(&value);
  if (!id)
    refuse("'" + value.getName() + "' has no address");
  return id;
}

uint64_t checked_size(llvm::Type* type, const llvm::DataLayout& layout) {
  if (type->isScalableTy())
    refuse("scalable vectors are not supported");
  // LLVM's sizes wrap around, so each aggregate is checked, with the number of times that it is repeated.
  llvm::SmallVector<std::pair<llvm::Type*, uint64_t>> pending{{type, 1}};
  llvm::SmallDenseSet<std::pair<llvm::Type*, uint64_t>, 8> seen;
  while (!pending.empty()) {
    auto [part, copies] = pending.pop_back_val();
    if (llvm::SaturatingMultiply<uint64_t>(copies, layout.getTypeAllocSize(part)) > largest_variable)
      refuse("its type is larger than the limit of 64 TiB");
    if (part->isArrayTy())
      copies = llvm::SaturatingMultiply(copies, part->getArrayNumElements());
    if (part->isAggregateType())
      for (llvm::Type* member : part->subtypes())
        if (seen.insert({member, copies}).second)
          pending.push_back({member, copies});
  }
  return layout.getTypeAllocSize(type);
}

ConstantAddress evaluate_address(const llvm::Constant& constant, const ConstantContext& context) {
  return Evaluator(context).evaluate(constant);
}

mir::Initializer import_initializer(const llvm::Constant& constant, const ConstantContext& context) {
  return InitializerBuilder(context).run(constant);
}

} // namespace lanec::import
