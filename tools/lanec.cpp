// lanec: compiles LLVM IR to assembly, an object or a code object.
#include "driver/command.h"

int main(int count, char** arguments) {
  lanec::driver::run_command(count, arguments);
}
