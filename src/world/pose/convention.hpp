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

/// Returns what a host reads for a boid that faces +Z, with +Y up. The third axis is found in the
/// host's space, so that a change of hands mirrors no model.
inline Quaternion rest_rotation(const Convention& host, int dimensions) {
  const Vec3f facing = in_host(host, dimensions, {0, 0, 1});
  const Vec3f up = in_host(host, dimensions, {0, 1, 0});
  const Vec3f side = cross(up, facing);
  if (!host.z_up) return rotation_of({side, up, facing});
  return rotation_of(host.left_handed ? Basis{facing, side, up} : Basis{side, -facing, up});
}

}  // namespace volery
