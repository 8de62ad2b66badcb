#include "amdgpu/codegen/direct.h"

#include "support/error.h"

#include <bit>

namespace lanec::amdgpu {

namespace {

constexpr unsigned encoding_shift = std::countr_zero(unsigned{uses_sdwa});

struct Control {
  Opcode opcode;
  std::array<uint8_t, 5> source_sizes;
  uint8_t old_size : 4;
  uint8_t m0_size : 1;
  uint8_t encoding : 3;
};

} // namespace

mir::Instruction& emit_direct(mir::Builder& builder, Pseudo kind, const DirectInstruction& direct,
                              unsigned result_words, bool gives_condition) {
  Control control{direct.opcode,
                  {},
                  static_cast<uint8_t>(direct.old.size()),
                  static_cast<uint8_t>(direct.m0.size()),
                  static_cast<uint8_t>(direct.encoding >> encoding_shift)};
  llvm::SmallVector<mir::Operand, 64> sources;
  for (auto [source, size] : llvm::zip(direct.sources, control.source_sizes)) {
    llvm::append_range(sources, source);
    size = source.size();
  }
  llvm::append_range(sources, direct.old);
  llvm::append_range(sources, direct.m0);
  sources.append({mir::i64(direct.modifiers.word()), mir::i64(std::bit_cast<uint64_t>(control))});

  llvm::SmallVector<mir::Operand, 32> results;
  while (results.size() < result_words)
    results.push_back(builder.function.new_value(mir::Type::i32));
  if (gives_condition)
    results.push_back(builder.function.new_value(mir::Type::i1));
  mir::Instruction& instruction = builder.emit(op(kind), results, sources);
  instruction.immediate = direct.immediate;
  return instruction;
}

DirectInstruction read_direct(const mir::Instruction& instruction) {
  llvm::ArrayRef<mir::Operand> rest = array_of(instruction.sources());
  auto take = [&](size_t count) {
    if (count > rest.size())
      refuse("a direct instruction has too few sources", instruction.line);
    llvm::ArrayRef<mir::Operand> taken = rest.take_back(count);
    rest = rest.drop_back(count);
    return taken;
  };
  auto control = std::bit_cast<Control>(take(1)[0].bits);
  if (control.opcode >= Opcode::end_of_table)
    refuse("a direct instruction has no opcode", instruction.line);
  DirectInstruction direct{control.opcode, instruction.immediate, Modifiers::from_word(take(1)[0].bits),
                           static_cast<uint16_t>(control.encoding << encoding_shift)};
  direct.m0 = take(control.m0_size);
  direct.old = take(control.old_size);
  for (size_t index = direct.sources.size(); index-- != 0;)
    direct.sources[index] = take(control.source_sizes[index]);
  return direct;
}

} // namespace lanec::amdgpu
