// The wait states after an MFMA instruction: table 26 of the CDNA 2 manual and table 37 of the CDNA 3 manual.
#include "amdgpu/codegen/final/wait_state_rules.h"

namespace lanec::amdgpu {
namespace {

// What the manuals call XDL, SGEMM and DGEMM, by the type of the factors.
enum class Unit : uint8_t { narrow, single, double_ };

struct Shape {
  Unit unit = Unit::narrow;
  uint8_t side = 0; // of the result, which is square
};

constexpr Shape shape_named(std::string_view name) {
  if (!name.starts_with("v_mfma") && !name.starts_with("v_smfmac"))
    return {};
  uint8_t side = name.find("_32x32") != name.npos ? 32 : name.find("_16x16") != name.npos ? 16 : 4;
  return {name.ends_with("_f64") ? Unit::double_ : name.ends_with("_f32") ? Unit::single : Unit::narrow, side};
}

constexpr Shape shapes[opcode_count] = {
#define ROW(name, ...) shape_named(#name),
#include "amdgpu/isa/table/all.def"
#undef ROW
};

// CDNA 3 gives f32 a unit of its own, and halves the time of the narrow types' single blocks.
constexpr bool has_separate_units[family_count] = {false, false, true};

struct Timing {
  Unit unit;
  unsigned passes;
  unsigned same_accumulator;   // until the next MFMA can accumulate onto exactly this result
  unsigned other_accumulator;  // or onto registers that overlap it
  unsigned result;             // until anything else can read or write the result
  unsigned stored_result;      // until a memory instruction can read it
  unsigned accumulator_in_use; // until the accumulator's registers can be written
};

Timing timing_of(const Chip& chip, const mir::Instruction& instruction) {
  Shape shape = shapes[static_cast<unsigned>(machine_opcode(instruction))];
  if (shape.unit == Unit::double_)
    return shape.side == 4 ? Timing{shape.unit, 4, 4, 4, 6, 9, 0} : Timing{shape.unit, 8, 0, 9, 11, 18, 0};
  unsigned passes = shape.side / 2;
  if (!row_for(chip, has_separate_units))
    return {Unit::narrow, passes, 0, passes, passes + 3, passes + 3, passes - 1};
  unsigned same = passes == 2 ? 2 : 0;
  if (shape.unit == Unit::single)
    return {shape.unit, passes, same, passes, passes + 2, passes + 2, 0};
  bool is_one_block = instruction.result().units * 64 == shape.side * shape.side;
  passes /= is_one_block ? 2 : 1;
  return {shape.unit, passes, same, passes + 1, passes + 3, passes + 3, passes - 1};
}

// A sparse instruction has an index before its accumulator.
size_t accumulator_index(const mir::Instruction& instruction) {
  return row_of(instruction).source_count - 1;
}

unsigned between_matrices(const Chip& chip, const mir::Instruction& first, const mir::Instruction& second) {
  Timing earlier = timing_of(chip, first);
  Timing later = timing_of(chip, second);
  const mir::Operand& accumulator = second.source(accumulator_index(second));
  if (any_overlaps(second.sources().first(accumulator_index(second)), first.result()))
    return earlier.result;
  if (!overlap(accumulator, first.result()))
    return 0;
  if (accumulator.same_as(first.result()) && earlier.passes == later.passes && earlier.unit == later.unit)
    return earlier.same_accumulator;
  if (earlier.unit == Unit::double_)
    return later.unit == Unit::narrow ? 0 : earlier.other_accumulator;
  return earlier.other_accumulator + (later.unit == Unit::double_ && !row_for(chip, has_separate_units) ? 1 : 0);
}

} // namespace

unsigned wait_states_after_matrix(const Chip& chip, const mir::Instruction& first, const mir::Instruction& second) {
  if (row_of(second).has(flag::matrix))
    return between_matrices(chip, first, second);
  Timing timing = timing_of(chip, first);
  if (!is_vector_alu(row_of(second).format) && any_overlaps(second.sources(), first.result()))
    return timing.stored_result;
  if (any_overlaps(second.operands(), first.result()))
    return timing.result;
  return any_overlaps(written_operands(second), first.source(accumulator_index(first))) ? timing.accumulator_in_use : 0;
}

} // namespace lanec::amdgpu
