// The lanec command.
#pragma once

namespace lanec::driver {

// Ends the process.
[[noreturn]] void run_command(int count, const char* const* arguments);

} // namespace lanec::driver
