// Turns a crash of the whole process into a message and exit status 1.
// LLVM's readers trust their input: damaged bitcode can crash them, hang them or make them ask for gigabytes, and deep
// nesting overflows their stack.
#include "driver/crash_guard.h"

#include "driver/compilation.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/ErrorHandling.h>

#include <csignal>
#include <new>

#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

namespace lanec::driver {
namespace {

const char* input_name = "";
volatile std::sig_atomic_t is_reading = 0;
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
  if (is_reading)
    say({"the IR is damaged, too large or too deeply nested to read"});
  else
    say({"internal error", activity.step ? " in " : "", activity.step});
  say({" (", cause, ")\n"});
  _exit(1);
}

constexpr std::pair<int, const char*> fatal_signals[] = {
    {SIGSEGV, "invalid memory access"}, {SIGBUS, "invalid memory access"}, {SIGABRT, "abort"},
    {SIGFPE, "division by zero"},       {SIGILL, "illegal instruction"},   {SIGTRAP, "trap"},
    {SIGVTALRM, "out of time"},
};

void on_signal(int number) {
  give_up(std::ranges::find(fatal_signals, number, &std::pair<int, const char*>::first)->second);
}

// Zero seconds turn the limit off.
void limit_time(time_t seconds) {
  itimerval timer{};
  timer.it_value.tv_sec = seconds;
  setitimer(ITIMER_VIRTUAL, &timer, nullptr);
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

void read_guarded(size_t input_size, llvm::function_ref<void()> read) {
  rlimit usual_memory{};
  getrlimit(RLIMIT_DATA, &usual_memory);
  rlimit memory = usual_memory;
#if !LLVM_ADDRESS_SANITIZER_BUILD // whose shadow memory counts as data
  memory.rlim_cur = std::min<rlim_t>(memory.rlim_cur, (rlim_t{1} << 30) + 1000 * input_size);
#endif
  setrlimit(RLIMIT_DATA, &memory);
  limit_time(static_cast<time_t>(10 + input_size / 100'000));
  is_reading = 1;
  llvm::scope_exit restore([&] {
    is_reading = 0;
    limit_time(0);
    setrlimit(RLIMIT_DATA, &usual_memory);
  });
  read();
}

} // namespace lanec::driver
