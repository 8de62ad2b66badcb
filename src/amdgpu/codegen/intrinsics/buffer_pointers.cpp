// Accesses to address space 7, as raw buffer accesses. They keep their orderings, for the memory model.
#include "amdgpu/codegen/atomics.h"
#include "amdgpu/codegen/resource_access.h"
#include "mir/described_access.h"

#include <llvm/ADT/SmallString.h>

namespace lanec::amdgpu {

using mir::i32;
using mir::Op;
using mir::OperandList;
using Value = mir::Operand;

namespace {

// A buffer is global memory, so the same atomics are safe.
std::optional<Opcode> buffer_atomic_opcode(mir::Function& function, const mir::DescribedAccess& access) {
  mir::MemoryOperand global = access.memory;
  global.address_space = space::global;
  Value result = access.results.front();
  mir::Instruction atomic{.operand_data = &result,
                          .immediate = access.immediate,
                          .memory = function.memory_operands.add(global),
                          .operand_count = 1,
                          .definition_count = 1,
                          .opcode = access.opcode};
  std::optional<Opcode> opcode = atomic_opcode(function, atomic, true);
  if (!opcode)
    return std::nullopt;
  llvm::SmallString<32> name("buffer");
  name += info(*opcode).name.substr(std::string_view("global").size());
  opcode = find_opcode(name.str());
  return opcode && has_opcode(subtarget_of(function).chip, *opcode) ? opcode : std::nullopt;
}

void append_words(mir::Builder& builder, OperandList& words, const Value& operand) {
  if (operand.width() == 64)
    words.append({builder.low(operand), builder.high(operand)});
  else
    words.push_back(operand);
}

} // namespace

bool Subtarget::import_described_access(mir::Builder& builder, const mir::DescribedAccess& access) const {
  if (access.memory.address_space != space::buffer_pointer)
    return false;
  bool is_update = access.opcode == Op::atomic || access.opcode == Op::compare_exchange;
  std::optional<Opcode> update = is_update ? buffer_atomic_opcode(builder.function, access) : std::nullopt;
  if (is_update && !update)
    return false;

  OperandList sources{access.offset, control_operand(BufferControl()), i32(0), i32(0)};
  llvm::append_range(sources, access.descriptor);
  // The hardware takes the new value before the expected one.
  for (size_t index = 0; index < access.data.size(); ++index)
    append_words(builder, sources, access.data[is_update ? access.data.size() - 1 - index : index]);
  OperandList words;
  for (const Value& result : access.results)
    for (unsigned count = result.width() / 32; count != 0; --count)
      words.push_back(builder.function.new_value(mir::Type::i32));

  mir::MemoryOperand memory = access.memory;
  memory.address_space = space::buffer_resource;
  Pseudo opcode = is_update ? Pseudo::buffer_atomic : words.empty() ? Pseudo::buffer_store : Pseudo::buffer_load;
  builder.emit(op(opcode), words, sources, memory).immediate = update ? static_cast<int32_t>(*update) : 0;
  llvm::ArrayRef<Value> rest = words;
  for (const Value& result : access.results) {
    builder.emit(result.width() == 64 ? Op::join : Op::copy, result, rest.take_front(result.width() / 32));
    rest = rest.drop_front(result.width() / 32);
  }
  return true;
}

} // namespace lanec::amdgpu
