// A function's code, decoded, with the registers that each instruction touches and the ways that control can go.
#pragma once

#include "amdgpu/check/binary.h"
#include "amdgpu/isa/instruction.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>

#include <optional>
#include <vector>

namespace lanec::amdgpu::check {

// A run of registers that an instruction reads or writes.
struct Access {
  static constexpr uint8_t implied = 0xff;

  Operand first;
  uint8_t count = 1;
  uint8_t place = implied; // among the sources or the definitions

  unsigned begin() const { return first.code; }
  unsigned end() const { return first.code + count; }
  bool is_scalar() const { return first.is_scalar_register(); }
  bool is_vector() const { return first.is_vector_register(); }
  bool contains(Operand other) const { return begin() <= other.code && other.code < end(); }
  bool overlaps(Access other) const { return begin() < other.end() && other.begin() < end(); }
  bool coincides(Access other) const { return first == other.first && count == other.count; }
};

inline constexpr Access exec_mask{reg::exec, 2};
inline constexpr Access vcc_mask{reg::vcc, 2};

// `vector_memory` is buffers, images, global and scratch; a `flat` access may go there or to LDS.
enum class Unit : uint8_t { unknown, scalar_alu, scalar_memory, vector_alu, lds, vector_memory, flat };

// How an instruction leaves its function.
enum class Transfer : uint8_t { none, call, tail_call, return_to_caller };

// One instruction, or one VOPD pair.
struct Step {
  static constexpr uint32_t nowhere = UINT32_MAX;

  Instruction instruction;
  std::optional<Instruction> second;
  uint32_t offset = 0;
  uint8_t size = 4;
  Unit unit = Unit::unknown;
  Transfer transfer = Transfer::none;
  bool falls_through = false;
  bool is_reachable = false;
  bool is_target = false;    // of a branch, or an entry
  uint32_t target = nowhere; // the step that it may branch to
  llvm::SmallVector<Access, 6> sources;
  llvm::SmallVector<Access, 2> results;

  // The step that falls through to this one, if one does.
  const Step* previous() const { return offset != 0 && this[-1].falls_through ? this - 1 : nullptr; }

  Opcode opcode() const { return instruction.opcode; }
  const OpcodeInfo& row() const { return info(instruction.opcode); }
  bool has(OpcodeFlags any) const { return row().has(any); }
  template <typename... Opcodes>
  bool is(Opcodes... opcodes) const {
    return unit != Unit::unknown && ((instruction.opcode == opcodes) || ...);
  }

  bool is_salu() const { return unit == Unit::scalar_alu; }
  bool is_valu() const { return unit == Unit::vector_alu; }
  bool is_vmem() const { return unit == Unit::vector_memory || unit == Unit::flat; }
  bool is_vmem_or_lds() const { return is_vmem() || unit == Unit::lds; }
  bool samples() const {
    return row().format == Format::mimg && (row().sources[2].exists() || is(Opcode::image_msaa_load));
  }
  bool loads_into_lds() const { return has(flag::to_lds) || instruction.modifiers.lds; }

  bool reads(Access registers) const {
    return llvm::any_of(sources, [&](Access source) { return source.overlaps(registers); });
  }
  bool writes(Access registers) const {
    return llvm::any_of(results, [&](Access result) { return result.overlaps(registers); });
  }
  std::optional<Access> source(unsigned place) const {
    const Access* found = llvm::find_if(sources, [&](Access source) { return source.place == place; });
    return found == sources.end() ? std::nullopt : std::optional(*found);
  }
};

struct Routine {
  const Binary& binary;
  const Function& function;
  const Chip& chip;
  unsigned wave_size;
  std::vector<Step> steps;
  llvm::SmallVector<uint32_t, 2> entries; // a kernel with preloaded arguments has two
  std::vector<unsigned> callees;          // in Binary::functions, as far as the code tells

  bool is_kernel() const { return function.kernel != nullptr; }
};

class Report;

// Reports the branches that lead astray, and the words on a path that are no instruction.
Routine build_routine(const Binary& binary, const Function& function, unsigned wave_size, Report& report);

// Only a kernel states its wave size. This finds that of the object's other functions.
unsigned guess_wave_size(const Binary& binary);

} // namespace lanec::amdgpu::check
