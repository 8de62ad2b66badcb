// The wait states after an MFMA instruction: "Dependency Resolution" in the manuals of CDNA 1 to 4.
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

// The f8f6f4 instructions take twice as long if either factor has eight bits.
bool has_slow_format(const mir::Instruction& instruction) {
  MatrixControls controls = MatrixControls::unpack(instruction.immediate);
  return row_of(instruction).sources[0].type == OperandType::variable && std::min(controls.cbsz, controls.blgp) < 2;
}

Timing timing_of(const Chip& chip, const mir::Instruction& instruction) {
  Shape shape = shapes[static_cast<unsigned>(machine_opcode(instruction))];
  bool is_cdna4 = chip.has(Extension::cdna4);
  if (shape.unit == Unit::double_ && shape.side == 4)
    return {shape.unit, 4, 4, 4, 6, 9, 0};
  if (shape.unit == Unit::double_)
    return is_cdna4 ? Timing{shape.unit, 16, 0, 17, 19, 18, 0} : Timing{shape.unit, 8, 0, 9, 11, 18, 0};
  unsigned passes = shape.side / 2;
  if (!row_for(chip, has_separate_units))
    return {Unit::narrow, passes, 0, passes, passes + 3, passes + 3, passes - 1};
  unsigned same = passes == 2 ? 2 : 0;
  if (shape.unit == Unit::single)
    return {shape.unit, passes, same, passes, passes + 2, passes + 2, 0};
  bool is_one_block = instruction.result().units * 64 == shape.side * shape.side;
  passes /= is_one_block && !has_slow_format(instruction) ? 2 : 1;
  unsigned result = passes + (is_cdna4 && passes > 2 ? 4 : 3);
  return {shape.unit, passes, same, passes + (is_cdna4 ? 2 : 1), result, result, passes - 1};
}

// A sparse instruction has an index before its accumulator.
size_t accumulator_index(const mir::Instruction& instruction) {
  return row_of(instruction).has(flag::tied) ? 3 : 2;
}

unsigned between_matrices(const Chip& chip, const mir::Instruction& first, const mir::Instruction& second) {
  Timing earlier = timing_of(chip, first);
  Timing later = timing_of(chip, second);
  const mir::Operand& accumulator = second.source(accumulator_index(second));
  for (const mir::Operand& source : second.sources())
    if (&source != &accumulator && overlap(source, first.result()))
      return earlier.result;
  if (!overlap(accumulator, first.result()))
    return 0;
  if (accumulator.same_as(first.result()) && earlier.passes == later.passes && earlier.unit == later.unit)
    return earlier.same_accumulator;
  if (earlier.unit == Unit::double_)
    return later.unit == Unit::narrow ? 0 : earlier.other_accumulator;
  return earlier.other_accumulator + (later.unit == Unit::double_ && !row_for(chip, has_separate_units) ? 1 : 0);
}

// On CDNA 1 only another MFMA, or a move, can reach the result.
unsigned with_separate_file(const mir::Instruction& first, const mir::Instruction& second) {
  int passes = shapes[static_cast<unsigned>(machine_opcode(first))].side / 2;
  const mir::Operand& result = first.result();
  if (row_of(second).has(flag::matrix)) {
    if (any_overlaps(second.sources().first(2), result))
      return 4;
    return overlap(second.source(2), result) && !second.source(2).same_as(result) ? 2 : 0;
  }
  if (any_overlaps(second.sources(), result))
    return passes + 2;
  if (any_overlaps(second.definitions(), result))
    return passes - 1;
  return any_overlaps(second.definitions(), first.source(2)) ? std::max(passes - 3, 0) : 0;
}

} // namespace

unsigned wait_states_after_matrix(const Chip& chip, const mir::Instruction& first, const mir::Instruction& second) {
  if (chip.has_separate_agpr_file())
    return with_separate_file(first, second);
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
