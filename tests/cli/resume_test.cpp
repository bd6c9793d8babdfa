#include "cli/program.hpp"

namespace volery {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Resume : public Program {
 protected:
  Resume() { output(start + " --steps 7 --save half.volery"); }

  const std::string start = "volery run flock.toml --set species.bird.wander.weight=3";
};

TEST_F(Resume, AResumedRunHasTheBytesOfAnUnbrokenOne) {
  const std::string whole = output(start + " --steps 20 --every 5 --out - --save whole.volery");
  const std::string rest = output(
      "rm flock.toml; volery run half.volery --steps 13 --every 5 --out - --save half.volery "
      "--threads 3");
  EXPECT_TRUE(rest.substr(rest.find('\n')) == whole.substr(whole.find("\n10,")));
  EXPECT_TRUE(folder.read("half.volery") == folder.read("whole.volery"));
}

TEST_F(Resume, SetChangesAResumedWorld) {
  EXPECT_THAT(column_of(output("volery run half.volery --set species.bird.count=2 --set world.dt=1 "
                               "--steps 1 --out -"),
                        1),
              ElementsAre("2.75", "2.75"));
}

TEST_F(Resume, StartTakesOnlyTheSceneOfACheckpoint) {
  folder.write("one.csv", "x,y,vx,vy\n1,2,3,4\n");
  EXPECT_THAT(output("volery run half.volery --start one.csv --steps 0 --out -"),
              testing::EndsWith("vy\n0,0,0,bird,1,2,3,4\n"));
}

TEST_F(Resume, ADamagedOrNewerCheckpointIsBadInput) {
  const std::string good = folder.read("half.volery");
  std::string flipped = good;
  flipped[good.size() / 2] ^= 1;
  std::string newer = good;
  newer[8] = 99;  // the version follows the signature
  for (const auto& [bytes, cause] : {std::pair{flipped, "damaged"},
                                     {good.substr(0, good.size() - 1), "cut short"},
                                     {newer, "newer"},
                                     {"", "checkpoint"}}) {
    folder.write("bad.volery", bytes);
    const Outcome outcome = shell("volery run bad.volery");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("bad.volery"), HasSubstr(cause)));
  }
}

}  // namespace
}  // namespace volery
