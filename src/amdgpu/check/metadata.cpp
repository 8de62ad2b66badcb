// The metadata note must parse, and must agree with the ELF header and the descriptors.
#include "amdgpu/check/checks.h"
#include "amdgpu/object/reader.h"
#include "support/error.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/MathExtras.h>

namespace lanec::amdgpu::check {
namespace {

using namespace llvm::ELF;
namespace field = descriptor_field;

constexpr unsigned max_workgroup_size = 1024;
constexpr std::string_view explicit_kinds[] = {
    "by_value", "global_buffer", "dynamic_shared_pointer", "sampler", "image", "pipe", "queue"};

std::vector<llvm::StringRef> find_documents(const ElfFile& elf) {
  std::vector<llvm::StringRef> documents;
  for (const auto& section : well_formed(elf.sections())) {
    if (section.sh_type != SHT_NOTE || well_formed(elf.getSectionContents(section)).empty())
      continue;
    if (section.sh_offset % 4 != 0)
      refuse("malformed object: a note is misaligned");
    llvm::Error error = llvm::Error::success();
    for (const auto& note : elf.notes(section, error))
      if (note.getType() == NT_AMDGPU_METADATA && note.getName() == "AMDGPU")
        documents.push_back(note.getDescAsStringRef(4));
    if (error)
      refuse_malformed(std::move(error));
  }
  return documents;
}

// What follows the triple in a target's name.
std::string target_id(const Chip& chip, uint32_t flags) {
  std::string id(chip.name);
  unsigned sramecc = flags & EF_AMDGPU_FEATURE_SRAMECC_V4;
  if (sramecc >= EF_AMDGPU_FEATURE_SRAMECC_OFF_V4)
    id += sramecc == EF_AMDGPU_FEATURE_SRAMECC_ON_V4 ? ":sramecc+" : ":sramecc-";
  unsigned xnack = flags & EF_AMDGPU_FEATURE_XNACK_V4;
  if (xnack >= EF_AMDGPU_FEATURE_XNACK_OFF_V4)
    id += xnack == EF_AMDGPU_FEATURE_XNACK_ON_V4 ? ":xnack+" : ":xnack-";
  return id;
}

class MetadataCheck {
public:
  MetadataCheck(const ElfFile& elf, const Binary& binary, Report& report)
      : elf_(elf), binary_(binary), report_(report) {
    for (const Kernel& kernel : binary.kernels)
      kernels_[kernel.symbol] = &kernel;
  }

  void run() {
    for (llvm::StringRef document : find_documents(elf_)) {
      ModuleMetadata module;
      try {
        module = read_metadata(document);
      } catch (const Error& error) {
        return report_.add("", Topic::metadata, error.what());
      }
      check_module(module);
    }
    for (const Kernel& kernel : binary_.kernels) {
      subject_ = kernel.name();
      require(described_.contains(kernel.symbol), "no AMDGPU note describes the kernel");
    }
  }

private:
  template <typename... Values>
  void require(bool holds, const char* rule, const Values&... values) {
    if (!holds)
      report_.add(subject_, Topic::metadata, llvm::formatv(rule, values...));
  }

  void check_module(const ModuleMetadata& module) {
    subject_ = "";
    require(module.version[0] == 1, "amdhsa.version is {0}.{1}", module.version[0], module.version[1]);
    std::string id = target_id(*binary_.chip, elf_.getHeader().e_flags);
    require(llvm::StringRef(module.target).ends_with("-" + id), "amdhsa.target is '{0}', but the ELF header says {1}",
            module.target, id);
    for (const KernelMetadata& metadata : module.kernels) {
      subject_ = metadata.name;
      require(!metadata.name.empty(), "a kernel has no .name");
      require(described_.insert(metadata.symbol).second, "{0} is described twice", metadata.symbol);
      const Kernel* kernel = kernels_.lookup(metadata.symbol);
      require(kernel != nullptr, ".symbol is '{0}', which is no kernel descriptor", metadata.symbol);
      check_arguments(metadata);
      if (kernel) {
        compare(metadata, *kernel);
        check_workgroup(metadata, *kernel);
      }
    }
  }

  void check_arguments(const KernelMetadata& metadata) {
    require(llvm::isPowerOf2_32(metadata.kernarg_segment_align), ".kernarg_segment_align is {0}",
            metadata.kernarg_segment_align);
    uint64_t end = 0;
    for (auto [index, argument] : llvm::enumerate(metadata.args)) {
      require(argument.is_hidden() || llvm::is_contained(explicit_kinds, argument.value_kind),
              "argument {0} is of the unknown kind '{1}'", index, argument.value_kind);
      require(argument.offset >= end, "argument {0} starts before the end of the one before it", index);
      end = uint64_t(argument.offset) + argument.size;
      require(end <= metadata.kernarg_segment_size, "argument {0} ends beyond .kernarg_segment_size", index);
    }
  }

  void agree(const char* key, unsigned stated, unsigned in_descriptor) {
    require(stated == in_descriptor, "{0} is {1}, but the descriptor says {2}", key, stated, in_descriptor);
  }

  void compare(const KernelMetadata& metadata, const Kernel& kernel) {
    const KernelDescriptor& descriptor = kernel.descriptor;
    agree(".group_segment_fixed_size", metadata.group_segment_fixed_size,
          descriptor.get(field::group_segment_fixed_size));
    agree(".private_segment_fixed_size", metadata.private_segment_fixed_size,
          descriptor.get(field::private_segment_fixed_size));
    agree(".wavefront_size", metadata.wavefront_size, kernel.wave_size());
    if (binary_.version >= 5)
      agree(".uses_dynamic_stack", metadata.uses_dynamic_stack, descriptor.get(field::uses_dynamic_stack));
    // A descriptor may leave the size unstated.
    if (descriptor.get(field::kernarg_size) != 0)
      agree(".kernarg_segment_size", metadata.kernarg_segment_size, descriptor.get(field::kernarg_size));
  }

  // All the waves of a workgroup must fit one compute unit, or workgroup processor, at once.
  void check_workgroup(const KernelMetadata& metadata, const Kernel& kernel) {
    const Chip& chip = *binary_.chip;
    unsigned size = metadata.max_flat_workgroup_size;
    bool is_valid = size != 0 && size <= max_workgroup_size;
    require(is_valid, ".max_flat_workgroup_size is {0}", size);
    const VectorFile& file = chip.vgprs(kernel.wave_size());
    if (!is_valid || file.size == 0 || (chip.supports_tgsplit && kernel.descriptor.get(field::tg_split)))
      return;
    unsigned simds = chip.simds_per_compute_unit << kernel.descriptor.get(field::workgroup_processor_mode);
    unsigned waves = llvm::divideCeil(size, kernel.wave_size() * simds);
    unsigned vgprs =
        llvm::alignTo((kernel.descriptor.get(field::vgpr_blocks) + 1) * file.encoding_granule, file.allocation_granule);
    require(waves * vgprs <= file.size, "a workgroup of {0} can't be launched with {1} VGPRs for each lane", size,
            vgprs);
  }

  const ElfFile& elf_;
  const Binary& binary_;
  Report& report_;
  llvm::StringMap<const Kernel*> kernels_; // by symbol
  llvm::StringSet<> described_;
  llvm::StringRef subject_;
};

} // namespace

void check_metadata(const ElfFile& elf, const Binary& binary, Report& report) {
  MetadataCheck(elf, binary, report).run();
}

} // namespace lanec::amdgpu::check
