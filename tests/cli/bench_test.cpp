#include <map>
#include <sstream>

#include "cli/program.hpp"

namespace volery {
namespace {

using BenchCommand = Program;

struct Result {
  double nanoseconds = 0, seen = 0, ratio = 0;
};

std::map<std::string, Result> results_of(std::string_view table) {
  std::map<std::string, Result> results;
  for (const std::string_view line : split(table, '\n')) {
    std::istringstream words{std::string(line)};
    std::string name;
    Result result;
    if (!(words >> name >> result.nanoseconds >> result.seen)) continue;
    words >> result.ratio;
    results[name] = result;
  }
  return results;
}

TEST_F(BenchCommand, EveryWorkloadRunsAndLeavesNoFile) {
  const std::string table = output("TMPDIR=. volery bench --boids 500 --turns 2");
  const std::map<std::string, Result> results = results_of(table);
  ASSERT_EQ(results.size(), 53) << table;
  for (const auto& [name, result] : results) {
    EXPECT_GT(result.seen, 0) << name;
    EXPECT_NEAR(result.ratio, result.nanoseconds / results.at("uniform-3d").nanoseconds,
                0.01 + 0.01 * result.ratio);
  }
  EXPECT_EQ(results.at("collapsed").seen, 7);
  EXPECT_THAT(table, testing::ContainsRegex("peak memory.* [1-9][0-9]* MiB"));
  EXPECT_THAT(files(), testing::ElementsAre("flock.toml"));
}

TEST_F(BenchCommand, ItsPeakMemoryLeavesOutThatOfTheProgramThatStartedIt) {
  const auto peak_after = [&](const std::string& command) {
    const std::string table = output(command + "; exec volery bench uniform-2d --boids 500");
    return std::stod(table.substr(table.rfind(':') + 1));
  };
  EXPECT_NEAR(peak_after("held=$(yes | head -c 100000000)"), peak_after("true"), 10);
}

/// Returns the numbers of the row that begins with a name.
std::vector<double> row_of(const std::string& table, const std::string& name) {
  const std::size_t start = table.find('\n' + name + ' ') + name.size() + 1;
  std::istringstream words(table.substr(start, table.find('\n', start) - start));
  std::vector<double> numbers;
  for (double number = 0; words >> number;) numbers.push_back(number);
  return numbers;
}

TEST_F(BenchCommand, FramesAndScenesAreComparedWithAPlainStep) {
  const std::string frames = output("volery bench --frames --boids 300 --turns 1");
  for (const char* name : {"uniform-3d", "moving", "world", "walkers"}) {
    const std::vector<double> row = row_of(frames, name);
    ASSERT_EQ(row.size(), 6) << frames;
    EXPECT_LE(row[2], row[1]) << "the poses are a part of the frame";
    EXPECT_LE(row[4], row[5]) << "no mean is above the slowest";
  }
  const std::vector<double> herd = row_of(output("volery bench --scenes herd --turns 1"), "herd");
  ASSERT_EQ(herd.size(), 5);
  EXPECT_EQ(herd[0], 170);
  EXPECT_NEAR(herd[4], herd[1] / herd[3], 0.01 + 0.01 * herd[4]);
  EXPECT_THAT(shell("volery bench --scenes hred").err, testing::HasSubstr("did you mean herd"));
}

TEST_F(BenchCommand, ARealTimeRunCountsItsStepsAndFrames) {
  const std::vector<double> row =
      row_of(output("volery bench --real-time --boids 300 --turns 1"), "uniform-3d");
  ASSERT_EQ(row.size(), 4);
  EXPECT_LE(row[0], 10.01) << "no steps come early";
  EXPECT_LE(row[2], row[3]) << "no median is above the slowest";
}

// A cone of 270 degrees holds 3/4 of a disk, and (1 + cos 45) / 2 of a ball.
TEST_F(BenchCommand, AUniformStartHasTheNeighborsAskedFor) {
  const std::map<std::string, Result> results = results_of(
      output("volery bench uniform-2d uniform-3d --boids 5000 --neighbors 20 --turns 1"));
  EXPECT_NEAR(results.at("uniform-2d").seen, 20 * 0.75, 1.5);
  EXPECT_NEAR(results.at("uniform-3d").seen, 20 * 0.854, 1.5);
}

}  // namespace
}  // namespace volery
