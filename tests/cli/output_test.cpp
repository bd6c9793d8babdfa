#include <chrono>
#include <thread>

#include "cli/program.hpp"

namespace volery {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

class Output : public Program {
 protected:
  /// Signals a long run once its temporary file holds a frame.
  Outcome interrupt_run(int signal) {
    const pid_t child = launch("exec volery run flock.toml --steps 1e9 --every 2 --out f.csv");
    for (int tries = 0; tries < 6000 && folder.read("volery-0.part").empty(); ++tries)
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    kill(child, signal);
    return await(child);
  }
};

TEST_F(Output, AnInterruptedRunLeavesWholeFrames) {
  for (const int signal : {SIGINT, SIGTERM}) {
    const Outcome outcome = interrupt_run(signal);
    EXPECT_EQ(outcome.status, -signal);
    EXPECT_THAT(outcome.err, HasSubstr("Interrupted at step"));
    EXPECT_THAT(files(), UnorderedElementsAre("flock.toml", "f.csv"));
    const std::vector<std::string> steps = column_of(folder.read("f.csv"), 0);
    ASSERT_FALSE(steps.empty());
    EXPECT_TRUE(folder.read("f.csv") ==
                output("volery run flock.toml --every 2 --out - --steps " + steps.back()));
  }
}

TEST_F(Output, AKilledRunLeavesAnExistingFileAsItWas) {
  folder.write("f.csv", "precious");
  EXPECT_EQ(interrupt_run(SIGKILL).status, -SIGKILL);
  EXPECT_EQ(folder.read("f.csv"), "precious");
}

TEST_F(Output, AFailedWriteLeavesAnExistingFileAsItWas) {
  folder.write("f.csv", "precious");
  const Outcome outcome = shell("ulimit -f 100; volery run flock.toml --every 1 --out f.csv");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("can't write f.csv: File too large"));
  EXPECT_EQ(folder.read("f.csv"), "precious");
  EXPECT_THAT(files(), UnorderedElementsAre("flock.toml", "f.csv"));
}

TEST_F(Output, AFullDiskIsAFailureThatSaysSo) {
  if (!std::filesystem::exists("/dev/full")) GTEST_SKIP() << "needs /dev/full";
  for (const char* command : {"volery run flock.toml --steps 0 --out - > /dev/full",
                              "volery scenes classic > /dev/full"}) {
    const Outcome outcome = shell(command);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("No space left"));
  }
}

TEST_F(Output, AClosedPipeEndsTheRunAndSaysSo) {
  const Outcome outcome = shell(
      "{ volery run flock.toml --steps 1e9 --every 1 --out -; echo status $? >&2; } | head -n 1");
  EXPECT_EQ(outcome.out, "step,time,id,species,x,y,vx,vy\n");
  EXPECT_THAT(outcome.err, HasSubstr("standard output, whose reader has closed it"));
  EXPECT_THAT(outcome.err, HasSubstr("status 1\n"));
}

TEST_F(Output, ANamedPipeIsWrittenInPlace) {
  const std::string command = "volery run flock.toml --steps 1 --out ";
  EXPECT_EQ(output("mkfifo p.csv; cat p.csv & " + command + "p.csv && wait"),
            output(command + "-"));
  EXPECT_TRUE(std::filesystem::is_fifo(folder / "p.csv"));
}

TEST_F(Output, AFileThatTheShellOpenedIsWrittenInPlace) {
  const std::string command = "volery run flock.toml --steps 1 --out ";
  folder.write("log", "before\n");
  output(command + "/dev/fd/3 3>> log");
  EXPECT_EQ(folder.read("log"), "before\n" + output(command + "-"));
}

TEST_F(Output, BadInputCreatesNoFile) {
  EXPECT_EQ(shell("volery run flock.toml --set world.dt=-1 --out f.csv").status, 2);
  EXPECT_THAT(files(), ElementsAre("flock.toml"));
}

}  // namespace
}  // namespace volery
