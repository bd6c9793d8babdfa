#include "cli/interrupt.hpp"

#include <atomic>
#include <csignal>
#include <ctime>

namespace volery::cli {
namespace {

/// Programs such as `timeout` send a signal twice at once, which must not count as insisting.
constexpr std::time_t kSecondsBeforeInsisting = 2;

std::atomic<int> caught_signal{0};
std::atomic<std::time_t> caught_at{0};

void end_by(int number) {
  std::signal(number, SIG_DFL);
  std::raise(number);
}

extern "C" void on_interrupt(int number) {
  std::signal(number, on_interrupt);  // some systems reset the handler
  const std::time_t now = std::time(nullptr);
  std::time_t first = 0;
  if (caught_at.compare_exchange_strong(first, now)) {
    caught_signal = number;
  } else if (now - first >= kSecondsBeforeInsisting) {
    end_by(number);
  }
}

/// A signal that the caller chose to ignore, as `nohup` does, stays ignored.
void catch_signal(int number) {
  if (std::signal(number, on_interrupt) == SIG_IGN) std::signal(number, SIG_IGN);
}

}  // namespace

void catch_interrupts() {
  catch_signal(SIGINT);
  catch_signal(SIGTERM);
#ifdef SIGHUP
  catch_signal(SIGHUP);
#endif
}

bool interrupted() { return caught_signal != 0; }

void pass_on_interrupt() {
  if (interrupted()) end_by(caught_signal);
}

}  // namespace volery::cli
