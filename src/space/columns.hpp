// What is stored per boid. This one table drives sorting, copying, reading and checkpoints, so a
// new column is one more row.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "base/limits.hpp"
#include "scene/traits.hpp"

namespace volery {

/// Both types take four bytes. These values are part of the checkpoint format.
enum class CellType : std::uint8_t { kFloat = 0, kWord = 1 };

/// How many four-byte cells a column has per boid. Only a cold one can have four.
enum class Width : std::uint8_t { kOne, kPerAxis, kThree, kFour };

enum class Storage : std::uint8_t {
  kHot,      ///< Read by kernels: one array per component, reordered by every sort.
  kCold,     ///< Stored in a per-boid record, which sorts don't move.
  kDerived,  ///< One array per component, recomputed after each sort.
};

struct ColumnInfo {
  std::string_view name;  ///< Its tag in a checkpoint.
  CellType type;
  Width width;
  Storage storage;
  bool saved;
  float limit;  ///< The largest magnitude that a checkpoint may hold.
};

// clang-format off
#define VOLERY_COLUMNS(ROW)                                                                        \
  ROW(kId,           "id",            kWord,  kOne,     kHot,     true,  0)                        \
  ROW(kPosition,     "position",      kFloat, kPerAxis, kHot,     true,  kFarthest)                \
  /* The square of this limit still fits a float. */                                               \
  ROW(kVelocity,     "velocity",      kFloat, kPerAxis, kHot,     true,  1e18F)                    \
  /* The external acceleration that the host has set. */                                           \
  ROW(kForce,        "force",         kFloat, kPerAxis, kHot,     true,  kFarthest)                \
  /* A per-boid mass, or 0 to use the species' mass. */                                            \
  ROW(kOwnMass,      "mass",          kFloat, kOne,     kHot,     true,  float{kLargestValue})     \
  /* A search hint that never changes a result: the last squared k-th nearest distance. */         \
  ROW(kNearestHint,  "nearest hint",  kFloat, kOne,     kHot,     false, 0)                        \
  /* The boid's state index, and the low bits of the step at which it entered that state. */       \
  ROW(kState,        "state",         kWord,  kOne,     kHot,     true,  0)                        \
  ROW(kEntered,      "entered",       kWord,  kOne,     kHot,     true,  0)                        \
  /* A delayed state change: the target state plus 1 (0 for none), and the steps remaining. */     \
  ROW(kNextState,    "next state",    kWord,  kOne,     kHot,     true,  0)                        \
  ROW(kWait,         "wait",          kWord,  kOne,     kHot,     true,  0)                        \
  /* Timer corrections after dt changes, in steps: the time in the state minus the steps since */  \
  /* entry, and the amount by which the wait was rounded up. */                                    \
  ROW(kAgeOffset,    "age offset",    kFloat, kOne,     kHot,     true,  2e9F)                     \
  ROW(kWaitRounding, "wait rounding", kFloat, kOne,     kHot,     true,  1)                        \
  /* 1 while the boid is still outside a tank (a container) that its new state must be in. */      \
  ROW(kEnteringTank, "entering tank", kWord,  kOne,     kHot,     true,  0)                        \
  /* One bit for each kind of event that the boid had in the last step. */                         \
  ROW(kRecentEvents, "news",          kWord,  kOne,     kHot,     true,  0)                        \
  /* A `Footing`, and the index of the claimed perch spot plus 1 (0 for none). */                  \
  ROW(kFooting,      "footing",       kWord,  kOne,     kHot,     true,  0)                        \
  ROW(kSpot,         "spot",          kWord,  kOne,     kHot,     true,  0)                        \
  /* How a walker turns from what it last saw ahead: from −1 for right to 1 for left. */           \
  ROW(kSwerve,       "swerve",        kFloat, kOne,     kHot,     true,  1)                        \
  /* The bends of its flight to that spot, as `Waypoints` describes them. */                       \
  ROW(kWaypointCount, "waypoints",    kWord,  kOne,     kHot,     true,  0)                        \
  ROW(kWaypoint1,    "waypoint 1",    kFloat, kPerAxis, kHot,     true,  1e18F)                    \
  ROW(kWaypoint2,    "waypoint 2",    kFloat, kPerAxis, kHot,     true,  1e18F)                    \
  ROW(kWaypoint3,    "waypoint 3",    kFloat, kPerAxis, kHot,     true,  1e18F)                    \
  /* How far the spot that it flies to has moved since its last step. */                           \
  ROW(kSpotShift,    "spot shift",    kFloat, kPerAxis, kHot,     true,  1e18F)                    \
  /* The handle of the goal at which it has arrived, or 0. */                                      \
  ROW(kArrival,      "arrival",       kWord,  kOne,     kHot,     true,  0)                        \
  /* A `LodLevel`, and the acceleration and speed limits that a coasting boid holds. */            \
  ROW(kLodLevel,     "lod",           kWord,  kOne,     kHot,     true,  0)                        \
  ROW(kHeldSteering, "held steering", kFloat, kPerAxis, kHot,     true,  1e18F)                    \
  ROW(kHeldMinSpeed, "held min speed", kFloat, kOne,    kHot,     true,  1e18F)                    \
  ROW(kHeldMaxSpeed, "held max speed", kFloat, kOne,    kHot,     true,  1e18F)                    \
  /* The tag of the stream that it is in, or 0, and the fraction of that which lies behind it. */  \
  ROW(kStream,       "stream",        kWord,  kOne,     kHot,     true,  0)                        \
  ROW(kStreamPlace,  "stream place",  kFloat, kOne,     kHot,     true,  2)                        \
  /* The tag of its formation, or 0, its spot's number and local position, and the fraction of */  \
  /* a turn that it has flown around that spot. */                                                 \
  ROW(kFormation,    "formation",     kWord,  kOne,     kHot,     true,  0)                        \
  ROW(kFormationIndex, "formation index", kWord, kOne,  kHot,     true,  0)                        \
  ROW(kFormationSpot, "formation spot", kFloat, kPerAxis, kHot,   true,  kFarthest)                \
  ROW(kOrbitPhase,   "orbit phase",   kFloat, kOne,     kHot,     true,  1)                        \
  /* What it last saw, as in `FlockingTerms`. The count is 1 more, or 0 before its first look. */  \
  ROW(kSeenCohesion,   "seen cohesion",   kFloat, kPerAxis, kHot, true, 1e18F)                     \
  ROW(kSeenAlignment,  "seen alignment",  kFloat, kPerAxis, kHot, true, 1e18F)                     \
  ROW(kSeenSeparation, "seen separation", kFloat, kPerAxis, kHot, true, 1e18F)                     \
  ROW(kSeenCount,      "seen count",      kFloat, kOne,     kHot, true, 1e18F)                     \
  ROW(kSeenBorder,     "seen border",     kFloat, kOne,     kHot, true, 1)                         \
  /* The change of its unit velocity per second, and a unit heading of its own or else 0. */       \
  ROW(kTurnRate,     "turn rate",     kFloat, kPerAxis, kHot,     true,  1e18F)                    \
  ROW(kOwnHeading,   "own heading",   kFloat, kPerAxis, kHot,     true,  2)                        \
  /* Per-boid overrides of keys, in the order of `Trait` and encoded by `stored_trait`. */         \
  ROW(kOwnCohesion,   "cohesion.weight",   kWord, kOne, kHot, true, 0)                             \
  ROW(kOwnAlignment,  "alignment.weight",  kWord, kOne, kHot, true, 0)                             \
  ROW(kOwnSeparation, "separation.weight", kWord, kOne, kHot, true, 0)                             \
  ROW(kOwnTopSpeed,   "speed.max",         kWord, kOne, kHot, true, 0)                             \
  ROW(kOwnCruise,     "cruise.speed",      kWord, kOne, kHot, true, 0)                             \
  ROW(kOwnNoise,      "noise.amount",      kWord, kOne, kHot, true, 0)                             \
  ROW(kOwnDiffusion,  "noise.diffusion",   kWord, kOne, kHot, true, 0)                             \
  ROW(kOwnPreference, "prefers.weight",    kWord, kOne, kHot, true, 0)                             \
  /* For drawing: a mixer of clips, as world/pose/mixer_kernel.hpp lays it out. */                      \
  ROW(kClipCue,      "clip cue",      kWord,  kOne,     kHot,     true,  0)                        \
  ROW(kClipEntered,  "clip entered",  kWord,  kOne,     kHot,     true,  0)                        \
  ROW(kClipMix,      "clip mix",      kFloat, kThree,   kHot,     true,  1)                        \
  ROW(kClipChange,   "clip change",   kFloat, kThree,   kHot,     true,  64)                       \
  ROW(kLift,         "lift",          kFloat, kOne,     kHot,     true,  1e18F)                    \
  ROW(kLiftChange,   "lift change",   kFloat, kOne,     kHot,     true,  1e19F)                    \
  /* The index of the record that holds the boid's cold columns. */                                \
  ROW(kRecord,       "record",        kWord,  kOne,     kHot,     false, 0)                        \
  /* The normalized velocity, and the effective mass: the boid's own or else its species'. */      \
  ROW(kHeading,      "heading",       kFloat, kPerAxis, kDerived, false, 0)                        \
  ROW(kMass,         "actual mass",   kFloat, kOne,     kDerived, false, 0)                        \
  /* For drawing: quaternions now and a step ago, the position then, and tan(bank angle). */       \
  ROW(kRotation,     "rotation",      kFloat, kFour,    kCold,    true,  2)                        \
  ROW(kLastRotation, "last rotation", kFloat, kFour,    kCold,    true,  2)                        \
  ROW(kLastPosition, "last position", kFloat, kThree,   kCold,    true,  kFarthest)                \
  ROW(kBank,         "bank",          kFloat, kOne,     kCold,    true,  2)                        \
  /* The phase of the beat or stride, the effort, and the last step's change of each. */           \
  ROW(kAnimation,    "animation",     kFloat, kFour,    kCold,    true,  64)
// clang-format on

#define VOLERY_CONSTANT_OF(constant, ...) constant,
enum Column : std::uint8_t { VOLERY_COLUMNS(VOLERY_CONSTANT_OF) kColumnCount };
#undef VOLERY_CONSTANT_OF

inline constexpr std::array kMemoryColumns{kSeenCohesion, kSeenAlignment, kSeenSeparation,
                                           kSeenCount, kSeenBorder};

#define VOLERY_INFO_OF(constant, name, type, width, storage, saved, limit) \
  ColumnInfo{name, CellType::type, Width::width, Storage::storage, saved, limit},
inline constexpr std::array kColumnInfo{VOLERY_COLUMNS(VOLERY_INFO_OF)};
#undef VOLERY_INFO_OF

inline constexpr auto kAllColumns = [] {
  std::array<Column, kColumnCount> all{};
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = static_cast<Column>(i);
  return all;
}();

constexpr int cells_of(Column column, int dimensions) {
  const Width width = kColumnInfo[column].width;
  if (width == Width::kPerAxis) return dimensions;
  return width == Width::kOne ? 1 : width == Width::kThree ? 3 : 4;
}

constexpr Column column_of(Trait trait) {
  return static_cast<Column>(kOwnCohesion + index_of(trait));
}
static_assert(kColumnInfo[column_of(kAllTraits.back())].name == kTraitKeys.back());

constexpr bool is_cold(Column column) { return kColumnInfo[column].storage == Storage::kCold; }
constexpr bool is_hot(Column column) { return kColumnInfo[column].storage == Storage::kHot; }

inline constexpr std::array kMixerColumns{kClipCue,    kClipEntered, kClipMix,
                                          kClipChange, kLift,        kLiftChange};

/// Whether a column never feeds back into the motion.
constexpr bool is_for_drawing(Column column) {
  return is_cold(column) || (column >= kMixerColumns.front() && column <= kMixerColumns.back());
}

/// The offset of each cold column within a record, in cells. The last entry is the record's size.
inline constexpr auto kRecordOffsets = [] {
  std::array<std::uint32_t, kColumnCount + 1> offsets{};
  for (const Column column : kAllColumns)
    offsets[column + 1] = offsets[column] + (is_cold(column) ? cells_of(column, 3) : 0);
  return offsets;
}();

}  // namespace volery
