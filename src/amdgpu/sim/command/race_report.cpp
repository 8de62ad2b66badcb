// Turns races into text.
#include "amdgpu/sim/command/race_report.h"

#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/raw_ostream.h>

namespace lanec::amdgpu::sim {
namespace {

constexpr uint64_t printed_races = 20;

} // namespace

RaceReport::RaceReport(llvm::MemoryBufferRef object_file, Printer print) : print_(std::move(print)) {
  if (llvm::Error error = llvm::object::ObjectFile::createELFObjectFile(object_file).moveInto(object_))
    refuse(llvm::toString(std::move(error)));
  dwarf_ = llvm::DWARFContext::create(*object_, llvm::DWARFContext::ProcessDebugRelocations::Ignore);
}

RaceReport::~RaceReport() = default;

void RaceReport::add(const Race& race) {
  if (++count_ > printed_races)
    return;
  std::string text;
  llvm::raw_string_ostream out(text);
  out << "lanec-run: race on " << race.place << '\n';
  for (const Race::Side& side : race.sides) {
    out << "  " << side.description << '\n';
    write_source_lines(out, side.address);
  }
  print_(text, /*is_error=*/true);
}

void RaceReport::write_source_lines(llvm::raw_ostream& out, uint64_t address) const {
  llvm::DILineInfoSpecifier wanted(llvm::DILineInfoSpecifier::FileLineInfoKind::RelativeFilePath);
  llvm::DIInliningInfo frames = dwarf_->getInliningInfoForAddress({address}, wanted);
  for (unsigned index = 0; index < frames.getNumberOfFrames(); ++index)
    if (const llvm::DILineInfo& frame = frames.getFrame(index); frame.Line != 0)
      out << llvm::formatv("    {0} {1}:{2}:{3}\n", index == 0 ? "at" : "inlined at", frame.FileName, frame.Line,
                           frame.Column);
}

void RaceReport::finish() const {
  if (count_ > printed_races)
    fault(llvm::formatv("{0} races, of which the first {1} are shown", count_, printed_races));
  if (count_ != 0)
    fault(llvm::formatv("{0} {1}", count_, count_ == 1 ? "race" : "races"));
}

} // namespace lanec::amdgpu::sim
