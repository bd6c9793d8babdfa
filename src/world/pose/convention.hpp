// The one conversion between a scene's axes and a host's.
#pragma once

#include "world/pose/orientation.hpp"

namespace volery {

/// Takes the sign off as `-x` does, but leaves 0 as 0, which a text file would show as -0.
inline float negated(float x) { return 0 - x; }

inline Vec3f in_host(const Convention& host, int dimensions, Vec3f v) {
  if (host.ground && dimensions == 2) v = {v[0], v[2], negated(v[1])};
  if (host.left_handed) v[2] = negated(v[2]);
  if (host.z_up) v = {v[0], negated(v[2]), v[1]};
  return v;
}

inline Vec3f in_scene(const Convention& host, int dimensions, Vec3f v) {
  if (host.z_up) v = {v[0], v[2], negated(v[1])};
  if (host.left_handed) v[2] = negated(v[2]);
  if (host.ground && dimensions == 2) v = {v[0], negated(v[2]), v[1]};
  return v;
}

/// The third axis is found in the host's space, so that a change of hands mirrors no model.
inline Basis basis_in_host(const Convention& host, int dimensions, const Pose& pose) {
  const Vec3f facing = in_host(host, dimensions, pose.facing);
  const Vec3f up = in_host(host, dimensions, pose.up);
  const Vec3f side = cross(up, facing);
  if (!host.z_up) return {side, up, facing};
  return host.left_handed ? Basis{facing, side, up} : Basis{side, -facing, up};
}

}  // namespace volery
