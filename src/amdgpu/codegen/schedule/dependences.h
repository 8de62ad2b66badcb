// What each instruction of a block must come after. Instructions are named by their places in the block.
#pragma once

#include "amdgpu/codegen/subtarget.h"

namespace lanec::amdgpu {

using Node = uint32_t;

enum class Role : uint8_t {
  arithmetic,
  matrix,
  scalar_load,
  local_load,
  vector_load,
  group_mark,
  ordered, // a store, or something else that is in the right place as long as it follows its dependences
  wall,    // nothing crosses it, though no dependence says so
};

constexpr bool is_load(Role role) {
  return role >= Role::scalar_load && role <= Role::vector_load;
}

Role role_of(const mir::Function& function, const mir::Instruction& instruction);

class Dependences {
public:
  explicit Dependences(const mir::Function& function) : function_(function), node_of_(function.values.size()) {}

  void build(llvm::ArrayRef<mir::InstructionId> instructions);

  Node size() const { return roles_.size(); }
  const mir::Instruction& operator[](Node node) const { return function_[instructions_[node]]; }
  Role role(Node node) const { return roles_[node]; }
  llvm::ArrayRef<Node> before(Node node) const {
    return {edges_.data() + first_edge_[node], edges_.data() + first_edge_[node + 1]};
  }
  // The node that defines a value, if that is in this block.
  std::optional<Node> definer(const mir::Operand& value) const;

private:
  // Something that any number may share, in any order, between those that need it to themselves.
  struct Resource {
    llvm::SmallVector<Node, 8> owners;
    llvm::SmallVector<Node, 16> sharers; // since the last owner
  };

  void own(Resource& resource, Node node);
  void share(Resource& resource, Node node);
  void read_memory(Resource& resource, Node load);
  void add_memory_edges(Node node);
  void mark_scc_owners();

  const mir::Function& function_;
  llvm::ArrayRef<mir::InstructionId> instructions_;
  Table<mir::ValueId, uint32_t> node_of_; // counted over all the blocks built so far, from 1
  uint32_t first_number_ = 1;
  std::vector<Role> roles_;
  std::vector<uint8_t> scc_uses_;
  std::vector<uint32_t> first_edge_;
  std::vector<Node> edges_;
  Resource scc_, registers_, local_memory_, other_memory_;
};

} // namespace lanec::amdgpu
