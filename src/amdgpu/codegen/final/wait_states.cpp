// Inserts the nops that wait_state_rules.cpp asks for. Each instruction is one wait state, and s_nop N is N + 1.
// The state is the few instructions that are still within reach, each with its age on the shortest path from it.
#include "amdgpu/codegen/final/forward_rewrite.h"
#include "amdgpu/codegen/final/hazards.h"
#include "amdgpu/codegen/final/wait_state_rules.h"

namespace lanec::amdgpu {
namespace {

constexpr unsigned longest_nop = 16;

struct Recent {
  const mir::Instruction* instruction;
  RuleSet rules;
  uint8_t reach;
  uint8_t age; // in wait states; below `reach`
};

struct RecentCode {
  // Where a great many paths meet, the block opens with enough nops for those that aren't listed.
  static constexpr size_t most_listed = 64;

  llvm::SmallVector<Recent, 4> recent;
  uint8_t owed = 0;

  bool absorb(const RecentCode& other) {
    bool grew = false;
    for (const Recent& incoming : other.recent) {
      auto* known = std::ranges::find(recent, incoming.instruction, &Recent::instruction);
      if (known != recent.end()) {
        grew |= incoming.age < known->age;
        known->age = std::min(known->age, incoming.age);
      } else if (recent.size() < most_listed) {
        recent.push_back(incoming);
        grew = true;
      } else if (incoming.reach - incoming.age > owed) {
        owed = incoming.reach - incoming.age;
        grew = true;
      }
    }
    return grew;
  }
};

class WaitStateInserter {
public:
  using State = RecentCode;

  WaitStateInserter(mir::Function& function, const WaitStateRules& rules) : function_(function), rules_(rules) {}

  void enter(mir::BlockId, const State& state, CodeList& code) {
    state_.recent = state.recent;
    add_nops(state.owed, code);
  }

  void visit(llvm::ArrayRef<mir::InstructionId> bundle, CodeList& code) {
    visit_bundle(*this, function_, bundle, code);
  }

  const State& leave(mir::BlockId, CodeList&) const { return state_; }

  void protect(const mir::Instruction& instruction, CodeList& code) {
    roles_ = rules_.roles_of(instruction, follows_accumulator_move());
    roles_owner_ = &instruction;
    int missing = 0;
    for (const Recent& recent : state_.recent) {
      if (leaves_function(instruction))
        missing = std::max(missing, recent.reach - recent.age - states_in_transfer(instruction));
      else if (RuleSet shared = recent.rules & roles_.as_second)
        missing = std::max<int>(missing, rules_.wait_states(shared, *recent.instruction, instruction) - recent.age);
    }
    add_nops(missing, code);
  }

  void issue(const mir::Instruction& instruction) {
    pass(is(instruction, Opcode::s_nop) ? instruction.immediate % longest_nop + 1 : 1);
    if (leaves_function(instruction))
      state_.recent.clear();
    if (roles_owner_ != &instruction)
      roles_ = rules_.roles_of(instruction, false);
    if (roles_.as_first != 0)
      state_.recent.push_back({&instruction, roles_.as_first, roles_.reach, 0});
  }

private:
  // No hazard may outlast a call or a return. The jump is a wait state, and so is the wait that opens every callee.
  static int states_in_transfer(const mir::Instruction& jump) { return is(jump, Opcode::s_swappc_b64) ? 2 : 1; }

  bool follows_accumulator_move() const {
    return llvm::any_of(state_.recent, [](const Recent& recent) {
      return recent.age == 0 && is_accumulator_move(*recent.instruction);
    });
  }

  void add_nops(unsigned wait_states, CodeList& code) {
    if (wait_states == 0)
      return;
    for (unsigned added = 0; added < wait_states; added += longest_nop)
      code.add(Opcode::s_nop, std::min(wait_states - added, longest_nop) - 1);
    pass(wait_states);
  }

  void pass(unsigned wait_states) {
    llvm::erase_if(state_.recent, [&](const Recent& recent) { return recent.age + wait_states >= recent.reach; });
    for (Recent& recent : state_.recent)
      recent.age += wait_states;
  }

  mir::Function& function_;
  const WaitStateRules& rules_;
  State state_;
  WaitStateRules::Roles roles_; // of the instruction last protected, which is nearly always the next to issue
  const mir::Instruction* roles_owner_ = nullptr;
};

} // namespace

void insert_wait_states(mir::Function& function) {
  WaitStateRules rules(subtarget_of(function).chip);
  if (rules.is_empty())
    return;
  WaitStateInserter inserter(function, rules);
  rewrite_forward(function, inserter);
}

} // namespace lanec::amdgpu
