#include "amdgpu/codegen/convention.h"

#include "support/error.h"

namespace lanec::amdgpu {

ArgumentLayout lay_out_arguments(const Chip& chip, const mir::Signature& signature) {
  constexpr uint32_t most_stack_bytes = 1 << 16;
  constexpr mir::Register first_input = 4;
  constexpr mir::Register first_after_inputs = 16;
  mir::Register next_scalar = chip.has_architected_flat_scratch ? 0 : first_after_inputs;
  mir::Register next_vector = reg::vgpr(0).code;
  ArgumentLayout layout;
  auto pass_on_stack = [&](uint64_t size, llvm::Align alignment) {
    uint64_t offset = llvm::alignTo(layout.stack_size, std::max(alignment, llvm::Align(4)));
    if (offset + size > most_stack_bytes)
      refuse("a function's arguments take more than " + llvm::Twine(most_stack_bytes) + " bytes of stack");
    layout.passages.push_back({std::nullopt, static_cast<uint32_t>(offset)});
    layout.stack_size = offset + llvm::alignTo(std::max<uint64_t>(size, 4), 4);
  };

  for (const mir::Part& part : signature.parameters) {
    if (part.copy_size != 0) {
      pass_on_stack(part.copy_size, part.copy_alignment);
      continue;
    }
    for (unsigned word = 0; word < register_bits(part.type) / 32; ++word) {
      next_scalar = next_scalar == first_input ? first_after_inputs : next_scalar;
      if (part.in_register && next_scalar < return_address_register)
        layout.passages.push_back({next_scalar++});
      else if (next_vector < work_item_id_register)
        layout.passages.push_back({next_vector++});
      else
        pass_on_stack(4, llvm::Align(4));
    }
  }
  return layout;
}

llvm::SmallVector<Instruction, 8> argument_loads(const FunctionPlan& kernel) {
  constexpr Opcode loads[] = {Opcode::s_load_b32, Opcode::s_load_b64, Opcode::s_load_b128, Opcode::s_load_b256};
  llvm::SmallVector<Instruction, 8> code;
  for (unsigned word = 0; word < kernel.preloaded_words;) {
    unsigned target = kernel.first_preloaded_sgpr() + word;
    unsigned size = std::bit_floor(kernel.preloaded_words - word);
    while (target % std::min(size, 4U) != 0)
      size /= 2;
    code.push_back({.opcode = loads[std::countr_zero(size)],
                    .definitions = {reg::sgpr(target)},
                    .sources = {reg::sgpr(*kernel.input(Input::kernel_arguments))},
                    .immediate = static_cast<int32_t>(4 * word)});
    word += size;
  }
  code.push_back({.opcode = Opcode::s_waitcnt, .immediate = 0});
  return code;
}

} // namespace lanec::amdgpu
