#include "amdgpu/codegen/schedule/dependences.h"

#include "amdgpu/codegen/final/lds_loads.h"
#include "analysis/aliasing.h"

namespace lanec::amdgpu {

using mir::MemoryOperand;
using mir::Op;
using Value = mir::Operand;

namespace {

enum SccUse : uint8_t { no_scc, clobbers_scc, needs_scc };

OpcodeFlags flags_of(const mir::Instruction& instruction) {
  if (instruction.has(mir::machine))
    return row_of(instruction).flags;
  if (instruction.is(op(Pseudo::load_address)))
    return flag::writes_scc;
  bool indexes = instruction.is(op(Pseudo::read_indexed)) || instruction.is(op(Pseudo::write_indexed));
  return indexes ? OpcodeFlags{flag::writes_m0} : 0;
}

// Such an instruction reaches two memories, and has a record for one.
bool fills_lds(const mir::Instruction& instruction) {
  return instruction.has(mir::machine) && loads_to_lds(instruction);
}

// Arithmetic may cross these.
bool only_orders_memory(const mir::Instruction& instruction) {
  using enum Opcode;
  return instruction.is(Op::fence) || is(instruction, s_barrier) || is(instruction, s_barrier_signal) ||
         is(instruction, s_barrier_wait) || is(instruction, s_waitcnt);
}

// Many instructions read M0 without naming it, some only with a modifier.
bool writes_m0(const mir::Instruction& instruction) {
  return (flags_of(instruction) & flag::writes_m0) != 0 ||
         any_overlaps(instruction.definitions(), Value::physical(reg::m0.code));
}

// The stack pointer, the scratch descriptor and their kin are read in place too, but only walls change them.
bool uses_fixed_registers(const mir::Instruction& instruction) {
  auto is_written = [](const Value& result) { return result.is_physical() && result.reg != reg::null.code; };
  return llvm::any_of(instruction.definitions(), is_written) || llvm::any_of(instruction.sources(), is_vector_register);
}

} // namespace

Role role_of(const mir::Function& function, const mir::Instruction& instruction) {
  if (instruction.is_pure() && !instruction.has(mir::machine))
    return writes_m0(instruction) ? Role::wall : Role::arithmetic;
  if (instruction.is(op(Pseudo::scheduling_mark)) && instruction.immediate != 0)
    return Role::group_mark;
  if (only_orders_memory(instruction))
    return Role::ordered;
  if (!instruction.has(mir::machine) || instruction.has(mir::side_effect) || instruction.has(mir::terminator) ||
      writes_exec(instruction) || writes_m0(instruction))
    return Role::wall;
  const OpcodeInfo& row = row_of(instruction);
  if (!instruction.touches_memory())
    return row.has(flag::matrix) ? Role::matrix : Role::arithmetic;
  if (instruction.has(mir::writes_memory) || loads_to_lds(instruction) || !instruction.memory ||
      !function[instruction.memory].is_plain())
    return Role::ordered;
  return row.format == Format::smem ? Role::scalar_load
         : row.format == Format::ds ? Role::local_load
                                    : Role::vector_load;
}

std::optional<Node> Dependences::definer(const Value& value) const {
  if (!value.is_value() || node_of_[value.value()] < first_number_)
    return std::nullopt;
  return node_of_[value.value()] - first_number_;
}

void Dependences::own(Resource& resource, Node node) {
  if (!resource.owners.empty())
    edges_.push_back(resource.owners.back());
  llvm::append_range(edges_, resource.sharers);
  resource.sharers.clear();
  resource.owners.push_back(node);
}

void Dependences::share(Resource& resource, Node node) {
  if (!resource.owners.empty())
    edges_.push_back(resource.owners.back());
  resource.sharers.push_back(node);
}

// A load passes the latest few stores if they can't touch what it reads.
void Dependences::read_memory(Resource& resource, Node load) {
  constexpr unsigned most_stores_asked = 8;
  unsigned asked = 0;
  for (Node store : llvm::reverse(resource.owners)) {
    if (++asked > most_stores_asked || fills_lds((*this)[store]) ||
        !analysis::may_reorder(function_, (*this)[store], (*this)[load])) {
      edges_.push_back(store);
      break;
    }
  }
  resource.sharers.push_back(load);
}

void Dependences::add_memory_edges(Node node) {
  const mir::Instruction& instruction = (*this)[node];
  const MemoryOperand* memory = instruction.memory ? &function_[instruction.memory] : nullptr;
  if (is_load(role(node)) && memory->has(MemoryOperand::invariant))
    return;
  bool orders_all = !memory || !memory->is_plain() || instruction.has(mir::side_effect) || fills_lds(instruction) ||
                    memory->address_space == space::flat;
  for (Resource* resource : {&local_memory_, &other_memory_}) {
    if (!orders_all && (memory->address_space == space::local) != (resource == &local_memory_))
      continue;
    if (is_load(role(node)))
      read_memory(*resource, node);
    else
      own(*resource, node);
  }
}

// Most scalar instructions write an SCC that nothing reads. Those only have to stay out of the way.
void Dependences::mark_scc_owners() {
  scc_uses_.assign(instructions_.size(), no_scc);
  bool is_read = false;
  for (Node node = instructions_.size(); node-- > 0;) {
    OpcodeFlags flags = flags_of((*this)[node]);
    bool reads = (flags & flag::reads_scc) != 0;
    bool writes = (flags & flag::writes_scc) != 0;
    if (reads || writes)
      scc_uses_[node] = reads || is_read ? needs_scc : clobbers_scc;
    // Inline assembly and other walls may read it without saying so.
    is_read = reads || (is_read && !writes) || (roles_[node] == Role::wall && !(*this)[node].has(mir::machine));
  }
}

void Dependences::build(llvm::ArrayRef<mir::InstructionId> instructions) {
  first_number_ += size();
  instructions_ = instructions;
  roles_.clear();
  for (mir::InstructionId id : instructions)
    roles_.push_back(role_of(function_, function_[id]));
  mark_scc_owners();
  first_edge_.assign(1, 0);
  edges_.clear();
  for (Resource* resource : {&scc_, &registers_, &local_memory_, &other_memory_}) {
    resource->owners.clear();
    resource->sharers.clear();
  }
  for (Node node = 0; node < size(); ++node) {
    const mir::Instruction& instruction = (*this)[node];
    for (const Value& source : instruction.sources())
      if (std::optional<Node> other = definer(source);
          other && (edges_.size() == first_edge_.back() || edges_.back() != *other))
        edges_.push_back(*other);
    for (const Value& result : instruction.definitions())
      if (result.is_value())
        node_of_[result.value()] = first_number_ + node;
    if (scc_uses_[node] == needs_scc)
      own(scc_, node);
    else if (scc_uses_[node] == clobbers_scc)
      share(scc_, node);
    if (uses_fixed_registers(instruction))
      own(registers_, node);
    if (is_load(role(node)) || role(node) == Role::ordered)
      add_memory_edges(node);
    first_edge_.push_back(edges_.size());
  }
}

} // namespace lanec::amdgpu
