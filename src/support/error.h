// The one way to give up on an input.
#pragma once

#include <llvm/ADT/Twine.h>

#include <stdexcept>

namespace lanec {

// An input that we can't or won't handle. The message names the cause; callers add the file and the function.
class Error : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;

  unsigned line = 0; // in the source program, if known
};

[[noreturn]] void refuse(const llvm::Twine& cause, unsigned line = 0);

// A broken invariant of ours. It is reported like a refusal, since wrong code and crashes are both worse.
[[noreturn]] void internal_error(const llvm::Twine& cause);

} // namespace lanec
