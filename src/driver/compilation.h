// Compiles one module, from the bytes of its IR to the bytes of its output.
#pragma once

#include "driver/backend.h"
#include "driver/timings.h"
#include "import/source_module.h"

#include <optional>

namespace lanec::driver {

struct CompileOptions {
  TargetOptions target;
  unsigned threads = 1;
  bool time_passes = false;
  std::vector<std::string> print_after; // names of passes, "import" or "all"
  std::vector<std::string> disabled_passes;
};

// What the calling thread is at, for the message if it crashes.
struct Activity {
  const char* step = nullptr;
  const char* function = nullptr;
};
const Activity& current_activity();

class Compilation {
public:
  explicit Compilation(const CompileOptions& options) : options_(options), timings_(options.time_passes) {}

  // Reads and verifies the input, which must outlive this object.
  void read(llvm::MemoryBufferRef input);
  // What --print-after asks for goes to `log`. An Error's message names the function and the source line, if any.
  void compile(llvm::raw_ostream& out, llvm::raw_ostream& log);

  void write_report(llvm::raw_ostream& out) const;
  const Timings& timings() const { return timings_; }

private:
  const CompileOptions& options_;
  Timings timings_;
  std::optional<import::SourceModule> source_;
  std::unique_ptr<Backend> backend_;
};

} // namespace lanec::driver
