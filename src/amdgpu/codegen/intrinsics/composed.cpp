// Imports the intrinsics that take a few instructions, or whose operands need rearranging.
#include "amdgpu/codegen/direct.h"
#include "amdgpu/codegen/intrinsics/import.h"
#include "amdgpu/isa/rules.h"

#include <cfloat>
#include <cmath>

namespace lanec::amdgpu {

using mir::Builder;
using mir::i32;
using mir::IntrinsicCall;
using mir::Op;
using mir::OperandList;
using mir::Predicate;
using mir::Type;
using Value = mir::Operand;
using enum Opcode;

namespace {

// The immediate of s_getreg_b32 and s_setreg_b32.
constexpr int32_t register_field(int32_t number, int32_t bits) {
  return number | (bits - 1) << 11;
}

constexpr int32_t mode_register = 1, trap_status_register = 3, cycles_register = 29, high_cycles_register = 30;
constexpr int32_t rounding_field = register_field(mode_register, 4);
constexpr int32_t environment_fields[] = {register_field(mode_register, 23), register_field(trap_status_register, 5)};

// MODE has two bits of rounding for f32, and two for the other types. LLVM numbers the four uniform settings from 0,
// and the twelve mixed ones from 8. Here those count from 4, so that each fits in four bits of a table.
constexpr uint64_t rounding_number(uint64_t mode) {
  uint64_t single = mode & 3;
  uint64_t others = mode >> 2;
  return single == others ? (single + 1) % 4 : 4 + 3 * single + others - (others > single ? 1 : 0);
}

constexpr uint64_t rounding_table(bool by_mode) {
  uint64_t table = 0;
  for (uint64_t mode = 0; mode < 16; ++mode)
    table |= by_mode ? rounding_number(mode) << 4 * mode : mode << 4 * rounding_number(mode);
  return table;
}

class Composer {
public:
  Composer(Builder& builder, const IntrinsicCall& call)
      : builder_(builder), subtarget_(subtarget_of(builder.function)), chip_(subtarget_.chip), call_(call) {}

  OperandList nothing() { return OperandList(call_.word_count(), Value::undefined(Type::i32)); }

  // LLVM allows zero where an address can't be told.
  OperandList no_address() { return OperandList(call_.word_count(), i32(0)); }

  OperandList cast_object() {
    if (call_.element_bits > 64 || call_.forms[0].element_bits > 64)
      refuse_call(call_, "on buffers");
    Type type = mir::integer_type(call_.element_bits);
    return split(builder_.apply(Op::address_cast, type,
                                {whole(0), i32(call_.forms[0].address_space), i32(call_.result_space)}, mir::nonzero));
  }

  OperandList pin() {
    return each_word([&](size_t word) { return apply_once(Pseudo::pinned, call_.arguments[0][word]); });
  }

  // ---- Arithmetic ----

  // numerator, denominator, whether to scale the numerator
  OperandList scale_for_division() {
    IntrinsicCall ordered = call_;
    ordered.arguments = {call_.arguments[whole(2).is_constant(0) ? 1 : 0], call_.arguments[1], call_.arguments[0]};
    return *import_direct(builder_, ordered, "div.scale");
  }

  // A huge divisor is scaled down, since its reciprocal would be flushed.
  OperandList divide_fast() {
    Value divisor = whole(1).as(Type::f32);
    Value is_huge =
        builder_.compare(mir::FloatPredicate::ogt, builder_.fabs(divisor), float_constant(Type::f32, 0x1p96));
    Value scale = builder_.select(is_huge, float_constant(Type::f32, 0x1p-32), float_constant(Type::f32, 1));
    Value inverse = builder_.unary(op(Pseudo::rcp), builder_.fmul(divisor, scale));
    return {builder_.fmul(scale, builder_.fmul(whole(0).as(Type::f32), inverse))};
  }

