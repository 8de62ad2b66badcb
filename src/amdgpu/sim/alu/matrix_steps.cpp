// Matrix products: MFMA and SMFMAC on CDNA, WMMA and SWMMAC on RDNA. An opcode's name gives the shape and the types.
// They ignore EXEC and the rounding mode. The manuals don't say how the products of narrow floats are summed; we sum
// them in double precision and round once.
#include "amdgpu/sim/alu/lane_function.h"
#include "amdgpu/sim/alu/matrix_layout.h"
#include "amdgpu/sim/alu/small_floats.h"
#include "amdgpu/sim/behaviour.h"
#include "amdgpu/sim/items.h"
#include "amdgpu/sim/step.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

namespace lanec::amdgpu::sim {
namespace {

constexpr unsigned max_items = 32;
constexpr unsigned max_size = 32;
constexpr unsigned lines_per_scale = 32;

// An operand's items as numbers.
using Values = std::array<std::array<double, max_lanes>, max_items>;

struct ElementType {
  enum class Kind : uint8_t { f64, f32, xf32, f16, bf16, i32, byte_or_less };

  Kind kind = Kind::byte_or_less;
  unsigned width = 0;
  std::vector<float> values; // of each code, for a byte or less
};

ElementType small_integer(unsigned width, bool is_signed) {
  ElementType type{.width = width};
  for (u32 code = 0; code < 1U << width; ++code)
    type.values.push_back(float(is_signed ? extract_field(i32(code), 0, width) : i32(code)));
  return type;
}

ElementType element_type(const Chip& chip, llvm::StringRef name, bool is_signed = false) {
  using enum ElementType::Kind;
  if (name == "i8" || name.starts_with("iu"))
    return small_integer(name.back() - '0', is_signed || name == "i8");
  if (const SmallFloat* format = find_small_float(name, behaviour_of(chip).has_fnuz_bytes);
      format && format->width() <= 8) {
    ElementType type{.width = format->width()};
    for (u32 code = 0; code < 1U << type.width; ++code)
      type.values.push_back(format->decode(code));
    return type;
  }
  return llvm::StringSwitch<ElementType>(name)
      .Case("f64", {f64, 64})
      .Case("f32", {f32, 32})
      .Case("xf32", {xf32, 32})
      .Case("f16", {f16, 16})
      .Case("bf16", {bf16, 16})
      .Case("i32", {i32, 32})
      .Default({});
}

// A byte of a register, which gives a power of two for each 32 lines of a factor.
struct Scale {
  unsigned row;
  unsigned shift;
};

struct MatrixOperand {
  ElementType type;
  std::optional<unsigned> row;
  u64 constant = 0; // every element's bits, without a row
  unsigned item_count = 0;
  unsigned item_stride = 1; // gfx11 keeps each 16-bit sum in a register of its own
  unsigned first_item = 0;
  std::array<bool, 2> negates{}; // the even and the odd items
  bool takes_absolute = false;
  bool flushes = false;
  std::vector<uint8_t> source_lanes; // empty if each lane reads its own
  std::optional<Scale> scale;
};

struct MatrixProduct {
  MatrixShape shape;
  MatrixLayout layout;
  MatrixOperand a, b, c;
  unsigned result_row = 0;
  unsigned index_row = 0; // of a sparse A: two bits for each item say which of four columns it is
  unsigned first_index = 0;
  bool clamps = false;
};

class Multiplier {
public:
  [[gnu::always_inline]] Multiplier(const MatrixProduct& product, Wave& wave) : product_(product), wave_(wave) {}

  [[gnu::always_inline]] void run() {
    using enum ElementType::Kind;
    read(product_.a, product_.layout.a, a_);
    read(product_.b, product_.layout.b, b_);
    read(product_.c, product_.layout.result, sums_);
    if (product_.a.type.kind == f32)
      multiply<float>();
    else
      multiply<double>();
    for (unsigned item = 0; item < product_.c.item_count; ++item)
      write(item);
  }

private:
  template <typename Action>
  [[gnu::always_inline]] void each_lane(Action action) const {
    for (unsigned block = 0; block < wave_.lanes; block += lanes_per_block)
      for (size_t lane = block; lane < size_t(block) + lanes_per_block; ++lane)
        action(lane);
  }

