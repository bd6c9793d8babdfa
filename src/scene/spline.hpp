#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/vec3.hpp"

namespace volery {

/// What the kernels read of a `Spline`.
struct SplineView {
  /// A sample is its position, its unit tangent and its curvature vector, in 1/length.
  static constexpr int kPosition = 0, kTangent = 3, kCurvature = 6, kFloatsPerSample = 9;

  const float* samples = nullptr;  ///< There is one more than there are segments.
  std::uint32_t segments = 0;
  float length = 0;
  bool closed = false;

  std::size_t size() const { return (std::size_t{segments} + 1) * kFloatsPerSample; }
  Vec3f get(std::size_t sample, int part) const {
    const float* first = samples + sample * kFloatsPerSample + part;
    return {first[0], first[1], first[2]};
  }
};

/// A smooth curve, sampled at equal steps of its arc length.
class Spline {
 public:
  /// The centripetal Catmull-Rom spline through the points, of which two must differ.
  static Spline through(std::span<const Vec3d> points, bool closed);

  /// Becomes a polyline that has some length. A closed one must end where it begins.
  void assign(std::span<const Vec3d> polyline, bool closed, std::uint32_t segments);

  SplineView view() const { return {samples_.data(), segments_, length_, closed_}; }

 private:
  std::vector<float> samples_;
  std::vector<Vec3d> positions_;  ///< Differences of floats would be too coarse for the curvature.
  std::uint32_t segments_ = 0;
  float length_ = 0;
  bool closed_ = false;
};

}  // namespace volery
