// Imports the buffer and image intrinsics. There are hundreds, so their names are taken apart instead of being listed.
#include "amdgpu/codegen/intrinsics/import.h"
#include "amdgpu/codegen/resource_access.h"
#include "amdgpu/isa/rules.h"

#include <llvm/ADT/SmallString.h>

namespace lanec::amdgpu {

using mir::Builder;
using mir::i32;
using mir::IntrinsicCall;
using mir::MemoryOperand;
using mir::OperandList;
using Value = mir::Operand;

namespace {

constexpr uint32_t volatile_bit = 1U << 31; // of a policy

OperandList new_results(Builder& builder, unsigned count) {
  OperandList results;
  while (results.size() < count)
    results.push_back(builder.function.new_value(mir::Type::i32));
  return results;
}

MemoryOperand record_of(const IntrinsicCall& call, uint16_t flags, uint32_t policy) {
  MemoryOperand memory = call.memory;
  memory.address_space = space::buffer_resource;
  memory.flags |= flags | ((policy & volatile_bit) != 0 ? MemoryOperand::is_volatile : 0);
  return memory;
}

// base, stride, number of records, flags
OperandList make_descriptor(Builder& builder, const IntrinsicCall& call) {
  const OperandList& base = call.arguments[0];
  if (base.size() != 2)
    refuse_call(call, "on a pointer that isn't 64 bits wide");
  if (call.result_space != space::buffer_resource && call.result_space != space::buffer_pointer)
    refuse_call(call, "with a result in this address space");
  Value upper = builder.pack(base[1], call.arguments[1][0]);
  OperandList words = new_results(builder, 4);
  builder.emit(op(Pseudo::descriptor), words, {base[0], upper, call.arguments[2][0], call.arguments[3][0]});
  if (call.result_space == space::buffer_pointer)
    words.insert(words.begin(), i32(0)); // the offset
  return words;
}

std::optional<Opcode> buffer_atomic_opcode(const IntrinsicCall& call, llvm::StringRef operation) {
  constexpr std::pair<const char*, const char*> spellings[] = {
      {"swap", "swap_b"},
      {"cmpswap", "cmpswap_b"},
      {"add", "add_u"},
      {"sub", "sub_u"},
      {"smin", "min_i"},
      {"umin", "min_u"},
      {"smax", "max_i"},
      {"umax", "max_u"},
      {"and", "and_b"},
      {"or", "or_b"},
      {"xor", "xor_b"},
      {"inc", "inc_u"},
      {"dec", "dec_u"},
      {"fadd", "add_f"},
      {"fmin", "min_f"},
      {"fmax", "max_f"},
      {"cond.sub.u32", "cond_sub_u"},
      {"sub.clamp.u32", "csub_u"},
  };
  if (operation == "fadd" && call.element_bits == 16 && call.memory.size == 4)
    return call.forms[0].is_bfloat ? Opcode::buffer_atomic_pk_add_bf16 : Opcode::buffer_atomic_pk_add_f16;
  if (call.forms[0].length != 1)
    return std::nullopt;
  llvm::SmallString<32> name;
  for (auto [intrinsic, instruction] : spellings)
    if (operation == intrinsic)
      return find_opcode(
          (llvm::Twine("buffer_atomic_") + instruction + llvm::Twine(call.element_bits)).toStringRef(name));
  return std::nullopt;
}

// A typed access whose format has just its own words can be joined to a neighbour.
void set_format(const Chip& chip, BufferControl& control, unsigned format) {
  control.format = format & 0x7f;
  for (unsigned number_kind : chip.word_format_kinds) {
    unsigned single = chip.word_formats[0] + number_kind;
    if (control.has_halves == 0 && format == format_with_words(chip, single, control.components)) {
      control.format = single;
      control.has_whole_words = 1;
      control.components = 0;
      return;
    }
  }
}

class BufferImporter {
public:
  BufferImporter(Builder& builder, const IntrinsicCall& call)
      : builder_(builder), chip_(subtarget_of(builder.function).chip), call_(call), arguments_(call.arguments) {}

