// Checks AMDGPU objects without running them.
#include "amdgpu/check/check.h"
#include "support/error.h"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>

#include <algorithm>

namespace {

namespace cl = llvm::cl;
namespace check = lanec::amdgpu::check;

enum ExitStatus : uint8_t { clean = 0, has_findings = 1, wrong_call = 2 };

constexpr const char* overview =
    R"(Checks relocatable or linked AMDGPU objects, from any compiler, without running them.

  Reports missing waits, hazards, illegal operands, registers beyond a kernel's counts,
  and what the loader would refuse. Exits with 0 if all is clean, 1 if there are
  findings, and 2 if a file can't be checked.
)";

ExitStatus check_file(const std::string& path) {
  try {
    auto file = llvm::MemoryBuffer::getFileOrSTDIN(path);
    if (!file)
      lanec::refuse(file.getError().message());
    std::vector<check::Finding> findings = check::check_object((*file)->getBuffer());
    for (const check::Finding& finding : findings)
      llvm::outs() << path << ": " << finding << '\n';
    return findings.empty() ? clean : has_findings;
  } catch (const std::exception& error) {
    llvm::errs() << "lanec-check: error: " << path << ": " << error.what() << '\n';
    return wrong_call;
  }
}

} // namespace

int main(int argc, char** argv) {
  cl::OptionCategory category("Options");
  cl::list<std::string> paths(cl::Positional, cl::OneOrMore, cl::desc("OBJECT..."), cl::cat(category));
  cl::HideUnrelatedOptions(category);
  if (!cl::ParseCommandLineOptions(argc, argv, overview, &llvm::errs()))
    return wrong_call;
  ExitStatus status = clean;
  for (const std::string& path : paths)
    status = std::max(status, check_file(path));
  llvm::outs().flush();
  if (std::error_code error = llvm::outs().error()) {
    llvm::outs().clear_error();
    llvm::errs() << "lanec-check: error: can't write the findings: " << error.message() << '\n';
    return wrong_call;
  }
  return status;
}
