// Runs the real program, as a user's shell would.
#pragma once

#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "support/temp_folder.hpp"

namespace volery {

struct Outcome {
  int status = 0;  ///< The exit status, or the negated number of the signal that ended it.
  std::string out, err;
};

/// Each test gets a folder to work in, which holds a small scene named flock.toml.
class Program : public testing::Test {
 protected:
  Program() {
    folder.write("flock.toml", R"(
      world = { size = [40, 30], edges = "wrap", dt = 0.25 }
      species.bird = { count = 200, vision.radius = 4 })");
  }

  /// Starts a shell command in the folder, with the program on its path.
  pid_t launch(const std::string& command) const {
    const std::string script =
        "PATH=\"$1:$PATH\"; cd \"$2\"; exec >\"$3/out\" 2>\"$3/err\"; " + command;
    const std::string bin = std::filesystem::path(VOLERY_PROGRAM).parent_path();
    const pid_t child = fork();
    if (child != 0) return child;
    std::signal(SIGINT, SIG_DFL);  // a background job inherits an ignored Ctrl-C
    execl("/bin/sh", "sh", "-c", script.c_str(), "sh", bin.c_str(), folder.path().c_str(),
          streams_.path().c_str(), nullptr);
    _exit(127);
  }

  Outcome await(pid_t child) const {
    int status = 0;
    EXPECT_EQ(waitpid(child, &status, 0), child);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), streams_.read("out"),
            streams_.read("err")};
  }

  Outcome shell(const std::string& command) const { return await(launch(command)); }

  /// The standard output of a command that must succeed.
  std::string output(const std::string& command) const {
    const Outcome outcome = shell(command);
    EXPECT_EQ(outcome.status, 0) << command << '\n' << outcome.err;
    return outcome.out;
  }

  std::vector<std::string> files() const {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(folder.path()))
      names.push_back(entry.path().filename());
    return names;
  }

  TempFolder folder;

 private:
  TempFolder streams_;
};

/// One column of a CSV text without quotes, from under its header.
inline std::vector<std::string> column_of(std::string_view table, std::size_t place) {
  const std::vector<std::string_view> lines = split(table, '\n');
  std::vector<std::string> column;
  for (std::size_t i = 1; i + 1 < lines.size(); ++i)
    column.emplace_back(split(lines[i], ',').at(place));
  return column;
}

}  // namespace volery
