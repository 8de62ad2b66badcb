// A lane function with its operands and modifiers: one vector instruction, or half of a packed or dual one.
#pragma once

#include "amdgpu/isa/instruction.h"
#include "amdgpu/sim/alu/lane_function.h"
#include "amdgpu/sim/step.h"

namespace lanec::amdgpu::sim {

// Some bits of a dword.
struct BitField {
  uint8_t shift = 0;
  uint8_t width = 32;
};

struct OperationSource {
  bool is_vector = false;
  bool is_modified = false; // any of the members after `scalar` applies
  uint16_t row = 0;
  ScalarSource scalar;
  BitField field;
  bool sign_extends = false;
  bool widens_half = false; // an f16 source of a mixed-precision instruction
  bool takes_absolute = false;
  bool negates = false;
};

struct OperationResult {
  std::optional<uint16_t> row;
  std::optional<ScalarDestination> scalar; // instead of a row
  BitField field;
  SdwaUnused rest = SdwaUnused::pad;
};

// How DPP moves the first source between lanes.
struct LaneShuffle {
  static constexpr uint8_t no_lane = 0xff;

  std::array<uint8_t, max_lanes> source_lane{};
  LaneMask enabled = ~LaneMask(0);
  bool reads_zero = false; // a lane with no source is written all the same
  bool fetches_inactive = false;
};

LaneShuffle make_shuffle(const Instruction& instruction, unsigned lanes);

struct Operation {
  LaneFunction function;
  std::array<OperationSource, max_lane_sources> sources;
  OperationResult result;
  llvm::SmallVector<ScalarDestination, 2> flag_results;
  std::optional<LaneShuffle> shuffle;
  bool is_scalar = false; // it runs once, whatever EXEC holds
  bool clamps = false;
  uint8_t output_modifier = 0;
  uint8_t rounding_width = 32; // picks the rounding mode's field
  bool has_floats = false;
  bool has_ieee_mode = true;
};

// With two operations, both read their sources before either writes.
StepPointer make_operation_step(const Operation& operation);
StepPointer make_operation_step(const Operation& first, const Operation& second);
// The same for the halves of a packed instruction.
StepPointer make_packed_step(const Translation& from, const Operation& low, const Operation& high);

} // namespace lanec::amdgpu::sim
