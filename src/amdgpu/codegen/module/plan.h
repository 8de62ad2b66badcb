// What is settled for the whole module before any function is compiled.
#pragma once

#include "amdgpu/object/kernel_descriptor.h"
#include "mir/ids.h"

#include <llvm/ADT/DenseMap.h>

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
  bool has_implicit_arguments = false;
  std::array<bool, 3> uses_workgroup_id{}; // also where they arrive in trap temporaries
  uint8_t user_sgpr_count = 0;             // of a kernel: the SGPRs before the workgroup ids
  uint8_t preloaded_words = 0;             // the last of those, which hold the first words of the arguments
  uint8_t initial_sgpr_count = 0;          // all that the hardware may fill

  uint32_t largest_workgroup = 1024;
  std::array<uint32_t, 3> largest_work_item_id{1023, 1023, 1023};
  bool keeps_f32_denormals = true; // also when the mode is dynamic
  bool keeps_f64_denormals = true; // and f16
  bool has_dynamic_denormal_mode = false;
  DenormMode f32_denormal_mode = DenormMode::keep; // as a kernel starts
  DenormMode f64_denormal_mode = DenormMode::keep;
  bool ieee_mode = true;
  bool dx10_clamp = true;

  // How many registers the function may use: what its workgroup size and attributes allow, and all its callers' too.
  // `scalar_limit` leaves out VCC and the other special registers.
  uint16_t vector_limit = 256;
  uint16_t scalar_limit = 100;
  uint16_t most_vgprs = 256;      // what the workgroup size allows, whatever the attributes ask
  uint16_t fewest_vgprs = 0;      // a kernel takes these even if it needs fewer, to keep its waves to a wanted number
  uint16_t accumulator_limit = 0; // AGPRs that fit beside `vector_limit` VGPRs

  uint32_t lds_size = 0; // of a kernel; dynamic LDS comes after it
  bool uses_dynamic_lds = false;

  uint16_t first_preloaded_sgpr() const { return user_sgpr_count - preloaded_words; }
  std::optional<uint16_t> input(Input which) const { return inputs[static_cast<unsigned>(which)]; }
};

struct ModulePlan {
  Table<mir::SymbolId, FunctionPlan> functions; // declarations too
  // By variable and user. A variable that has one address for all users is listed with no user.
  llvm::DenseMap<std::pair<uint32_t, uint32_t>, uint32_t> lds_addresses;

  // Where an LDS variable lies when `user` runs.
  uint32_t lds_address(mir::SymbolId variable, mir::SymbolId user) const;
};

} // namespace lanec::amdgpu
