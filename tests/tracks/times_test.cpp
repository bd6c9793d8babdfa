#include <random>

#include "tracks/reading.hpp"

namespace volery {
namespace {

using testing::HasSubstr;

/// One animal that goes 1 from each of these times to the next.
std::string walk(const std::vector<std::string>& times, const std::string& header = "time") {
  return lines(header + ",id,x,y", static_cast<int>(times.size()),
               [&](int i) { return fmt::format("{},1,{},0", times[i], i); });
}

TEST(Times, RoundedTimesOfEvenFramesHaveOneInterval) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const bool has_frames = trial % 2 == 0, has_six_digits = trial % 4 < 2;
    const double fps =
        std::array{24.0, 29.8568, 30.0, 59.94, 60.0, 90.0, 240.0}[random() % (has_frames ? 7 : 5)];
    // With six digits, the times get coarser as they pass 1000.
    const int first = static_cast<int>(fps * (990 + random() % 20));
    std::string table = has_frames ? "time,x,y,frame\n" : "time,x,y\n";
    for (int frame = first; frame < first + 600;
         frame += random() % 50 == 0 ? 2 + static_cast<int>(random() % 9) : 1) {
      table +=
          has_six_digits ? fmt::format("{:.6g}", frame / fps) : fmt::format("{:.2f}", frame / fps);
      table += fmt::format(",{},0{}\n", frame - first, has_frames ? fmt::format(",{}", frame) : "");
    }
    ASSERT_THAT(read(table), moves_at(fps, 1e-3)) << trial << ' ' << fps;
  }
}

TEST(Times, TheyAreEvenedOutInAnyOrderOfRowsAndWhenResampled) {
  const std::string table = lines("time,id,x,y", 200, [](int i) {
    return fmt::format("{:.2f},{},{},0", i % 100 / 60.0, i / 100, i % 100);
  });
  EXPECT_THAT(read(table), moves_at(60));
  EXPECT_THAT(read(table).summary, HasSubstr("60 frames a second"));
  EXPECT_THAT(read_files({table}, {.resample = 0.025}), moves_at(60));
}

TEST(Times, UnevenTimesStandAsTheyAre) {
  // A camera loses one frame, and goes on counting.
  for (const double interval : {0.1, 0.04}) {
    const std::string table = lines("frame,time,x,y", 100, [&](int frame) {
      const int ticks = frame + (frame >= 50);
      return fmt::format("{},{:.2f},{},0", frame, ticks * interval, ticks);
    });
    EXPECT_THAT(read(table), moves_at(1 / interval));
  }
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    int ticks = 0;
    const std::string table = lines("time,x,y", 40, [&](int) {
      ticks += 1 + static_cast<int>(random() % 9);
      return fmt::format("{},{},0", ticks / 10.0, ticks);
    });
    ASSERT_THAT(read(table), moves_at(10));
  }
}

TEST(Times, ClocksDatesAndDurationsAreSeconds) {
  const std::vector<std::vector<std::string>> two_seconds_apart{
      {"9:59:59", "10:00:01"},
      {"11:59:59 AM", "12:00:01 PM"},
      {"00:59.5", "01:01.5"},
      {"\"10:00:00,25\"", "\"10:00:02,25\""},
      {"0 days 23:59:59.500000", "1 days 00:00:01.500000"},
      {"2020-02-29 23:59:59", "2020-03-01 00:00:01"},
      {"2020-05-01T08:00:00+02:00", "2020-05-01T06:00:02Z"},
      {"2020-05-01 06:00", "2020-05-01 06:00:02 UTC"},
      {"2020-05-01 06:00:00.123456789Z", "2020-05-01 06:00:02.123456789Z"},
      {"2020/05/01 06:00:00", "2020/05/01 06:00:02"},
      {"31.05.2020 23:59:59", "01.06.2020 00:00:01"}};
  for (const std::vector<std::string>& times : two_seconds_apart)
    EXPECT_THAT(read(walk(times)), moves_at(0.5)) << times[0];
  EXPECT_EQ(read(walk({"2020-05-01 06:00:10"})).frames[0].time, 1588312810);
  EXPECT_THAT(read(walk({"2020-05-01,23:59:59", "2020-05-02,00:00:01"}, "date,time")),
              moves_at(0.5));
  EXPECT_THAT(read(walk({"2020-05-01", "2020-05-02"}, "date")), moves_at(1 / 86400.0));
}

