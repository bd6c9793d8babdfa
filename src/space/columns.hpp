// What is stored per boid. This one table drives sorting, copying, reading and checkpoints, so a
// new column is one more row.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "base/limits.hpp"
#include "scene/traits.hpp"

namespace volery {

/// Either takes four bytes. These numbers are part of the checkpoint format.
enum class CellType : std::uint8_t { kFloat = 0, kWord = 1 };

/// The cells that a column has for each boid.
enum class Width : std::uint8_t { kOne, kPerAxis, kThree };

enum class Storage : std::uint8_t {
  kHot,      ///< The kernels read it, so it is an array per cell that moves with every sort.
  kCold,     ///< It lies in a record per boid, which a sort leaves where it is.
  kDerived,  ///< An array per cell that is worked out anew after each sort.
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
  /* The host's own acceleration. */                                                               \
  ROW(kForce,        "force",         kFloat, kPerAxis, kHot,     true,  kFarthest)                \
  /* 0 stands for the species' mass. */                                                            \
  ROW(kOwnMass,      "mass",          kFloat, kOne,     kHot,     true,  float{kLargestValue})     \
  /* The squared distance of its last nearest flockmate: a hint that never changes a result. */    \
  ROW(kNearestHint,  "nearest hint",  kFloat, kOne,     kHot,     false, 0)                        \
  /* The index of its state, and the low bits of the step with which that began. */                \
  ROW(kState,        "state",         kWord,  kOne,     kHot,     true,  0)                        \
  ROW(kEntered,      "entered",       kWord,  kOne,     kHot,     true,  0)                        \
  /* One more than the state that a delay leads to, or 0, and the steps that are left of it. */    \
  ROW(kNextState,    "next state",    kWord,  kOne,     kHot,     true,  0)                        \
  ROW(kWait,         "wait",          kWord,  kOne,     kHot,     true,  0)                        \
  /* Since an edit of dt, in steps: what its age exceeds the steps since entry by, and what its */ \
  /* wait has been rounded up by. */                                                               \
  ROW(kAgeOffset,    "age offset",    kFloat, kOne,     kHot,     true,  2e9F)                     \
  ROW(kWaitRounding, "wait rounding", kFloat, kOne,     kHot,     true,  1)                        \
  /* 1 while it is still on its way into a tank that only some of its species' states have. */     \
  ROW(kEnteringTank, "entering tank", kWord,  kOne,     kHot,     true,  0)                        \
  /* A bit for each kind of event that it had in the last step. */                                 \
  ROW(kRecentEvents,         "news",          kWord,  kOne,     kHot,     true,  0)                        \
  /* A `Footing`, and one more than the number of the spot that it has claimed, or 0. */           \
  ROW(kFooting,      "footing",       kWord,  kOne,     kHot,     true,  0)                        \
  ROW(kSpot,         "spot",          kWord,  kOne,     kHot,     true,  0)                        \
  /* The handle of the goal at which it has arrived, or 0. */                                      \
  ROW(kArrival,      "arrival",       kWord,  kOne,     kHot,     true,  0)                        \
  /* Its traits, in the order of `Trait` and as `stored_trait` gives them. */                      \
  ROW(kOwnCohesion,   "cohesion.weight",   kWord, kOne, kHot, true, 0)                             \
  ROW(kOwnAlignment,  "alignment.weight",  kWord, kOne, kHot, true, 0)                             \
  ROW(kOwnSeparation, "separation.weight", kWord, kOne, kHot, true, 0)                             \
  ROW(kOwnTopSpeed,   "speed.max",         kWord, kOne, kHot, true, 0)                             \
  ROW(kOwnCruise,     "cruise.speed",      kWord, kOne, kHot, true, 0)                             \
  ROW(kOwnNoise,      "noise.amount",      kWord, kOne, kHot, true, 0)                             \
  ROW(kOwnDiffusion,  "noise.diffusion",   kWord, kOne, kHot, true, 0)                             \
  ROW(kOwnPreference, "prefers.weight",    kWord, kOne, kHot, true, 0)                             \
  /* Which record holds its cold columns. */                                                       \
  ROW(kRecord,       "record",        kWord,  kOne,     kHot,     false, 0)                        \
  /* The unit velocity, and the mass that counts. */                                               \
  ROW(kHeading,      "heading",       kFloat, kPerAxis, kDerived, false, 0)                        \
  ROW(kMass,         "actual mass",   kFloat, kOne,     kDerived, false, 0)                        \
  /* For drawing: the tangent of the bank, two unit vectors, and the pose before the last step. */ \
  ROW(kBank,         "bank",          kFloat, kOne,     kCold,    true,  2)                        \
  ROW(kFacing,       "facing",        kFloat, kThree,   kCold,    true,  2)                        \
  ROW(kUp,           "up",            kFloat, kThree,   kCold,    true,  2)                        \
  ROW(kLastFacing,   "last facing",   kFloat, kThree,   kCold,    true,  2)                        \
  ROW(kLastPosition, "last position", kFloat, kThree,   kCold,    true,  kFarthest)                \
  /* The phase of its beat or stride, its effort, and how far the phase went in the last step. */  \
  ROW(kAnimation,      "gesture",       kFloat, kThree,   kCold,    true,  1)
// clang-format on

#define VOLERY_CONSTANT_OF(constant, ...) constant,
enum Column : std::uint8_t { VOLERY_COLUMNS(VOLERY_CONSTANT_OF) kColumnCount };
#undef VOLERY_CONSTANT_OF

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
  return width == Width::kOne ? 1 : width == Width::kThree ? 3 : dimensions;
}

constexpr Column column_of(Trait trait) {
  return static_cast<Column>(kOwnCohesion + index_of(trait));
}
static_assert(kColumnInfo[column_of(kAllTraits.back())].name == kTraitKeys.back());

constexpr bool is_cold(Column column) { return kColumnInfo[column].storage == Storage::kCold; }
constexpr bool is_hot(Column column) { return kColumnInfo[column].storage == Storage::kHot; }

/// Where each cold column begins within a record, and at last the record's size, in cells.
inline constexpr auto kRecordOffsets = [] {
  std::array<std::uint32_t, kColumnCount + 1> offsets{};
  for (const Column column : kAllColumns)
    offsets[column + 1] = offsets[column] + (is_cold(column) ? cells_of(column, 3) : 0);
  return offsets;
}();

}  // namespace volery
