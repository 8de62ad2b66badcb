// Does the runtime's part of a launch: sizes, kernel arguments, the dispatch packet and the queue.
#include "amdgpu/sim/dispatch.h"

#include "amdgpu/sim/host/printf.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/BinaryFormat/ELF.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/MathExtras.h>

#include <cstring>

namespace lanec::amdgpu::sim {
namespace {

namespace field = descriptor_field;

constexpr uint32_t max_scratch_size = 256 * 1024;
constexpr uint32_t max_kernarg_size = 1024 * 1024;
constexpr uint32_t printf_buffer_size = 1024 * 1024;
constexpr uint32_t heap_state_size = 128 * 1024;
constexpr unsigned max_workgroup_size = 1024;

// hsa_kernel_dispatch_packet_t
struct DispatchPacket {
  uint16_t header;
  uint16_t dimensions;
  std::array<uint16_t, 4> workgroup_size;
  Extent grid_size;
  uint32_t private_segment_size;
  uint32_t group_segment_size;
  uint64_t kernel_object;
  uint64_t kernarg_address;
  std::array<uint64_t, 2> completion;
};
static_assert(sizeof(DispatchPacket) == 64);

// What kernels read of amd_queue_t.
struct Queue {
  std::array<uint8_t, 64> unused;
  uint32_t shared_aperture_high;
  uint32_t private_aperture_high;
};

// What the device library reads to synchronize a grid, which here is the only one of its launch.
struct GridState {
  uint64_t barrier_of_all_grids = 0;
  uint32_t grid_number = 0;
  uint32_t grid_count = 1;
  uint64_t earlier_items = 0;
  uint64_t all_items = 0;
  uint64_t barrier = 0;
  uint32_t group_count = 0;
  uint32_t unused = 0;
};

template <typename T>
uint64_t add_constant(AddressSpace& memory, const char* name, const T& contents) {
  Region& region = memory.allocate(name, sizeof contents);
  std::memcpy(region.data(), &contents, sizeof contents);
  region.protect_up_to(sizeof contents);
  return region.base();
}

void check_grid(const KernelMetadata& kernel, const Launch& launch) {
  uint64_t items = 1;
  for (unsigned axis = 0; axis < 3; ++axis) {
    if (launch.global_size[axis] == 0 || launch.local_size[axis] == 0)
      refuse("a global or local size is zero");
    if (kernel.uniform_work_group_size && launch.global_size[axis] % launch.local_size[axis] != 0)
      refuse("the kernel needs a global size that is a multiple of the local size");
    items = llvm::SaturatingMultiply<uint64_t>(items, launch.local_size[axis]);
  }
  unsigned limit = std::min(kernel.max_flat_workgroup_size, max_workgroup_size);
  if (items > limit)
    refuse(llvm::formatv("a workgroup has {0} work-items, and the kernel allows {1}", items, limit));
  if (const auto& required = kernel.reqd_workgroup_size; required && *required != launch.local_size)
    refuse(llvm::formatv("the kernel needs a local size of {0:$[,]}", llvm::iterator_range(*required)));
}

void read_register_counts(Dispatch& dispatch) {
  const Chip& chip = dispatch.chip;
  dispatch.wave_size = dispatch.field(field::wavefront_size32) ? 32 : 64;
  if (!chip.supports_wave_size(dispatch.wave_size))
    refuse("the kernel descriptor asks for a wave size that the chip lacks");
  unsigned vector_count = (dispatch.field(field::vgpr_blocks) + 1) * chip.vgprs(dispatch.wave_size).encoding_granule;
  dispatch.vgpr_count = std::min<unsigned>(vector_count, chip.addressable_vgprs);
  if (chip.has_separate_agpr_file()) {
    dispatch.agpr_count = dispatch.vgpr_count;
  } else if (chip.addressable_agprs != 0) {
    dispatch.vgpr_count = (dispatch.field(field::accum_offset) + 1) * 4;
    if (dispatch.vgpr_count > vector_count)
      refuse("the kernel descriptor's accum_offset lies beyond its registers");
    dispatch.agpr_count = std::min<unsigned>(vector_count - dispatch.vgpr_count, chip.addressable_agprs);
  }
  dispatch.sgpr_count = chip.addressable_sgprs;
  if (chip.sgpr_file_size != 0)
    dispatch.sgpr_count = std::min(dispatch.sgpr_count, (dispatch.field(field::sgpr_blocks) + 1) * 8);
}

uint32_t scratch_bytes_per_lane(const Dispatch& dispatch) {
  if (!dispatch.field(field::enable_private_segment))
    return 0;
  uint64_t size = dispatch.field(field::private_segment_fixed_size);
  if (dispatch.has_dynamic_stack)
    size += dispatch.launch.stack_size;
  if (size > max_scratch_size)
    refuse(llvm::formatv("the kernel needs {0} bytes of scratch, and a lane can have {1}", size, max_scratch_size));
  return llvm::alignTo(size, 4);
}

class KernargWriter {
public:
  explicit KernargWriter(Dispatch& dispatch)
      : dispatch_(dispatch), launch_(dispatch.launch), kernel_(dispatch.kernel.metadata) {}

