// Addresses, a function's inputs and awkward accesses; and the hand-over to the arithmetic expansions.
#include "amdgpu/codegen/convention.h"
#include "amdgpu/codegen/lower/expansions.h"
#include "amdgpu/codegen/passes.h"
#include "analysis/aliasing.h"
#include "mir/module.h"
#include "support/error.h"

#include <bit>

namespace lanec::amdgpu {

using mir::Expression;
using mir::i32;
using mir::MemoryOperand;
using mir::Op;
using mir::Predicate;
using mir::Type;
using transform::Simplifier;
using Value = mir::Operand;

namespace {

bool has_aperture(uint64_t address_space) {
  return address_space == space::local || address_space == space::scratch;
}

class Lowering final : public transform::Lowering {
public:
  explicit Lowering(mir::Function& function)
      : function_(function), chip_(subtarget_of(function).chip), plan_(plan_of(function)),
        is_placed_(function.slots.size()) {
    function.properties[frame_size] = lay_out_arguments(chip_, function.signature).stack_size;
  }

  Value expand(Simplifier& builder, const Expression& expression) override {
    Op opcode = expression.opcode;
    if (opcode >= Op::umul_high && opcode <= Op::reverse_bits)
      return expand_integer(builder, expression);
    if (opcode >= Op::fconvert && opcode <= Op::float_to_unsigned)
      return expand_conversion(builder, expression);
    if (opcode >= Op::fdiv && opcode < Op::fcompare)
      return expand_float(builder, expression);
    if (opcode == Op::pack)
      return pack_bfloats(builder, expression.sources[0], expression.sources[1]);
    if (opcode == Op::address)
      return address_of(builder, expression.sources[0], expression.type);
    if (opcode == Op::address_cast)
      return cast(builder, expression.sources[0], expression.sources[1].bits, expression.sources[2].bits,
                  (expression.flags & mir::nonzero) != 0);
    return opcode >= op(Pseudo::work_item_id_x) ? expand_intrinsic(builder, expression) : Value();
  }

  bool expand(Simplifier& builder, mir::Instruction& instruction) override {
    if (!instruction.touches_memory() || !instruction.memory || instruction.opcode >= Op::first_target)
      return false;
    MemoryOperand& record = function_[instruction.memory];
    if (record.address_space == space::constant32) {
      instruction.source(0) = cast(builder, instruction.source(0), space::constant32, space::constant, true);
      record.address_space = space::constant;
    }
    if (record.address_space == space::region || record.address_space > space::scratch)
      refuse("accesses to address space " + llvm::Twine(unsigned{record.address_space}) + " are not supported",
             instruction.line);
    MemoryOperand memory = record;
    if (memory.address_space == space::scratch && !chip_.has_architected_flat_scratch &&
        memory.alignment.value() < std::min(memory.size, 4U)) {
      access_by_bytes(builder, instruction, memory);
      return true;
    }
    return instruction.is(Op::load) && memory.has(MemoryOperand::invariant) && memory.is_plain() &&
           load_constant(builder, instruction);
  }

private:
  // One instruction rounds two.
  Value pack_bfloats(Simplifier& builder, const Value& low, const Value& high) const {
    const mir::Instruction* first = function_.match(low, op(Pseudo::pack_bfloats));
    const mir::Instruction* second = function_.match(high, op(Pseudo::pack_bfloats));
    return first && second ? builder.apply(op(Pseudo::pack_bfloats), Type::i32, {first->source(0), second->source(0)})
                           : Value();
  }

  Value address_of(Simplifier& builder, const Value& place, Type type) {
    if (place.kind == Value::Kind::slot)
      return builder.add(slot_address(builder, place.slot()), place.offset());
    const mir::Symbol& symbol = function_.module->symbols[place.symbol()];
    if (symbol.address_space == space::local)
      return i32(subtarget_of(function_).plan.lds_address(place.symbol(), function_.symbol) + place.offset());
    if (symbol.address_space == space::region || symbol.address_space == space::scratch)
      refuse("the variable '" + symbol.name + "' is in an address space that can't hold variables", builder.line);
    return type == Type::i32 ? builder.low(builder.apply(Op::address, Type::i64, place)) : Value();
  }

