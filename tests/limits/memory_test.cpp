// Runs the program under a cap on its memory.
#include "cli/program.hpp"
#include "io/checkpoint/bytes.hpp"

namespace volery {
namespace {

class MemoryCap : public Program {
 protected:
  void SetUp() override {
    // A sanitizer reserves terabytes of addresses.
    if (shell("ulimit -v 100000; volery --version").status != 0)
      GTEST_SKIP() << "this build of the program can't start under a cap";
  }

  /// What a command that runs out of memory says of it.
  std::string cause(int mebibytes, const std::string& command) const {
    const Outcome outcome =
        shell(fmt::format("ulimit -v {}; {} --threads 1", mebibytes * 1024, command));
    EXPECT_EQ(outcome.status, 1) << outcome.err;
    constexpr std::string_view kStart = "volery: out of memory: ";
    const std::size_t start = outcome.err.find(kStart);
    return start == std::string::npos ? outcome.err : outcome.err.substr(start + kStart.size());
  }
};

using testing::HasSubstr;
using testing::StartsWith;

TEST_F(MemoryCap, ABillionBoidsAreRefusedBeforeAnyIsMade) {
  const std::string billion = " --set species.bird.count=1000000000";
  const auto refusal = StartsWith("1000000000 boids need at least 44.7 GiB, and there are 2.0 GiB");
  EXPECT_THAT(cause(2048, "volery run flock.toml" + billion), refusal);
  output("volery run flock.toml --steps 0 --save small.volery");
  EXPECT_THAT(cause(2048, "volery run small.volery" + billion), refusal);
}

TEST_F(MemoryCap, ACheckpointThatIsTooLargeIsNamed) {
  std::vector<std::byte> head = CheckpointWriter::bytes_of([](CheckpointWriter&) {});
  head[16] = std::byte{1};  // adds 4 GiB to its size
  const auto file =
      folder.write("big.volery", {reinterpret_cast<const char*>(head.data()), head.size()});
  std::filesystem::resize_file(file, head.size() + (std::uint64_t{4} << 30));
  EXPECT_THAT(cause(2048, "volery run big.volery"), StartsWith("big.volery is too large"));
}

TEST_F(MemoryCap, ARunThatFitsCanBeSavedAndResumedAndWritten) {
  // The program's libraries take more on some systems than on others.
  int idle = 10;
  while (shell(fmt::format("ulimit -v {}; volery --help", idle * 1024)).status != 0) idle += 2;
  // The boids take about 61 MiB, and a checkpoint of them 19 MiB.
  const std::string run =
      fmt::format("ulimit -v {}; volery run --threads 1 --steps 1 ", (idle + 68) * 1024);
  output(run + "flock.toml --set species.bird.count=1e6 --set 'world.size=[4000, 4000]' --save a");
  output(run + "a --out /dev/null");
}

TEST_F(MemoryCap, AnExportThatIsHeldInMemoryIsRefusedBeforehand) {
  EXPECT_THAT(cause(100, "volery run flock.toml --steps 99999 --every 1 --out f.glb"),
              StartsWith("100000 frames in f.glb need at least 2.2 GiB"));
}

TEST_F(MemoryCap, AnEndlessTableIsNamed) {
  const std::string table = "ln -sf /dev/stdin big.csv; (echo x,y; yes 1,2) | volery ";
  for (const char* command : {"run flock.toml --start big.csv", "measure big.csv"})
    EXPECT_THAT(cause(100, table + command), StartsWith("big.csv is too large"));
}

TEST_F(MemoryCap, AMeshThatIsTooLargeToReadOrToPrepareIsNamed) {
  folder.write("rock.toml", "species.bird.count = 1\nobstacles.rock.file = 'big.obj'");
  const std::string run = " | volery run rock.toml";
  output("ln -s /dev/stdin big.obj");
  EXPECT_THAT(cause(100, "yes v 1 2 3" + run), HasSubstr("big.obj is too large"));
  EXPECT_THAT(
      cause(100,
            "(echo v 0 0 0; echo v 1 0 1; echo v 0 1 -1; yes f 1 2 3 | head -n 1000000)" + run),
      StartsWith("obstacles.rock is too large"));
}

}  // namespace
}  // namespace volery