  void write() {
    if (kernel_.kernarg_segment_size > max_kernarg_size)
      refuse("the kernel's arguments take more than 1 MiB");
    // Runtimes allocate kernel arguments in whole cache lines.
    bytes_.resize(llvm::alignTo(kernel_.kernarg_segment_size, cache_line_size));
    fill_with_garbage(bytes_.data(), bytes_.size(), 0);
    reserve_lds(dispatch_.field(field::group_segment_fixed_size), 1);
    reserve_lds(launch_.dynamic_lds, 1);
    write_explicit_arguments();
    for (const ArgumentMetadata& slot : kernel_.args)
      if (slot.is_hidden() && slot.value_kind != "hidden_none")
        store_number(slot, hidden_value(slot.value_kind));

    Region& region = dispatch_.memory.allocate("the kernel arguments", bytes_.size());
    llvm::copy(bytes_, region.data());
    region.protect_up_to(bytes_.size());
    dispatch_.kernarg_address = region.base();
  }

private:
  void write_explicit_arguments() {
    auto slots = llvm::make_filter_range(kernel_.args, [](const auto& slot) { return !slot.is_hidden(); });
    size_t count = llvm::range_size(slots);
    if (count != launch_.arguments.size())
      refuse(llvm::formatv("the kernel takes {0} arguments, not {1}", count, launch_.arguments.size()));
    for (auto [index, slot, argument] : llvm::enumerate(slots, launch_.arguments)) {
      try {
        std::visit([&](const auto& value) { store(slot, value); }, argument);
      } catch (const Error& error) {
        refuse(llvm::formatv("argument {0}: {1}", index + 1, error.what()));
      }
    }
  }

  static bool points_to_lds(const ArgumentMetadata& slot) { return slot.value_kind == "dynamic_shared_pointer"; }

  void store(const ArgumentMetadata& slot, const ValueArgument& value) {
    if (value.bytes.size() != slot.size)
      refuse(llvm::formatv("the kernel takes {0} bytes, not {1}", slot.size, value.bytes.size()));
    if (uint64_t(slot.offset) + slot.size > bytes_.size())
      refuse("the metadata puts an argument outside the argument segment");
    llvm::copy(value.bytes, bytes_.begin() + slot.offset);
  }

  void store(const ArgumentMetadata& slot, PointerArgument pointer) {
    if (points_to_lds(slot) && pointer.address == 0)
      return store_number(slot, UINT32_MAX);
    if (slot.size != 8)
      refuse("the kernel takes no pointer to global memory here");
    store_number(slot, pointer.address);
  }

  void store(const ArgumentMetadata& slot, LocalArgument local) {
    if (!points_to_lds(slot))
      refuse("the kernel takes no pointer to LDS here");
    store_number(slot, reserve_lds(local.size, std::max(slot.pointee_align.value_or(1), 16U)));
  }

  void store_number(const ArgumentMetadata& slot, uint64_t number) {
    auto bytes = std::bit_cast<std::array<uint8_t, 8>>(number);
    store(slot, ValueArgument{{bytes.begin(), bytes.begin() + std::min(slot.size, 8U)}});
  }

  uint32_t reserve_lds(uint32_t size, uint32_t alignment) {
    uint64_t start = llvm::alignTo(uint64_t(dispatch_.lds_size), alignment);
    if (start + size > dispatch_.chip.lds_size)
      refuse(llvm::formatv("a workgroup can't have more than {0} bytes of LDS", dispatch_.chip.lds_size));
    dispatch_.lds_size = start + size;
    return start;
  }

  uint64_t hidden_value(llvm::StringRef kind) {
    kind.consume_front("hidden_");
    if (kind == "printf_buffer")
      return add_printf_buffer();
    if (kind == "hostcall_buffer")
      return add_hostcall_buffer();
    if (kind == "heap_v1") // the device library starts from zeros, and gets its memory by hostcall
      return dispatch_.memory.allocate("the state of the heap", heap_state_size).base();
    if (kind == "multigrid_sync_arg")
      return add_grid_state();
    unsigned axis = kind.consume_back("_z") ? 2 : kind.consume_back("_y") ? 1 : 0;
    kind.consume_back("_x");
    std::optional<uint64_t> value =
        llvm::StringSwitch<std::optional<uint64_t>>(kind)
            .Case("block_count", launch_.global_size[axis] / launch_.local_size[axis])
            .Case("group_size", launch_.local_size[axis])
            .Case("remainder", launch_.global_size[axis] % launch_.local_size[axis])
            .Case("global_offset", launch_.global_offset[axis])
            .Case("grid_dims", launch_.dimensions)
            .Case("dynamic_lds_size", dispatch_.lds_size - dispatch_.field(field::group_segment_fixed_size))
            .Case("private_base", private_aperture >> 32)
            .Case("shared_base", shared_aperture >> 32)
            .Case("queue_ptr", dispatch_.queue_address)
            // There is no device queue. A kernel that enqueues another faults on the null pointer.
            .Cases({"default_queue", "completion_action"}, 0)
            .Default(std::nullopt);
    if (!value)
      refuse("the metadata has an unknown hidden argument: " + kind);
    return *value;
  }

