// Call-frame optimization. Selection stores a call's arguments from the top down, so each store can become a push
// where it stands: nothing moves past anything. The frame pass follows the stack pointer, for slots and for the CFI.
#include "cpu/x86/x86.h"

#include "mir/module.h"

namespace lanec::cpu::x86 {
namespace {

using Stores = llvm::SmallVector<InstructionId, 8>;

// Whether the stores are of integer registers and constants, and fill the call's whole area a word at a time.
bool can_push(const Function& function, const Stores& stores, uint32_t bytes) {
  unsigned word = x86_of(function).word_bytes();
  if (stores.empty() || stores.size() * word != bytes)
    return false;
  for (InstructionId id : stores) {
    const Instruction& store = function[id];
    bytes -= word;
    if ((!store.is(op(Opcode::store32)) && !store.is(op(Opcode::store64))) ||
        function.slots[store.source(1).slot()].offset != static_cast<int32_t>(bytes))
      return false;
  }
  return true;
}

// In bytes of code. Moving the stack pointer takes three.
bool is_worth_pushing(const Function& function, const Stores& stores, uint32_t padding) {
  unsigned saving = 0;
  for (InstructionId id : stores)
    saving += function[id].source(0).is_constant() ? 6 : 3;
  return saving >= (padding != 0 ? 6 : 3);
}

// Returns how far the stack pointer has moved at the call.
uint32_t convert(Function& function, std::vector<InstructionId>& code, const Stores& stores, Instruction& call) {
  uint32_t bytes = call.modifiers >> argument_bytes_shift;
  uint32_t padding = llvm::offsetToAlignment(bytes, llvm::Align(x86_of(function).stack_alignment));
  if (!can_push(function, stores, bytes) || !is_worth_pushing(function, stores, padding))
    return 0;
  for (InstructionId id : stores) {
    Instruction& store = function[id];
    function.set_opcode(store, op(Opcode::push));
    store.operand_count = 1;
    store.memory = {};
  }
  if (padding != 0)
    code.insert(std::find(code.rbegin(), code.rend(), stores[0]).base() - 1,
                function.create(op(Opcode::lower_stack), {}, i32(padding)));
  call.modifiers = 0;
  return bytes + padding;
}

} // namespace

void push_arguments(Function& function) {
  // A collector's table has one size of the frame for all calls.
  if (!function.module->symbols[function.symbol].collector.empty())
    return;
  Builder builder(function);
  for (BlockId block : function.block_ids()) {
    Stores stores;
    uint32_t pushed = 0;
    for (InstructionId id : builder.rebuild(block)) {
      Instruction& instruction = function[id];
      builder.append(id);
      if ((instruction.modifiers & passes_argument) != 0) {
        stores.push_back(id);
      } else if (instruction.has(calls)) {
        pushed = convert(function, function[block].instructions, std::exchange(stores, {}), instruction);
        if (pushed != 0 && instruction.is(op(Opcode::call)))
          builder.emit(op(Opcode::raise_stack), {}, i32(std::exchange(pushed, 0)));
      } else if (instruction.is(op(Opcode::lower_stack)) && pushed != 0) {
        // It made up for the word that the callee pops.
        function.set_opcode(instruction, op(Opcode::raise_stack));
        instruction.source(0) = i32(std::exchange(pushed, 0) - 4);
      }
    }
  }
}

} // namespace lanec::cpu::x86
