// Image instructions (RDNA3 manual, chapter 10).
#include "amdgpu/sim/alu/floats.h"
#include "amdgpu/sim/memory/sampler.h"
#include "amdgpu/sim/timing.h"

namespace lanec::amdgpu::sim {
namespace {

using enum ImageDimension;

// The coordinates of a dimension, as the axes that they stand for.
llvm::ArrayRef<uint8_t> axes_of(ImageDimension dimension) {
  static constexpr std::array<uint8_t, 3> all{0, 1, 2};
  static constexpr std::array<uint8_t, 2> row_and_slice{0, 2};
  return dimension == d1_array ? llvm::ArrayRef(row_and_slice)
                               : llvm::ArrayRef(all).take_front(dimension == d1   ? 1
                                                                : dimension == d2 ? 2
                                                                                  : 3);
}

// The address registers of an instruction: {offsets} {bias} {reference} {gradients} coordinates {level}.
class Addresses {
public:
  // gfx9 doesn't encode the dimension, and takes it from the resource.
  Addresses(const Chip& chip, Instruction instruction, const ImageResource& image)
      : info_(info(instruction.opcode)), is_16_bit_(instruction.modifiers.a16) {
    if (behaviour_of(chip).resource_layout == ResourceLayout::gfx9) {
      bool is_one_row = image.type == d1 || image.type == d1_array;
      ImageDimension plain = image.type == d3 ? d3 : is_one_row ? d1 : d2;
      instruction.modifiers.dim = unsigned(!instruction.modifiers.da ? plain : is_one_row ? d1_array : d2_array);
    }
    auto dimension = ImageDimension(instruction.modifiers.dim);
    if (dimension >= d2_msaa && instruction.opcode != Opcode::image_get_resinfo)
      fault("the simulator has no multisampled images");
    axes_ = axes_of(dimension);

    const ImageAddresses& more = instruction.more_addresses;
    unsigned count = image_address_dwords(chip, instruction);
    registers_.push_back(instruction.sources[0]);
    for (unsigned index = 0; index + 1 < count; ++index)
      registers_.push_back(index < more.count ? reg::vgpr(more.vgprs[index]) : registers_.back() + 1);
    unsigned values = axes_.size() + info_.has(flag::level);
    first_coordinate_ = count - std::min(count, is_16_bit_ ? (values + 1) / 2 : values);
  }

  llvm::ArrayRef<Operand> registers() const { return registers_; }

  // A level beyond the first is outside the image.
  TexelPosition position(const Wave& wave, unsigned lane) const {
    TexelPosition position{};
    for (auto [index, axis] : llvm::enumerate(axes_))
      position[axis] = coordinate(wave, lane, index);
    if (info_.has(flag::level) && coordinate(wave, lane, axes_.size()) != 0)
      position[0] = -1;
    return position;
  }

  SamplePoint point(const Wave& wave, unsigned lane) const {
    SamplePoint point;
    for (auto [index, axis] : llvm::enumerate(axes_)) {
      u32 bits = coordinate(wave, lane, index);
      point.coordinates[axis] = is_16_bit_ ? float(from_bits<Half>(bits)) : from_bits<float>(bits);
    }
    for (unsigned axis = 0; info_.has(flag::texel_offset) && axis < 3; ++axis)
      point.offsets[axis] = extract_field(i32(word(wave, lane, 0)), 8 * axis, 6);
    if (info_.has(flag::depth_compare))
      point.reference = from_bits<float>(word(wave, lane, info_.has(flag::texel_offset) + info_.has(flag::bias)));
    return point;
  }

  u32 coordinate(const Wave& wave, unsigned lane, unsigned index) const {
    return is_16_bit_ ? u16(word(wave, lane, first_coordinate_ + index / 2) >> index % 2 * 16)
                      : word(wave, lane, first_coordinate_ + index);
  }

private:
  u32 word(const Wave& wave, unsigned lane, unsigned index) const {
    return wave.vectors[registers_[index].index()][lane];
  }

  const OpcodeInfo& info_;
  bool is_16_bit_;
  llvm::ArrayRef<uint8_t> axes_;
  llvm::SmallVector<Operand, 12> registers_;
  unsigned first_coordinate_;
};

Atomic image_atomic(const Translation& from) {
  bool is_wide = from.source_size(3) > (from.info.has(flag::compare_swap) ? 2 : 1);
  llvm::StringRef name = from.name.drop_front(std::strlen("image_atomic_"));
  if (name.starts_with("pk_"))
    return find_atomic(name);
  bool has_prefix = name.ends_with("min") || name.ends_with("max") || name.starts_with('f');
  bool is_bitwise = name.ends_with("swap") || name.ends_with("or") || name == "and";
  char type = name.starts_with('f') ? 'f' : is_bitwise ? 'b' : has_prefix && name.starts_with('s') ? 'i' : 'u';
  return find_atomic((name.drop_front(has_prefix) + "_" + llvm::Twine(type) + (is_wide ? "64" : "32")).str());
}

Transfer describe_image_transfer(const Translation& from) {
  Transfer transfer = describe_registers(from, 3);
  if (transfer.kind == Transfer::Kind::atomic) {
    transfer.atomic = image_atomic(from);
    transfer.size = transfer.atomic.size;
    transfer.second_row = transfer.data_row + (from.info.has(flag::compare_swap) ? transfer.size / 4 : 0);
  } else {
    const Modifiers& modifiers = from.instruction.modifiers;
    transfer.channels.mask = from.info.has(flag::gather) ? 15 : std::max<unsigned>(modifiers.dmask, 1);
    transfer.channels.width = modifiers.d16 ? 16 : 32;
  }
  return transfer;
}

class ImageStep final : public VectorMemoryStep {
public:
  explicit ImageStep(const Translation& from)
      : VectorMemoryStep(from.chip, describe_image_transfer(from)), instruction_(from.instruction),
        is_packed_(from.name.contains("_pck")), packs_signs_(from.name.ends_with("_sgn")),
        samples_(from.has_source(2)) {
    has_late_sources = true;
    if (samples_) {
      ordered_by = counter_ = counter_on(from.chip, Counter::sample);
      overtakes_loads = behaviour_of(from.chip).samples_overtake_loads;
    }
  }

