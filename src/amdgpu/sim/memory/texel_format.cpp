// Numbers the formats as each family does, and converts their components.
#include "amdgpu/sim/memory/texel_format.h"

#include "amdgpu/sim/alu/small_floats.h"
#include "amdgpu/sim/items.h"

namespace lanec::amdgpu::sim {
namespace {

using enum NumberKind;

// Sets of number kinds.
constexpr unsigned bit(NumberKind kind) {
  return 1U << unsigned(kind);
}
constexpr unsigned normalized = bit(unorm) | bit(snorm), integers = bit(uint) | bit(sint);
constexpr unsigned fixed = normalized | bit(uscaled) | bit(sscaled) | integers;
constexpr unsigned any = fixed | bit(floating), words = integers | bit(floating);

// From gfx10 on, the kinds that a layout has are numbered in a row.
struct Numbering {
  uint8_t first;
  uint16_t kinds;
};

struct FormatRow {
  std::array<uint8_t, 4> widths;
  uint8_t gfx9_data_format;
  Numbering gfx10;
  Numbering gfx11;
};

// RDNA1 manual, table 47; RDNA3 manual, table 52.
constexpr FormatRow format_rows[] = {
    {{8}, 1, {1, fixed}, {1, fixed}},
    {{16}, 2, {7, any}, {7, any}},
    {{8, 8}, 3, {14, fixed}, {14, fixed}},
    {{32}, 4, {20, words}, {20, words}},
    {{16, 16}, 5, {23, any}, {23, any}},
    {{11, 11, 10}, 6, {30, any}, {30, bit(floating)}},
    {{10, 11, 11}, 7, {37, any}, {31, bit(floating)}},
    {{2, 10, 10, 10}, 8, {44, fixed}, {32, normalized | integers}},
    {{10, 10, 10, 2}, 9, {50, fixed}, {36, fixed}},
    {{8, 8, 8, 8}, 10, {56, fixed}, {42, fixed}},
    {{32, 32}, 11, {62, words}, {48, words}},
    {{16, 16, 16, 16}, 12, {65, any}, {51, any}},
    {{32, 32, 32}, 13, {72, words}, {58, words}},
    {{32, 32, 32, 32}, 14, {75, words}, {61, words}},
    {{8}, 1, {128, bit(srgb)}, {64, bit(srgb)}},
    {{8, 8}, 3, {129, bit(srgb)}, {65, bit(srgb)}},
    {{8, 8, 8, 8}, 10, {130, bit(srgb)}, {66, bit(srgb)}},
    {{5, 6, 5}, 16, {133, bit(unorm)}, {68, bit(unorm)}},
    {{5, 5, 5, 1}, 17, {134, bit(unorm)}, {69, bit(unorm)}},
    {{1, 5, 5, 5}, 18, {135, bit(unorm)}, {70, bit(unorm)}},
    {{4, 4, 4, 4}, 19, {136, bit(unorm)}, {71, bit(unorm)}},
};

using FormatTable = std::array<TexelFormat, 1024>;

constexpr FormatTable make_table(ResourceLayout layout) {
  FormatTable table{};
  for (const FormatRow& row : format_rows) {
    auto [next, kinds] = layout == ResourceLayout::gfx11 ? row.gfx11 : row.gfx10;
    for (unsigned kind = 0; kinds >> kind != 0; ++kind)
      if (has_lane(kinds, kind))
        table[layout == ResourceLayout::gfx9 ? gfx9_format_number(row.gfx9_data_format, kind) : next++] = {
            row.widths, NumberKind(kind)};
  }
  return table;
}

const FormatTable& table_of(ResourceLayout layout) {
  using enum ResourceLayout;
  static constexpr std::array tables{make_table(gfx9), make_table(gfx10), make_table(gfx11)};
  return tables[unsigned(layout)];
}

// Those of 10 and 11 bits have no sign.
SmallFloat float_of_width(unsigned width) {
  return width == 16 ? small_float::f16 : SmallFloat{5, uint8_t(width - 5), 15, SmallFloat::Specials::ieee};
}

double from_srgb(double value) {
  return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
}

double to_srgb(double value) {
  return value <= 0.0031308 ? value * 12.92 : 1.055 * std::pow(value, 1 / 2.4) - 0.055;
}

u32 decode_component(u32 bits, unsigned width, NumberKind kind) {
  auto largest = double(first_lanes(width));
  i32 extended = extract_field(i32(bits), 0, width);
  switch (kind) {
  case unorm: return to_bits(float(bits / largest));
  case srgb: return to_bits(float(from_srgb(bits / largest)));
  case snorm: return to_bits(float(std::max(extended / double(first_lanes(width - 1)), -1.0)));
  case uscaled: return to_bits(float(bits));
  case sscaled: return to_bits(float(extended));
  case uint: return bits;
  case sint: return extended;
  case floating: return width == 32 ? bits : to_bits(float_of_width(width).decode(bits));
  }
  return 0;
}

// A value out of the component's range saturates.
u32 encode_component(u32 bits, unsigned width, NumberKind kind) {
  auto largest = double(first_lanes(width));
  auto half_range = double(first_lanes(width - 1));
  auto number = from_bits<float>(bits);
  auto nearest = [](double value, double low, double high) {
    return u32(i64(is_nan(value) ? 0 : __builtin_roundeven(std::clamp(value, low, high))));
  };
  switch (kind) {
  case unorm: return nearest(number * largest, 0, largest);
  case srgb: return nearest(to_srgb(number) * largest, 0, largest);
  case snorm: return nearest(number * half_range, -half_range, half_range);
  case uscaled: return nearest(number, 0, largest);
  case sscaled: return nearest(number, -half_range - 1, half_range);
  case uint: return nearest(bits, 0, largest);
  case sint: return nearest(i32(bits), -half_range - 1, half_range);
  case floating:
    return width == 32 ? bits : float_of_width(width).encode(width != 16 && number < 0 ? 0 : number, false);
  }
  return 0;
}

// Alpha is linear in sRGB too.
NumberKind kind_of_component(NumberKind kind, unsigned component) {
  return kind == srgb && component == 3 ? unorm : kind;
}

// RDNA3 manual, 9.3.1.
u16 to_half_register(u32 value, TexelFormat format) {
  if (format.is_integer())
    return value;
  return format.widths[0] == 32 ? half_toward_zero(from_bits<float>(value)) : Half(from_bits<float>(value)).bits;
}

u32 from_half_register(u16 value, TexelFormat format) {
  return format.kind == uint ? value : format.kind == sint ? u32(i16(value)) : to_bits(float(from_bits<Half>(value)));
}

} // namespace

TexelFormat texel_format(ResourceLayout layout, unsigned number) {
  TexelFormat format = table_of(layout)[number];
  if (format.size() == 0)
    fault("the texel format " + hex(number) + " is invalid, or one that the simulator lacks");
  return format;
}

std::optional<unsigned> texel_format_number(ResourceLayout layout, TexelFormat format) {
  const FormatTable& table = table_of(layout);
  const auto* found = std::ranges::find(table, format);
  return found == table.end() ? std::nullopt : std::optional<unsigned>(found - table.begin());
}

Color TexelFormat::decode(const TexelBytes& bytes) const {
  Color color{};
  for (unsigned index = 0, position = 0; index < 4 && widths[index] != 0; position += widths[index++])
    color[index] = decode_component(extract_field(bytes[position / 32], position, widths[index]), widths[index],
                                    kind_of_component(kind, index));
  return color;
}

TexelBytes TexelFormat::encode(const Color& color) const {
  TexelBytes bytes{};
  for (unsigned index = 0, position = 0; index < 4 && widths[index] != 0; position += widths[index++]) {
    u32 bits = encode_component(color[index], widths[index], kind_of_component(kind, index));
    bytes[position / 32] |= shift_left(extract_field(bits, 0, widths[index]), position);
  }
  return bytes;
}

Color Swizzle::apply(const Color& components, TexelFormat format) const {
  Color channels{};
  for (unsigned channel = 0; channel < 4; ++channel)
    channels[channel] = select(channel) >= x     ? components[select(channel) - x]
                        : select(channel) == one ? format.one()
                                                 : 0;
  return channels;
}

// A component that several channels show takes the first of them.
Color Swizzle::undo(const Color& channels) const {
  Color components{};
  for (unsigned channel = 4; channel-- != 0;)
    if (select(channel) >= x)
      components[select(channel) - x] = channels[channel];
  return components;
}

Color ChannelRegisters::read(const Row* rows, unsigned lane, TexelFormat format) const {
  auto value = [&](unsigned item) {
    u32 bits = read_item(rows, lane, item, width);
    return width == 32 ? bits : from_half_register(bits, format);
  };
  Color color{};
  if (repeats_first)
    color.fill(value(first_item));
  unsigned item = first_item;
  for_each_lane(mask, [&](unsigned channel) { color[channel] = value(item++); });
  return color;
}

void ChannelRegisters::write(Row* rows, unsigned lane, TexelFormat format, const Color& color) const {
  unsigned item = first_item;
  if (width == 16 && !keeps_other_half)
    rows[(std::popcount(mask) - 1) / 2][lane] = 0;
  for_each_lane(mask, [&](unsigned channel) {
    write_item(rows, lane, item++, width, width == 32 ? color[channel] : to_half_register(color[channel], format));
  });
}

} // namespace lanec::amdgpu::sim