  OperandList clamped_inverse_root() {
    Type type = float_type();
    Value largest = float_constant(type, type == Type::f32 ? FLT_MAX : DBL_MAX);
    Value root = builder_.binary(Op::fmin, builder_.unary(op(Pseudo::rsq), whole(0).as(type)), largest);
    return split(builder_.binary(Op::fmax, root, builder_.fneg(largest)));
  }

  // Through the logarithm, and so only about as accurate as its product with the exponent. The importer gives one
  // element at a time, with an exponent that is a float or an i32.
  OperandList power() {
    if (whole(0).type == Type::f64)
      refuse_call(call_, "in double precision: link the device library");
    auto is_whole = [&](Value number) {
      return builder_.compare(mir::FloatPredicate::oeq, builder_.unary(Op::truncate, number), number);
    };
    Value base = builder_.convert(whole(0), Type::f32);
    bool takes_integer = call_.name == "powi";
    Value exponent = takes_integer ? builder_.apply(Op::signed_to_float, Type::f32, whole(1))
                                   : builder_.convert(whole(1), Type::f32);
    // This product is zero if either factor is, whatever the other.
    Value product = builder_.binary(op(Pseudo::fmul_legacy), exponent, builder_.unary(Op::log2, builder_.fabs(base)));
    Value size = builder_.unary(Op::exp2, product);
    Value half = builder_.fmul(exponent, float_constant(Type::f32, 0.5));
    Value is_odd = takes_integer ? builder_.compare(Predicate::ne, builder_.bit_and(whole(1), 1), 0)
                                 : builder_.bit_xor(is_whole(exponent), is_whole(half));
    constexpr uint32_t finite_negatives = 0x18;
    Value is_undefined = builder_.bit_and(builder_.apply(Op::fclass, Type::i1, {base, i32(finite_negatives)}),
                                          builder_.bit_not(is_whole(exponent)));
    Value result = builder_.select(is_odd, builder_.binary(Op::copysign, size, base), size);
    return {builder_.select(is_undefined, float_constant(Type::f32, NAN), result)};
  }

  // The importer asks for this one, and rounds by itself where the answer is empty.
  OperandList round_to_bfloat() {
    if (!has_opcode(chip_, v_cvt_pk_bf16_f32) || !whole(0).is_value())
      return {};
    return {builder_.apply(op(Pseudo::pack_bfloats), Type::i32, {whole(0), float_constant(Type::f32, 0)})};
  }

  // ---- Lanes ----

  template <Op Operation>
  OperandList reduce() {
    bool is_float = Operation >= Op::fadd;
    if (call_.forms[0].length != 1 || (call_.element_bits != 32 && call_.element_bits != 64))
      refuse_call(call_, "at this type");
    Value operand = is_float ? whole(0).as(float_type()) : whole(0);
    return split(builder_.apply(op(Pseudo::reduce_lanes), operand.type, operand, 0, static_cast<int32_t>(Operation)));
  }

  OperandList swap_halves() {
    return subtarget_.wave_size == 32 && has_opcode(chip_, v_permlane64_b32)
               ? call_.arguments[0]
               : *import_direct(builder_, call_, "permlane64");
  }

  // Before gfx12, ds_bpermute_b32 treats each half of a wave64 on RDNA as a wave of its own.
  OperandList shuffle() {
    Value lane = whole(1);
    Value address = builder_.shl(lane, 2);
    auto gather = [&](Value word) { return builder_.apply(op(Pseudo::gather_lanes), Type::i32, {address, word}); };
    if (subtarget_.wave_size == 32 || !chip_.supports_wave_size(32) || has_opcode(chip_, ds_bpermute_fi_b32))
      return each_word([&](size_t word) { return gather(call_.arguments[0][word]); });
    require(v_permlane64_b32);
    auto everywhere = [&](Value word) {
      return builder_.apply(op(Pseudo::set_inactive), Type::i32, {word, Value::undefined(Type::i32)});
    };
    Value is_upper = builder_.apply(op(Pseudo::inverse_ballot), Type::i1, mir::i64(uint64_t{UINT32_MAX} << 32));
    Value crosses = builder_.bit_xor(is_upper, builder_.compare(Predicate::ne, builder_.bit_and(lane, 32), 0));
    return each_word([&](size_t word) {
      Value own = call_.arguments[0][word];
      Value spread = everywhere(own);
      DirectInstruction swap{.opcode = v_permlane64_b32, .sources = {spread}};
      Value far = builder_.apply(op(Pseudo::gather_lanes), Type::i32,
                                 {everywhere(address), emit_direct(builder_, Pseudo::direct_across, swap, 1).result()});
      return builder_.select(crosses, apply_once(Pseudo::whole_wave, far), gather(own));
    });
  }