TEST(Times, WhatIsAmbiguousNeedsAFormat) {
  const std::string slashes = walk({"01/02/2020 10:00", "02/02/2020 10:00"});
  EXPECT_THAT(refusal(slashes), HasSubstr("format="));
  EXPECT_THAT(read(slashes, "format=%d/%m/%Y %H:%M"), moves_at(1 / 86400.0));
  EXPECT_THAT(read(slashes, "format=%m/%d/%Y %H:%M"), moves_at(1 / (31 * 86400.0)));
  EXPECT_THAT(refusal(slashes, "format=%F"), HasSubstr("doesn't fit the format"));
  EXPECT_THAT(read(walk({"\"May 1, 2020\"", "\"May 2, 2020\""}), "format=%b %d, %Y,id=id"),
              moves_at(1 / 86400.0));
  for (const char* time : {"10:30", "6:00:99999999999", "2020-02-30 00:00:00", "01.05.20 10:00:00",
                           "2020-05-01 10:00:00 CEST"})
    EXPECT_THAT(refusal(walk({time})), HasSubstr("format=")) << time;
  EXPECT_THAT(refusal(walk({"23:59:59", "00:00:01"})), HasSubstr("starts over"));
  EXPECT_THAT(refusal(walk({"1/2/20,23:59:59", "2/2/20,00:00:01"}, "date,time")),
              HasSubstr("format="));
}

TEST(Times, NumbersThatAreNoSecondsAreRefused) {
  const std::string hhmmss = walk({"95958", "95959", "100000", "100001"});
  EXPECT_THAT(refusal(hhmmss), HasSubstr("format=%H%M%S"));
  EXPECT_THAT(read(hhmmss, "format=%H%M%S"), moves_at(1));
  EXPECT_EQ(read(hhmmss, "unit=s").frames.back().time, 100001);

  const std::string excel = walk({"43952.25", "43952.2501157407", "43952.2502314815"});
  EXPECT_THAT(refusal(excel), HasSubstr("unit=days"));
  EXPECT_THAT(read(excel, "unit=days"), moves_at(0.1, 1e-4));
  EXPECT_THAT(refusal(walk({"0.25", "0.250011574", "0.250023148"})), HasSubstr("unit=days"));
  EXPECT_THAT(refusal(walk({"20200531", "20200601"})), HasSubstr("format=%Y%m%d"));

  EXPECT_THAT(read(walk({"43952.25", "43952.5", "43952.75"})), moves_at(4));
  EXPECT_THAT(read(walk({"100000", "100030", "100060"})), moves_at(1 / 30.0));
}

TEST(Times, AWideTableIgnoresNoColumnThatMayBeItsFrame) {
  for (const char* name : {"video_frame", "elapsed_ms", ""}) {
    const std::string table =
        fmt::format("{},x1,y1,x2,y2\n0,0,0,0,5\n2,2,0,2,5\n6,6,0,6,5\n", name);
    EXPECT_THAT(refusal(table), HasSubstr("looks like a frame")) << name;
    EXPECT_THAT(read(table, "frame=1"), moves_at(1));
  }
  EXPECT_THAT(read(",x1,y1,x2,y2\n0,0,0,0,5\n1,1,0,1,5\n2,2,0,2,5\n"), moves_at(1));
}

TEST(Times, AFrameRateNeedsFrames) {
  const std::string table = "x,y\n0,0\n1,0\n";
  EXPECT_THAT(error_of([&] { read_files({table}, {.fps = 2}); }), HasSubstr("frame=row"));
  EXPECT_THAT(read_files({table}, {.fps = 2, .columns = "frame=row"}), moves_at(2));
}

TEST(Times, AFewRepeatedTimesAreSkipped) {
  const std::string once = "time,id,x,y\n0,a,0,0\n1,a,1,0\n1,a,1.1,0\n2,a,2,0\n";
  EXPECT_THAT(read(once), moves_at(1));
  EXPECT_THAT(read(once).warnings, HasSubstr("skipped 1 row whose animal has an earlier row"));

  // Five fixes a second have stamps of whole seconds.
  const std::string many =
      lines("time,id,x,y", 50, [](int i) { return fmt::format("{},a,{},0", i / 5, i); });
  EXPECT_THAT(refusal(many), HasSubstr("40 of 50 rows repeat"));
  EXPECT_THAT(read_files({many}, {.resample = 0.5}), moves_at(5));
  EXPECT_THAT(refusal("frame,id,x,y\n0,a,0,0\n0,a,1,0\n"), HasSubstr("also on line 2"));
}

}  // namespace
}  // namespace volery
