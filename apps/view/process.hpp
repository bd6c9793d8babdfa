#pragma once

#include <sys/types.h>

#include <string>
#include <string_view>
#include <vector>

namespace volery::view {

/// A child process whose standard input is a pipe. No shell parses its arguments, and Ctrl-C
/// doesn't reach it.
class Process {
 public:
  /// Its standard output goes to the descriptor `output`. Throws `std::system_error`.
  Process(std::vector<std::string> arguments, int output);

  /// Terminates the child, unless `finish` was called.
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  /// False if the program has stopped reading.
  bool feed(std::string_view bytes) const;

  /// Closes the child's input, waits for it to exit, and returns whether it succeeded.
  bool finish();

 private:
  pid_t id_ = 0;
  int input_ = -1;
};

}  // namespace volery::view
