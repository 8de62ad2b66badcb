// Turns a crash of the whole process into a message and exit status 1.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

namespace lanec::driver {

// For a command, not for a library: it takes over the signals. `input` is the name that messages give.
void guard_against_crashes(const char* input);

// Runs LLVM's reader with limits on memory and time, far above what sound input of that size needs, and blames any
// crash on the input. Comes after guard_against_crashes.
void read_guarded(size_t input_size, llvm::function_ref<void()> read);

} // namespace lanec::driver
