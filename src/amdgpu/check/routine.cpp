// Decodes a function from start to end, and rebuilds its control flow.
#include "amdgpu/check/routine.h"

#include "amdgpu/check/report.h"
#include "amdgpu/isa/decode.h"

#include <llvm/Support/Endian.h>

#include <algorithm>
#include <array>

namespace lanec::amdgpu::check {
namespace {

using enum Opcode;
using namespace llvm::ELF;

constexpr Operand return_address = reg::sgpr(30);
constexpr int aborting_trap = 2;
// Firmware that preloads kernel arguments skips the code that loads them.
constexpr unsigned preloading_prologue_size = 256;

Unit unit_of(Format format) {
  if (is_scalar_alu(format))
    return Unit::scalar_alu;
  if (is_vector_alu(format))
    return Unit::vector_alu;
  switch (format) {
  case Format::smem: return Unit::scalar_memory;
  case Format::ds: return Unit::lds;
  case Format::flat: return Unit::flat;
  default: return Unit::vector_memory;
  }
}

// Leaves out constants and null, and cuts a tuple that runs past its file.
void add_access(llvm::SmallVectorImpl<Access>& accesses, Operand first, unsigned count,
                unsigned place = Access::implied) {
  if (count == 0 || first == reg::null || !(first.is_scalar_register() || first.is_vector_register()))
    return;
  unsigned room = (first.is_scalar_register() ? 128 : 256) - first.index();
  accesses.push_back({first, uint8_t(std::min(count, room)), uint8_t(place)});
}

void add_operands(const Chip& chip, unsigned wave_size, const Instruction& instruction, Step& step) {
  // A sample of no channels only fills the cache.
  bool has_results = step.row().format != Format::mimg || instruction.modifiers.dmask != 0 || instruction.modifiers.tfe;
  for (unsigned place = 0; has_results && place < max_definitions; ++place)
    add_access(step.results, instruction.definitions[place], definition_dwords(chip, wave_size, instruction, place),
               place);
  for (unsigned place = 0; place < max_sources; ++place)
    add_access(step.sources, instruction.sources[place], source_dwords(chip, wave_size, instruction, place), place);
  const ImageAddresses& addresses = instruction.more_addresses;
  for (unsigned index = 0; index < addresses.count; ++index) {
    unsigned count = index + 1 == addresses.count ? image_address_dwords(chip, instruction) - addresses.count : 1;
    add_access(step.sources, reg::vgpr(addresses.vgprs[index]), count, 0);
  }
}

void add_implied_operands(unsigned wave_size, Step& step) {
  unsigned mask = wave_size / 32;
  if (step.has(flag::swaps)) {
    add_access(step.sources, step.instruction.definitions[0], 1, 1);
    add_access(step.results, step.instruction.sources[0], 1, 1);
  }
  if (step.has(flag::reads_exec) || step.is_valu() || step.is_vmem_or_lds())
    add_access(step.sources, reg::exec, mask);
  if (step.has(flag::writes_exec))
    add_access(step.results, reg::exec, mask);
  if (step.has(flag::reads_vcc) && step.is_salu())
    add_access(step.sources, reg::vcc, mask);
  if (step.has(flag::reads_m0) || step.loads_into_lds() || step.instruction.modifiers.gds)
    add_access(step.sources, reg::m0, 1);
  if (step.has(flag::writes_m0))
    add_access(step.results, reg::m0, 1);
}

std::vector<Step> decode_steps(const Chip& chip, unsigned wave_size, llvm::ArrayRef<uint8_t> code) {
  std::vector<uint32_t> words(code.size() / 4);
  for (size_t index = 0; index < words.size(); ++index)
    words[index] = llvm::support::endian::read32le(&code[4 * index]);
  std::vector<Step> steps;
  steps.reserve(words.size());
  for (size_t index = 0; index < words.size(); index += steps.back().size / 4) {
    Step& step = steps.emplace_back();
    step.offset = 4 * index;
    std::optional<Decoded> decoded = decode(chip, std::span(words).subspan(index));
    if (!decoded)
      continue;
    step.instruction = decoded->instruction;
    step.second = decoded->second;
    step.size = decoded->size;
    step.unit = unit_of(step.row().format);
    add_operands(chip, wave_size, step.instruction, step);
    if (step.second)
      add_operands(chip, wave_size, *step.second, step);
    add_implied_operands(wave_size, step);
  }
  return steps;
}

// Follows the addresses that code derives from s_getpc_b64, in the order of the instructions. Each is kept with the
// low register of its pair.
class AddressTracker {
public:
  AddressTracker(const Binary& binary, uint64_t start) : binary_(binary), start_(start) {}

