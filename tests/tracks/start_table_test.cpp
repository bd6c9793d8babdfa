#include "tracks/start_table.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "base/text.hpp"
#include "support/errors.hpp"
#include "support/temp_folder.hpp"

namespace volery {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string kTank = R"(
world = { size = [4000, 100], edges = ["wrap", "bounce"], dt = 0.5 }
[species.fish]
speed = { min = 3, max = 3 }
)";
const std::string kTwoSpecies = kTank + "[species.shark]\n";

Start start_of(std::string_view table, const std::string& scene = kTank,
               std::optional<double> fps = {}) {
  const TempFolder folder;
  return read_start(folder.write("t.csv", table), Scene::from_text(scene), {.fps = fps});
}

/// Each boid as "id species x y vx vy mass".
std::vector<std::string> rows_of(const Start& start) {
  std::vector<std::string> rows;
  rows.reserve(start.boids.size());
  for (const Boid& b : start.boids)
    rows.push_back(fmt::format("{} {} {} {} {} {} {}", b.id, b.species, b.position[0],
                               b.position[1], b.velocity[0], b.velocity[1], b.mass));
  return rows;
}

std::vector<Id> ids_of(std::string_view table) {
  std::vector<Id> ids;
  for (const Boid& boid : start_of(table).boids) ids.push_back(boid.id);
  return ids;
}

std::string error_for(std::string_view table, const std::string& scene = kTank) {
  return error_of([&] { start_of(table, scene); });
}

TEST(StartTable, EveryWayToSaveATableReadsTheSame) {
  for (const char* table : {
           "id,species,x,y,vx,vy\n3,fish,1234.5,2,-1,0.25\n7,shark,5,6.5,0,4\n",
           "id,species,x,y,vx,vy\n7,shark,5,6.5,0,4\n3,fish,1234.5,2,-1,0.25",
           "\xef\xbb\xbfID;Species;X;Y;VX;VY\r\n3;Fish;1234,5;2;-1;0,25\r\n7;SHARK;5;6,5;0;4\r\n",
           "sep=;\nid;species;x;y;vx;vy\n3;fish;1.234,5;2;-1;0,25\n;;;;;\n7;shark;5;6,5;0;4\n",
           "vy\tvx\ty\tx\tspecies\ttrack\r0.25\t-1\t2\t1234.5\tfish\t3.0\r4\t0\t6.5\t5\tshark\t7\r",
           "# id species x y vx vy\n  3 fish 1.2345e+03 2 -1 .25\n# ok\n  7 shark  5 6.5 0 4\n",
           "Fish x and y\n\nid|species|x|y|vx|vy\n3|fish|1234.5|2|-1|0.25\n \n7|shark|5|6.5|0|4\n",
           "id, species, X (px), Y [px], vx, vy,\n3, fish, 1234.5, 2, -1, .25,\n7,shark,5,6.5,0,4",
           "id,species,x,y,vx,vy\n3,fish,\"1234,5\",2,-1,\"0,25\"\n7,shark,5,\"6,5\",0,4\n",
           "id,note,species,x,y,vx,vy\n3,\"a,\nb\",fish,1234.5,2,-1,0.25\n7,,shark,5,6.5,0,4\n",
           "id,species,x,y,vx,vy\n3,fish,1234.5,2,-1,.25\nid,species,x,y,vx,vy\n7,shark,5,6.5,0,4",
           "track,id,species,x,y,vx,vy\n1,3,fish,1234.5,2,-1,0.25\n1,7,shark,5,6.5,0,4\n",
       }) {
    SCOPED_TRACE(table);
    const Start start = start_of(table, kTwoSpecies);
    EXPECT_THAT(rows_of(start), ElementsAre("3 0 1234.5 2 -1 0.25 0", "7 1 5 6.5 0 4 0"));
    EXPECT_THAT(start.warnings, IsEmpty());
  }
}

TEST(StartTable, PositionsAloneGetIdsFromZeroAndDrawnVelocities) {
  const Start start = start_of("x,y\n1,2\n3,4\n");
  ASSERT_EQ(start.boids.size(), 2);
  EXPECT_EQ(start.boids[1].id, 1);
  EXPECT_EQ(start.boids[1].position, (Vector{3, 4, 0}));
  EXPECT_NEAR(std::hypot(start.boids[1].velocity[0], start.boids[1].velocity[1]), 3, 1e-5);
  EXPECT_NE(start.boids[0].velocity, start.boids[1].velocity);
}

