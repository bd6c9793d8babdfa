#include "cli/program.hpp"

namespace volery {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Measure : public Program {};

// Two animals 4 apart that move by 3, and then one alone.
constexpr const char* kTracks =
    "frame,track,x,y\n0,a,0,0\n0,b,0,4\n2,a,3,0\n2,b,3,4\n3,a,,\n3,b,3,5\n";

TEST_F(Measure, VelocitiesAreMovesPerFrameOrPerSecond) {
  folder.write("t.csv", kTracks);
  EXPECT_EQ(output("volery measure t.csv"),
            "step,time,count,polarization,milling,nearest,speed,groups\n"
            "0,,2,,,4,,\n2,,2,1,0,4,1.5,\n3,,1,1,0,,1,\n");
  const std::string timed = output("volery measure t.csv --fps 4 --link 3");
  EXPECT_THAT(column_of(timed, 1), ElementsAre("0", "0.5", "0.75"));
  EXPECT_THAT(column_of(timed, 6), ElementsAre("", "6", "4"));
  EXPECT_THAT(column_of(timed, 7), ElementsAre("2", "2", "1"));
}

TEST_F(Measure, AScenesWindIsNoPartOfTheSpeed) {
  folder.write("t.csv", "time,x,y\n0,10,10\n2,16,18\n");
  folder.write("s.toml", "world.wind = [3, 0]\nspecies.a.count = 1");
  EXPECT_THAT(column_of(output("volery measure t.csv"), 6), ElementsAre("", "5"));
  EXPECT_THAT(column_of(output("volery measure t.csv --scene s.toml"), 6), ElementsAre("", "4"));
}

TEST_F(Measure, ATimeColumnAloneTellsFramesApart) {
  folder.write("t.csv", "time,x,y\n0.5,0,0\n0.75,0,1\n");
  EXPECT_THAT(output("volery measure t.csv"), HasSubstr("\n0,0.5,1,,,,,\n1,0.75,1,1,0,,4,\n"));
}

TEST_F(Measure, RowsSortedByAnimalReadTheSameFromAFileAndAreRefusedFromAPipe) {
  folder.write("t.csv", kTracks);
  folder.write("u.csv", "frame,track,x,y\n0,a,0,0\n2,a,3,0\n3,a,,\n0,b,0,4\n2,b,3,4\n3,b,3,5\n");
  EXPECT_EQ(output("volery measure u.csv"), output("volery measure t.csv"));
  const Outcome piped = shell("cat u.csv | volery measure -");
  EXPECT_EQ(piped.status, 2);
  EXPECT_THAT(piped.err, HasSubstr("frame 0 comes after frame 3"));
}

TEST_F(Measure, ARunAndItsTableGiveTheSameBytes) {
  folder.write("two.toml", R"(
    world = { size = [30, 20, 10], origin = [-15, 3, 0], edges = ["wrap", "bounce", "wrap"] }
    species = { "=cod" = { count = 90 }, ray = { count = 40 } })");
  const std::string run = "volery run two.toml --steps 6 --every 3 --out - --measures m.csv ";
  for (const std::string flags : {"", "--by-species --link 2", "--correlation --by-species",
                                  "--structure --by-species", "--mixing 1 --by-species"}) {
    const std::string measured =
        output(fmt::format("{0}{1} | volery measure - --scene two.toml {1}", run, flags));
    EXPECT_EQ(measured, folder.read("m.csv"));
    EXPECT_THAT(measured, HasSubstr(flags.empty() ? "\n6,0.1,130," : "\n6,0.1,'=cod,"));
  }
}

TEST_F(Measure, ARunMeasuresEveryStepUnlessToldOtherwise) {
  const std::string run = "volery run flock.toml --steps 3 --measures -";
  EXPECT_THAT(column_of(output(run), 0), ElementsAre("0", "1", "2", "3"));
  EXPECT_THAT(column_of(output(run + " --every 2"), 0), ElementsAre("0", "2"));
}

TEST_F(Measure, WhatCannotBeMeasuredIsBadInput) {
  folder.write("t.csv", kTracks);
  folder.write("twice.csv", "id,x,y\n1,0,0\n1,2,2\n");
  folder.write("bare.csv", "x,y\n");
  for (const auto& [arguments, cause] : {std::pair{"t.csv --by-species", "species column"},
                                         {"twice.csv", "twice.csv:3: id 1 is also on line 2"},
                                         {"bare.csv", "no rows"},
                                         {"t.csv --link 0", "--link must be"},
                                         {"none.npy", "can't read none.npy"}}) {
    const Outcome outcome = shell(std::string("volery measure ") + arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
    EXPECT_EQ(outcome.out, "");
  }
}

TEST_F(Measure, TracksThatAreWiderThanTheSceneGetAWarning) {
  folder.write("wide.csv", "x,y\n0,0\n39,300\n");
  EXPECT_THAT(shell("volery measure wide.csv --scene flock.toml").err,
              testing::AllOf(HasSubstr("span 300 along y, but the scene wraps at 30"),
                             testing::Not(HasSubstr("along x"))));
}

TEST_F(Measure, ACheckpointIsPointedToTheCommandThatMeasuresIt) {
  output("volery run flock.toml --steps 0 --save a.volery");
  const std::string command = "volery run a.volery --steps 0 --measures -";
  EXPECT_THAT(shell("volery measure a.volery").err, HasSubstr(command));
  EXPECT_THAT(column_of(output(command), 2), testing::ElementsAre("200"));
}

// The figures were computed separately with NumPy.
TEST_F(Measure, AZebrafishSchoolHasItsKnownMeasures) {
  const std::string tracks = VOLERY_SHARED_DATA "/zebrafish/tracks";
  if (!std::filesystem::exists(tracks + ".csv")) GTEST_SKIP() << "needs " << tracks << ".csv";
  struct Known {
    std::size_t column;
    double at_150, mean, tolerance;
  };
  for (const char* extension : {".csv", ".npy"}) {
    const std::string table = output(fmt::format("volery measure '{}{}'", tracks, extension));
    for (const Known known : {Known{2, 94, 94.177, 1e-3}, Known{3, 0.72244, 0.67885, 1e-5},
                              Known{4, 0.41304, 0.36573, 1e-5}, Known{5, 103.853, 102.556, 1e-3}}) {
      const std::vector<std::string> column = column_of(table, known.column);
      ASSERT_EQ(column.size(), 300U);
      double sum = 0;
      for (std::size_t frame = 1; frame < 300; ++frame) sum += std::stod(column[frame]);
      EXPECT_NEAR(std::stod(column[150]), known.at_150, known.tolerance) << extension;
      EXPECT_NEAR(sum / 299, known.mean, known.tolerance) << extension;
    }
  }
}

}  // namespace
}  // namespace volery
