#include "support/error.h"

namespace lanec {

void refuse(const llvm::Twine& cause, unsigned line) {
  Error error(cause.str());
  error.line = line;
  throw error;
}

void internal_error(const llvm::Twine& cause) {
  throw Error(("internal error: " + cause).str());
}

} // namespace lanec
