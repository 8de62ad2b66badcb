// The options of the lanec command. docs/usage.md describes them.
#include "driver/command_line.h"

#include "support/error.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Threading.h>

namespace lanec::driver {
namespace {

namespace cl = llvm::cl;

enum class Contraction : uint8_t { fast, on, off };
enum class RelocationModel : uint8_t { fixed, independent };

struct Options {
  cl::OptionCategory category{"Options"};
  cl::cat ours{category};

  cl::opt<std::string> input{cl::Positional, cl::desc("<.ll or .bc file, or - for standard input>"), cl::init("-"),
                             ours};
  cl::opt<std::string> output{"o", cl::desc("The output; - is standard output"), cl::value_desc("file"), ours};
  cl::opt<std::string> triple{"mtriple", cl::desc("Replaces the module's triple"), cl::value_desc("triple"), ours};
  cl::opt<std::string> architecture{"march", cl::desc("Replaces the triple's architecture"), cl::value_desc("name"),
                                    ours};
  cl::opt<std::string> chip{"mcpu", cl::desc("The chip; by default the functions' target-cpu"), cl::value_desc("chip"),
                            ours};
  cl::list<std::string> features{"mattr", cl::desc("Features to turn on or off"), cl::value_desc("+a,-b"), ours};
  cl::opt<unsigned> level{"O", cl::desc("-O0 to -O3; -O2 by default"), cl::value_desc("level"), cl::Prefix, cl::init(2),
                          ours};
  cl::opt<FileType> file_type{
      "filetype", cl::desc("What to write"), cl::init(FileType::assembly), ours,
      cl::values(clEnumValN(FileType::assembly, "asm", "assembly (the default)"),
                 clEnumValN(FileType::object, "obj", "a relocatable object"),
                 clEnumValN(FileType::code_object, "hsaco", "a linked code object that a runtime can load"),
                 clEnumValN(FileType::none, "null", "nothing"))};
  cl::opt<Contraction> contraction{"fp-contract", cl::desc("Where to fuse a multiplication and an addition"),
                                   cl::init(Contraction::on), ours,
                                   cl::values(clEnumValN(Contraction::fast, "fast", "anywhere"),
                                              clEnumValN(Contraction::on, "on", "where the IR allows it (the default)"),
                                              clEnumValN(Contraction::off, "off", "the same"))};
  cl::opt<RelocationModel> relocation_model{
      "relocation-model", cl::desc("For CPUs; GPU code is position-independent in any case"), ours,
      cl::values(clEnumValN(RelocationModel::independent, "pic", ""), clEnumValN(RelocationModel::fixed, "static", ""),
                 clEnumValN(RelocationModel::fixed, "dynamic-no-pic", ""))};
  cl::opt<unsigned> threads{"j",
                            cl::desc("Compile functions on this many threads; 0 is one for each core"),
                            cl::value_desc("threads"),
                            cl::Prefix,
                            cl::init(1),
                            ours};
  cl::opt<std::string> report{"report", cl::desc("Write each kernel's resources"), cl::value_desc("file.json"), ours};
  cl::opt<bool> verify{"verify", cl::desc("Check the machine IR after every pass, and the register allocation"), ours};
  cl::list<std::string> print_after{"print-after", cl::desc("Print the machine IR after a pass, or after all"),
                                    cl::value_desc("pass"), cl::CommaSeparated, ours};
  cl::opt<bool> time_passes{"time-passes", cl::desc("Print the time that each step takes"), ours};
  cl::list<std::string> disabled_passes{"disable-pass", cl::desc("Skip an optional pass"), cl::value_desc("pass"),
                                        cl::CommaSeparated, ours};
  cl::opt<unsigned> register_cap{"register-cap", cl::desc("For tests: the most registers in each bank"), cl::Hidden,
                                 ours};
  cl::opt<unsigned> branch_bits{"branch-bits", cl::desc("For tests: the width of a short branch's distance"),
                                cl::init(16), cl::Hidden, ours};
};

// LLVM's libraries have options of these names, for LLVM's own passes.
void release_option_names() {
  for (const char* name : {"print-after", "time-passes"})
    if (cl::Option* option = cl::getRegisteredOptions().lookup(name))
      option->removeArgument();
}

std::string default_output(llvm::StringRef input, FileType type) {
  constexpr const char* extensions[] = {".s", ".o", ".hsaco"};
  if (input == "-")
    return "-";
  if (!input.consume_back(".ll"))
    input.consume_back(".bc");
  return input.str() + extensions[static_cast<int>(type)];
}

CompileOptions compile_options(const Options& options) {
  constexpr unsigned most_threads = 256;
  if (options.level > 3)
    refuse("the optimization level must be one of -O0, -O1, -O2 and -O3");
  if (options.branch_bits < 1 || options.branch_bits > 16)
    refuse("--branch-bits must be from 1 to 16");
  unsigned threads = options.threads != 0 ? options.threads : llvm::hardware_concurrency().compute_thread_count();
  return {
      .target = {.triple = options.triple,
                 .architecture = options.architecture,
                 .chip = options.chip,
                 .features = llvm::join(options.features, ","),
                 .optimization_level = options.level,
                 .contracts_everywhere = options.contraction == Contraction::fast,
                 .register_cap = options.register_cap,
                 .branch_bits = options.branch_bits,
                 .is_position_independent = options.relocation_model == RelocationModel::independent,
                 .verify = options.verify,
                 .file_type = options.file_type},
      .threads = std::min(threads, most_threads),
      .time_passes = options.time_passes,
      .print_after = {options.print_after.begin(), options.print_after.end()},
      .disabled_passes = {options.disabled_passes.begin(), options.disabled_passes.end()},
  };
}

} // namespace

CommandLine parse_command_line(int count, const char* const* arguments) {
  release_option_names();
  static Options options; // LLVM's parser keeps pointers to them
  cl::HideUnrelatedOptions(options.category);
  cl::SetVersionPrinter([](llvm::raw_ostream& out) {
    out << "lanec " LANEC_VERSION ", reading the IR of LLVM " LLVM_VERSION_STRING "\n";
  });
  cl::ParseCommandLineOptions(count, arguments, "Compiles LLVM IR for AMD GPUs and for CPUs.\n");

  CommandLine result{compile_options(options), options.input, options.output, options.report};
  if (options.file_type == FileType::none)
    result.output.clear();
  else if (result.output.empty())
    result.output = default_output(result.input, options.file_type);
  if (!result.report.empty() && !result.report.ends_with(".json"))
    refuse("--report=" + result.report + ": reports are written as JSON only, so the name must end in .json");
  return result;
}

} // namespace lanec::driver
