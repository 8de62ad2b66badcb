// The options of the lanec command.
#pragma once

#include "driver/compilation.h"

namespace lanec::driver {

struct CommandLine {
  CompileOptions compile;
  std::string input;
  std::string output; // empty if nothing is to be written
  std::string report;
};

// Exits after --help, --version and an option that doesn't parse.
CommandLine parse_command_line(int count, const char* const* arguments);

} // namespace lanec::driver
