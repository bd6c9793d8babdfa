#include "export/figures.hpp"

#include <algorithm>
#include <glm/gtc/color_space.hpp>

#include "base/trig.hpp"
#include "draw/bodies.hpp"
#include "volery/debug.hpp"

namespace volery {
namespace {

/// `index`, from 0 to 1, picks its phase and its color among the species' own.
Figure figure_of(const draw::SpeciesLook& look, const draw::BodyMesh& mesh, float index,
                 bool flat) {
  const glm::vec3 own =
      look.color_by == draw::ColorBy::kSpecies || look.color_by == draw::ColorBy::kState
          ? look.colors.front()
          : draw::gradient(look.colors, index);
  Figure figure{{}, mesh.corners, mesh.beats ? look.beat : 0.0F, index, mesh.walks, look.lands};
  const Vec3f lift{0, look.lands && !flat ? mesh.legs * look.size - look.radius : 0, 0};
  for (const draw::BodyMesh::Vertex& vertex : mesh.vertices) {
    const glm::vec3 color = mix(own, glm::vec3(vertex.paint), vertex.paint.a);
    const Vec3f swing = draw::from_glm(glm::vec3(vertex.swing)) * look.size;
    const float lag = vertex.swing.w;
    figure.vertices.push_back(
        {draw::from_glm(vertex.position) * look.size + (mesh.walks ? lift : Vec3f{}),
         draw::from_glm(clamp(convertSRGBToLinear(color), 0.0F, 1.0F)), swing * std::cos(lag),
         swing * -std::sin(lag),
         mesh.walks ? Vec3f{} : draw::from_glm(vertex.fold) * look.size + lift});
  }
  return figure;
}

}  // namespace

Figures figures_of(const World& world, bool flat) {
  const draw::Look looks(world.scene());
  Figures figures;
  for (std::uint32_t species = 0; species < looks.species.size(); ++species) {
    std::vector<std::uint32_t>& firsts = figures.firsts.emplace_back();
    for (draw::SpeciesLook look : looks.states[species]) {
      look.lands = looks.species[species].lands;
      const double period =
          debug::loop_period(world, species, static_cast<std::uint32_t>(firsts.size()));
      look.beat = static_cast<float>(looping_rate(look.beat, period));
      const draw::BodyMesh mesh = draw::body_mesh(look.body, flat);
      std::array<Figure, kFiguresPerLook> variants;
      for (std::uint32_t i = 0; i < kFiguresPerLook; ++i) {
        variants[i] = figure_of(look, mesh, (static_cast<float>(i) + 0.5F) / kFiguresPerLook, flat);
        variants[i].species = species;
      }
      const auto known =
          std::search(figures.all.begin(), figures.all.end(), variants.begin(), variants.end());
      firsts.push_back(static_cast<std::uint32_t>(known - figures.all.begin()));
      if (known == figures.all.end()) figures.all.insert(known, variants.begin(), variants.end());
    }
  }
  return figures;
}

}  // namespace volery