  // descriptor, offset, policy
  OperandList scalar_load() {
    control_.kind = BufferControl::scalar;
    return emit(Pseudo::buffer_load, arguments_[1][0], i32(0), i32(0), arguments_[0],
                MemoryOperand::load | MemoryOperand::invariant);
  }

  // [data, [expected,]] descriptor, [index,] offset, scalar offset, [format,] policy
  std::optional<OperandList> access(llvm::StringRef name) {
    control_.has_index = name.consume_front("struct.") ? 1 : 0;
    name.consume_front("raw.");
    name.consume_front("ptr.");
    if (name == "buffer.load.lds")
      return load_to_lds();
    // No pass hoists or repeats a buffer load, which is all that this word forbids.
    name.consume_front("atomic.");
    control_.kind = name.consume_front("t")        ? BufferControl::typed
                    : name.consume_back(".format") ? BufferControl::formatted
                                                   : BufferControl::plain;
    bool is_atomic = name.consume_front("buffer.atomic.");
    if (!is_atomic && name != "buffer.load" && name != "buffer.store")
      return std::nullopt;
    for (unsigned count = name == "buffer.load" ? 0 : name == "cmpswap" ? 2 : 1; count != 0; --count)
      data_.append(arguments_.consume_front());
    const OperandList& descriptor = arguments_.consume_front();
    Value index = control_.has_index != 0 ? next() : i32(0);
    Value offset = next();
    Value scalar_offset = next();
    if (control_.kind != BufferControl::plain)
      read_format();
    if (is_atomic)
      return atomic(name, offset, index, scalar_offset, descriptor);
    return emit(call_.has_result ? Pseudo::buffer_load : Pseudo::buffer_store, offset, index, scalar_offset, descriptor,
                call_.has_result ? MemoryOperand::load : MemoryOperand::store);
  }

private:
  Value next() { return arguments_.consume_front()[0]; }

  // descriptor, LDS address, bytes, [index,] offset, scalar offset, an offset that counts for both, policy
  OperandList load_to_lds() {
    const OperandList& descriptor = arguments_.consume_front();
    Value destination = next();
    uint64_t size = next().bits;
    if (allowed_modifiers(chip_, Opcode::buffer_load_b32, Encoding::native).lds == 0)
      refuse_on_chip(call_, chip_);
    if (size != 1 && size != 2 && size != 4 && ((size != 12 && size != 16) || !chip_.has_wide_lds_loads))
      refuse_call(call_, "at this size on " + llvm::Twine(chip_.name));
    Value index = control_.has_index != 0 ? next() : i32(0);
    Value offset = next();
    Value scalar_offset = next();
    int64_t shared = next().signed_constant();
    int64_t rest = chip_.buffer_offsets.contains(shared) ? 0 : shared;
    uint32_t policy = read_policy(Pseudo::buffer_to_lds);
    OperandList sources{builder_.add(offset, rest), control_operand(control_), index, scalar_offset};
    sources.append(descriptor);
    sources.push_back(builder_.add(destination, rest));
    builder_.emit(op(Pseudo::buffer_to_lds), {}, sources, record_of_load_to_lds(call_, size, policy)).immediate =
        static_cast<int32_t>(shared - rest);
    return {};
  }

  uint32_t read_policy(Pseudo opcode) {
    auto policy = static_cast<uint32_t>(call_.arguments.back()[0].bits);
    Opcode sample = control_.kind == BufferControl::scalar ? Opcode::s_buffer_load_b32 : Opcode::buffer_load_b32;
    control_.cache =
        policy & allowed_modifiers(chip_, opcode == Pseudo::buffer_atomic ? Opcode::buffer_atomic_add_u32 : sample,
                                   Encoding::native)
                     .cache;
    control_.is_swizzled = (policy & chip_.swizzle_policy_bit) != 0 ? 1 : 0;
    return policy;
  }

  void read_format() {
    unsigned components = call_.memory.size * 8 / call_.element_bits;
    if ((call_.element_bits != 16 && call_.element_bits != 32) || components > 4)
      refuse_call(call_, "at this type");
    control_.components = components;
    control_.has_halves = call_.element_bits == 16 ? 1 : 0;
    if (control_.kind == BufferControl::typed)
      set_format(chip_, control_, next().bits);
  }