  // A kernel's frame starts at zero. A function's is only aligned to 16, so an object that needs more gets room to
  // slide.
  Value slot_address(Simplifier& builder, mir::SlotId id) {
    mir::StackSlot& slot = function_.slots[id];
    uint64_t slack =
        plan_.is_kernel || slot.alignment <= stack_alignment ? 0 : slot.alignment.value() - stack_alignment.value();
    if (std::exchange(is_placed_[id], 1) == 0) {
      llvm::Align alignment = slack != 0 ? stack_alignment : std::max(slot.alignment, llvm::Align(4));
      uint64_t offset = llvm::alignTo(function_.properties[frame_size], alignment);
      uint64_t end = llvm::alignTo(offset + slot.size + slack, 4);
      if (end > INT32_MAX / 64)
        refuse("the stack objects take " + llvm::Twine(end) + " bytes, which is more than a lane can have");
      slot.offset = static_cast<int32_t>(offset);
      function_.properties[frame_size] = static_cast<int64_t>(end);
    }
    if (plan_.is_kernel)
      return i32(slot.offset);
    Value start =
        builder.offset(builder.apply(op(Pseudo::frame_base), Type::i32, {}), slot.offset + static_cast<int64_t>(slack));
    return slack != 0 ? builder.bit_and(start, -slot.alignment.value()) : start;
  }

  static Value aperture(Simplifier& builder, uint64_t address_space) {
    return builder.apply(op(Pseudo::aperture), Type::i32, {}, 0, static_cast<int32_t>(address_space));
  }

  // The null pointer of LDS and of scratch is all ones.
  Value cast(Simplifier& builder, Value pointer, uint64_t from, uint64_t to, bool is_object) {
    auto is_wide = [](uint64_t which) {
      return which == space::flat || which == space::global || which == space::constant;
    };
    if (is_wide(from) && is_wide(to))
      return pointer;
    if (is_wide(from) && to == space::constant32)
      return builder.low(pointer);
    if (from == space::constant32 && is_wide(to)) {
      uint32_t upper = 0;
      function_.module->symbols[function_.symbol]
          .attribute("amdgpu-32bit-address-high-bits")
          .value_or("0")
          .getAsInteger(0, upper);
      return builder.join(pointer, i32(upper));
    }
    if (from == space::flat && has_aperture(to))
      return builder.select(is_object ? mir::boolean(true) : builder.compare(Predicate::ne, pointer, 0),
                            builder.low(pointer), i32(-1));
    if (has_aperture(from) && to == space::flat) {
      Value flat = builder.join(pointer, aperture(builder, from));
      return is_object ? flat : builder.select(builder.compare(Predicate::ne, pointer, -1), flat, mir::i64(0));
    }
    refuse("a pointer can't be cast from address space " + llvm::Twine(from) + " to " + llvm::Twine(to), builder.line);
  }

  // Reading an input that the function's attributes rule out is undefined.
  Value input(Simplifier& builder, Input which, Type type) const {
    return plan_.input(which) ? builder.apply(op(Pseudo::input), type, {}, 0, static_cast<int32_t>(which))
                              : Value::constant(type, 0);
  }

  Value work_item_id(Simplifier& builder, int dimension) const {
    if (!plan_.uses_work_item_id[dimension])
      return i32(0);
    bool is_packed = chip_.has_packed_work_item_ids || !plan_.is_kernel;
    Value ids = builder.apply(op(Pseudo::work_item_ids), Type::i32, {}, 0, is_packed ? 0 : dimension);
    return builder.extend_in_place(builder.lshr(ids, is_packed ? 10 * dimension : 0),
                                   std::bit_width(plan_.largest_work_item_id[dimension]), false);
  }

  Value workgroup_id(Simplifier& builder, int dimension) const {
    auto which = static_cast<Input>(static_cast<int>(Input::workgroup_id_x) + dimension);
    if (!chip_.has_architected_workgroup_ids)
      return input(builder, which, Type::i32);
    // Y and Z share a register.
    Value ids = builder.apply(op(Pseudo::input), Type::i32, {}, 0,
                              static_cast<int32_t>(std::min(which, Input::workgroup_id_y)));
    if (dimension == 1 && (!plan_.is_kernel || plan_.uses_workgroup_id[2]))
      return builder.bit_and(ids, 0xffff);
    return dimension == 2 ? builder.lshr(ids, 16) : ids;
  }

