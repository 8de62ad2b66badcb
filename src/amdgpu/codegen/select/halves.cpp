// Accesses to halves of registers. A half that is loaded only to be packed goes straight into its place, which saves an
// instruction and a register, and one is stored from where it is.
#include "amdgpu/codegen/select/selector.h"

#include "amdgpu/codegen/final/machine_code.h"
#include "amdgpu/codegen/passes.h"
#include "analysis/users.h"

namespace lanec::amdgpu {

using Value = mir::Operand;
using enum Opcode;

namespace {

struct HalfLoads {
  Opcode whole;
  Opcode low;
  Opcode high;
};

constexpr HalfLoads half_loads[] = {
    {ds_load_u16, ds_load_u16_d16, ds_load_u16_d16_hi},
    {global_load_u16, global_load_d16_b16, global_load_d16_hi_b16},
    {buffer_load_u16, buffer_load_d16_b16, buffer_load_d16_hi_b16},
};

constexpr std::pair<Opcode, Opcode> half_stores[] = {
    {ds_store_b16, ds_store_b16_d16_hi},         {global_store_b16, global_store_d16_hi_b16},
    {buffer_store_b16, buffer_store_d16_hi_b16}, {ds_store_b8, ds_store_b8_d16_hi},
    {global_store_b8, global_store_d16_hi_b8},   {buffer_store_b8, buffer_store_d16_hi_b8},
};

void fold_into_store(mir::Function& function, mir::Instruction& store) {
  const auto* row = llvm::find_if(half_stores, [&](const auto& other) { return is(store, other.first); });
  if (row == std::end(half_stores))
    return;
  Value& data = store.sources().back();
  auto is_from_vgpr = [&](Opcode opcode, uint64_t constant) {
    const mir::Instruction* maker = function.match(data, op(opcode));
    return maker && maker->modifiers == 0 && maker->flags == 0 && maker->source(0).is_constant(constant) &&
           maker->source(1).is_value() && maker->source(1).bank == bank::vector && maker->result().bank == bank::vector;
  };
  if (is_from_vgpr(v_and_b32, UINT16_MAX))
    data.bits = function.definition_of(data)->source(1).bits;
  if (is_from_vgpr(v_lshrrev_b32, 16)) {
    data.bits = function.definition_of(data)->source(1).bits;
    function.set_opcode(store, op(row->second));
  }
}

class HalfFolder {
public:
  explicit HalfFolder(mir::Function& function)
      : function_(function), uses_(analysis::count_uses(function)), loaded_at_(function.values.size()) {}

  void fold_in(const mir::Block& block) {
    block_start_ = ++position_;
    for (mir::InstructionId id : block.instructions) {
      mir::Instruction& instruction = function_[id];
      ++position_;
      if (instruction.has(mir::writes_memory))
        fold_into_store(function_, instruction);
      else if (loads_of(instruction))
        loaded_at_[instruction.result().value()] = position_;
      else if (is(instruction, v_lshl_or_b32) && instruction.source(1).is_constant(16))
        fold(id, instruction.source(2), instruction.source(0));
    }
  }

private:
  static const HalfLoads* loads_of(const mir::Instruction& instruction) {
    const HalfLoads* row =
        llvm::find_if(half_loads, [&](const HalfLoads& other) { return is(instruction, other.whole); });
    return row != std::end(half_loads) && instruction.result().bank == bank::vector ? row : nullptr;
  }

  bool is_only_for_pack(const Value& half) const {
    return half.is_value() && loaded_at_[half.value()] > block_start_ && uses_[half.value()] == 1;
  }

  // Both loads stay where they are. The later one keeps the other's half, and takes over the result of the pack.
  void fold(mir::InstructionId pack, Value low, Value high) {
    // With ECC on its registers, a chip clears the other half.
    if (subtarget_of(function_).chip.supports_sramecc || !is_only_for_pack(low) || !is_only_for_pack(high))
      return;
    bool low_is_first = loaded_at_[low.value()] < loaded_at_[high.value()];
    mir::InstructionId second = function_.values[(low_is_first ? high : low).value()].definition;
    if (!low_is_first)
      keep_other_half(function_.values[high.value()].definition, high, &HalfLoads::high,
                      Value::undefined(mir::Type::i32));
    Value result = function_[pack].result();
    function_.set_operands(pack, low_is_first ? high : low, mir::i32(0));
    function_.set_opcode(function_[pack], mir::Op::copy);
    keep_other_half(second, result, low_is_first ? &HalfLoads::high : &HalfLoads::low, low_is_first ? low : high);
  }

  void keep_other_half(mir::InstructionId load, Value result, Opcode HalfLoads::* half, Value other) {
    mir::OperandList sources(array_of(function_[load].sources()));
    other.bank = bank::vector;
    sources.push_back(other.with(Value::tied).with(Value::implicit));
    function_.set_opcode(function_[load], op(loads_of(function_[load])->*half));
    function_.set_operands(load, result, sources);
  }

  mir::Function& function_;
  Table<mir::ValueId, uint32_t> uses_;
  Table<mir::ValueId, uint32_t> loaded_at_;
  uint32_t position_ = 0;
  uint32_t block_start_ = 0;
};

} // namespace

void fold_halves(mir::Function& function) {
  if (llvm::none_of(function.memory_operands, [](const mir::MemoryOperand& memory) { return memory.size - 1 < 2; }))
    return;
  HalfFolder folder(function);
  for (const mir::Block& block : function.blocks)
    folder.fold_in(block);
  sweep_unused(function);
}

} // namespace lanec::amdgpu
