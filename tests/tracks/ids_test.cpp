#include "tracks/reading.hpp"

namespace volery {
namespace {

using testing::ElementsAre, testing::HasSubstr;

/// Two animals that move by 1, in rows that change their order.
std::string two_animals(const std::string& column, const std::array<std::string, 2>& ids) {
  return lines("frame," + column + ",x,y", 4, [&](int frame) {
    const int first = frame % 2, second = 1 - first;
    return fmt::format("{0},{1},{0},{2}\n{0},{3},{0},{4}", frame, ids[first], 9 * first,
                       ids[second], 9 * second);
  });
}

TEST(Ids, WhatIsNoSmallWholeNumberIsAName) {
  for (const std::array<std::string, 2>& ids : {std::array<std::string, 2>{"151.230", "151.23"},
                                                {"4E12", "4E1"},
                                                {"300234010753370", "300234010753371"},
                                                {"-2", "-3"}}) {
    const Reading reading = read(two_animals("id", ids));
    EXPECT_THAT(reading, moves_at(1));
    EXPECT_THAT(reading.id_names, testing::ElementsAreArray(ids));
  }
  EXPECT_THAT(read(two_animals("id", {"7.0", "1.000000000000000000e+01"})).frames[0].ids,
              ElementsAre(7, 10));
}

TEST(Ids, AColumnThatEndsInIdIsTheAnimal) {
  for (const char* column : {"Fish_ID", "animalID", "BIRDID", "guppy id"})
    EXPECT_THAT(read(two_animals(column, {"1", "2"})), moves_at(1)) << column;
}

TEST(Ids, ARowNumberGivesWayToTheTrack) {
  const std::string rows = "1,0,0,0,0\n2,,50,50,0\n3,0,1,0,1\n4,,70,70,1\n";
  for (const char* header : {"ID,TRACK_ID,POSITION_X,POSITION_Y,FRAME\n", "id,track,x,y,frame\n"}) {
    const Reading reading = read(header + rows);
    EXPECT_THAT(reading, moves_at(1)) << header;
    EXPECT_THAT(reading.warnings, HasSubstr("2 rows without a track"));
  }
}

TEST(Ids, SpotsInNoTrackAreNoAnimal) {
  for (const char* mark : {"\xc3\xb8", "\xf8", "\xc3\x83\xc2\xb8", "None", "NA", "nan", "-1"})
    EXPECT_EQ(read(two_animals("TRACK_ID", {"0", mark})).animals(), 1U) << mark;
}

TEST(Ids, TrialsAreNotPooled) {
  const std::string table = "trial,frame,id,x,y\n1,0,a,0,0\n1,1,a,1,0\n2,0,a,5,5\n2,1,a,5,6\n";
  EXPECT_THAT(refusal(table), HasSubstr("species=trial"));
  EXPECT_THAT(read(table, "species=trial").speeds, ElementsAre(1, 1));
}

TEST(Ids, RowsOfLabelsAreKnownBesideRowNumbers) {
  EXPECT_THAT(read(",TRACK_ID,POSITION_X,POSITION_Y,POSITION_T\n0,Track "
                   "ID,X,Y,T\n1,,(um),(um),(min)\n2,0,0,0,0\n3,0,60,0,1\n"),
              moves_at(1));
}

TEST(Ids, UnicodeFormsOfANameAreOneAnimal) {
  const Reading reading = read("frame,id,x,y\n0,Zo\xc3\xab,0,0\n1,Zoe\xcc\x88,1,0\n");
  EXPECT_THAT(reading.id_names, ElementsAre("Zo\xc3\xab"));
  EXPECT_THAT(reading, moves_at(1));
}

}  // namespace
}  // namespace volery
