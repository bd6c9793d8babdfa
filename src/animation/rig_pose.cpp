#include "animation/rig_pose.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace volery {
namespace {

using Rotation = std::array<double, 4>;

double dot_of(const Rotation& a, const Rotation& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

Rotation nlerp(const Rotation& a, const Rotation& b, double share) {
  Rotation mixed;
  for (std::size_t k = 0; k < 4; ++k) mixed[k] = a[k] + (b[k] - a[k]) * share;
  const double size = std::sqrt(dot_of(mixed, mixed));
  if (size == 0) return {0, 0, 0, 1};
  for (double& part : mixed) part /= size;
  return mixed;
}

/// Halves the arc until it is nearly straight. Unlike the C library's sine, that gives the same
/// bits on every platform.
Rotation slerp(Rotation from, Rotation to, double share) {
  constexpr double kNearlyParallel = 0.9999;
  constexpr int kMaxHalvings = 8;
  if (dot_of(from, to) < 0)
    for (double& part : to) part = -part;
  for (int i = 0; i < kMaxHalvings && dot_of(from, to) < kNearlyParallel; ++i) {
    const bool is_late = share >= 0.5;
    (is_late ? from : to) = nlerp(from, to, 0.5);
    share = 2 * share - (is_late ? 1 : 0);
  }
  return nlerp(from, to, share);
}

void sample_channel(const Rig::Channel& channel, double time, std::span<float> value) {
  const std::vector<float>& times = channel.times;
  const auto later =
      static_cast<std::size_t>(std::upper_bound(times.begin(), times.end(), time) - times.begin());
  const std::size_t before = std::max<std::size_t>(later, 1) - 1;
  const std::size_t after = std::min(later, times.size() - 1);
  const double span = double{times[after]} - times[before];
  const double t = span > 0 && channel.interpolation != Rig::Interpolation::kStep
                       ? (time - times[before]) / span
                       : 0;
  const auto entry = [&](std::size_t index, std::size_t k) -> double {
    return channel.values[index * value.size() + k];
  };

  if (channel.interpolation == Rig::Interpolation::kCubicSpline) {
    const double u = 1 - t;
    for (std::size_t k = 0; k < value.size(); ++k)
      value[k] = static_cast<float>(
          u * u * ((1 + 2 * t) * entry(3 * before + 1, k) + t * span * entry(3 * before + 2, k)) +
          t * t * ((1 + 2 * u) * entry(3 * after + 1, k) - u * span * entry(3 * after, k)));
  } else if (channel.property == Rig::Property::kRotation) {
    const auto key = [&](std::size_t i) {
      return Rotation{entry(i, 0), entry(i, 1), entry(i, 2), entry(i, 3)};
    };
    const Rotation rotation = slerp(key(before), key(after), t);
    for (std::size_t k = 0; k < 4; ++k) value[k] = static_cast<float>(rotation[k]);
  } else {
    for (std::size_t k = 0; k < value.size(); ++k)
      value[k] = static_cast<float>(entry(before, k) + (entry(after, k) - entry(before, k)) * t);
  }
}

std::span<float> property_of(Rig::Node& node, Rig::Property property) {
  switch (property) {
    case Rig::Property::kTranslation: return node.translation;
    case Rig::Property::kRotation: return node.rotation;
    case Rig::Property::kScale: return node.scale;
    case Rig::Property::kMorphWeights: break;
  }
  return node.morph_weights;
}

Affine local_transform(const Rig::Node& node) {
  if (node.matrix) return *node.matrix;
  const Vec3d axis(node.rotation[0], node.rotation[1], node.rotation[2]);
  const double w = node.rotation[3], square = dot(axis, axis) + w * w;
  const double gain = square > 0 ? 2 / square : 0;
  Affine transform;
  for (int k = 0; k < 3; ++k) {
    const Vec3d v = transform.axes[k];
    transform.axes[k] = (v + cross(axis, cross(axis, v) + v * w) * gain) * node.scale[k];
  }
  transform.origin = Vec3d(Vec3f(node.translation));
  return transform;
}

/// An empty list has 0 for every vertex.
Vec3d triple_at(const std::vector<float>& numbers, std::size_t index) {
  if (numbers.empty()) return {};
  return {numbers[3 * index], numbers[3 * index + 1], numbers[3 * index + 2]};
}

}  // namespace

RigPose::RigPose(const Rig& rig, const Rig::Clip& clip, double time) : nodes_(rig.nodes) {
  for (const Rig::Channel& channel : clip.channels) {
    Rig::Node& node = nodes_[channel.node];
    sample_channel(channel, clip.start + time, property_of(node, channel.property));
  }
  node_transforms_.reserve(nodes_.size());
  for (const Rig::Node& node : nodes_) {
    const Affine local = local_transform(node);
    node_transforms_.push_back(node.parent ? node_transforms_[*node.parent] * local : local);
  }
  for (const std::vector<Rig::Bone>& skin : rig.skins) {
    std::vector<Affine>& transforms = bone_transforms_.emplace_back();
    for (const Rig::Bone& bone : skin)
      transforms.push_back(node_transforms_[bone.node] * bone.inverse_bind);
  }
}

Affine RigPose::transform_of(const Rig::Primitive& primitive, std::size_t index) const {
  Affine sum{{}, {}};
  double total = 0;
  for (const Rig::Influences& set : primitive.influences) {
    for (std::size_t i = 4 * index; i < 4 * index + 4; ++i) {
      const double weight = set.weights[i];
      if (weight <= 0) continue;
      const Affine& bone = bone_transforms_[primitive.skin][set.bones[i]];
      for (int k = 0; k < 3; ++k) sum.axes[k] += bone.axes[k] * weight;
      sum.origin += bone.origin * weight;
      total += weight;
    }
  }
  if (total == 0) return node_transforms_[primitive.node];
  return {{sum.axes[0] / total, sum.axes[1] / total, sum.axes[2] / total}, sum.origin / total};
}

PosedVertex RigPose::vertex(const Rig::Primitive& primitive, std::size_t index) const {
  PosedVertex own{triple_at(primitive.positions, index), triple_at(primitive.normals, index)};
  const std::vector<float>& weights = nodes_[primitive.node].morph_weights;
  for (std::size_t i = 0; i < primitive.targets.size(); ++i) {
    if (weights[i] == 0) continue;
    own.position += triple_at(primitive.targets[i].positions, index) * weights[i];
    own.normal += triple_at(primitive.targets[i].normals, index) * weights[i];
  }
  const Affine transform = transform_of(primitive, index);
  return {transform.point(own.position), transform.normal(own.normal)};
}

bool RigPose::mirrors(const Rig::Primitive& primitive) const {
  return transform_of(primitive, 0).mirrors();
}

}  // namespace volery
