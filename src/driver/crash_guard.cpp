// Turns a crash of the whole process into a message and exit status 1.
// LLVM's readers trust their input: damaged bitcode can crash them, and deep nesting overflows their stack.
#include "driver/crash_guard.h"

#include "driver/compilation.h"

#include <llvm/Support/ErrorHandling.h>

#include <csignal>
#include <new>

#include <unistd.h>

namespace lanec::driver {
namespace {

const char* input_name = "";
alignas(16) char signal_stack[1 << 16];

// Runs in a signal handler, so it allocates nothing.
void say(std::initializer_list<const char*> parts) {
  for (llvm::StringRef part : parts)
    std::ignore = write(STDERR_FILENO, part.data(), part.size());
}

[[noreturn]] void give_up(const char* cause) {
  const Activity& activity = current_activity();
  say({"lanec: error: ", input_name, ": "});
  if (activity.function)
    say({"in function '", activity.function, "': "});
  if (activity.is_in_reader)
    say({"the IR is damaged, too large or too deeply nested to read"});
  else
    say({"internal error", activity.step ? " in " : "", activity.step});
  say({" (", cause, ")\n"});
  _exit(1);
}

constexpr std::pair<int, const char*> fatal_signals[] = {
    {SIGSEGV, "invalid memory access"}, {SIGBUS, "invalid memory access"}, {SIGABRT, "abort"},
    {SIGFPE, "division by zero"},       {SIGILL, "illegal instruction"},   {SIGTRAP, "trap"},
};

void on_signal(int number) {
  give_up(std::ranges::find(fatal_signals, number, &std::pair<int, const char*>::first)->second);
}

} // namespace

void guard_against_crashes(const char* input) {
  input_name = input;
  stack_t stack{};
  stack.ss_sp = signal_stack;
  stack.ss_size = sizeof signal_stack;
  sigaltstack(&stack, nullptr);

  struct sigaction action{};
  action.sa_handler = on_signal;
  action.sa_flags = SA_ONSTACK;
  for (auto [number, cause] : fatal_signals)
    sigaction(number, &action, nullptr);
  // A closed pipe and a file past its limit then show as failed writes.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);

  llvm::install_fatal_error_handler([](void*, const char* reason, bool) { give_up(reason); });
  llvm::install_bad_alloc_error_handler([](void*, const char*, bool) { give_up("out of memory"); });
  std::set_new_handler([] { give_up("out of memory"); });
  std::set_terminate([] { give_up("unexpected exception"); });
}

} // namespace lanec::driver