  [[gnu::always_inline]] void read(const MatrixOperand& operand, llvm::ArrayRef<MatrixLine> lines, Values& values) {
    bool flushes = operand.flushes || (&operand != &product_.c && operand.type.kind == ElementType::Kind::f32 &&
                                       wave_.mode.flushes_sources(32));
    for (unsigned item = 0; item < operand.item_count; ++item) {
      auto& numbers = values[item];
      std::array<Row, 2> bits;
      fetch(operand, item, bits);
      decode(operand.type, bits, flushes, numbers);
      if (operand.takes_absolute)
        each_lane([&](size_t lane) { numbers[lane] = std::abs(numbers[lane]); });
      if (operand.negates[item % 2])
        each_lane([&](size_t lane) { numbers[lane] = -numbers[lane]; });
      if (!operand.source_lanes.empty())
        each_lane([&, before = numbers](size_t lane) { numbers[lane] = before[operand.source_lanes[lane]]; });
    }
    if (operand.scale)
      apply(*operand.scale, lines, values);
  }

  // The item comes to lie in the low bits of the first row, with others above it. A double takes both rows.
  [[gnu::always_inline]] void fetch(const MatrixOperand& operand, unsigned item, std::array<Row, 2>& bits) const {
    if (!operand.row) {
      bits[0].fill(u32(operand.constant));
      bits[1].fill(u32(operand.constant >> 32));
      return;
    }
    unsigned position = (item * operand.item_stride + operand.first_item) * operand.type.width;
    const Row* rows = &wave_.vectors[*operand.row + position / 32];
    unsigned shift = position % 32;
    each_lane([&](size_t lane) { bits[0][lane] = rows[0][lane] >> shift; });
    if (operand.type.width == 64)
      bits[1] = rows[1];
    else if (shift + operand.type.width > 32)
      each_lane([&](size_t lane) { bits[0][lane] |= rows[1][lane] << (32 - shift); });
  }

  [[gnu::always_inline]] void decode(const ElementType& type, std::array<Row, 2>& bits, bool flushes,
                                     std::array<double, max_lanes>& numbers) const {
    using Kind = ElementType::Kind;
    Row& low = bits[0];
    switch (type.kind) {
    case Kind::f64:
      return each_lane([&](size_t lane) { numbers[lane] = from_bits<double>(low[lane] | u64(bits[1][lane]) << 32); });
    case Kind::i32: return each_lane([&](size_t lane) { numbers[lane] = i32(low[lane]); });
    case Kind::byte_or_less:
      return each_lane(
          [&, mask = type.values.size() - 1](size_t lane) { numbers[lane] = type.values[low[lane] & mask]; });
    case Kind::f16:
      if (flushes)
        each_lane([&](size_t lane) { low[lane] = flushed(from_bits<Half>(low[lane])).bits; });
      return each_lane([&](size_t lane) { numbers[lane] = from_bits<Half>(low[lane]); });
    case Kind::bf16: each_lane([&](size_t lane) { low[lane] <<= 16; }); break;
    case Kind::xf32: each_lane([&](size_t lane) { low[lane] &= ~0U << 13; }); break;
    case Kind::f32: break;
    }
    if (flushes)
      each_lane([&](size_t lane) { low[lane] = to_bits(flushed(from_bits<float>(low[lane]))); });
    each_lane([&](size_t lane) { numbers[lane] = from_bits<float>(low[lane]); });
  }

