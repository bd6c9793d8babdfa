// In the files of trackers/, unless a test says otherwise, two animals 10 apart move by 1 along x
// in half a second.
#include "cli/program.hpp"

namespace volery {
namespace {

class Trackers : public Program {
 protected:
  enum Column : std::uint8_t { kTime = 1, kCount, kPolarization, kMilling, kNearest, kSpeed };

  Trackers() {
    std::filesystem::copy(std::filesystem::path(VOLERY_SOURCE_DIR) / "tests/cli/trackers",
                          folder.path());
  }

  std::vector<std::string> measured(const std::string& arguments, Column column) const {
    return column_of(output("volery measure " + arguments), column);
  }

  std::string said(const std::string& arguments, int status = 0) const {
    const Outcome outcome = shell("volery measure " + arguments);
    EXPECT_EQ(outcome.status, status) << arguments << '\n' << outcome.err;
    return outcome.err;
  }
};

TEST_F(Trackers, EachLayoutReadsAsItWasSaved) {
  const std::pair<const char*, const char*> speeds[] = {
      {"particle.csv", "1"},
      {"trackmate.csv", "2"},
      {"milliseconds.csv", "2"},
      {"toxtrac.txt", "2"},
      {"deeplabcut.csv", "1"},
      {"sleap.csv", "1"},
      {"sleap.csv --columns x=head.x,y=head.y", "1"},
      {"wide.csv", "2"},
      {"trex_fish0.csv trex_fish1.csv", "2"},
      {"petrack.txt", "2"},
      {"no-header.csv --columns frame=1,x=2,y=3", "1"}};
  for (const auto& [file, speed] : speeds) {
    const std::string table = output(std::string("volery measure ") + file);
    EXPECT_EQ(column_of(table, kCount).at(1), "2") << file;
    EXPECT_EQ(column_of(table, kPolarization).at(1), "1") << file;
    EXPECT_EQ(column_of(table, kMilling).at(1), "0") << file;
    EXPECT_EQ(column_of(table, kNearest).at(1), "10") << file;
    EXPECT_EQ(column_of(table, kSpeed).at(1), speed) << file;
  }
  EXPECT_THAT(measured("trex_fish0.csv trex_fish1.csv", kCount),
              testing::ElementsAre("2", "2", "1"));
  EXPECT_THAT(measured("time-column.csv", kSpeed), testing::ElementsAre("", "2", "2"));
}

TEST_F(Trackers, DegreesBecomeMetersAndDatesSeconds) {
  EXPECT_NEAR(std::stod(measured("movebank.csv", kNearest).at(1)), 100, 1);
  EXPECT_NEAR(std::stod(measured("movebank.csv", kSpeed).at(1)), 10, 0.1);
}

TEST_F(Trackers, MapCoordinatesKeepTheirDetail) {
  folder.write("t.csv", "frame,id,easting,northing\n0,1,500000,6000000\n1,1,500000,6000000.125\n");
  EXPECT_EQ(measured("t.csv", kSpeed).at(1), "0.125");
}

TEST_F(Trackers, OwnClocksNeedResampling) {
  EXPECT_THAT(said("own-clocks.csv", 2), testing::HasSubstr("--resample"));
  EXPECT_THAT(measured("own-clocks.csv --resample 0.5", kCount),
              testing::ElementsAre("1", "2", "2"));
  EXPECT_NEAR(std::stod(measured("own-clocks.csv --resample 0.5", kSpeed).at(2)), 2, 1e-6);
}

TEST_F(Trackers, NothingIsGuessedInSilence) {
  using testing::AllOf, testing::HasSubstr;
  EXPECT_THAT(said("trackmate.csv"), AllOf(HasSubstr("TRACK_ID"), HasSubstr("micron")));
  EXPECT_THAT(said("no-header.csv", 2), HasSubstr("--columns"));
  EXPECT_THAT(said("no-header.csv --columns frame=1,x=2,y=3"), HasSubstr("order"));

  folder.write("id.csv", "frame,guppy,x,y\n0,7,0,0\n0,8,0,10\n1,8,1,10\n1,7,1,0\n");
  EXPECT_THAT(said("id.csv", 2), AllOf(HasSubstr("guppy"), HasSubstr("--columns")));
  EXPECT_EQ(measured("id.csv --columns id=guppy", kSpeed).at(1), "1");

  folder.write("tick.csv", "tick,x,y\n0,0,0\n0,0,10\n1,1,0\n1,1,10\n2,2,0\n2,2,10\n");
  EXPECT_THAT(said("tick.csv", 2), AllOf(HasSubstr("tick"), HasSubstr("--columns")));

  folder.write("case.csv", "frame,id,x,y\n0,Ann,0,0\n1,ann,1,0\n");
  EXPECT_THAT(said("case.csv"), AllOf(HasSubstr("Ann"), HasSubstr("ann")));
  folder.write("v.csv", "x,y,v_x,v_y\n0,0,3,4\n");
  EXPECT_EQ(measured("v.csv", kSpeed).at(0), "5");
}

TEST_F(Trackers, ADamagedHeaderMergesNoAnimals) {
  const std::string rest = "bodyparts,head,head,head,head\ncoords,x,y,x,y\n0,0,0,0,10\n";
  folder.write("blank.csv", "individuals,a,a,b,b\n,,,,\n \n" + rest);
  EXPECT_EQ(measured("blank.csv", kNearest).at(0), "10");
  folder.write("other.csv", "fish,a,a,b,b\n" + rest);
  EXPECT_THAT(said("other.csv", 2), testing::HasSubstr("wide=animals"));
  folder.write("bare.csv", "a,,b,\nx,y,x,y\n0,0,0,10\n");
  EXPECT_EQ(measured("bare.csv --columns wide=animals", kNearest).at(0), "10");
  folder.write("half.csv", "x1,y1,x2\n0,0,0\n");
  EXPECT_THAT(said("half.csv", 2), testing::HasSubstr("\"x2\" lacks its other axis"));
}

TEST_F(Trackers, RoundedTimesAreEvenedOutInAPipeToo) {
  std::string table = "frame,time,x,y\n";
  for (int frame = 0; frame < 600; ++frame)
    table += fmt::format("{0},{1:.2f},{0},0\n", frame, frame / 60.0);
  folder.write("t.csv", table);
  EXPECT_EQ(output("cat t.csv | volery measure -"), output("volery measure t.csv"));
  EXPECT_NEAR(std::stod(measured("t.csv", kSpeed).at(1)), 60, 1e-6);
}

TEST_F(Trackers, ARunStartsFromThem) {
  const std::string table = output("volery run flock.toml --start wide.csv --steps 0 --out -");
  EXPECT_THAT(table, testing::HasSubstr("\n0,0,1,bird,1,0,2,0\n0,0,2,bird,1,10,2,0\n"));
}

}  // namespace
}  // namespace volery