  OperandList in_whole_wave() {
    if (call_.gives_condition) {
      Value given = whole(0);
      Value bit = apply_once(Pseudo::whole_wave, given.is_constant() ? given : builder_.select(given, i32(1), i32(0)));
      return {builder_.compare(Predicate::ne, bit, 0)};
    }
    return each_word([&](size_t word) { return apply_once(Pseudo::whole_wave, call_.arguments[0][word]); });
  }

  OperandList set_inactive() {
    return each_word([&](size_t word) {
      return builder_.apply(op(Pseudo::set_inactive), Type::i32, {call_.arguments[0][word], call_.arguments[1][word]});
    });
  }

  // ---- Memory ----

  // from, to, bytes, an offset that counts for both pointers, policy
  OperandList load_to_lds() {
    if (call_.forms[0].address_space == space::buffer_pointer)
      return load_buffer_to_lds();
    constexpr std::pair<uint64_t, Opcode> by_size[] = {{1, global_load_lds_u8},
                                                       {2, global_load_lds_u16},
                                                       {4, global_load_lds_b32},
                                                       {12, global_load_lds_b96},
                                                       {16, global_load_lds_b128}};
    const auto* row = llvm::find_if(by_size, [&](const auto& entry) { return whole(2).is_constant(entry.first); });
    require(global_load_lds_b32);
    if (row == std::end(by_size) || !has_opcode(chip_, row->second) || call_.forms[0].address_space != space::global)
      refuse_call(call_, "at this size or in this address space on " + llvm::Twine(chip_.name));
    int64_t offset = whole(3).signed_constant();
    int64_t rest = chip_.global_offsets.contains(offset) ? 0 : offset;
    Value from = builder_.add(whole(0), rest);
    Value to = builder_.add(whole(1), rest);
    uint64_t policy = whole(4).bits;
    DirectInstruction load{
        .opcode = row->second,
        .immediate = static_cast<int32_t>(offset - rest),
        .modifiers = {.cache = policy & allowed_modifiers(chip_, row->second, Encoding::native).cache},
        .sources = {from},
        .m0 = to};
    emit_direct(builder_, Pseudo::direct_update, load, 0).memory =
        builder_.function.memory_operands.add(record_of_load_to_lds(call_, row->first, policy));
    return {};
  }

  // ---- The state of the wave ----

  OperandList program_counter() {
    OperandList address = command({.opcode = s_getpc_b64}, 2);
    if (chip_.has_zero_extending_getpc)
      address[1] = builder_.extend_in_place(address[1], 16, true);
    return address;
  }

  OperandList wave_id() {
    if (!chip_.has_architected_workgroup_ids)
      refuse_on_chip(call_, chip_);
    return {builder_.bit_and(builder_.lshr(read_scalar(reg::ttmp(8)), 25), 31)};
  }

  template <Operand First, unsigned Count>
  OperandList read_register() {
    if (call_.memory.size != 4 * Count)
      refuse_call(call_, "at this type");
    if (First != reg::m0 && First < reg::exec && chip_.has_null_register)
      refuse_on_chip(call_, chip_);
    return each_word([&](size_t word) { return read_scalar(First + word); });
  }