  Value expand_intrinsic(Simplifier& builder, const Expression& expression) {
    auto from = [&](Pseudo first) { return static_cast<int>(expression.opcode) - static_cast<int>(op(first)); };
    llvm::ArrayRef<Value> sources = expression.sources;
    switch (static_cast<Pseudo>(from(Pseudo{}))) {
    case Pseudo::work_item_id_x:
    case Pseudo::work_item_id_y:
    case Pseudo::work_item_id_z: return work_item_id(builder, from(Pseudo::work_item_id_x));
    case Pseudo::workgroup_id_x:
    case Pseudo::workgroup_id_y:
    case Pseudo::workgroup_id_z: return workgroup_id(builder, from(Pseudo::workgroup_id_x));
    case Pseudo::argument_segment:
      return plan_.is_kernel ? builder.apply(Op::kernel_arguments, Type::i64, {}) : mir::i64(0);
    case Pseudo::implicit_arguments:
      return plan_.is_kernel
                 ? builder.offset(builder.apply(Op::kernel_arguments, Type::i64, {}), plan_.implicit_argument_offset)
                 : input(builder, Input::implicit_arguments, Type::i64);
    case Pseudo::dispatch_pointer: return input(builder, Input::dispatch_pointer, Type::i64);
    case Pseudo::queue_pointer: return input(builder, Input::queue_pointer, Type::i64);
    case Pseudo::dispatch_id: return input(builder, Input::dispatch_id, Type::i64);
    case Pseudo::wave_size: return i32(subtarget_of(function_).wave_size);
    case Pseudo::static_lds_size: return i32(plan_.lds_size);
    case Pseudo::is_shared:
    case Pseudo::is_private: {
      Value upper = builder.high(sources[0]);
      return builder.compare(Predicate::eq, upper,
                             aperture(builder, from(Pseudo::is_shared) == 0 ? space::local : space::scratch));
    }
    case Pseudo::mantissa: return builder.unary(Op::mantissa, sources[0]);
    case Pseudo::exponent: return builder.apply(Op::exponent, Type::i32, sources[0]);
    case Pseudo::fclass: return builder.apply(Op::fclass, Type::i1, sources);
    default: return {};
    }
  }

  // Loads that the scalar unit will do: equal ones are shared, and a short one reads its whole word.
  bool load_constant(Simplifier& builder, const mir::Instruction& load) {
    auto [base, offset] = analysis::split_address(function_, load.source(0));
    MemoryOperand& record = function_[load.memory];
    if (function_.match(base, Op::kernel_arguments) && offset >= 0 &&
        offset + record.size <= plan_.kernel_argument_size) {
      record.object_kind = mir::ObjectKind::kernel_arguments;
      record.object = 0;
      record.offset = offset;
      record.flags |= MemoryOperand::offset_known | MemoryOperand::dereferenceable;
      record.alignment = llvm::commonAlignment(llvm::Align(16), offset);
    }
    MemoryOperand memory = record;
    if (load.definition_count != 1 || load.immediate != 0)
      return false;
    if (memory.size >= 4) {
      builder.replace(load.result(), builder.load(load.result().type, load.source(0), memory));
      return true;
    }
    int64_t start = offset & 3;
    if ((!function_.match(base, Op::kernel_arguments) && !function_.match(base, op(Pseudo::input))) ||
        start + memory.size > 4)
      return false;
    MemoryOperand whole = memory.part(-start, 4);
    whole.alignment = std::max(whole.alignment, llvm::Align(4));
    Value word = builder.load(Type::i32, builder.offset(base, offset - start), whole);
    unsigned bits = std::min<unsigned>(memory.size * 8, std::bit_width(memory.maximum));
    builder.replace(load.result(), builder.extend_in_place(builder.lshr(word, start * 8), bits, false));
    return true;
  }

  // A swizzled buffer keeps each word of a lane apart from the next, so an access may not straddle two.
  void access_by_bytes(Simplifier& builder, const mir::Instruction& access, const MemoryOperand& memory) {
    int64_t position = 0;
    auto transfer_word = [&](Value data) {
      Value word = i32(0);
      for (unsigned byte = 0; byte < 4 && position < memory.size; ++byte, ++position) {
        Value address = builder.offset(access.source(0), position);
        if (access.is(Op::load))
          word =
              builder.bit_or(word, builder.shl(builder.load(Type::i32, address, memory.part(position, 1)), 8 * byte));
        else
          builder.emit(Op::store, {}, {address, builder.lshr(data.as(Type::i32), 8 * byte)}, memory.part(position, 1));
      }
      return word;
    };
    for (const Value& part : access.is(Op::load) ? access.definitions() : access.sources().subspan(1)) {
      bool is_split = part.width() == 64 && access.is(Op::store);
      Value result = transfer_word(is_split ? builder.low(part) : part);
      if (part.width() == 64)
        result = builder.join(result, transfer_word(is_split ? builder.high(part) : part));
      if (access.is(Op::load))
        builder.replace(part, result);
    }
  }

  mir::Function& function_;
  const Chip& chip_;
  const FunctionPlan& plan_;
  Table<mir::SlotId, uint8_t> is_placed_;
};

} // namespace

void lower(mir::Function& function) {
  Lowering lowering(function);
  Simplifier(function, &lowering).run();
}

} // namespace lanec::amdgpu