  // It starts with the bytes used and the bytes available.
  uint64_t add_printf_buffer() {
    Region& region = dispatch_.memory.allocate("the printf buffer", printf_buffer_size);
    llvm::support::endian::write32le(region.data() + 4, printf_buffer_size - 8);
    return dispatch_.printf_buffer_address = region.base();
  }

  uint64_t add_hostcall_buffer() {
    const Extent& local = launch_.local_size;
    uint64_t groups = std::min<uint64_t>(dispatch_.total_groups(), max_resident_groups);
    uint64_t waves = groups * llvm::divideCeil(local[0] * local[1] * local[2], dispatch_.wave_size);
    return dispatch_.hostcalls.emplace(dispatch_.memory, launch_.print, waves).buffer_address();
  }

  // A launch is cooperative if all its workgroups can be resident at once.
  uint64_t add_grid_state() {
    if (dispatch_.total_groups() > max_resident_groups)
      return 0;
    const Extent& global = launch_.global_size;
    GridState state{.all_items = uint64_t(global[0]) * global[1] * global[2],
                    .group_count = uint32_t(dispatch_.total_groups())};
    Region& region = dispatch_.memory.allocate("the state of the grid's barrier", sizeof state);
    std::memcpy(region.data(), &state, sizeof state);
    return region.base();
  }

  Dispatch& dispatch_;
  const Launch& launch_;
  const KernelMetadata& kernel_;
  std::vector<uint8_t> bytes_;
};

DispatchPacket make_packet(const Dispatch& dispatch) {
  constexpr uint16_t kernel_dispatch_type = 2;
  const Extent& local = dispatch.launch.local_size;
  return {.header = kernel_dispatch_type,
          .dimensions = uint16_t(dispatch.launch.dimensions),
          .workgroup_size = {uint16_t(local[0]), uint16_t(local[1]), uint16_t(local[2])},
          .grid_size = dispatch.launch.global_size,
          .private_segment_size = dispatch.scratch_size,
          .group_segment_size = dispatch.lds_size,
          .kernel_object = dispatch.image_base + dispatch.kernel.descriptor_address,
          .kernarg_address = dispatch.kernarg_address};
}

} // namespace

Dispatch::Dispatch(const Chip& chip, const CodeObject& object, const CodeObject::Kernel& kernel, const Launch& launch,
                   AddressSpace& memory, uint64_t image_base)
    : chip(chip), object(object), kernel(kernel), launch(launch), memory(memory), image_base(image_base) {
  check_grid(kernel.metadata, launch);
  if (kernel.entry() % KernelDescriptor::code_alignment != 0)
    refuse("the kernel's code is not aligned to 256 bytes");
  read_register_counts(*this);
  has_dynamic_stack = field(field::uses_dynamic_stack) != 0;
  scratch_size = scratch_bytes_per_lane(*this);
  for (unsigned axis = 0; axis < 3; ++axis)
    group_count[axis] = llvm::divideCeil(launch.global_size[axis], launch.local_size[axis]);
  wave_syncs[0].counter = total_groups() - 1; // as the runtime does before a cooperative launch
  queue_address = add_constant(memory, "the queue", Queue{{}, shared_aperture >> 32, private_aperture >> 32});
  KernargWriter(*this).write();
  packet_address = add_constant(memory, "the dispatch packet", make_packet(*this));
}

uint64_t Dispatch::total_groups() const {
  return llvm::SaturatingMultiply<uint64_t>(uint64_t(group_count[0]) * group_count[1], group_count[2]);
}

void Dispatch::empty_printf_buffer() {
  if (uint64_t address = std::exchange(printf_buffer_address, 0)) {
    llvm::StringRef bytes = llvm::toStringRef(memory.nearest(address)->bytes());
    print_records(bytes.substr(8, llvm::support::endian::read32le(bytes.data())), object.printf_formats, launch.print);
  }
}

bool Dispatch::may_have_sramecc() const {
  using namespace llvm::ELF;
  return chip.supports_sramecc && (object.elf_flags & EF_AMDGPU_FEATURE_SRAMECC_V4) != EF_AMDGPU_FEATURE_SRAMECC_OFF_V4;
}

} // namespace lanec::amdgpu::sim
