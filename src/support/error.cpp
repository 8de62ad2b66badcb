#include "support/error.h"

namespace lanec {

void refuse(const llvm::Twine& cause) {
  throw Error(cause.str());
}

void internal_error(const llvm::Twine& cause) {
  throw Error(("internal error: " + cause).str());
}

} // namespace lanec
