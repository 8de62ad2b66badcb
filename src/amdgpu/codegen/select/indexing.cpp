// A row of VGPRs with a uniform index. frame/expand.cpp makes the instructions, once the row's registers are known.
#include "amdgpu/codegen/select/selector.h"

namespace lanec::amdgpu {

using mir::OperandList;

void Selector::select_indexing(Generic instruction) {
  bool writes = instruction.is(Op::write_element);
  OperandList row;
  append_words(row, instruction.sources().subspan(writes ? 2 : 1));
  // An index beyond the row makes the result poison, and must leave other registers alone.
  Value index = emitter_.scalar(Opcode::s_min_u32, {words(instruction.source(0)), mir::i32(row.size() - 1)}).result.low;
  OperandList sources;
  emitter_.append_tuple(sources, row, bank::vector);
  OperandList results;
  for (size_t lane = 0; lane < instruction.definition_count; ++lane) {
    results.push_back(emitter_.new_word(bank::vector));
    results[lane].flags |= lane != 0 ? Value::continues : 0;
    sources[lane].flags |= writes ? Value::tied : 0;
  }
  sources.push_back(index);
  if (writes)
    sources.push_back(emitter_.in_bank(words(instruction.source(1)), bank::vector).low);
  emitter_.builder.emit(op(writes ? Pseudo::write_indexed : Pseudo::read_indexed), results, sources);
  define(instruction.definitions(), results);
}

} // namespace lanec::amdgpu
