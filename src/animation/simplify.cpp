#include "animation/simplify.hpp"

#include <algorithm>
#include <limits>

#include "animation/meshoptimizer.hpp"
#include "base/vec3.hpp"

namespace volery {
namespace {

/// In lengths of the model.
constexpr float kMaxFarError = 0.012F;
constexpr std::size_t kMaxTwins = 12;

float attribute_distance(const ModelVertex& a, const ModelVertex& b) {
  float distance = 0.02F * length(Vec3f(a.normal) - Vec3f(b.normal));
  for (std::size_t k = 0; k < 2; ++k) distance += std::abs(a.uv[k] - b.uv[k]);
  for (std::size_t k = 0; k < 4; ++k) distance += std::abs(a.color[k] - b.color[k]);
  return distance;
}

/// Of the vertices at each corner, picks the three that are most alike. A triangle whose corners
/// lay on different islands of the texture would be smeared with all that is between them.
void pick_twins(std::span<const ModelVertex> vertices,
                const std::vector<std::vector<std::uint32_t>>& twins,
                std::span<std::uint32_t> triangle) {
  const std::array corners{&twins[triangle[0]], &twins[triangle[1]], &twins[triangle[2]]};
  float least = std::numeric_limits<float>::infinity();
  for (const std::uint32_t first : *corners[0]) {
    const auto distance = [&](std::uint32_t other) {
      return attribute_distance(vertices[first], vertices[other]);
    };
    const auto nearest = [&](const std::vector<std::uint32_t>& others) {
      return *std::min_element(others.begin(), others.end(), [&](std::uint32_t a, std::uint32_t b) {
        return distance(a) < distance(b);
      });
    };
    const std::array picked{first, nearest(*corners[1]), nearest(*corners[2])};
    if (const float sum = distance(picked[1]) + distance(picked[2]); sum < least) {
      least = sum;
      std::copy(picked.begin(), picked.end(), triangle.begin());
    }
  }
}

/// Marks the points that lie farthest toward the faces, edges and corners of a box. The simplifier
/// weighs its error by area, and would otherwise let thin legs and wing tips shrink away.
std::vector<unsigned char> extremities_of(const std::vector<Vector>& positions) {
  std::vector<unsigned char> marks(positions.size());
  for (const float x : {-1.F, 0.F, 1.F}) {
    for (const float y : {-2.F, 0.F, 2.F}) {
      for (const float z : {-1.F, 0.F, 1.F}) {
        const auto is_nearer = [&](Vec3f a, Vec3f b) { return dot(a - b, Vec3f{x, y, z}) < 0; };
        marks[std::max_element(positions.begin(), positions.end(), is_nearer) - positions.begin()] =
            1;
      }
    }
  }
  return marks;
}

}  // namespace

std::vector<std::uint32_t> simplified(std::span<const ModelVertex> vertices,
                                      std::span<const std::uint32_t> indices) {
  // The simplifier keeps seams, and a low-poly model is all seams. So it gets a welded copy.
  std::vector<std::uint32_t> welded_index(vertices.size());
  std::vector<Vector> positions;
  for (const ModelVertex& vertex : vertices) positions.push_back(vertex.position);
  std::vector<std::vector<std::uint32_t>> twins(
      meshopt_generateVertexRemap(welded_index.data(), indices.data(), indices.size(),
                                  positions.data(), positions.size(), sizeof(Vector)));
  positions.resize(twins.size());
  std::vector<std::uint32_t> welded;
  for (const std::uint32_t index : indices) {
    std::vector<std::uint32_t>& known = twins[welded.emplace_back(welded_index[index])];
    positions[welded.back()] = vertices[index].position;
    if (known.size() < kMaxTwins && std::find(known.begin(), known.end(), index) == known.end())
      known.push_back(index);
  }

  std::vector<std::uint32_t> fewer(welded.size());
  fewer.resize(meshopt_simplifyWithAttributes(
      fewer.data(), welded.data(), welded.size(), positions.front().data(), positions.size(),
      sizeof(Vector), nullptr, 0, nullptr, 0, extremities_of(positions).data(), 0, kMaxFarError,
      meshopt_SimplifyErrorAbsolute, nullptr));
  if (fewer.size() == indices.size()) return {indices.begin(), indices.end()};
  for (std::size_t i = 0; i < fewer.size(); i += 3)
    pick_twins(vertices, twins, std::span(fewer).subspan(i, 3));
  return fewer;
}

}  // namespace volery