  OperandList atomic(llvm::StringRef operation, Value offset, Value index, Value scalar_offset,
                     const OperandList& descriptor) {
    std::optional<Opcode> opcode = buffer_atomic_opcode(call_, operation);
    if (!opcode || !has_opcode(chip_, *opcode))
      refuse_call(call_, "at this type on " + llvm::Twine(chip_.name));
    OperandList results = emit(Pseudo::buffer_atomic, offset, index, scalar_offset, descriptor,
                               MemoryOperand::load | MemoryOperand::store);
    builder_.function.definition_of(results[0])->immediate = static_cast<int32_t>(*opcode);
    return results;
  }

  OperandList emit(Pseudo opcode, Value offset, Value index, Value scalar_offset, const OperandList& descriptor,
                   uint16_t flags) {
    uint32_t size = call_.memory.size;
    if (control_.has_halves == 0 && size > 2 && size % 4 != 0)
      refuse_call(call_, "at this type");
    uint32_t policy = read_policy(opcode);
    OperandList sources{offset, control_operand(control_), index, scalar_offset};
    sources.append(descriptor);
    sources.append(data_);
    OperandList results = new_results(builder_, call_.has_result ? call_.word_count() : 0);
    builder_.emit(op(opcode), results, sources, record_of(call_, flags, policy));
    return results;
  }