  // CDNA4 manual, 7.2.1.
  void apply(const Scale& scale, llvm::ArrayRef<MatrixLine> lines, Values& values) const {
    unsigned size = product_.shape.size;
    for (auto [number, line] : llvm::enumerate(lines)) {
      for (unsigned place = 0; place < size; ++place) {
        u32 word = wave_.vectors[scale.row][number / lines_per_scale * size + place];
        values[line.item][line.first_lane + place] *= scale_factor(word >> scale.shift & 0xff);
      }
    }
  }

  template <typename Sum>
  [[gnu::always_inline]] void multiply() {
    switch (product_.shape.size) {
    case 4: return multiply<Sum, 4>();
    case 16: return multiply<Sum, 16>();
    default: return multiply<Sum, max_size>();
    }
  }

  template <typename Sum, unsigned size>
  [[gnu::always_inline]] void multiply() {
    const MatrixShape& shape = product_.shape;
    const MatrixLayout& layout = product_.layout;
    size_t columns = shape.depth >> shape.is_sparse;
    for (size_t number = 0; number < layout.result.size(); ++number) {
      MatrixLine result = layout.result[number];
      const MatrixLine* a_lines = &layout.a[number / size * columns];
      const MatrixLine* b_lines = &layout.b[number / size * shape.depth];
      unsigned copy = layout.repeats_factors ? result.first_lane : 0;
      std::array<Sum, size> sums;
      std::copy_n(&sums_[result.item][result.first_lane], size, sums.begin());
      for (size_t column = 0; column < columns; ++column) {
        MatrixLine a = a_lines[column];
        unsigned lane = copy + a.first_lane + number % size;
        MatrixLine b = b_lines[shape.is_sparse ? column / 2 * 4 + sparse_index(lane, a.item) : column];
        auto factor = Sum(a_[a.item][lane]);
        const double* others = &b_[b.item][copy + b.first_lane];
#pragma clang loop unroll(full)
        for (unsigned place = 0; place < size; ++place)
          sums[place] = std::fma(factor, Sum(others[place]), sums[place]);
      }
      std::copy_n(sums.begin(), size, &sums_[result.item][result.first_lane]);
    }
  }

  unsigned sparse_index(unsigned lane, unsigned item) const {
    return read_item(&wave_.vectors[product_.index_row], lane, product_.first_index + item, 2);
  }

  [[gnu::always_inline]] void write(unsigned item) {
    using Kind = ElementType::Kind;
    const MatrixOperand& c = product_.c;
    const auto& sums = sums_[item];
    Row* rows = &wave_.vectors[product_.result_row];
    if (c.type.kind == Kind::f64) {
      each_lane([&](size_t lane) {
        rows[size_t(2) * item][lane] = u32(to_bits(sums[lane]));
        rows[2 * item + 1][lane] = u32(to_bits(sums[lane]) >> 32);
      });
    } else if (c.type.kind == Kind::i32) {
      each_lane(
          [&](size_t lane) { rows[item][lane] = product_.clamps ? saturate<i32>(sums[lane]) : i32(i64(sums[lane])); });
    } else if (c.type.kind == Kind::f32) {
      each_lane([&](size_t lane) { rows[item][lane] = to_bits(float(sums[lane])); });
      if (c.flushes)
        each_lane([&](size_t lane) { rows[item][lane] = to_bits(flushed(from_bits<float>(rows[item][lane]))); });
    } else {
      const SmallFloat& format = c.type.kind == Kind::f16 ? small_float::f16 : small_float::bf16;
      each_lane([&](size_t lane) {
        write_item(rows, lane, item * c.item_stride + c.first_item, 16,
                   format.encode(sums[lane], wave_.mode.saturates() && !is_infinite(sums[lane])));
      });
    }
  }

  const MatrixProduct& product_;
  Wave& wave_;
  Values a_, b_, sums_;
};

void multiply_portably(const MatrixProduct& product, Wave& wave) {
  Multiplier(product, wave).run();
}

LANEC_WIDE_VECTORS void multiply_with_wide_vectors(const MatrixProduct& product, Wave& wave) {
  Multiplier(product, wave).run();
}

// Reads a name such as v_mfma_f32_32x32x4_2b_f16 or v_swmmac_f32_16x16x32_fp8_bf8, and the instruction's controls.
class ProductBuilder {
public:
  explicit ProductBuilder(const Translation& from)
      : from_(from), modifiers_(from.instruction.modifiers), is_mfma_(from.name.contains("mfma")),
        controls_(MatrixControls::unpack(from.instruction.immediate)) {}

