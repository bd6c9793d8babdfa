#include "looks.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "changes.hpp"
#include "draw/bodies.hpp"
#include "volery/baked_model.hpp"
#include "volery/keys.hpp"

namespace volery::godot {
namespace {

template <class Vertex, class T>
Variant pack_column(Variant::Type type, const std::vector<Vertex>& vertices, T Vertex::*member) {
  std::vector<T> column(vertices.size());
  for (std::size_t i = 0; i < column.size(); ++i) column[i] = vertices[i].*member;
  return pack(type, column);
}

/// Godot's front faces wind clockwise.
Variant pack_triangles(std::vector<std::uint32_t> indices) {
  std::reverse(indices.begin(), indices.end());
  return pack(kInts, indices);
}

Variant dictionary_of(std::initializer_list<std::pair<const char*, Variant>> entries) {
  Variant dictionary = Variant::empty(kDictionary);
  for (const auto& [name, value] : entries) dictionary.put(name, value);
  return dictionary;
}

Variant describe_part(const ModelPart& part) {
  const ModelMaterial& material = part.material;
  return dictionary_of({{"material", material.name},
                        {"indices", pack_triangles(part.indices)},
                        {"far_indices", pack_triangles(part.far_indices)},
                        {"color", pack(kFloats, material.color)},
                        {"image", std::int64_t{material.image}},
                        {"repeats", material.wrap[0] != TextureWrap::kClamp ||
                                        material.wrap[1] != TextureWrap::kClamp},
                        {"nearest", material.nearest},
                        {"alpha_mode", static_cast<std::int64_t>(material.alpha_mode)},
                        {"alpha_cutoff", double{material.alpha_cutoff}},
                        {"double_sided", material.double_sided}});
}

}  // namespace

Variant looks(Host& host, Arguments given) {
  const Scene& scene = host.world().scene();
  const std::string species = "species." + given[0].text();
  std::vector<std::string> tables{species};
  for (const std::string& state : scene.names(species + ".states"))
    tables.push_back(fmt::format("{}.states.{}", species, state));
  if (tables.size() == 1) tables.push_back(species);
  Variant all = Variant::empty(kArray);
  for (const std::string& table : tables) {
    const auto get = [&](const char* key) { return variant_of(scene.get(table + key)); };
    all.append(dictionary_of({{"shape", get(".look.shape")},
                              {"size", get(".look.size")},
                              {"color", get(".look.color")},
                              {"color_by", get(".look.color_by")},
                              {"has_color", scene.is_set(table + ".look.color") ||
                                                scene.is_set(species + ".look.color")},
                              {"radius", get(".body.radius")}}));
  }
  return all;
}

Variant body(Host& /*host*/, Arguments given) {
  const std::vector<std::string>& shapes = key("species.any.look.shape").choices;
  const auto shape = std::find(shapes.begin(), shapes.end(), given[0].text());
  if (shape == shapes.end()) fail("there is no body \"{}\"", excerpt(given[0].text()));
  const draw::BodyMesh mesh =
      draw::body_mesh(static_cast<draw::Body>(shape - shapes.begin()), given[1].flag());
  using Vertex = draw::BodyMesh::Vertex;
  return dictionary_of({{"points", pack_column(kPoints3, mesh.vertices, &Vertex::position)},
                        {"normals", pack_column(kPoints3, mesh.vertices, &Vertex::normal)},
                        {"swing", pack_column(kFloats, mesh.vertices, &Vertex::swing)},
                        {"paint", pack_column(kFloats, mesh.vertices, &Vertex::paint)},
                        {"fold", pack_column(kFloats, mesh.vertices, &Vertex::fold)},
                        {"step", pack_column(kFloats, mesh.vertices, &Vertex::step)},
                        {"corners", pack(kInts, std::vector<std::int32_t>(mesh.corners.begin(),
                                                                          mesh.corners.end()))},
                        {"legs", double{mesh.legs}},
                        {"gloss", double{mesh.gloss}},
                        {"walks", mesh.walks}});
}

Variant model_id(Host& host, Arguments given) {
  const Scene& scene = host.world().scene();
  const std::string species = given[0].text();
  std::erase_if(host.models,
                [&](const auto& entry) { return !scene.has_item("species." + entry.first); });
  // The last bake is held until the next is made, so the two can't have the same address.
  const auto& baked = host.models[species] = scene.model(species);
  return static_cast<std::int64_t>(reinterpret_cast<std::intptr_t>(baked.get()));
}

Variant model(Host& host, Arguments given) {
  const std::shared_ptr<const BakedModel> baked = host.world().scene().model(given[0].text());
  if (!baked) fail("the flock has no model");
  const Variant parts = Variant::empty(kArray), images = Variant::empty(kArray);
  for (const ModelPart& part : baked->parts) parts.append(describe_part(part));
  for (const ModelImage& image : baked->images)
    images.append(dictionary_of({{"width", image.width},
                                 {"height", image.height},
                                 {"pixels", pack(kBytes, image.pixels)}}));
  return dictionary_of({{"points", pack_column(kPoints3, baked->vertices, &ModelVertex::position)},
                        {"normals", pack_column(kPoints3, baked->vertices, &ModelVertex::normal)},
                        {"uvs", pack_column(kPoints2, baked->vertices, &ModelVertex::uv)},
                        {"colors", pack_column(kBytes, baked->vertices, &ModelVertex::color)},
                        {"parts", parts},
                        {"images", images},
                        {"poses", pack(kBytes, baked->poses)},
                        {"low", Variant(baked->bounds.low, 3)},
                        {"high", Variant(baked->bounds.high, 3)}});
}

}  // namespace volery::godot
