// What is settled for the whole module before any function is compiled.
#pragma once

#include "mir/ids.h"

#include <array>
#include <optional>

namespace lanec::amdgpu {

// What a function finds in SGPRs on entry, beside its arguments.
enum class Input : uint8_t {
  scratch_resource,
  dispatch_pointer,
  queue_pointer,
  kernel_arguments,   // kernels only
  implicit_arguments, // other functions only; a kernel has them after its own arguments
  dispatch_id,
  flat_scratch_init,
  workgroup_id_x, // absent where they arrive in trap temporaries
  workgroup_id_y,
  workgroup_id_z,
  scratch_wave_offset, // where it arrives if the kernel turns out to need scratch
};
inline constexpr unsigned input_count = 11;

// The registers in which LLVM's convention passes an input to a function; kernels have their own.
std::optional<uint16_t> convention_register(Input input);

struct FunctionPlan {
  bool is_kernel = false;
  std::array<std::optional<uint16_t>, input_count> inputs; // the first SGPR of each that the function is given
  std::array<bool, 3> uses_work_item_id{};                 // by dimension
  uint32_t implicit_argument_offset = 0;                   // of a kernel, from its first argument
  uint32_t kernel_argument_size = 0;                       // hidden arguments included

  uint32_t largest_workgroup = 1024;
  std::array<uint32_t, 3> largest_work_item_id{1023, 1023, 1023};
  bool keeps_f32_denormals = true; // also when the mode is dynamic
  bool keeps_f64_denormals = true; // and f16
  bool has_dynamic_denormal_mode = false;

  // How many registers the function may use: what its workgroup size and attributes allow, and all its callers' too.
  // `scalar_limit` leaves out VCC and the other special registers.
  uint16_t vector_limit = 256;
  uint16_t scalar_limit = 100;

  uint32_t lds_size = 0; // of a kernel; dynamic LDS comes after it

  std::optional<uint16_t> input(Input which) const { return inputs[static_cast<unsigned>(which)]; }
};

struct ModulePlan {
  Table<mir::SymbolId, FunctionPlan> functions; // declarations too

  // Where an LDS variable lies when `user` runs.
  uint32_t lds_address(mir::SymbolId variable, mir::SymbolId user) const;
};

} // namespace lanec::amdgpu
