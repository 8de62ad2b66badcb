// The lanec command: its files, its messages and its exit status.
#include "driver/command.h"

#include "driver/command_line.h"
#include "driver/crash_guard.h"
#include "driver/output_file.h"
#include "support/error.h"

#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>

namespace lanec::driver {
namespace {

// Both files are complete before either takes its place.
void write_files(const CommandLine& command, const Compilation& compilation, llvm::StringRef contents) {
  std::string report;
  std::optional<OutputFile> report_file;
  if (!command.report.empty()) {
    llvm::raw_string_ostream out(report);
    compilation.write_report(out);
    report_file.emplace(command.report, report);
  }
  if (!command.output.empty())
    OutputFile(command.output, contents).commit();
  if (report_file)
    report_file->commit();
}

[[noreturn]] void compile_and_exit(const CommandLine& command) {
  Compilation compilation(command.compile);
  auto input = llvm::MemoryBuffer::getFileOrSTDIN(command.input);
  if (!input)
    refuse("can't read the file: " + input.getError().message());
  read_guarded((*input)->getBufferSize(), [&] { compilation.read(**input); });
  llvm::SmallString<0> contents;
  llvm::raw_svector_ostream out(contents);
  compilation.compile(out, llvm::errs());
  write_files(command, compilation, contents);
  if (command.compile.time_passes)
    compilation.timings().print(llvm::errs());
  // Freeing the IR piece by piece would take a good part of the time that reading it did.
  std::_Exit(0);
}

} // namespace

void run_command(int count, const char* const* arguments) {
  std::string input_name;
  try {
    CommandLine command = parse_command_line(count, arguments);
    input_name = command.input == "-" ? "<stdin>" : command.input;
    guard_against_crashes(input_name.c_str());
    compile_and_exit(command);
  } catch (const Error& error) {
    llvm::errs() << "lanec: error: " << input_name << (input_name.empty() ? "" : ": ") << error.what() << '\n';
  }
  std::_Exit(1);
}

} // namespace lanec::driver
