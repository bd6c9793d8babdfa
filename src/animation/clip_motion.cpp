#include "animation/clip_motion.hpp"

#include <algorithm>

namespace volery {
namespace {

/// A vertex this near the floor touches it.
constexpr float kContactHeight = 0.02F;
/// A clip that covers less ground than this only shuffles.
constexpr float kMinStride = 0.05F;

float quantile_of(std::vector<float> values, double share) {
  if (values.empty()) return 0;
  const auto at =
      values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size()));
  std::nth_element(values.begin(), at, values.end());
  return *at;
}

Box3f box_of(const ClipFrame& frame) {
  Box3f box;
  for (const Vec3f position : frame.positions) box.add(position);
  return box;
}

/// Takes the height of the lowest vertex at rest, and in each frame.
float floor_of(float at_rest, const std::vector<float>& lowest) {
  // A gallop is mostly in the air, and a toe may dip under the ground for a frame.
  const float usual = quantile_of(lowest, 0.25);
  const auto touches = [&](float height) { return std::abs(height - at_rest) < kContactHeight; };
  // A jump or a fall leaves the ground that the model stands on, but begins or ends there.
  return !touches(usual) && (touches(lowest.front()) || touches(lowest.back())) ? at_rest : usual;
}

/// A planted foot moves back as fast as the ground does. One that swings forward is left out, even
/// if it is hardly lifted.
float stride_of(std::span<const ClipFrame> frames, float floor) {
  const auto intervals = static_cast<float>(frames.size() - 1);
  std::vector<float> strides;
  for (std::size_t frame = 1; frame < frames.size(); ++frame) {
    const std::vector<Vec3f>&before = frames[frame - 1].positions, &after = frames[frame].positions;
    std::vector<float> planted;
    for (std::size_t i = 0; i < before.size(); ++i) {
      const float back = (before[i][2] - after[i][2]) * intervals;
      if (std::max(before[i][1], after[i][1]) < floor + kContactHeight && back > -kMinStride)
        planted.push_back(back);
    }
    if (!planted.empty()) strides.push_back(quantile_of(std::move(planted), 0.5));
  }
  const float stride = quantile_of(std::move(strides), 0.5);
  return stride < kMinStride ? 0 : stride;
}

/// Returns when the vertex that lies farthest along `direction` in `pose` is farthest along `axis`.
float peak_time(const ClipFrame& pose, std::span<const ClipFrame> frames, Vec3f direction,
                int axis) {
  const auto vertex = static_cast<std::size_t>(
      std::max_element(pose.positions.begin(), pose.positions.end(),
                       [&](Vec3f a, Vec3f b) { return dot(a, direction) < dot(b, direction); }) -
      pose.positions.begin());
  std::size_t peak = 0;
  for (std::size_t i = 1; i + 1 < frames.size(); ++i)
    if (frames[i].positions[vertex][axis] > frames[peak].positions[vertex][axis]) peak = i;
  return peak == 0 ? 0 : static_cast<float>(peak) / static_cast<float>(frames.size() - 1);
}

}  // namespace

ClipMotion measure_motion(const ClipFrame& rest, std::span<const ClipFrame> frames) {
  std::vector<float> lowest;
  // The wings may be folded at rest, so their tips are sought where they are spread the widest.
  const ClipFrame* widest = &frames.front();
  float span = 0;
  for (const ClipFrame& frame : frames) {
    const Box3f box = box_of(frame);
    lowest.push_back(box.low[1]);
    if (box.high[0] > span) widest = &frame;
    span = std::max(span, box.high[0]);
  }
  const float floor = floor_of(box_of(rest).low[1], lowest);
  return {floor, stride_of(frames, floor), peak_time(rest, frames, {1, -8, 1}, 2),
          peak_time(*widest, frames, {1, 0, 0}, 1)};
}

}  // namespace volery