  std::optional<uint64_t> held_in(Operand operand) const {
    return operand.is_scalar_register() ? held_[operand.code] : std::nullopt;
  }

  void pass(const Step& step) {
    std::optional<uint64_t> address = computed_by(step);
    for (Access result : step.results)
      if (result.is_scalar())
        std::fill_n(&held_[result.begin()], result.count, std::nullopt);
    if (address && !step.results.empty())
      held_[step.results[0].begin()] = address;
    if (step.is(s_setpc_b64) && !step.sources.empty())
      held_[step.sources[0].begin()].reset();
  }

private:
  // Marks the entry of the global offset table that the linker will make for a symbol.
  static constexpr uint64_t table_entry = uint64_t(1) << 62;

  std::optional<uint64_t> computed_by(const Step& step) const {
    const Instruction& instruction = step.instruction;
    if (step.is(s_getpc_b64))
      return start_ + step.offset + step.size;
    std::optional<uint64_t> base = held_in(instruction.sources[0]);
    if (!base || step.is(s_mov_b32, s_mov_b64))
      return base;
    if (step.is(s_load_b64))
      return pointer_at(*base + instruction.immediate);
    if (!step.is(s_add_u32, s_sub_u32))
      return std::nullopt;
    uint64_t literal_address = start_ + step.offset + 4;
    if (const Relocation* relocation = step.size == 8 ? binary_.relocation_at(literal_address) : nullptr)
      return relocated(*relocation, *base - literal_address);
    Operand addend = instruction.sources[1];
    if (!addend.is_literal() && !addend.is_inline_integer())
      return std::nullopt;
    int64_t distance =
        int32_t(addend.is_literal() ? instruction.literal : inline_constant_bits(addend, OperandType::b32));
    return step.is(s_add_u32) ? *base + distance : *base - distance;
  }

  static std::optional<uint64_t> relocated(const Relocation& relocation, uint64_t base_from_place) {
    if (relocation.symbol && relocation.type == R_AMDGPU_GOTPCREL32_LO)
      return *relocation.symbol | table_entry;
    if (relocation.symbol && (relocation.type == R_AMDGPU_REL32_LO || relocation.type == R_AMDGPU_REL32))
      return *relocation.symbol + relocation.addend + base_from_place;
    return std::nullopt;
  }

  std::optional<uint64_t> pointer_at(uint64_t address) const {
    if (address & table_entry)
      return address & ~table_entry;
    const Relocation* relocation = binary_.relocation_at(address);
    if (relocation && relocation->type == R_AMDGPU_RELATIVE64)
      return relocation->addend;
    if (relocation && relocation->symbol && relocation->type == R_AMDGPU_ABS64)
      return *relocation->symbol + relocation->addend;
    return std::nullopt;
  }

  const Binary& binary_;
  const uint64_t start_;
  std::array<std::optional<uint64_t>, 128> held_;
};

class FlowBuilder {
public:
  FlowBuilder(Routine& routine, Report& report)
      : routine_(routine), report_(report), steps_(routine.steps), start_(routine.function.address),
        strays_(steps_.size()) {}

  void run() {
    AddressTracker addresses(routine_.binary, start_);
    for (Step& step : steps_) {
      step.falls_through = &step != &steps_.back() && continues(step);
      if (step.has(flag::branch))
        link_branch(step);
      else if (step.is(s_setpc_b64, s_swappc_b64))
        link_jump(step, addresses.held_in(step.instruction.sources[0]));
      addresses.pass(step);
    }
    add_entry(0);
    if (routine_.is_kernel() && routine_.function.kernel->descriptor.get(descriptor_field::kernarg_preload_length))
      add_entry(preloading_prologue_size);
    mark_reachable();
  }

private:
  bool continues(const Step& step) const {
    if (step.is(s_trap))
      return step.instruction.immediate != aborting_trap || routine_.chip.ignores_privileged_traps;
    return step.unit != Unit::unknown &&
           !step.is(s_branch, s_setpc_b64, s_rfe_b64, s_endpgm, s_endpgm_saved, s_code_end);
  }

