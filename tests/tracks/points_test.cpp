// Which columns make a point, in which unit, and which points count.
#include <random>

#include "tracks/reading.hpp"

namespace volery {
namespace {

using testing::ElementsAre, testing::HasSubstr;

TEST(Points, PlainNamesAreReadHoweverTheyAreJoined) {
  for (const char* names : {"posX,posY", "PositionX,PositionY", "POSX,POSY", "XPos,YPos", "x,pos_y",
                            "x_coord,y_coord", "x_in_mm,y_in_mm", "X..cm.,Y..cm.", "noseX,noseY"})
    EXPECT_THAT(read(fmt::format("frame,{}\n0,0,0\n1,3,4\n", names)), moves_at(5)) << names;
}

TEST(Points, RowNumbersFromRAreNoCoordinate) {
  for (const char* header : {"X,frame,x,y", "X,frame,pos_x,pos_y", "X,frame,easting,northing",
                             "X,frame,x_mm,y_mm", "X,frame,head.x,head.y", "X.1,frame,X,Y"})
    EXPECT_THAT(read(fmt::format("{}\n1,0,0,0\n2,1,3,4\n", header)), moves_at(5)) << header;
  // A thousandth of a degree on the equator is 111.319 m.
  EXPECT_THAT(read("X,frame,location.long,location.lat\n1,0,10,0\n2,1,10.001,0\n"),
              moves_at(111.319));
  EXPECT_THAT(refusal("x,lat\n1,2\n"), HasSubstr("no row names the columns"));
  EXPECT_THAT(refusal("a,lon,lat\n1,2,3\n", "x=a"), HasSubstr("longitude"));
  EXPECT_THAT(refusal("lon,lat\n1,2\n", "x=lat,y=lon"), HasSubstr("longitude"));
}

TEST(Points, AVelocityGoesOnlyWithItsOwnPoint) {
  const std::string trex =
      "frame,time,VX (cm/s),VY (cm/s),X#wcentroid (cm),X (cm),Y#wcentroid (cm),Y (cm)\n"
      "0,0,5,12,0,0,0,0\n1,1,5,12,2,5,0,12\n";
  EXPECT_THAT(read(trex), moves_at(13));
  EXPECT_THAT(read(trex).summary, HasSubstr("not X#wcentroid"));
  for (const char* choice : {"part=wcentroid", "x=5,y=7", "x=X#wcentroid,y=Y#wcentroid"})
    EXPECT_THAT(read(trex, choice), moves_at(2)) << choice;
  EXPECT_THAT(refusal(trex, "part=wcentriod"), HasSubstr("did you mean wcentroid"));

  const Reading orphan = read("frame,VX,VY,X#wcentroid,Y#wcentroid\n0,5,12,0,0\n1,5,12,2,0\n");
  EXPECT_THAT(orphan, moves_at(2));
  EXPECT_THAT(orphan.warnings, HasSubstr("another point's"));
  EXPECT_THAT(read("frame,x,y,z,vx,vy,vz\n0,0,0,0,3,9,4\n1,3,9,4,3,9,4\n", "y=z,z=none"),
              moves_at(5));
  EXPECT_THAT(read("x1,y1,vx1,vy1,x2,y2,vx2,vy2\n0,0,3,4,0,9,5,0\n").speeds, ElementsAre(5, 5));
}

TEST(Points, RotationsAndMarkersAreNoAnimals) {
  const Reading motive = read(
      "Format Version,1.23\n\n"
      ",Type,Rigid Body,Rigid Body,Rigid Body,Rigid Body,Rigid Body,Rigid "
      "Body,Marker,Marker,Marker\n"
      ",Name,one,one,one,one,one,one,one:M1,one:M1,one:M1\n,ID,1,1,1,1,1,1,2,2,2\n"
      ",,Rotation,Rotation,Rotation,Position,Position,Position,Position,Position,Position\n"
      "Frame,Time (Seconds),X,Y,Z,X,Y,Z,X,Y,Z\n0,0,0,0,0,0,0,0,0,0,0\n1,0.5,90,0,0,0,3,4,7,7,7\n");
  EXPECT_THAT(motive.id_names, ElementsAre("one"));
  EXPECT_THAT(motive, moves_at(10));
  EXPECT_THAT(
      read("q_x,q_y,q_z,q_w,a_rot_x,a_rot_y,a_x,a_y\n0,0,0,1,0,0,1,1\n", "wide=animals").id_names,
      ElementsAre("a"));
}

TEST(Points, NoAnimalOfAWideTableVanishes) {
  for (const char* header : {"m_x,m_y,f_x,f_y", "a_x,a_y,v_x,v_y", "d_x,d_y,y_x,y_y",
                             "x_m,y_m,x_f,y_f", "x,y,x,y", "x,y,x.1,y.1", "annX,annY,bobX,bobY"}) {
    const std::string table = fmt::format("frame,{}\n0,0,0,0,9\n1,3,4,5,9\n", header);
    EXPECT_THAT(refusal(table), HasSubstr("wide=animals")) << header;
    EXPECT_THAT(read(table, "wide=animals").speeds, ElementsAre(5, 5)) << header;
  }
  EXPECT_THAT(refusal("id,r_x,r_y,a_x,a_y\n1,0,0,0,0\n"), HasSubstr("part=NAME"));
  EXPECT_THAT(refusal("poseX0,poseY0,poseX1,poseY1\n0,0,1,1\n"), HasSubstr("wide=parts"));
}

TEST(Points, WithoutAHeaderTheChosenColumnsRepeat) {
  const std::string table = "0,0,0,0,9,0,20\n1,3,4,5,9,0,25\n";
  EXPECT_THAT(read(table, "frame=1,x=2,y=3,wide=animals").speeds, ElementsAre(5, 5, 5));
  EXPECT_EQ(read(table, "frame=1,x=2,y=3,z=4,wide=animals").animals(), 2U);
  EXPECT_THAT(read(table, "frame=1,x=2,y=3").warnings, HasSubstr("wide=animals"));
  EXPECT_THAT(refusal(table, "x=1,y=2,wide=animals"), HasSubstr("no whole number of points"));
}

TEST(Points, AllCoordinatesTakeTheUnitOfTheFirst) {
  EXPECT_THAT(read("frame,x (mm),y (cm)\n0,0,0\n1,30,4\n"), moves_at(50));
  EXPECT_THAT(read("frame,x,y\n,mm,cm\n0,0,0\n1,30,4\n"), moves_at(50));
  EXPECT_THAT(read("t,x\xef\xbc\x88mm\xef\xbc\x89,y\n-,-,cm\n0,0,0\n1,30,4\n"), moves_at(50));
  EXPECT_THAT(read("frame,x1_cm,y1_cm,x2_m,y2_m\n0,0,0,0,0\n1,0,100,1,0\n"), moves_at(100));
  EXPECT_THAT(read_files({"x/cm,y/cm\n0,0\n0,2\n", "x/mm,y/mm\n0,0\n20,0\n"}, {}), moves_at(2));
  EXPECT_THAT(refusal("x (px),y (cm)\n1,1\n"), HasSubstr("don't convert"));
}

TEST(Points, AColumnThatTheUserNamesKeepsItsUnit) {
  EXPECT_THAT(read("t,x_m,y_m,depth_cm\n0,0,0,0\n1,3,0,400\n", "z=depth_cm"), moves_at(5));
  EXPECT_THAT(read("elapsed_ms,E_mm,N_cm\n0,0,0\n40,0,1\n", "time=elapsed_ms,x=E_mm,y=N_cm"),
              moves_at(250));
}

TEST(Points, FlattenedNamesKeepTheirParts) {
  const Reading reading = read(
      "a_head_x,a_head_y,a_tail_x,a_tail_y,b_head_x,b_head_y,b_tail_x,b_tail_y\n2,0,0,0,2,9,0,9\n",
      "wide=animals");
  EXPECT_THAT(reading.frames[0].places, ElementsAre(1, 0, 1, 9));
}

TEST(Points, JumpsToAPlaceholderGetAWarning) {
  const auto lost_at = [](const char* place) {
    return read(lines("frame,id,x,y", 9,
                      [&](int f) {
                        return f == 4 ? fmt::format("4,a,{}", place)
                                      : fmt::format("{0},a,{0},100", f);
                      }))
        .warnings;
  };
  EXPECT_THAT(lost_at("-1,-1"), HasSubstr("jump 1 times"));
  EXPECT_EQ(lost_at("4,100"), "");
}

TEST(Points, VelocitiesTakeThatUnitPerSecond) {
  for (const auto& [unit, number] : {std::pair{" (mm/min)", 120.0},
                                     {" (m s-1)", 0.002},
                                     {"_cm_per_s", 0.2},
                                     {" [km/h]", 0.0072},
                                     {"/(um/ms)", 2.0},
                                     {"..cm.s.", 0.2},
                                     {" (mm/frame)", 0.5}})
    EXPECT_THAT(read_files({fmt::format("x (mm),y (mm),vx{0},vy{0}\n0,0,{1},0\n", unit, number)},
                           {.fps = 4}),
                moves_at(2))
        << unit;
  for (const char* unit : {"px/s", "mm/frame", "furlongs"}) {
    const Reading reading =
        read(fmt::format("t,x (mm),y (mm),vx ({0}),vy ({0})\n0,0,0,7,0\n2,4,0,7,0\n", unit));
    EXPECT_THAT(reading, moves_at(2)) << unit;
    EXPECT_THAT(reading.warnings, HasSubstr("took the moves"));
  }
}

TEST(Points, VelocitiesThatContradictTheMovesAreRefused) {
  const std::string table = lines("time (min),x,y,vx,vy", 9,
                                  [](int t) { return fmt::format("{},{},0,60,0", t, 60 * t); });
  EXPECT_THAT(refusal(table), HasSubstr("60 times the moves"));
  EXPECT_THAT(read(table, "vx=none"), moves_at(1));
  EXPECT_THAT(read(table, "vx=vx"), moves_at(60));
}

TEST(Points, AnAltitudeIsTheThirdAxis) {
  EXPECT_THAT(read("frame,x,y,altitude\n0,0,0,0\n1,3,0,4\n"), moves_at(5));
  EXPECT_THAT(read("frame,lon,lat,alt (ft)\n0,8,47,0\n1,8,47,10\n"), moves_at(3.048));
  const Reading gaps = read("frame,x,y,height-above-msl\n0,0,0,\n1,3,0,4\n");
  EXPECT_THAT(gaps, moves_at(3));
  EXPECT_THAT(gaps.warnings, HasSubstr("ignored \"height-above-msl\""));
  EXPECT_THAT(read("frame,x,y,height\n0,0,0,0\n").summary, HasSubstr("not height"));
}

constexpr const char* kHeadAndTail =
    "scorer,n,n,n,n,n,n\nbodyparts,head,head,head,tail,tail,tail\ncoords,x,y,likelihood,x,y,"
    "likelihood";

TEST(Points, UnlikelyPointsAreDroppedAndShiftNoAnimal) {
  std::mt19937 random(1);
  int bad = 0;
  const std::string table = lines(kHeadAndTail, 400, [&](int frame) {
    std::string line = std::to_string(frame);
    for (const int offset : {40, 0}) {
      // The first row lacks the tail, so the center is only learned later.
      const bool is_bad = random() % 10 == 0 || (frame == 0 && offset == 0);
      bad += is_bad;
      line += is_bad ? ",900,900,0.59" : fmt::format(",{},7,0.6", 2 * frame + offset);
    }
    return line;
  });
  const Reading reading = read(table);
  EXPECT_THAT(reading, moves_at(2));
  EXPECT_GT(reading.speeds.size(), 350U);
  EXPECT_THAT(reading.warnings, HasSubstr(fmt::format("dropped {} points", bad)));
  EXPECT_THAT(read(table, "cutoff=0.5").speeds, testing::Contains(testing::Gt(100)));
}

TEST(Points, TheRowsOfAHeaderHoldInAnyOrderOfColumns) {
  const Reading reading = read(
      "b,b,a,a,individuals\nhead,head,head,head,bodyparts\ny,x,y,x,coords\n9,0,0,0,0\n9,5,4,3,1\n");
  EXPECT_THAT(reading.speeds, ElementsAre(5, 5));
}

TEST(Points, APaddedMissIsNoPointAtAnyCutoff) {
  const std::string table = fmt::format("{}\n0,1,1,1,1,1,1\n1,-1,-1,-1,-1,-1,-1\n", kHeadAndTail);
  EXPECT_EQ(read(table).animals(), 0U);
  EXPECT_EQ(read(table, "cutoff=0").animals(), 0U);
}

TEST(Points, ScoresCountOnlyWithACutoff) {
  const std::string sleap =
      "track,frame_idx,instance.score,A.x,A.y,A.score\na,0,1,0,0,0.3\nb,0,1,0,0,\n";
  EXPECT_EQ(read(sleap).animals(), 2U);
  EXPECT_EQ(read(sleap, "cutoff=0.5").animals(), 1U);
  EXPECT_THAT(refusal("x,y\n1,1\n", "cutoff=0.5"), HasSubstr("no likelihood or score"));
}

}  // namespace
}  // namespace volery
