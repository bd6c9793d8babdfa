// Seeded sequences of random calls, on scenes that mix every feature. VOLERY_SEQUENCES says how
// many there are, and VOLERY_SEQUENCE runs the one of that seed alone, and prints its calls.
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <iostream>

#include "api/world_access.hpp"
#include "sequences/calls.hpp"
#include "sequences/features.hpp"
#include "support/errors.hpp"

namespace volery {
namespace {

constexpr int kCalls = 40;
constexpr int kShards = 8;
const Options kOneThread{.threads = 1};

std::optional<std::uint64_t> number_in(const char* variable) {
  const char* text = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe): no thread sets any
  return text ? std::optional(std::stoull(text)) : std::nullopt;
}

/// The first boid that is past a wall, or inside a solid that stops it.
std::string misplaced_boid(const World& world) {
  const WorldState& state = WorldAccess::state(world);
  const Model& model = state.model;
  for (const Boid& boid : world.boids()) {
    if (model.bounds.confined(boid.position) != Vec3f(boid.position))
      return fmt::format("boid {} is at {}, outside the box", boid.id, boid.position);
    if (const auto* solid =
            state.solids_stopping(state.boids.find(boid.id)).container(Vec3d(Vec3f(boid.position))))
      return fmt::format("boid {} of species.{}, state \"{}\", is at {} in {}", boid.id,
                         model.species[boid.species].name, world.state(boid.id), boid.position,
                         model.obstacles[solid->obstacle].name);
  }
  return "";
}

std::string difference(const World& world, const World& twin) {
  const std::vector<std::byte> ours = world.to_bytes(), theirs = twin.to_bytes();
  if (ours == theirs) return "";
  for (const Boid& boid : world.boids())
    if (const Boid other = twin.boid(boid.id); boid.position != other.position)
      return fmt::format("boid {} is at {}, and its twin at {}", boid.id, boid.position,
                         other.position);
  const auto at = std::mismatch(ours.begin(), ours.end(), theirs.begin(), theirs.end()).first;
  return fmt::format("the checkpoints differ at byte {} of {}", at - ours.begin(), ours.size());
}

/// Three worlds take the same calls, and must stay the same:
/// - `world_` takes every call, the refused ones and the reads too.
/// - The twin is restored from its checkpoint before each frame, and is spared the refused calls.
/// - `unwatched_` is never restored, drawn or queried, and is spared them too.
class Sequence {
 public:
  explicit Sequence(std::uint64_t seed)
      : dice_(seed),
        world_(mixed_scene(dice_), kOneThread),
        unwatched_(world_.scene(), kOneThread) {}

  /// The calls, and then the scene as they have left it.
  std::string log() const { return log_ + world_.scene().to_toml(); }
  int accepted() const { return accepted_; }

  void run() {
    World twin(world_);
    while (calls_ < kCalls && !testing::Test::HasFailure()) {
      twin.restore(world_.to_bytes());
      run_frame(twin);
    }
  }

 private:
  /// A checkpoint commits the edits, so a frame has several calls with none between them.
  void run_frame(World& twin) {
    const std::vector<Boid> boids = world_.boids();
    Caller caller(dice_, world_.scene(), boids);
    for (const int end = calls_ + 1 + static_cast<int>(dice_.below(3)); calls_ < end; ++calls_) {
      if (const Call change = caller.change(); is_accepted(change)) {
        change.run(twin);
        change.run(unwatched_);
        ++accepted_;
      }
      // Drawing adds poses to a checkpoint, so the twin has to draw as well.
      if (const Call read = caller.read(); dice_.chance(0.5) && is_accepted(read)) read.run(twin);
      if (dice_.chance(0.3)) {
        ASSERT_FALSE(is_accepted(caller.mistake()));
      }
    }
    log_ += "-- the frame ends\n";
    ASSERT_EQ(difference(world_, twin), "");
    ASSERT_EQ(misplaced_boid(world_), "");
    for (const Event& event : world_.events())
      ASSERT_LT(event.species, world_.scene().names("species").size());
    ASSERT_EQ(world_.checksum(), unwatched_.checksum());
  }

  bool is_accepted(const Call& call) {
    log_ += call.text;
    const std::string error = error_of([&] { call.run(world_); });
    log_ += error == "no error" ? "\n" : " is refused: " + error + "\n";
    return error == "no error";
  }

  Dice dice_;
  World world_, unwatched_;
  std::string log_;
  int calls_ = 0, accepted_ = 0;
};

using RandomCalls = testing::TestWithParam<int>;
INSTANTIATE_TEST_SUITE_P(, RandomCalls, testing::Range(0, kShards));

TEST_P(RandomCalls, LeaveAWorldThatMatchesItsTwinAndHasNoBoidInASolid) {
  const std::optional<std::uint64_t> only = number_in("VOLERY_SEQUENCE");
  const std::uint64_t end = only ? *only + 1 : number_in("VOLERY_SEQUENCES").value_or(400);
  int sequences = 0, accepted = 0;
  for (std::uint64_t seed = GetParam(); seed < end; seed += kShards) {
    if (seed != only.value_or(seed)) continue;
    SCOPED_TRACE("VOLERY_SEQUENCE=" + std::to_string(seed));
    Sequence sequence(seed);
    EXPECT_NO_THROW(sequence.run());
    if (only) std::cout << sequence.log();
    if (HasFailure()) return;
    ++sequences;
    accepted += sequence.accepted();
  }
  EXPECT_GE(accepted, sequences * kCalls / 2) << "too many calls are refused to test much";
}

/// Runs a world that steps ahead of time beside a plain one, which takes each step as soon as the
/// other begins it. Returns how many edits both took.
int run_ahead_of_time(std::uint64_t seed) {
  Dice dice(seed);
  World world(mixed_scene(dice), kOneThread), plain(world);
  world.set_stepping(seed % 2 == 0 ? "background" : "sliced");
  std::string log;
  int accepted = 0;
  for (int i = 0; i < kCalls && !testing::Test::HasFailure(); ++i) {
    const std::vector<Boid> boids = world.boids();
    Caller caller(dice, world.scene(), boids);
    const Call change = caller.change();
    log += change.text + "\n";
    if (change.text.starts_with("advance(") || error_of([&] { change.run(world); }) != "no error")
      continue;
    if (change.text.starts_with("step(")) {
      plain.step(world.steps() + 1 - plain.steps());
    } else if (error_of([&] { change.run(plain); }) != "no error") {
      plain = world;  // A boid has died in the step under way, or a solid has come in the way.
    } else {
      ++accepted;
    }
    if (dice.chance(0.5)) error_of([&] { caller.read().run(world); });
    if (dice.chance(0.7)) continue;
    EXPECT_EQ(misplaced_boid(world), "") << log;
    EXPECT_EQ(world.checksum(), plain.checksum()) << log;
  }
  return accepted;
}

TEST_P(RandomCalls, GiveTheSameBitsWhenTheStepsAreTakenAheadOfTime) {
  const std::uint64_t end = number_in("VOLERY_SEQUENCES").value_or(400) / 2;
  int sequences = 0, accepted = 0;
  for (std::uint64_t seed = GetParam(); seed < end && !HasFailure(); seed += kShards, ++sequences) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    accepted += run_ahead_of_time(seed);
  }
  EXPECT_GE(accepted, sequences * kCalls / 4) << "too many calls are refused to test much";
}

}  // namespace
}  // namespace volery
