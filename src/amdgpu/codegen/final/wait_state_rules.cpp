// The table of wait states: section 4.5 of the Vega and CDNA manuals, CDNA's tables for dot products, and what llc
// adds.
#include "amdgpu/codegen/final/wait_state_rules.h"

#include "amdgpu/codegen/final/lds_loads.h"

namespace lanec::amdgpu {
namespace {

// An instruction is in any number of classes.
enum Class : uint32_t {
  vector_memory = 1 << 0,
  lds = 1 << 1,
  valu = 1 << 2,
  valu_writing_sgpr = 1 << 3,
  valu_writing_exec = 1 << 4,
  plain_valu = 1 << 5, // not transcendental
  transcendental = 1 << 6,
  shifted_result = 1 << 7, // writes other bits than the low ones
  dpp = 1 << 8,
  lane_select = 1 << 9,
  lane_read = 1 << 10,
  divide_fma = 1 << 11,
  dot = 1 << 12,
  matrix = 1 << 13,
  double_matrix = 1 << 14,
  double_fma = 1 << 15,
  wide_store = 1 << 16,
  float_atomic = 1 << 17,
  salu_writing_m0 = 1 << 18,
  early_m0_read = 1 << 19,
  set_register = 1 << 20,
  get_register = 1 << 21,
  return_from_trap = 1 << 22,
  set_denormal_mode = 1 << 23,
  set_wave_state = 1 << 24,
  agpr_read = 1 << 25,
  agpr_write = 1 << 26,
  access_after_move = 1 << 27, // a memory access straight after either of those
  lane_swap = 1 << 28,
  lds_load = 1 << 29, // llc gives it the forwarding hazards of the vector ALU
};

struct NamedClass {
  std::string_view prefix;
  uint32_t classes;
};

constexpr NamedClass named_classes[] = {
    {"v_readlane", lane_select | lane_read},
    {"v_writelane", lane_select},
    {"v_readfirstlane", lane_read},
    {"v_div_fmas", divide_fma},
    {"v_dot", dot},
    {"v_mfma_f64", double_matrix},
    {"v_fma_f64", double_fma},
    {"v_fmac_f64", double_fma},
    {"v_cvt_sr_", shifted_result},
    {"v_accvgpr_read", agpr_read},
    {"v_accvgpr_write", agpr_write},
    {"v_permlane16_swap", lane_swap},
    {"v_permlane32_swap", lane_swap},
    {"v_fma_mixhi", shifted_result},
    {"s_setreg", set_register},
    {"s_sethalt", set_wave_state},
    {"s_setprio", set_wave_state},
    {"s_getreg", get_register},
    {"s_rfe", return_from_trap},
    {"s_denorm_mode", set_denormal_mode},
};

constexpr uint32_t classes_named(std::string_view name) {
  for (const NamedClass& row : named_classes)
    if (name.starts_with(row.prefix))
      return row.classes;
  return 0;
}

constexpr uint32_t classes_by_name[opcode_count] = {
#define ROW(name, ...) std::integral_constant<uint32_t, classes_named(#name)>::value,
#include "amdgpu/isa/table/all.def"
#undef ROW
};

// The data of a store or an atomic, which is the last source of its opcode.
const mir::Operand& data_of(const mir::Instruction& store) {
  return store.source(row_of(store).source_count - 1);
}

// The hardware reads data of more than 64 bits late. With an SGPR offset, or an image's descriptor, it has the time.
bool is_wide_store(const mir::Instruction& instruction) {
  const OpcodeInfo& row = row_of(instruction);
  if (!row.has(flag::store) || row.format == Format::mimg || data_of(instruction).units <= 2)
    return false;
  return (row.format != Format::mubuf && row.format != Format::mtbuf) || !instruction.source(2).is_physical();
}

// llc counts a packed instruction whose first source feeds its high half in the ordinary way, and so do we.
bool has_shifted_result(const mir::Instruction& instruction) {
  if ((instruction.flags & uses_sdwa) != 0)
    return SdwaControls::unpack(instruction.immediate).destination != SdwaSelect::dword;
  if (row_of(instruction).has(flag::picks_parts) && row_of(instruction).has(flag::partial))
    return true;
  Modifiers modifiers = modifiers_of(instruction);
  return (modifiers.op_sel & op_sel_destination) != 0 || (modifiers.op_sel_hi & 1) != 0;
}

uint32_t classes_of_valu(const mir::Instruction& instruction) {
  const OpcodeInfo& row = row_of(instruction);
  return valu | (row.has(flag::transcendental) ? transcendental : plain_valu) | (row.has(flag::matrix) ? matrix : 0) |
         (std::ranges::any_of(instruction.definitions(), is_scalar_register) ? valu_writing_sgpr : 0) |
         (writes_exec(instruction) ? valu_writing_exec : 0) | (uses_dpp(instruction) ? dpp : 0) |
         (has_shifted_result(instruction) ? shifted_result : 0);
}

// Every vector atomic counts as a floating-point one: a change of the denormal mode so soon after it is rare.
uint32_t classes_of_others(const mir::Instruction& instruction) {
  const OpcodeInfo& row = row_of(instruction);
  Modifiers modifiers = modifiers_of(instruction);
  uint32_t classes = row.has(flag::reads_m0) || modifiers.lds != 0 || modifiers.gds != 0 ? early_m0_read : 0;
  if (is_vector_memory(row.format))
    return classes | vector_memory | (loads_to_lds(instruction) ? lds_load : 0) |
           (is_wide_store(instruction) ? wide_store : 0) | (row.has(flag::atomic) ? float_atomic : 0);
  if (row.format == Format::ds)
    return classes | lds;
  bool writes_m0 =
      row.has(flag::writes_m0) || any_overlaps(instruction.definitions(), mir::Operand::physical(reg::m0.code));
  return classes | (writes_m0 ? salu_writing_m0 : 0);
}

uint32_t classes_of(const mir::Instruction& instruction) {
  return classes_by_name[static_cast<unsigned>(machine_opcode(instruction))] |
         (is_vector_alu(row_of(instruction).format) ? classes_of_valu(instruction) : classes_of_others(instruction));
}

// What must connect the two instructions of a row.
using First = const mir::Instruction&;
using Second = const mir::Instruction&;

template <typename Filter>
bool writes_any(First first, Filter filter, std::span<const mir::Operand> operands) {
  return std::ranges::any_of(written_operands(first), [&](const mir::Operand& written) {
    return filter(written) && any_overlaps(operands, written);
  });
}

bool always(First, Second) {
  return true;
}

bool reads_sgpr(First first, Second second) {
  return writes_any(first, is_scalar_register, second.sources());
}

bool reads_vgpr(First first, Second second) {
  return writes_any(first, is_vector_register, read_operands(second));
}

bool multiplies_vgpr(First first, Second second) {
  return writes_any(first, is_vector_register, second.sources().first(2));
}

bool reads_plain_vgpr(First first, Second second) {
  return writes_any(
      first, [](const mir::Operand& written) { return written.overlaps(Operand::first_vgpr, 256); }, second.sources());
}

bool touches_vgpr(First first, Second second) {
  return writes_any(first, is_vector_register, second.operands());
}

bool selects_lane(First first, Second second) {
  return writes_any(first, is_scalar_register, second.sources().subspan(1, 1));
}

bool names_exec(First, Second second) {
  return any_overlaps(second.sources(), mir::Operand::physical(reg::exec.code, 2));
}

bool writes_vcc(First first, Second) {
  return any_overlaps(first.definitions(), mir::Operand::physical(reg::vcc.code, 2));
}

bool reads_zero_flag(First, Second second) {
  static_assert(reg::execz == reg::vccz + 1);
  return any_overlaps(second.sources(), mir::Operand::physical(reg::vccz.code, 2));
}

bool overwrites_data(First first, Second second) {
  return any_overlaps(written_operands(second), data_of(first));
}

// Only the accumulator of the same opcode is forwarded.
bool misses_forwarding(First first, Second second) {
  if (first.opcode == second.opcode)
    return multiplies_vgpr(first, second);
  return touches_vgpr(first, second);
}

// The immediate of s_setreg and s_getreg: a register, the field's first bit, and its width less one.
constexpr unsigned hardware_register(First instruction) {
  return instruction.immediate & 63;
}

bool same_register(First first, Second second) {
  return hardware_register(first) == hardware_register(second);
}

bool sets_vskip(First first, Second) {
  constexpr unsigned mode = 1;
  constexpr unsigned vskip_bit = 28;
  unsigned low = first.immediate >> 6 & 31;
  return hardware_register(first) == mode && low <= vskip_bit && vskip_bit <= low + (first.immediate >> 11 & 31);
}

// The columns of the table.
enum Column : uint8_t { vega, cdna1, cdna2, cdna3, cdna4, rdna, rdna3, rdna4, column_count };

Column column_of(const Chip& chip) {
  constexpr Column by_family[family_count] = {vega, cdna2, cdna3, rdna, rdna3, rdna4};
  return chip.has(Extension::cdna1) ? cdna1 : chip.has(Extension::cdna4) ? cdna4 : row_for(chip, by_family);
}

struct Rule {
  uint32_t first;
  uint32_t second;
  bool (*applies)(First, Second); // null: see wait_states_after_matrix, which asks for at most the row's count
  std::array<uint8_t, column_count> wait_states;
};

constexpr uint32_t any_vector = valu | vector_memory | lds;

// clang-format off
constexpr Rule rules[] = {
    // first            second                       if               gfx9 908 90a 942 950  10  11  12
    {set_register,      get_register,                same_register,     {2,  2,  2,  2,  2}},
    {set_register,      set_register,                same_register,     {2,  2,  2,  2,  2,  1}},
    {set_wave_state,    get_register,                always,            {0,  0,  0,  0,  0,  0,  0,  1}},
    {set_register,      return_from_trap,            always,            {1,  1,  1,  1,  1}},
    {set_register,      any_vector,                  sets_vskip,        {2,  2,  2,  2,  2}},
    {salu_writing_m0,   early_m0_read,               always,            {1,  1,  1,  1,  1}},
    {valu_writing_sgpr, vector_memory,               reads_sgpr,        {5,  5,  5,  5,  5}},
    {valu_writing_sgpr, lane_select,                 selects_lane,      {4,  4,  4,  4,  4}},
    {valu_writing_sgpr, divide_fma,                  writes_vcc,        {4,  4,  4,  4,  4}},
    {valu_writing_sgpr, valu,                        reads_sgpr,        {0,  0,  0,  2,  2}},
    {valu_writing_sgpr | valu_writing_exec, valu,    reads_zero_flag,   {5,  5,  5,  5,  5}},
    {valu_writing_exec, vector_memory | dpp,         always,            {5,  5,  5,  5,  5}},
    {valu_writing_exec, valu,                        names_exec,        {0,  0,  0,  2,  2}},
    {valu_writing_exec, lane_select | lane_read,     always,            {0,  0,  0,  4,  4}},
    {valu_writing_exec, matrix,                      always,            {0,  4,  4,  4,  4}},
    {any_vector,        dpp,                         reads_vgpr,        {2,  2,  2,  2,  2}},
    {valu,              lane_read,                   reads_vgpr,        {0,  0,  0,  1,  1}},
    {transcendental,    plain_valu | lds_load,       reads_vgpr,        {0,  0,  0,  1,  1}},
    {shifted_result,    valu | lds_load,             touches_vgpr,      {0,  0,  0,  1,  1}},
    {wide_store,        valu,                        overwrites_data,   {1,  1,  1,  2,  2}},
    {dot,               any_vector,                  misses_forwarding, {0,  0,  3,  3,  3}},
    {valu,              matrix,                      reads_vgpr,        {0,  0,  2,  2,  2}},
    {valu,              matrix | agpr_write,         reads_plain_vgpr,  {0,  2}},
    {valu_writing_exec, agpr_write,                  always,            {0,  4}},
    {agpr_write,        matrix,                      reads_vgpr,        {0,  1}},
    {agpr_write,        matrix,                      multiplies_vgpr,   {0,  3}},
    {agpr_write,        agpr_read,                   reads_vgpr,        {0,  3}},
    {agpr_write,        agpr_write,                  touches_vgpr,      {0,  3}},
    {agpr_read,         vector_memory | lds,         reads_vgpr,        {0,  2}},
    {valu,              access_after_move,           reads_vgpr,        {0,  2}},
    {valu_writing_exec, lane_swap,                   always,            {0,  0,  0,  0,  4}},
    {valu,              lane_swap,                   touches_vgpr,      {0,  0,  0,  0,  2}},
    {matrix,            any_vector,                  nullptr,           {0, 18, 19, 19, 20}},
    {double_matrix,     double_fma,                  always,            {0,  0,  2,  2,  2}},
    {double_matrix,     vector_memory | lds,         always,            {0,  0,  1}},
    {float_atomic,      set_denormal_mode,           always,            {0,  0,  0,  0,  0,  3}},
};
// clang-format on
static_assert(std::size(rules) <= 8 * sizeof(RuleSet));

} // namespace

bool is_accumulator_move(const mir::Instruction& instruction) {
  return is(instruction, Opcode::v_accvgpr_read_b32) || is(instruction, Opcode::v_accvgpr_write_b32);
}

WaitStateRules::WaitStateRules(const Chip& chip) : chip_(chip), column_(column_of(chip)) {
  for (auto [index, rule] : llvm::enumerate(rules)) {
    uint8_t wait_states = rule.wait_states[column_];
    if (wait_states == 0)
      continue;
    active_ |= RuleSet{1} << index;
    for (uint32_t classes = rule.first; classes != 0; classes &= classes - 1) {
      Roles& roles = by_class_[std::countr_zero(classes)];
      roles.as_first |= RuleSet{1} << index;
      roles.reach = std::max(roles.reach, wait_states);
    }
    for (uint32_t classes = rule.second; classes != 0; classes &= classes - 1)
      by_class_[std::countr_zero(classes)].as_second |= RuleSet{1} << index;
  }
}

WaitStateRules::Roles WaitStateRules::roles_of(const mir::Instruction& instruction,
                                               bool follows_accumulator_move) const {
  uint32_t classes = classes_of(instruction);
  if (follows_accumulator_move && (classes & (vector_memory | lds)) != 0)
    classes |= access_after_move;
  Roles all;
  for (; classes != 0; classes &= classes - 1) {
    const Roles& roles = by_class_[std::countr_zero(classes)];
    all = {all.as_first | roles.as_first, all.as_second | roles.as_second, std::max(all.reach, roles.reach)};
  }
  return all;
}

unsigned WaitStateRules::wait_states(RuleSet shared, First first, Second second) const {
  // The rows for MFMA pairs take the place of those for the vector unit as a whole.
  if (row_of(first).has(flag::matrix) && row_of(second).has(flag::matrix))
    return wait_states_after_matrix(chip_, first, second);
  unsigned most = 0;
  for (; shared != 0; shared &= shared - 1) {
    const Rule& rule = rules[std::countr_zero(shared)];
    if (!rule.applies)
      most = std::max(most, wait_states_after_matrix(chip_, first, second));
    else if (rule.applies(first, second))
      most = std::max<unsigned>(most, rule.wait_states[column_]);
  }
  return most;
}

} // namespace lanec::amdgpu