  Builder& builder_;
  const Chip& chip_;
  const IntrinsicCall& call_;
  llvm::ArrayRef<OperandList> arguments_;
  BufferControl control_;
  OperandList data_;
};

ImageControl parse_image_name(const Chip& chip, const IntrinsicCall& call, llvm::StringRef name) {
  constexpr llvm::StringLiteral dimensions[] = {"1d",      "2d",      "3d",     "cube",
                                                "1darray", "2darray", "2dmsaa", "2darraymsaa"};
  // A sample whose result is not wanted only warms the cache.
  name.consume_back(".nortn");
  auto [operation, dimension] = name.rsplit('.');
  constexpr std::pair<llvm::StringLiteral, llvm::StringLiteral> renamed[] = {
      {"image.getlod", "image.get.lod"},
      {"image.getresinfo", "image.get.resinfo"},
      {"image.atomic.add.flt", "image.atomic.fadd"},
      {"image.atomic.min.flt", "image.atomic.fmin"},
      {"image.atomic.max.flt", "image.atomic.fmax"},
  };
  for (auto [intrinsic, instruction] : renamed)
    operation = operation == intrinsic ? llvm::StringRef(instruction) : operation;
  llvm::SmallString<32> spelling(operation);
  std::ranges::replace(spelling, '.', '_');
  std::optional<Opcode> opcode = find_opcode(spelling.str());
  const llvm::StringLiteral* found = llvm::find(dimensions, dimension);
  if (!opcode || found == std::end(dimensions) || !has_opcode(chip, *opcode))
    refuse_on_chip(call, chip);
  const OpcodeInfo& row = info(*opcode);
  bool has_halves = call.element_bits == 16 && !row.has(flag::atomic);
  bool is_packed = *opcode == Opcode::image_atomic_pk_add_f16 || *opcode == Opcode::image_atomic_pk_add_bf16;
  bool suits_type = row.has(flag::atomic)
                        ? (call.memory.size == 4 || call.memory.size == 8) && (is_packed || call.forms[0].length == 1)
                    : has_halves ? row.has(flag::d16) && !(row.has(flag::gather) && chip.has_gather_d16_bug)
                                 : call.element_bits == 32;
  if (!suits_type)
    refuse_call(call, "at this type on " + llvm::Twine(chip.name));
  return {.opcode = static_cast<uint32_t>(*opcode),
          .dimension = static_cast<uint32_t>(found - dimensions),
          .has_halves = has_halves ? 1U : 0U};
}

// What is left of the arguments is the data, perhaps the expected value, and the addresses.
OperandList import_image_atomic(Builder& builder, const IntrinsicCall& call, OperandList& sources,
                                llvm::ArrayRef<OperandList> arguments, uint32_t policy) {
  for (const OperandList& words : arguments)
    sources.append(words);
  OperandList results = new_results(builder, call.word_count());
  MemoryOperand memory = record_of(call, MemoryOperand::load | MemoryOperand::store, policy);
  memory.size *= call.name.contains("cmpswap") ? 2 : 1;
  builder.emit(op(Pseudo::image_atomic), results, sources, memory).immediate = (1 << memory.size / 4) - 1;
  return results;
}

// [data,] channel mask, addresses, descriptor, [sampler, unnormalized,] failure control, policy
OperandList import_image(Builder& builder, const IntrinsicCall& call, llvm::StringRef name) {
  const Chip& chip = subtarget_of(builder.function).chip;
  ImageControl control = parse_image_name(chip, call, name);
  auto opcode = static_cast<Opcode>(control.opcode);
  llvm::ArrayRef<OperandList> arguments = call.arguments;
  auto policy = static_cast<uint32_t>(arguments.consume_back()[0].bits);
  control.cache = policy & allowed_modifiers(chip, opcode, Encoding::native).cache;
  if (arguments.consume_back()[0].bits != 0)
    refuse_call(call, "with a report of failures");
  OperandList sampler;
  control.is_unnormalized = control.has_sampler() ? arguments.consume_back()[0].bits & 1 : 1;
  if (control.has_sampler())
    sampler = arguments.consume_back();
  OperandList sources{control_operand(control)};
  sources.append(arguments.consume_back());
  sources.append(sampler);
  if (info(opcode).has(flag::atomic))
    return import_image_atomic(builder, call, sources, arguments, policy);
  if (name.ends_with(".nortn"))
    return {};
  OperandList data = call.has_result ? OperandList() : arguments.consume_front();

  uint32_t channels = arguments.consume_front()[0].bits & 15;
  unsigned values = info(opcode).has(flag::gather) ? 4 : std::popcount(channels);
  unsigned words = llvm::divideCeil(values * call.element_bits, 32);
  data.resize(call.has_result ? 0 : words, i32(0));
  sources.append(data);
  // Addresses of 16 bits are widened, which is exact.
  for (const OperandList& address : arguments)
    sources.push_back(address[0].type == mir::Type::f16 ? builder.convert(address[0], mir::Type::f32) : address[0]);
  OperandList results = new_results(builder, call.has_result ? words : 0);
  MemoryOperand memory = record_of(call, call.has_result ? MemoryOperand::load : MemoryOperand::store, policy);
  memory.size = 4 * words;
  if (channels != 0)
    builder.emit(op(call.has_result ? Pseudo::image_load : Pseudo::image_store), results, sources, memory).immediate =
        static_cast<int32_t>(channels);
  results.resize(channels != 0 ? results.size() : 0);
  results.resize(call.has_result ? call.word_count() : 0, i32(0));
  return results;
}

} // namespace

// The record is that of the store. The instruction's side effect keeps the load in its place.
MemoryOperand record_of_load_to_lds(const IntrinsicCall& call, uint32_t bytes, uint32_t policy) {
  MemoryOperand memory = record_of(call, MemoryOperand::load | MemoryOperand::store, policy);
  memory.size = bytes;
  memory.address_space = memory.has(MemoryOperand::is_volatile) ? space::flat : space::local;
  return memory;
}

ImportedWords import_resource_access(Builder& builder, const IntrinsicCall& call, llvm::StringRef name) {
  if (call.has_several_results && (name.contains("buffer.") || name.starts_with("image.")))
    refuse_call(call, "with a report of failures");
  if (name == "make.buffer.rsrc")
    return make_descriptor(builder, call);
  if (name == "s.buffer.load")
    return BufferImporter(builder, call).scalar_load();
  if (name.starts_with("raw.") || name.starts_with("struct."))
    return BufferImporter(builder, call).access(name);
  if (name.starts_with("image."))
    return import_image(builder, call, name);
  return std::nullopt;
}

} // namespace lanec::amdgpu