  uint32_t step_at(uint64_t offset) const {
    auto found = std::ranges::lower_bound(steps_, offset, {}, &Step::offset);
    return found != steps_.end() && found->offset == offset ? found - steps_.begin() : Step::nowhere;
  }

  void link_within(Step& step, uint64_t address) {
    step.target = step_at(address - start_);
    // Compilers leave a block that can't be reached empty, even the last.
    if (step.target == Step::nowhere && address - start_ != routine_.function.code.size())
      strays_[&step - steps_.data()] = true;
  }

  void link_branch(Step& step) {
    uint64_t address = start_ + step.offset + step.size + 4 * int64_t(step.instruction.immediate);
    if (step.is(s_call_b64))
      link_call(step, Transfer::call, address);
    else if (routine_.binary.relocation_at(start_ + step.offset))
      link_call(step, Transfer::tail_call, std::nullopt);
    else if (address - start_ > routine_.function.code.size() && routine_.binary.function_at(address))
      link_call(step, Transfer::tail_call, address);
    else
      link_within(step, address);
  }

  void link_jump(Step& step, std::optional<uint64_t> address) {
    if (step.is(s_swappc_b64))
      link_call(step, Transfer::call, address);
    else if (address && !routine_.binary.function_at(*address))
      link_within(step, *address);
    else if (!address && step.instruction.sources[0] == return_address)
      step.transfer = Transfer::return_to_caller;
    else
      link_call(step, Transfer::tail_call, address);
  }

  void link_call(Step& step, Transfer transfer, std::optional<uint64_t> address) {
    step.transfer = transfer;
    if (std::optional<unsigned> callee = address ? routine_.binary.function_at(*address) : std::nullopt)
      routine_.callees.push_back(*callee);
  }

  void add_entry(uint64_t offset) {
    if (uint32_t entry = step_at(offset); entry != Step::nowhere)
      routine_.entries.push_back(entry);
    else
      report_.add(routine_.function.name, Topic::control, "no instruction starts at the entry, " + place_text(offset));
  }

  void mark_reachable() {
    auto starts = routine_.entries;
    while (!starts.empty()) {
      uint32_t index = starts.pop_back_val();
      steps_[index].is_target = true;
      for (; !steps_[index].is_reachable; ++index) {
        Step& step = steps_[index];
        step.is_reachable = true;
        if (step.unit == Unit::unknown || step.is(s_code_end))
          report_.add(routine_, step, Topic::control,
                      "this is no compute instruction known on " + llvm::Twine(routine_.chip.name));
        if (strays_[index])
          report_.add(routine_, step, Topic::control, "the target is no instruction of this function");
        if (step.target != Step::nowhere)
          starts.push_back(step.target);
        if (!step.falls_through)
          break;
      }
    }
  }

  Routine& routine_;
  Report& report_;
  std::vector<Step>& steps_;
  const uint64_t start_;
  std::vector<bool> strays_; // by step
};

} // namespace

Routine build_routine(const Binary& binary, const Function& function, unsigned wave_size, Report& report) {
  Routine routine{binary, function, *binary.chip, wave_size, decode_steps(*binary.chip, wave_size, function.code),
                  {},     {}};
  FlowBuilder(routine, report).run();
  return routine;
}

unsigned guess_wave_size(const Binary& binary) {
  if (!binary.chip->supports_wave_size(32))
    return 64;
  if (!binary.kernels.empty())
    return binary.kernels.front().wave_size();
  // Code for 32 lanes has no use for the high half of EXEC.
  auto uses_wide_mask = [](const Step& step) {
    bool saves_both_halves = step.has(flag::writes_exec) && step.row().definitions[0].type == OperandType::b64;
    return saves_both_halves || step.reads({reg::exec_hi}) || step.writes({reg::exec_hi});
  };
  for (const Function& function : binary.functions)
    if (llvm::any_of(decode_steps(*binary.chip, 32, function.code), uses_wide_mask))
      return 64;
  return 32;
}

} // namespace lanec::amdgpu::check
