// The keys of the level of detail, and of the observers from whom its distances are measured.
#include "scene/row.hpp"
#include "scene/scales.hpp"

namespace volery {

std::vector<Parameter> lod_keys() {
  using enum KeyType;
  return {
      Row("species.*.lod.near", kNumber,
          "Boids that are farther than this from every observer steer less often, and coast in "
          "between.")
          .in(kLength, kFromZeroOrInf)
          .is(kUnlimited)
          .usual(0, 200)
          .only({has_rules, "steering = force, unit or reynolds"})
          .in_state(InState::kBarred),
      Row("species.*.lod.far", kNumber,
          "Boids that are farther than this from every observer sleep.")
          .in(kLength, kFromZeroOrInf)
          .is(kUnlimited)
          .usual(0, 500)
          .in_state(InState::kBarred),
      Row("observers.*.at", kVector, "A place from which the world is watched, such as a camera.")
          .in(kLength, kAnySign)
          .is(box_center, "the box's center"),
  };
}

}  // namespace volery
