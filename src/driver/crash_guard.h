// Turns a crash of the whole process into a message and exit status 1.
#pragma once

namespace lanec::driver {

// For a command, not for a library: it takes over the signals. `input` is the name that messages give.
void guard_against_crashes(const char* input);

} // namespace lanec::driver
