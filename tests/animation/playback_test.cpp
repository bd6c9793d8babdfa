// What `LifeBuffers::clips` has the hen do. examples/models/make_hen.py has its strides and times.
#include "animation/support.hpp"
#include "support/dice.hpp"

namespace volery {
namespace {

struct Mix {
  std::array<float, 2> clips;
  float weight, lift;
  std::array<float, 4> changes;

  float weight_of(int clip) const {
    return (static_cast<int>(clips[0]) == clip ? 1 - weight : 0) +
           (static_cast<int>(clips[1]) == clip ? weight : 0);
  }
  float main_progress() const { return std::fmod(clips[weight > 0.5F ? 1 : 0], 1.F); }
};

std::vector<Mix> mixes_of(World& world, double part = 1) {
  std::vector<Mix> mixes(world.count());
  world.read({.capacity = mixes.size(), .interpolation = part}, {.clips = {mixes[0].clips.data()}});
  return mixes;
}

Mix mix_of(World& world) { return mixes_of(world).front(); }

/// One hen of size 1 that heads along +z at a speed, with steps of 0.02 s. `rest` goes on in its
/// table.
World hen_world(float speed, const std::string& rest, float height = 0.3F) {
  const Scene scene = Scene::from_text(fmt::format(R"(
      world = {{ size = [100, 100, 100], edges = "bounce", dt = 0.02 }}
      [species.a]
      look.model = '{0}'
      look.size = 1
      body.radius = 0.3
      speed = {{ min = {1}, max = {1} }}
      {2})",
                                                   kHen, speed, rest));
  const Boid boid{0, 0, {50, height, 20}, {0, 0, speed}};
  World world(scene, {&boid, 1}, {.threads = 1});
  mix_of(world);
  return world;
}

/// All vertices of the first boid, in the world. It must not have turned.
std::vector<Vec3f> posed_vertices(World& world) {
  const auto model = world.scene().model("a");
  const Mix mix = mix_of(world);
  std::vector<Vec3f> points;
  for (std::size_t i = 0; i < model->vertices.size(); ++i)
    points.push_back(Vec3f(world.boid(0).position) + Vec3f{0, mix.lift, 0} +
                     baked_position(*model, mix.clips[0], i) * (1 - mix.weight) +
                     baked_position(*model, mix.clips[1], i) * mix.weight);
  return points;
}

TEST(Playback, FeetStandOnTheGroundAndDoNotSlide) {
  for (const float speed : {0.1F, 0.3F, 0.5F, 2.F, 3.F}) {
    World world = hen_world(speed, "gait = 'walk'");
    world.step(20);
    std::vector<float> slides;
    float lowest = 1;
    for (int step = 0; step < 200; ++step) {
      const std::vector<Vec3f> before = posed_vertices(world);
      world.step();
      const std::vector<Vec3f> after = posed_vertices(world);
      for (std::size_t i = 0; i < after.size(); ++i) {
        lowest = std::min(lowest, after[i][1]);
        if (std::max(before[i][1], after[i][1]) < 0.002F)
          slides.push_back(std::abs(after[i][2] - before[i][2]));
      }
    }
    EXPECT_NEAR(lowest, 0, 0.002) << speed;
    ASSERT_GT(slides.size(), 50U);
    std::sort(slides.begin(), slides.end());
    EXPECT_LT(slides[slides.size() * 9 / 10], 0.02F * speed * 0.02F) << speed;
  }
}

// At this size the walk is made for about 0.45 a second, and the run for 2.25.
TEST(Playback, AWalkerBlendsItsClipsBySpeed) {
  for (const auto& [speed, clip] : {std::pair(0.F, kIdle), {0.45F, kWalk}, {2.25F, kRun}}) {
    World world = hen_world(speed, "gait = 'walk'");
    world.step(30);
    EXPECT_EQ(mix_of(world).weight_of(clip), 1) << speed;
  }
  World world = hen_world(1.35F, "gait = 'walk'");
  world.step(30);
  EXPECT_NEAR(mix_of(world).weight_of(kWalk), 0.5, 0.1);
  EXPECT_NEAR(mix_of(world).weight_of(kRun), 0.5, 0.1);
}

TEST(Playback, WingsKeepToTheEnginesPhase) {
  for (const char* clip : {"look.clip = 'Fly'", "look.clip = ['Glide', 'Fly']"}) {
    World world = hen_world(2, clip, 50);
    EXPECT_EQ(world.scene().get("species.a.look.beat").number(), 4);
    for (int step = 0; step < 50; ++step) {
      world.step();
      std::array<float, 4> animation{};
      world.read({.capacity = 1}, {.animation = {animation.data()}});
      ASSERT_EQ(mix_of(world).weight_of(kFly), 1);
      // At a phase of 0 the wings are highest, which the tips are just after the clip begins.
      ASSERT_NEAR(std::remainder(mix_of(world).main_progress() - animation[0], 1), 0.04, 0.045);
    }
  }
}

TEST(Playback, ADiveIsAGlide) {
  World world = hen_world(2, "", 90);
  const Boid diving{0, 0, {50, 90, 50}, {0, -1.6F, 1.2F}};
  world.update({&diving, 1});
  world.step(60);
  EXPECT_EQ(mix_of(world).weight_of(kGlide), 1);
}

const char* const kPecking = R"(
    gait = 'walk'
    start = 'stand'
    states.stand.look.clip = 'Idle'
    states.peck.look = { once = 'Peck', clip = 'Idle', fade = 0.1 }
    states.hold.look = { once = 'Peck', clip = [] }
    states.run.look.clip = 'Run'
    states.fly.gait = 'fly')";
