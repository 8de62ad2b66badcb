// A region is an object and a set of alias scopes. Offsets say nothing here, since each lane writes a place of its own.
#include "amdgpu/codegen/final/lds_loads.h"

#include "analysis/aliasing.h"

namespace lanec::amdgpu {

unsigned LdsRegions::written_by(const mir::Instruction& load) {
  if (!load.memory)
    return count - 1;
  // The scopes hold for both ends of the load, and the object only for the end that the record describes.
  const mir::MemoryOperand& memory = function_[load.memory];
  mir::MemoryOperand region{
      .alias_scopes = memory.alias_scopes, .no_alias_scopes = memory.no_alias_scopes, .address_space = space::local};
  if (memory.address_space == space::local) {
    region.object_kind = memory.object_kind;
    region.object = memory.object;
  }
  auto key = [](const mir::MemoryOperand& other) {
    return std::tuple(other.object_kind, other.object, other.alias_scopes, other.no_alias_scopes);
  };
  unsigned index = std::ranges::find(regions_, key(region), key) - regions_.begin();
  if (index == regions_.size() && index != count - 1)
    regions_.push_back(region);
  return index;
}

bool LdsRegions::may_touch(const mir::Instruction& access, unsigned region) const {
  if (!row_of(access).has(flag::load | flag::store))
    return false;
  return region >= regions_.size() || !access.memory ||
         analysis::may_overlap(function_, function_[access.memory], regions_[region]);
}

} // namespace lanec::amdgpu