  // gfx11 counts in 20 bits. gfx12 has two registers: if the high one has moved meanwhile, the low one has just
  // wrapped.
  OperandList read_cycles() {
    if (chip_.has_split_counters) {
      Value before = get_field(register_field(high_cycles_register, 32));
      Value low = get_field(register_field(cycles_register, 32));
      Value high = get_field(register_field(high_cycles_register, 32));
      return {builder_.select(builder_.compare(Predicate::eq, before, high), low, i32(0)), high};
    }
    if (has_opcode(chip_, s_memtime))
      return command({.opcode = s_memtime}, 2);
    return {get_field(register_field(cycles_register, 20)), i32(0)};
  }

  OperandList read_time() {
    constexpr int32_t get_real_time = 131;
    return has_opcode(chip_, s_memrealtime) ? command({.opcode = s_memrealtime}, 2)
                                            : command({.opcode = s_sendmsg_rtn_b64, .immediate = get_real_time}, 2);
  }

  OperandList get_rounding() {
    Value number = look_up(rounding_table(true), get_field(rounding_field));
    return {builder_.select(builder_.compare(Predicate::ult, number, 4), number, builder_.add(number, 4))};
  }

  OperandList set_rounding() {
    Value number = builder_.binary(Op::umin, whole(0), builder_.sub(whole(0), 4));
    set_field(rounding_field, look_up(rounding_table(false), number));
    return {};
  }

  // The bits of MODE that concern floating point.
  OperandList get_mode() {
    require_words(1);
    return {builder_.bit_and(get_field(register_field(mode_register, 24)), 0x87f3ff)};
  }

  OperandList get_environment() {
    require_words(2);
    return each_word([&](size_t word) { return get_field(environment_fields[word]); });
  }

  OperandList set_environment() {
    require_words(2);
    for (auto [field, word] : llvm::zip(environment_fields, call_.arguments[0]))
      set_field(field, word);
    return {};
  }

private:
  void require(Opcode opcode) const {
    if (!has_opcode(chip_, opcode))
      refuse_on_chip(call_, chip_);
  }

  void require_words(unsigned count) const {
    if (call_.memory.size != 4 * count)
      refuse_call(call_, "at this type");
  }

  Type float_type() const {
    if (call_.forms[0].length != 1 || call_.element_bits < 32)
      refuse_call(call_, "at this type");
    return call_.element_bits == 32 ? Type::f32 : Type::f64;
  }

  Value whole(size_t argument) {
    const OperandList& words = call_.arguments[argument];
    return words.size() == 2 ? builder_.join(words[0], words[1]) : words[0];
  }

  OperandList split(Value number) {
    return number.width() == 64 ? OperandList{builder_.low(number), builder_.high(number)} : OperandList{number};
  }

  OperandList each_word(llvm::function_ref<Value(size_t)> compute) {
    OperandList words;
    while (words.size() < call_.word_count())
      words.push_back(compute(words.size()));
    return words;
  }

  Value apply_once(Pseudo opcode, Value word) { return builder_.apply(op(opcode), Type::i32, word); }

  Value read_scalar(Operand special) { return builder_.apply(op(Pseudo::read_scalar), Type::i32, {}, 0, special.code); }

  OperandList command(const DirectInstruction& direct, unsigned result_words) {
    return OperandList(array_of(emit_direct(builder_, Pseudo::direct_command, direct, result_words).definitions()));
  }

  Value get_field(int32_t field) { return command({.opcode = s_getreg_b32, .immediate = field}, 1)[0]; }
  void set_field(int32_t field, Value word) {
    command({.opcode = s_setreg_b32, .immediate = field, .sources = {word}}, 0);
  }

  Value look_up(uint64_t nibbles, Value index) {
    return builder_.bit_and(builder_.low(builder_.binary(Op::lshr, mir::i64(nibbles), builder_.shl(index, 2))), 15);
  }

  // A buffer pointer is a descriptor and an offset.
  OperandList load_buffer_to_lds() {
    IntrinsicCall raw = call_;
    const auto& given = call_.arguments;
    raw.arguments = {OperandList(llvm::ArrayRef(given[0]).drop_front()),
                     given[1],
                     given[2],
                     {given[0][0]},
                     {i32(0)},
                     given[3],
                     given[4]};
    return *import_resource_access(builder_, raw, "raw.ptr.buffer.load.lds");
  }