TEST(StartTable, NamesAreNumberedInSortedOrderAfterAnyNumbers) {
  EXPECT_THAT(rows_of(start_of("individual,x,y,vx,vy\nnemo,1,1,0,0\ndory,2,2,0,0\n")),
              ElementsAre("0 0 2 2 0 0 0", "1 0 1 1 0 0 0"));
  EXPECT_THAT(ids_of("id,x,y\nnemo,1,1\n5,2,2\n"), ElementsAre(5, 6));
  EXPECT_THAT(ids_of("frame,id,x,y\n0,a,1,1\n0,b,1,1\n1,b,2,2\n"), ElementsAre(1));
  EXPECT_THAT(ids_of("id,x,y\n4294967295,1,1\n"), ElementsAre(4294967295));
}

TEST(StartTable, FramesAreTimedByFpsOrTimeOrTheStep) {
  const char* timed = "step,time,id,x,y\n10,1,0,5,5\n12,1.25,0,6,3\n";
  EXPECT_THAT(rows_of(start_of(timed)), ElementsAre("0 0 6 3 4 -8 0"));
  EXPECT_THAT(rows_of(start_of(timed, kTank, 20)), ElementsAre("0 0 6 3 10 -20 0"));
  EXPECT_THAT(rows_of(start_of("frame,x,y\n10,5,5\n14,6,3\n")), ElementsAre("0 0 6 3 0.5 -1 0"));
  EXPECT_THAT(rows_of(start_of("time,x,y\n1,5,5\n1.25,6,3\n")), ElementsAre("0 0 6 3 4 -8 0"));
}

TEST(StartTable, RoundedTimesGiveTheTrueVelocity) {
  std::string table = "frame,time,id,x,y\n";
  for (int frame = 0; frame < 99; ++frame)
    table += fmt::format("{0},{1:.2f},0,{0},5\n", frame, frame / 60.0);
  EXPECT_THAT(rows_of(start_of(table)), ElementsAre("0 0 98 5 60 0 0"));
}

TEST(StartTable, VelocitiesAreConvertedToTheUnitOfThePositions) {
  EXPECT_THAT(rows_of(start_of("x (mm),y (cm),vx (cm/min),vy (m/s)\n1,2,6,2\n")),
              ElementsAre("0 0 1 20 1 2000 0"));
}

TEST(StartTable, ASpeciesIsFoundInEitherUnicodeForm) {
  const std::string scene = kTank + "[species.\"h\xc3\xa9ron\"]\n";
  EXPECT_EQ(start_of("species,x,y\nhe\xcc\x81ron,1,1\n", scene).boids.at(0).species, 1);
}

TEST(StartTable, TheLastFrameIsTheHighestInAnyOrderOfRows) {
  std::vector<std::string> rows{"0,0,9,9\n", "1,0,1,1\n", "1,1,5,5\n", "2,0,2,1\n", "2,1,5,7\n"};
  const Scene scene = Scene::from_text(kTank);
  const TempFolder folder;
  do {
    const auto file = folder.write("t.csv", fmt::format("frame,id,x,y\n{}", fmt::join(rows, "")));
    ASSERT_THAT(rows_of(read_start(file, scene)), ElementsAre("0 0 2 1 2 0 0", "1 0 5 7 0 4 0"));
  } while (std::next_permutation(rows.begin(), rows.end()));
}

TEST(StartTable, AWrappedAxisWrapsPositionsAndMoves) {
  EXPECT_THAT(rows_of(start_of("frame,x,y\n0,3999,5\n1,1,5\n")), ElementsAre("0 0 1 5 4 0 0"));
  EXPECT_THAT(rows_of(start_of("x,y,vx,vy\n-10,5,0,0\n")), ElementsAre("0 0 3990 5 0 0 0"));
  EXPECT_THAT(start_of("x,y\n-10,5\n10,5\n").warnings, ElementsAre(HasSubstr("wrapped 1 of 2")));
}

TEST(StartTable, RowsWithoutAPositionAreCountedAndSkipped) {
  const Start start = start_of("frame,x,y\n0,NaN,NaN\n0,1,1\n0,4,4\n1,3,3\n1,2,1\n1,,5\n");
  ASSERT_EQ(start.boids.size(), 2);
  EXPECT_EQ(rows_of(start)[1], "1 0 2 1 2 0 0");
  EXPECT_THAT(
      start.warnings,
      ElementsAre(HasSubstr("skipped 2 rows without a position, starting at line 2"),
                  HasSubstr("by their order"), HasSubstr("drew a velocity for 1 of 2 boids")));
}

TEST(StartTable, FramesOfDifferentSizesAreNotMatchedWithoutIds) {
  EXPECT_THAT(start_of("frame,x,y\n0,1,1\n0,9,9\n1,9,8\n").warnings,
              ElementsAre(HasSubstr("by their order"), HasSubstr("drew a velocity for 1 of 1")));
}