  llvm::SmallVector<Operand> late_sources(const Wave& wave) const override {
    return llvm::SmallVector<Operand>(Addresses(wave.dispatch.chip, instruction_, read_image(wave)).registers());
  }

  void run(Wave& wave) const override {
    ++wave.serial;
    ImageResource image = read_image(wave);
    Addresses addresses(wave.dispatch.chip, instruction_, image);
    if (samples_ || instruction_.opcode == Opcode::image_get_resinfo)
      finish_earlier_loads(wave);
    if (instruction_.opcode == Opcode::image_get_resinfo)
      report_size(wave, image, addresses);
    else if (samples_)
      sample(wave, image, addresses);
    else
      access(wave, image, addresses);
    report_residency(wave);
    wave.count(counter_, vector_memory_latency, transfer_.result, /*in_order=*/true, overtakes_loads);
  }

private:
  // No lane, no access: the registers may hold anything.
  ImageResource read_image(const Wave& wave) const {
    return wave.exec() == 0 ? ImageResource{}
                            : ImageResource::read(wave.dispatch.chip, &wave.scalars[instruction_.sources[1].code]);
  }

  void write_result(Wave& wave, unsigned lane, TexelFormat format, const Color& color) const {
    transfer_.channels.write(&wave.vectors[transfer_.result_row], lane, format, color);
  }

  void report_size(Wave& wave, const ImageResource& image, const Addresses& addresses) const {
    Color size{image.size[0], image.size[image.type == d1_array ? 2 : 1], image.size[2], image.size[0] != 0};
    for_each_lane(wave.exec(), [&](unsigned lane) {
      bool has_level = addresses.coordinate(wave, lane, 0) == 0;
      write_result(wave, lane, {{32}, NumberKind::uint}, has_level ? size : Color{0, 0, 0, size[3]});
    });
  }

  void sample(Wave& wave, const ImageResource& image, const Addresses& addresses) const {
    Sampler sampler = Sampler::read(&wave.scalars[instruction_.sources[2].code]);
    sampler.is_unnormalized |= instruction_.modifiers.unorm;
    Sampling sampling(wave.dispatch.memory, image, sampler);
    bool gathers = info(instruction_.opcode).has(flag::gather);
    unsigned channel = std::countr_zero(unsigned(instruction_.modifiers.dmask)) % 4;
    for_each_lane(wave.exec(), [&](unsigned lane) {
      SamplePoint point = addresses.point(wave, lane);
      write_result(wave, lane, image.format,
                   gathers ? sampling.gather(lane, point, channel) : sampling.filter(lane, point));
    });
  }

  void access(Wave& wave, const ImageResource& image, const Addresses& addresses) const {
    Transfer transfer = transfer_;
    if (is_packed_)
      transfer.use_format(raw_format(image.format.size()), Swizzle::of(Swizzle::x, Swizzle::y, Swizzle::z, Swizzle::w));
    else if (transfer.kind != Transfer::Kind::atomic)
      transfer.use_format(image.format, image.swizzle);
    else if (image.size[0] != 0 && image.format.size() != transfer.size)
      fault("the atomic is not as wide as the image's texels");
    GlobalPlacer placer(wave.dispatch.memory, transfer);
    Places places;
    for_each_lane(wave.exec(), [&](unsigned lane) {
      TexelPosition position = addresses.position(wave, lane);
      places[lane] = image.holds(position) ? placer.place(lane, image.address_of(position)) : nullptr;
    });
    perform_global(wave, transfer, wave.exec(), places);
  }

  // The texel's bytes as they are, in dwords.
  TexelFormat raw_format(unsigned size) const {
    TexelFormat format{.kind = packs_signs_ ? NumberKind::sint : NumberKind::uint};
    std::fill_n(format.widths.begin(), (size + 3) / 4, std::min(size, 4U) * 8);
    return format;
  }

  Instruction instruction_;
  bool is_packed_;
  bool packs_signs_;
  bool samples_;
};

} // namespace

StepPointer translate_image(const Translation& from) {
  using enum Opcode;
  if (from.info.format != Format::mimg ||
      llvm::is_contained({image_msaa_load, image_gather4h, image_get_lod}, from.instruction.opcode) ||
      from.name.contains("_bvh"))
    return nullptr;
  return std::make_unique<ImageStep>(from);
}

} // namespace lanec::amdgpu::sim
