// Parses the MessagePack metadata note. It streams, so that no damaged length or nesting can exhaust the host.
#include "amdgpu/object/reader.h"

#include "support/error.h"

#include <llvm/BinaryFormat/MsgPackReader.h>

namespace lanec::amdgpu {
namespace {

using llvm::msgpack::Type;

class MetadataParser {
public:
  explicit MetadataParser(llvm::StringRef note) : reader_(note) {}

  void read(ModuleMetadata& module) {
    read_map([&] {
      field("amdhsa.version", module.version);
      field("amdhsa.target", module.target);
      field("amdhsa.printf", module.printf_formats);
      field("amdhsa.kernels", module.kernels);
    });
  }

private:
  void read(KernelMetadata& kernel) {
    read_map([&] {
      field(".name", kernel.name);
      field(".symbol", kernel.symbol);
      field(".language", kernel.language);
      field(".language_version", kernel.language_version);
      field(".args", kernel.args);
      field(".reqd_workgroup_size", kernel.reqd_workgroup_size);
      field(".workgroup_size_hint", kernel.workgroup_size_hint);
      field(".vec_type_hint", kernel.vec_type_hint);
      field(".device_enqueue_symbol", kernel.device_enqueue_symbol);
      field(".kind", kernel.kind);
      field(".kernarg_segment_size", kernel.kernarg_segment_size);
      field(".kernarg_segment_align", kernel.kernarg_segment_align);
      field(".group_segment_fixed_size", kernel.group_segment_fixed_size);
      field(".private_segment_fixed_size", kernel.private_segment_fixed_size);
      field(".wavefront_size", kernel.wavefront_size);
      field(".max_flat_workgroup_size", kernel.max_flat_workgroup_size);
      field(".sgpr_count", kernel.sgpr_count);
      field(".vgpr_count", kernel.vgpr_count);
      field(".agpr_count", kernel.agpr_count);
      field(".sgpr_spill_count", kernel.sgpr_spill_count);
      field(".vgpr_spill_count", kernel.vgpr_spill_count);
      field(".workgroup_processor_mode", kernel.workgroup_processor_mode);
      field(".uses_dynamic_stack", kernel.uses_dynamic_stack);
      field(".uniform_work_group_size", kernel.uniform_work_group_size);
    });
  }

  void read(ArgumentMetadata& argument) {
    read_map([&] {
      field(".name", argument.name);
      field(".type_name", argument.type_name);
      field(".offset", argument.offset);
      field(".size", argument.size);
      field(".value_kind", argument.value_kind);
      field(".pointee_align", argument.pointee_align);
      field(".address_space", argument.address_space);
      field(".access", argument.access);
      field(".actual_access", argument.actual_access);
      field(".is_const", argument.is_const);
      field(".is_restrict", argument.is_restrict);
      field(".is_volatile", argument.is_volatile);
      field(".is_pipe", argument.is_pipe);
    });
  }

  void read(std::string& text) { text = expect(Type::String).Raw; }

  void read(uint32_t& number) {
    llvm::msgpack::Object object = next();
    if ((object.Kind != Type::UInt && object.Kind != Type::Int) || object.UInt > UINT32_MAX)
      refuse("malformed metadata: expected a 32-bit number");
    number = uint32_t(object.UInt);
  }

  // Some flags are stored as numbers.
  void read(bool& flag) {
    llvm::msgpack::Object object = next();
    if (object.Kind != Type::Boolean && object.Kind != Type::UInt && object.Kind != Type::Int)
      refuse("malformed metadata: expected a flag");
    flag = object.Kind == Type::Boolean ? object.Bool : object.UInt != 0;
  }

  template <typename T>
  void read(std::optional<T>& value) {
    read(value.emplace());
  }

  template <typename T>
  void read(std::vector<T>& values) {
    for (size_t left = expect(Type::Array).Length; left != 0; --left)
      read(values.emplace_back());
  }

  template <size_t length>
  void read(std::array<uint32_t, length>& values) {
    if (expect(Type::Array).Length != length)
      refuse("malformed metadata: expected " + llvm::Twine(length) + " numbers");
    for (uint32_t& value : values)
      read(value);
  }

  // Calls `offer_fields` once for each key. The value of a key that no field takes is skipped.
  void read_map(llvm::function_ref<void()> offer_fields) {
    for (size_t left = expect(Type::Map).Length; left != 0; --left) {
      key_ = expect(Type::String).Raw;
      offer_fields();
      if (key_)
        skip_value();
      key_.reset();
    }
  }

  template <typename T>
  void field(llvm::StringRef key, T& member) {
    if (key_ != key)
      return;
    key_.reset();
    read(member);
  }

  void skip_value() {
    for (uint64_t left = 1; left != 0; --left) {
      llvm::msgpack::Object object = next();
      if (object.Kind == Type::Array || object.Kind == Type::Map)
        left += object.Length * (object.Kind == Type::Map ? 2 : 1);
    }
  }

  llvm::msgpack::Object expect(Type kind) {
    llvm::msgpack::Object object = next();
    if (object.Kind != kind)
      refuse("malformed metadata: a value has the wrong type");
    return object;
  }

  llvm::msgpack::Object next() {
    llvm::msgpack::Object object;
    llvm::Expected<bool> found = reader_.read(object);
    if (!found)
      refuse("malformed metadata: " + llvm::toString(found.takeError()));
    if (!*found)
      refuse("malformed metadata: it ends early");
    return object;
  }

  llvm::msgpack::Reader reader_;
  std::optional<llvm::StringRef> key_; // the key whose value is next, until a field takes it
};

} // namespace

ModuleMetadata read_metadata(llvm::StringRef note) {
  ModuleMetadata metadata;
  MetadataParser(note).read(metadata);
  return metadata;
}

} // namespace lanec::amdgpu