TEST(StartTable, OnlyAMassThatDiffersFromTheSpeciesIsTheBoidsOwn) {
  EXPECT_THAT(rows_of(start_of("x,y,vx,vy,mass\n1,1,0,0,2.5\n1,1,0,0,1\n1,1,0,0,\n")),
              ElementsAre("0 0 1 1 0 0 2.5", "1 0 1 1 0 0 0", "2 0 1 1 0 0 0"));
}

TEST(StartTable, EveryGuessGetsAWarning) {
  const auto warnings = [](const char* table) { return start_of(table).warnings; };
  EXPECT_THAT(warnings("x,y\npx,px\n1,2\n"), ElementsAre(HasSubstr("t.csv:2: skipped a row of")));
  EXPECT_THAT(warnings("x,y,z\n1,2,3\n"), ElementsAre(HasSubstr("ignored the column z")));
  EXPECT_THAT(warnings("x\ty\n1,234\t2\n"), ElementsAre(HasSubstr("t.csv:2: took the ',' in")));
  EXPECT_THAT(warnings("x;y\n1.234;2\n"), ElementsAre(HasSubstr("t.csv:2: took the '.' in")));
  EXPECT_THAT(warnings("x;y\n1,234;2,5\n"), IsEmpty());
  EXPECT_THAT(warnings("x,y\n1.234,2\n"), IsEmpty());
}

TEST(StartTable, ABrokenTableIsAnErrorThatNamesTheLineAndTheCause) {
  const std::vector<std::pair<const char*, const char*>> cases{
      {"", "t.csv: the file is empty"},
      {"1,2\n3,4\n", "no row names the columns x and y"},
      {"x,y\n", "no row with a position"},
      {"x,y,X\n1,2,3\n", "t.csv:1: two columns stand for x"},
      {"x,y,vx\n1,2,3\n", "t.csv:1: there is no column vy"},
      {"x,y\n1,2\n1,abc\n", "t.csv:3: y must be a finite number, not \"abc\""},
      {"x,y\n1px,2px\n", "t.csv:2: x must be a finite number"},
      {"x,y\ninf,2\n", "t.csv:2: x must be a finite number"},
      {"x,y\n1e20,2\n", "t.csv:2: x must be from"},
      {"x,y\n1,2\n3", "t.csv:3: the row has 1 field, and the header has 2"},
      {"x,y\n1,5,2,5\n", "t.csv:2: the row has 4 fields"},
      {"x,y\n1,\"2\n3,4\n", "t.csv:2: a quote opens here"},
      {"x;y\n1.234;2\n1,5;2\n", "t.csv:2: the '.' in 1.234 could mark decimals or thousands"},
      {"id,x,y\n4,1,1\n5,1,1\n4,2,2\n", "t.csv:4: id 4 is also on line 2"},
      {"id,x,y\n3.00234E+14,1,1\n", "t.csv:2: the id 3.00234E+14 has lost digits"},
      {"id,x,y\n,1,1\n", "t.csv:2: the row has a position but no id"},
      {"frame,x,y\n,1,1\n", "t.csv:2: the row has a position but no frame"},
      {"step,time,x,y\n0,5,1,1\n1,5,2,2\n", "t.csv:3: time must be a number of seconds, later"},
      {"x,y,mass\n1,1,0\n", "t.csv:2: mass must be from 1e-09 to 1e+09"},
      {"x,y,mass\n1,1,1e-20\n", "t.csv:2: mass must be from 1e-09 to 1e+09"},
      {"x,y,species\n1,1,fihs\n",
       "t.csv:2: the scene has no species \"fihs\" (did you mean fish?)"},
      {"x,y\n1,1\n\n1,100.5\n", "t.csv:4: y = 100.5 is past a wall"},
  };
  for (const auto& [table, message] : cases) EXPECT_THAT(error_for(table), HasSubstr(message));
}

TEST(StartTable, ATableThatDoesNotFitTheSceneIsAnError) {
  EXPECT_THAT(error_for("x,y\n1,1\n", kTwoSpecies), HasSubstr("(expected fish or shark)"));
  EXPECT_THAT(error_for("x,y\n1,1\n", "world.size = [9, 9, 9]\n[species.a]"),
              HasSubstr("t.csv:1: there is no column z"));
  EXPECT_THAT(error_for("x,y\n1,1\n50,51\n",
                        kTank + "[obstacles.rock]\nshape = 'sphere'\nat = [50, 50]\nradius = 5"),
              HasSubstr("t.csv:3: the boid is in the solid part of obstacles.rock"));
}

}  // namespace
}  // namespace volery