  Builder& builder_;
  const Subtarget& subtarget_;
  const Chip& chip_;
  const IntrinsicCall& call_;
};

struct Row {
  std::string_view name;
  OperandList (Composer::*compose)();
};

// clang-format off
constexpr auto rows = [] {
  using C = Composer;
  auto table = std::to_array<Row>({
      {"dead",                          &C::nothing},
      {"unreachable",                   &C::nothing},
      {"returnaddress",                 &C::no_address},
      {"frameaddress",                  &C::no_address},
      {"addrspacecast.nonnull",         &C::cast_object},
      {"pinned",                        &C::pin},
      {"div.scale",                     &C::scale_for_division},
      {"fdiv.fast",                     &C::divide_fast},
      {"rsq.clamp",                     &C::clamped_inverse_root},
      {"pow",                           &C::power},
      {"powi",                          &C::power},
      {"round.to.bfloat",               &C::round_to_bfloat},
      {"wave.reduce.add",               &C::reduce<Op::add>},
      {"wave.reduce.sub",               &C::reduce<Op::sub>},
      {"wave.reduce.and",               &C::reduce<Op::and_>},
      {"wave.reduce.or",                &C::reduce<Op::or_>},
      {"wave.reduce.xor",               &C::reduce<Op::xor_>},
      {"wave.reduce.min",               &C::reduce<Op::smin>},
      {"wave.reduce.max",               &C::reduce<Op::smax>},
      {"wave.reduce.umin",              &C::reduce<Op::umin>},
      {"wave.reduce.umax",              &C::reduce<Op::umax>},
      {"wave.reduce.fadd",              &C::reduce<Op::fadd>},
      {"wave.reduce.fsub",              &C::reduce<Op::fsub>},
      {"wave.reduce.fmin",              &C::reduce<Op::fmin>},
      {"wave.reduce.fmax",              &C::reduce<Op::fmax>},
      {"permlane64",                    &C::swap_halves},
      {"wave.shuffle",                  &C::shuffle},
      {"strict.wwm",                    &C::in_whole_wave},
      {"wwm",                           &C::in_whole_wave},
      {"set.inactive",                  &C::set_inactive},
      {"global.load.lds",               &C::load_to_lds},
      {"load.to.lds",                   &C::load_to_lds},
      {"s.getpc",                       &C::program_counter},
      {"wave.id",                       &C::wave_id},
      {"read_register.exec_lo",         &C::read_register<reg::exec, 1>},
      {"read_register.exec_hi",         &C::read_register<reg::exec_hi, 1>},
      {"read_register.m0",              &C::read_register<reg::m0, 1>},
      {"read_register.flat_scratch",    &C::read_register<reg::flat_scratch, 2>},
      {"read_register.flat_scratch_lo", &C::read_register<reg::flat_scratch, 1>},
      {"read_register.flat_scratch_hi", &C::read_register<reg::flat_scratch + 1, 1>},
      {"readcyclecounter",              &C::read_cycles},
      {"readsteadycounter",             &C::read_time},
      {"get.rounding",                  &C::get_rounding},
      {"set.rounding",                  &C::set_rounding},
      {"get.fpmode",                    &C::get_mode},
      {"get.fpenv",                     &C::get_environment},
      {"set.fpenv",                     &C::set_environment},
  });
  std::ranges::sort(table, {}, &Row::name);
  return table;
}();
// clang-format on

} // namespace

ImportedWords import_composed(Builder& builder, const IntrinsicCall& call, llvm::StringRef name) {
  auto found = std::ranges::equal_range(rows, std::string_view(name), {}, &Row::name);
  return found.empty() ? ImportedWords() : (Composer(builder, call).*found[0].compose)();
}

} // namespace lanec::amdgpu
