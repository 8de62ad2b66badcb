// The text of findings.
#include "amdgpu/check/report.h"

#include "amdgpu/isa/print.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/Format.h>

#include <algorithm>
#include <span>
#include <tuple>

namespace lanec::amdgpu::check {
namespace {

constexpr const char* topic_names[] = {"layout",   "metadata",  "descriptor", "control",
                                       "operands", "registers", "wait",       "hazard"};

std::string instruction_text(const Routine& routine, const Step& step) {
  std::string text;
  llvm::raw_string_ostream out(text);
  if (step.unit == Unit::unknown)
    out << ".long " << llvm::format_hex(llvm::support::endian::read32le(&routine.function.code[step.offset]), 10);
  else if (step.second)
    print_dual(out, routine.chip, routine.wave_size, step.instruction, *step.second);
  else
    print(out, routine.chip, routine.wave_size, step.instruction);
  return text;
}

// Names come from the file, and may hold anything.
void print_on_one_line(llvm::raw_ostream& out, llvm::StringRef text) {
  for (char character : text)
    out << (static_cast<unsigned char>(character) < ' ' ? '?' : character);
}

} // namespace

void Report::add(llvm::StringRef function, Topic topic, const llvm::Twine& rule) {
  findings_.push_back({function.str(), 0, {}, topic, rule.str()});
}

void Report::add(const Routine& routine, const Step& step, Topic topic, const llvm::Twine& rule) {
  add(place_of(routine, step), topic, rule);
}

void Report::add(Finding place, Topic topic, const llvm::Twine& rule) {
  place.topic = topic;
  place.rule = rule.str();
  findings_.push_back(std::move(place));
}

void Report::sort_latest() {
  std::ranges::sort(std::span(findings_).subspan(ordered_), {},
                    [](const Finding& finding) { return std::tie(finding.offset, finding.rule); });
  ordered_ = findings_.size();
}

Finding place_of(const Routine& routine, const Step& step) {
  return {routine.function.name.str(), step.offset, instruction_text(routine, step), {}, {}};
}

std::string place_text(uint64_t offset) {
  return "+0x" + llvm::utohexstr(offset, /*LowerCase=*/true);
}

std::string step_text(const Routine& routine, const Step& step) {
  return std::string(mnemonic(routine.chip, step.opcode())) + " at " + place_text(step.offset);
}

std::string register_text(const Chip& chip, Operand operand) {
  std::string text;
  llvm::raw_string_ostream out(text);
  print_operand(out, chip, operand, 1);
  return text;
}

llvm::raw_ostream& operator<<(llvm::raw_ostream& out, const Finding& finding) {
  print_on_one_line(out, finding.function);
  if (!finding.instruction.empty())
    out << place_text(finding.offset) << ": " << finding.instruction << ": ";
  else if (!finding.function.empty())
    out << ": ";
  print_on_one_line(out, finding.rule);
  return out << " [" << topic_names[static_cast<unsigned>(finding.topic)] << ']';
}

} // namespace lanec::amdgpu::check