  MatrixProduct build() {
    read_name();
    product_.result_row = from_.result_row();
    product_.clamps = modifiers_.clamp;
    product_.a.row = from_.source_row(0);
    product_.b.row = from_.source_row(1);
    locate_addend();
    if (is_mfma_)
      read_mfma_controls();
    else
      read_wmma_controls();
    count_items(product_.a, product_.layout.a);
    count_items(product_.b, product_.layout.b);
    count_items(product_.c, product_.layout.result);
    return product_;
  }

private:
  void read_name() {
    llvm::SmallVector<llvm::StringRef> words(llvm::split(from_.name, '_'));
    auto* sizes = llvm::find_if(words, [](llvm::StringRef word) { return llvm::isDigit(word.front()); });
    product_.c.type = element_type(from_.chip, sizes[-1]);
    MatrixShape& shape = product_.shape;
    sizes->split('x').first.getAsInteger(10, shape.size);
    sizes->rsplit('x').second.getAsInteger(10, shape.depth);
    shape.is_sparse = words[1].ends_with("mac");
    if (is_mfma_)
      shape.blocks = from_.result_size(0) * max_lanes * 32 / (product_.c.type.width * shape.size * shape.size);

    llvm::ArrayRef<llvm::StringRef> types(sizes + 1 + llvm::isDigit(sizes[1].front()), words.end());
    llvm::StringRef a_type = types[0];
    llvm::StringRef b_type = a_type.ends_with("p8") || a_type.ends_with("f8") ? types[1] : a_type;
    if (a_type == "f8f6f4") {
      a_type = chosen_format(std::exchange(controls_.cbsz, 0));
      b_type = chosen_format(std::exchange(controls_.blgp, 0));
    }
    product_.a.type = element_type(from_.chip, a_type, modifiers_.neg & 1);
    product_.b.type = element_type(from_.chip, b_type, modifiers_.neg & 2);
  }

  static llvm::StringRef chosen_format(unsigned number) {
    static constexpr std::array formats{"fp8", "bf8", "fp6", "bf6", "fp4"};
    if (number >= formats.size())
      fault("a matrix has the unknown format " + llvm::Twine(number));
    return formats[number];
  }

  void locate_addend() {
    using Kind = ElementType::Kind;
    MatrixOperand& c = product_.c;
    if (product_.shape.is_sparse) {
      c.row = product_.result_row;
      product_.index_row = from_.source_row(2);
    } else if (from_.instruction.sources[2].is_vector_register()) {
      c.row = from_.source_row(2);
    } else {
      OperandType type = c.type.kind == Kind::f64    ? OperandType::f64
                         : c.type.kind == Kind::f16  ? OperandType::f16
                         : c.type.kind == Kind::bf16 ? OperandType::bf16
                                                     : OperandType::b32;
      c.constant = from_.scalar_source(2, type).constant;
    }
  }

  // CDNA4 manual, 7.1.6 and 7.5.
  void read_mfma_controls() {
    const MatrixShape& shape = product_.shape;
    product_.layout = mfma_layout(shape, product_.a.type.width, product_.b.type.width);
    if (product_.a.type.width == 16 && behaviour_of(from_.chip).matrix_unit_flushes)
      product_.a.flushes = product_.b.flushes = product_.c.flushes = true;
    if (from_.info.has(flag::scaled)) {
      product_.a.scale = scale_of(0);
      product_.b.scale = scale_of(1);
    } else if (shape.is_sparse) {
      choose_indexes(controls_.cbsz % 4 == 0 ? controls_.abid : 0);
    } else if (product_.a.type.width != 64) {
      broadcast_a();
      permute_b();
    } else if (behaviour_of(from_.chip).negates_double_matrices) {
      for (auto [bit, operand] : llvm::enumerate(std::array{&product_.a, &product_.b, &product_.c}))
        operand->negates.fill(has_lane(controls_.blgp, bit));
    }
  }

