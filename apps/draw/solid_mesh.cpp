#include "draw/solid_mesh.hpp"

#include <algorithm>

#include "volery/debug.hpp"

namespace volery::draw {
namespace {

using Vertices = std::vector<SolidVertex>;

void add_facet(Vertices& out, vec3 a, vec3 b, vec3 c) {
  const vec3 normal = cross(b - a, c - a);
  if (!(length(normal) > 0)) return;
  for (const vec3 corner : {a, b, c}) out.push_back({corner, normalize(normal)});
}

void add_square(Vertices& out, vec3 center, vec3 u, vec3 v) {
  add_facet(out, center - u - v, center + u - v, center + u + v);
  add_facet(out, center - u - v, center + u + v, center - u + v);
}

/// A capsule, or a sphere if the ends are one. `bands` is even.
void add_round(Vertices& out, vec3 from, vec3 to, float radius, int bands) {
  const vec3 axis = from == to ? vec3(0, 1, 0) : normalize(to - from);
  const std::pair<vec3, vec3> sides = across(axis);
  // The equator is there twice, once for each end.
  const auto vertex = [&](int ring, int spoke) {
    const bool far = ring > bands / 2;
    const float tilt = kTurn / 2 * static_cast<float>(ring - far) / static_cast<float>(bands);
    const float turn =
        kTurn / 2 * static_cast<float>(spoke % (2 * bands)) / static_cast<float>(bands);
    const vec3 normal =
        (sides.first * std::cos(turn) + sides.second * std::sin(turn)) * std::sin(tilt) -
        axis * std::cos(tilt);
    return SolidVertex{(far ? to : from) + normal * radius, normal};
  };
  for (int ring = 0; ring <= bands; ++ring)
    for (int spoke = 0; spoke < 2 * bands; ++spoke)
      out.insert(out.end(),
                 {vertex(ring, spoke), vertex(ring, spoke + 1), vertex(ring + 1, spoke + 1),
                  vertex(ring, spoke), vertex(ring + 1, spoke + 1), vertex(ring + 1, spoke)});
}

/// Chips facets off a round shape. Nothing is added, so no boid seems to be inside it.
void add_rock(Vertices& out, vec3 from, vec3 to, float radius, std::uint32_t seed) {
  Vertices round;
  add_round(round, from, to, radius, 12);
  for (std::uint32_t chip = 0; chip < 26; ++chip) {
    const std::uint32_t n = seed + 4 * chip;
    const vec3 way = normalize(vec3(scatter(n), scatter(n + 1), scatter(n + 2)) - 0.5F);
    const float reach =
        std::max(dot(from, way), dot(to, way)) + radius * (0.78F + 0.17F * scatter(n + 3));
    for (SolidVertex& vertex : round)
      vertex.position -= way * std::max(dot(vertex.position, way) - reach, 0.0F);
  }
  for (std::size_t i = 0; i < round.size(); i += 3)
    add_facet(out, round[i].position, round[i + 1].position, round[i + 2].position);
}

/// Clumps, which spiral evenly over a smaller core.
void add_leaves(Vertices& out, vec3 from, vec3 to, float radius, std::uint32_t seed, bool flat) {
  constexpr int kClumps = 56;
  add_round(out, from, to, 0.76F * radius, 8);
  for (int i = 0; i < (flat ? kClumps * 3 / 5 : kClumps); ++i) {
    const float z = 1 - 2 * (static_cast<float>(i) + 0.5F) / kClumps;
    const float turn =
        2.4F * static_cast<float>(i) + kTurn * scatter(seed) + 0.4F * scatter(seed + i + 200);
    const vec3 way(vec2(std::cos(turn), std::sin(turn)) * std::sqrt(1 - z * z), z);
    const float clump = radius * (0.2F + 0.14F * scatter(seed + i));
    const vec3 center = mix(from, to, scatter(seed + i + 100)) + way * (1.03F * radius - clump);
    add_round(out, center, center, clump, 6);
  }
}

void add_box(Vertices& out, vec3 half, bool flat) {
  if (flat) half.z = std::min(half.x, half.y);
  const auto edge = [&](int k) { return vec3(mat4(1)[k % 3]) * half[k % 3]; };
  for (int k = 0; k < 3; ++k)
    for (const float side : {-1.0F, 1.0F})
      add_square(out, edge(k) * side, edge(k + 1) * side, edge(k + 2));
}

void add_cylinder(Vertices& out, vec3 to, float radius) {
  constexpr int kSpokes = 48;
  const std::pair<vec3, vec3> sides = across(normalize(to));
  const auto vertex = [&](int spoke, vec3 end) {
    const float turn = kTurn * static_cast<float>(spoke % kSpokes) / kSpokes;
    const vec3 normal = sides.first * std::cos(turn) + sides.second * std::sin(turn);
    return SolidVertex{end + normal * radius, normal};
  };
  for (int i = 0; i < kSpokes; ++i) {
    const SolidVertex a = vertex(i, {}), b = vertex(i + 1, {}), c = vertex(i + 1, to),
                      d = vertex(i, to);
    out.insert(out.end(), {a, b, c, a, c, d});
    add_facet(out, {}, b.position, a.position);
    add_facet(out, to, d.position, c.position);
  }
}

void add_plane(Vertices& out, const SolidForm& plane, const WorldBounds& bounds) {
  const vec3 normal = plane.normal;
  const vec3 middle = (bounds.low + bounds.high) / 2.0F - plane.at;
  const vec3 center = middle - normal * dot(middle, normal);
  const float reach = 30 * length(bounds.size());
  const auto [u, v] = across(normal);
  if (bounds.dimensions == 3) return add_square(out, center, u * reach, v * reach);
  add_square(out, center - normal * reach, normal * reach, u * reach);
}

void add_triangles(Vertices& out, const debug::TriangleMesh& mesh) {
  for (const auto& [a, b, c] : mesh.triangles)
    add_facet(out, to_glm(mesh.vertices[a]), to_glm(mesh.vertices[b]), to_glm(mesh.vertices[c]));
}

/// A sphere is drawn as a capsule with no length.
void add_capsule(Vertices& out, const SolidForm& form, Surface surface, bool flat) {
  const vec3 from(0);
  if (surface == Surface::kGrass) {
    add_round(out, from, form.to, form.radius, 128);  // smooth enough to stand on
  } else if (form.inside || surface == Surface::kPlain) {
    add_round(out, from, form.to, form.radius, 24);
  } else if (surface == Surface::kRock) {
    add_rock(out, from, form.to, form.radius, form.seed);
  } else {
    add_leaves(out, from, form.to, form.radius, form.seed, flat);
  }
}

}  // namespace

std::vector<SolidVertex> solid_mesh(const World& world, const SceneCache::Solid& solid,
                                    Surface surface, const WorldBounds& bounds) {
  Vertices out;
  const SolidForm& form = solid.form;
  const bool flat = bounds.dimensions == 2;
  switch (form.shape) {
    case Shape::kBox: add_box(out, form.size / 2.0F, flat); break;
    case Shape::kPlane: add_plane(out, form, bounds); break;
    case Shape::kCylinder: add_cylinder(out, form.to, form.radius); break;
    case Shape::kMesh:
    case Shape::kTerrain:
    case Shape::kHull: add_triangles(out, debug::collision_mesh(world, solid.path)); break;
    case Shape::kSphere:
    case Shape::kCapsule:
    case Shape::kPoint: add_capsule(out, form, surface, flat); break;
  }
  return out;
}

std::vector<vec3> outline_of(const std::vector<SolidVertex>& triangles) {
  std::vector<vec3> ends;
  for (std::size_t first = 0; first < triangles.size(); first += 3) {
    for (std::size_t k = 0; k < 3; ++k) {  // none or two of the sides cross
      const vec3 a = triangles[first + k].position;
      const vec3 b = triangles[first + (k + 1) % 3].position;
      if ((a.z > 0) != (b.z > 0)) ends.push_back(mix(a, b, a.z / (a.z - b.z)));
    }
  }
  return ends;
}

}  // namespace volery::draw