const std::vector<Id> kFirst{0};

TEST(Playback, AClipPlaysOnceEachTimeItsStateIsEntered) {
  World world = hen_world(0, kPecking);
  for (int round = 0; round < 2; ++round) {
    world.set_state(kFirst, "peck");
    world.step(2);
    EXPECT_NEAR(mix_of(world).weight_of(kPeck), 0.4, 1e-5);
    world.step(13);
    EXPECT_EQ(mix_of(world).weight_of(kPeck), 1);
    EXPECT_NEAR(mix_of(world).main_progress(), 0.5, 1e-4);
    world.step(17);
    for (int step = 0; step < 50; ++step, world.step())
      ASSERT_EQ(mix_of(world).weight_of(kIdle), 1);
  }
  world.set_state(kFirst, "hold");
  world.step(200);
  EXPECT_EQ(mix_of(world).weight_of(kPeck), 1);
  EXPECT_NEAR(mix_of(world).main_progress(), 1, 1e-3);
}

TEST(Playback, AWalkerFliesUntilItLandsAndThenPlaysItsLanding) {
  World world = hen_world(1, "gait = 'walk'\nlook.once = 'Peck'", 2);
  int steps = 0;
  for (; world.events().empty() && steps < 1000; ++steps, world.step())
    ASSERT_NEAR(mix_of(world).weight_of(kFly) + mix_of(world).weight_of(kGlide), 1, 1e-6);
  ASSERT_EQ(world.events()[0].kind, EventKind::kLanded);
  world.step(17);
  EXPECT_EQ(mix_of(world).weight_of(kPeck), 1);
}

TEST(Playback, NoChangeOfStateMakesThePoseJump) {
  World world = hen_world(0.5F, kPecking);
  const World plain = [&] {
    World copy = world;
    copy.erase("species.a.look.model");
    return copy;
  }();
  EXPECT_EQ(world.checksum(), plain.checksum());
  Dice dice(1);
  for (int step = 0; step < 3000; ++step) {
    if (dice.chance(0.15))
      world.set_state(kFirst, dice.one_of({"stand", "peck", "hold", "run", "fly"}));
    const Mix before = mix_of(world);
    world.step();
    const Mix start = mixes_of(world, 0).front(), after = mix_of(world);
    ASSERT_NEAR(start.weight, before.weight, 1e-5);
    ASSERT_NEAR(start.lift, before.lift, 1e-5);
    // The shortest fade takes five steps, and a clip that makes room takes half of that.
    ASSERT_LE(std::abs(after.weight - before.weight), 0.401);
    for (int track = 0; track < 2; ++track) {
      if ((track == 1 ? before.weight : 1 - before.weight) == 0) continue;
      ASSERT_EQ(std::floor(start.clips[track]), std::floor(before.clips[track]));
      ASSERT_NEAR(std::remainder(start.clips[track] - before.clips[track], 1), 0, 2e-4);
    }
  }
}

TEST(Playback, ACheckpointGoesOnInTheMiddleOfAFade) {
  World world = hen_world(0, kPecking);
  world.set_state(kFirst, "peck");
  world.step(2);
  World loaded = World::from_bytes(world.to_bytes());
  world.step(2);
  loaded.step(2);
  EXPECT_NEAR(mix_of(loaded).weight_of(kPeck), 0.8, 1e-5);
  EXPECT_EQ(loaded.to_bytes(), world.to_bytes());
}

TEST(Playback, IsTheSameOnEveryTargetAndWithAnyThreads) {
  Scene scene = Scene::load(VOLERY_SOURCE_DIR "/examples/models/hens.toml");
  scene.set("species.hen.count", 101);
  std::vector<std::vector<std::byte>> ends;
  for (const std::string& target : simd_targets()) {
    World world(scene, {.threads = static_cast<int>(ends.size()) + 1, .simd = target});
    mixes_of(world);
    world.step(200);
    ends.push_back(world.to_bytes());
    EXPECT_TRUE(ends.back() == ends.front()) << target;
  }
}

TEST(Playback, AnEditShowsAtOnceAndNoModelReadsAsZeros) {
  World world = hen_world(0, kPecking);
  world.set("species.a.states.stand.look.clip", "Glide");
  EXPECT_EQ(mix_of(world).weight_of(kGlide), 1);
  world.erase("species.a.look.model");
  world.step();
  EXPECT_THAT(mix_of(world).clips, testing::Each(0));
}

}  // namespace
}  // namespace volery
