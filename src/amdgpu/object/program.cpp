// The two spellings of a target id (AMDGPUUsage, "Target ID" and "Header"), and the types of sections.
#include "amdgpu/object/program.h"

#include <llvm/BinaryFormat/ELF.h>

namespace lanec::amdgpu {

std::string TargetId::name() const {
  std::string result = "amdgcn-amd-amdhsa--" + std::string(chip->name);
  for (auto [feature, setting] : {std::pair(":sramecc", sramecc), std::pair(":xnack", xnack)})
    if (setting != FeatureSetting::any)
      result.append(feature).push_back(setting == FeatureSetting::on ? '+' : '-');
  return result;
}

uint32_t TargetId::elf_flags() const {
  using namespace llvm::ELF;
  constexpr uint32_t xnack_flags[] = {EF_AMDGPU_FEATURE_XNACK_ANY_V4, EF_AMDGPU_FEATURE_XNACK_OFF_V4,
                                      EF_AMDGPU_FEATURE_XNACK_ON_V4};
  constexpr uint32_t sramecc_flags[] = {EF_AMDGPU_FEATURE_SRAMECC_ANY_V4, EF_AMDGPU_FEATURE_SRAMECC_OFF_V4,
                                        EF_AMDGPU_FEATURE_SRAMECC_ON_V4};
  return chip->elf_machine | uint32_t{chip->generic_version} << EF_AMDGPU_GENERIC_VERSION_OFFSET |
         (chip->supports_xnack ? xnack_flags[static_cast<int>(xnack)] : 0) |
         (chip->supports_sramecc ? sramecc_flags[static_cast<int>(sramecc)] : 0);
}

uint32_t section_type(llvm::StringRef name, SectionKind kind) {
  using namespace llvm::ELF;
  llvm::StringRef stem = name.take_front(name.find('.', 1));
  if (stem == ".init_array" || stem == ".fini_array")
    return stem == ".init_array" ? SHT_INIT_ARRAY : SHT_FINI_ARRAY;
  return kind == SectionKind::zeros ? SHT_NOBITS : SHT_PROGBITS;
}

} // namespace lanec::amdgpu