  Scale scale_of(unsigned factor) const {
    return {from_.source_row(3 + factor),
            16U * has_lane(modifiers_.op_sel_hi, factor) + 8U * has_lane(modifiers_.op_sel, factor)};
  }

  // This follows AMD's matrix instruction calculator. The manual's formula agrees where all blocks share one A.
  void broadcast_a() {
    if (controls_.cbsz == 0)
      return;
    if (1U << controls_.cbsz > product_.shape.blocks || controls_.abid >> controls_.cbsz != 0)
      fault("cbsz and abid name a block that the instruction lacks");
    // Each 2^cbsz blocks share the A of one of them.
    unsigned size = product_.shape.size;
    unsigned span = size << controls_.cbsz;
    for (unsigned lane = 0; lane < max_lanes; ++lane)
      product_.a.source_lanes.push_back(lane / span * span + controls_.abid * size + lane % size);
  }

  void permute_b() {
    // The sixteen lanes that each sixteen read.
    static constexpr uint8_t groups[8][4] = {{0, 1, 2, 3}, {0, 1, 0, 1}, {2, 3, 2, 3}, {1, 2, 3, 0},
                                             {0, 0, 0, 0}, {1, 1, 1, 1}, {2, 2, 2, 2}, {3, 3, 3, 3}};
    for (unsigned lane = 0; controls_.blgp != 0 && lane < max_lanes; ++lane)
      product_.b.source_lanes.push_back(groups[controls_.blgp][lane / 16] * 16 + lane % 16);
  }

  // RDNA3 manual, 7.9; RDNA4 manual, 7.12.
  void read_wmma_controls() {
    MatrixOperand& c = product_.c;
    unsigned wave_size = from_.dispatch.wave_size;
    if (behaviour_of(from_.chip).repeats_matrix_factors) {
      product_.layout = repeating_wmma_layout(product_.shape, wave_size);
      c.item_stride = 32 / c.type.width;
      c.first_item = c.type.width == 16 && has_lane(modifiers_.op_sel, 2);
    } else {
      product_.layout = spread_wmma_layout(product_.shape, wave_size, product_.a.type.width);
    }
    if (product_.shape.is_sparse)
      choose_indexes(modifiers_.op_sel);
    if (from_.info.has(flag::signedness))
      return;
    product_.a.negates = {has_lane(modifiers_.neg, 0), has_lane(modifiers_.neg_hi, 0)};
    product_.b.negates = {has_lane(modifiers_.neg, 1), has_lane(modifiers_.neg_hi, 1)};
    c.negates.fill(has_lane(modifiers_.neg, 2));
    c.takes_absolute = has_lane(modifiers_.neg_hi, 2);
  }

  // A register holds as many sets of indexes as fit.
  void choose_indexes(unsigned set) {
    count_items(product_.a, product_.layout.a);
    product_.first_index = set * product_.a.item_count % 16;
  }

  static void count_items(MatrixOperand& operand, llvm::ArrayRef<MatrixLine> lines) {
    operand.item_count = std::ranges::max(lines, {}, &MatrixLine::item).item + 1;
  }

  const Translation& from_;
  const Modifiers& modifiers_;
  bool is_mfma_;
  MatrixControls controls_;
  MatrixProduct product_;
};

} // namespace

StepPointer translate_matrix(const Translation& from) {
  if (!from.info.has(flag::matrix))
    return nullptr;
  return make_step([product = ProductBuilder(from).build(),
                    multiply = host_has_wide_vectors() ? multiply_with_wide_vectors : multiply_portably](Wave& wave) {
    multiply(product, wave);
  });
}

} // namespace lanec::amdgpu::sim
