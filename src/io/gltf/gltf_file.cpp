// Reads a glTF's nodes, skins and meshes.
#include "io/gltf/gltf_file.hpp"

#include <algorithm>
#include <numeric>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "io/gltf/gltf_parts.hpp"
#include "io/mesh/model_parts.hpp"

namespace volery {
namespace {

Affine affine_of(const float* columns) {
  const auto column = [&](std::size_t k) {
    return Vec3d(columns[4 * k], columns[4 * k + 1], columns[4 * k + 2]);
  };
  return {{column(0), column(1), column(2)}, column(3)};
}

const cgltf_accessor* attribute_of(const auto& owner, cgltf_attribute_type type, int set = 0) {
  for (const cgltf_attribute& attribute : gltf_list(owner.attributes, owner.attributes_count))
    if (attribute.type == type && attribute.index == set) return attribute.data;
  return nullptr;
}

/// Points and lines have no triangles.
std::size_t triangle_count_of(const cgltf_primitive& primitive) {
  const cgltf_accessor* positions = attribute_of(primitive, cgltf_attribute_type_position);
  if (!positions || primitive.type < cgltf_primitive_type_triangles) return 0;
  const std::size_t corners = (primitive.indices ? primitive.indices : positions)->count;
  return primitive.type == cgltf_primitive_type_triangles ? corners / 3
                                                          : std::max<std::size_t>(corners, 2) - 2;
}

/// Appends the descendants of all nodes in the list, so that parents come before their children.
std::vector<const cgltf_node*> with_descendants(std::vector<const cgltf_node*> nodes) {
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const cgltf_node& parent = *nodes[i];
    nodes.insert(nodes.end(), parent.children, parent.children + parent.children_count);
  }
  return nodes;
}

Rig::Node node_of(const cgltf_node& in) {
  Rig::Node out;
  std::copy_n(in.translation, 3, out.translation.begin());
  std::copy_n(in.rotation, 4, out.rotation.begin());
  std::copy_n(in.scale, 3, out.scale.begin());
  if (in.has_matrix) out.matrix = affine_of(in.matrix);
  if (!in.mesh) return out;
  std::size_t targets = 0;
  for (const cgltf_primitive& primitive : gltf_list(in.mesh->primitives, in.mesh->primitives_count))
    targets = std::max(targets, primitive.targets_count);
  if (targets > kMaxMorphTargets)
    fail("a mesh has {} morph targets, and the most is {}", targets, kMaxMorphTargets);
  const std::span<const float> weights = in.weights_count > 0
                                             ? gltf_list(in.weights, in.weights_count)
                                             : gltf_list(in.mesh->weights, in.mesh->weights_count);
  out.morph_weights.resize(targets);
  std::copy_n(weights.begin(), std::min(weights.size(), targets), out.morph_weights.begin());
  return out;
}

class RigReader {
 public:
  /// A rig that `is_drawn` is a boid's model, with clips, materials and smaller limits.
  RigReader(GltfDocument& document, bool is_drawn)
      : document_(document), data_(document.data()), is_drawn_(is_drawn) {}

  Rig read() {
    read_nodes();
    check_size();
    for (const cgltf_node* node : shown_)
      for (const cgltf_primitive& primitive :
           gltf_list(node->mesh->primitives, node->mesh->primitives_count))
        if (triangle_count_of(primitive) > 0)
          rig_.primitives.push_back(read_primitive(*node, primitive));
    if (rig_.primitives.empty()) fail("it has no faces; export the shape as a polygon mesh");
    if (is_drawn_) read_clips(document_, order_, rig_);
    return std::move(rig_);
  }

 private:
  std::uint32_t index_of(const cgltf_node* node) const { return order_[node - data_.nodes]; }

  void read_nodes() {
    if (is_drawn_ && data_.nodes_count > kMaxModelNodes)
      fail("it has {} nodes, and the most is {}", data_.nodes_count, kMaxModelNodes);
    // A file without scenes shows all its nodes.
    const cgltf_scene* scene = data_.scene              ? data_.scene
                               : data_.scenes_count > 0 ? data_.scenes
                                                        : nullptr;
    std::vector<bool> is_shown(data_.nodes_count, !scene);
    for (std::size_t i = 0; scene && i < scene->nodes_count; ++i)
      is_shown[scene->nodes[i] - data_.nodes] = true;
    std::vector<const cgltf_node*> nodes;
    for (const cgltf_node& node : gltf_list(data_.nodes, data_.nodes_count))
      if (!node.parent) nodes.push_back(&node);
    nodes = with_descendants(std::move(nodes));
    if (nodes.size() < data_.nodes_count) fail("its nodes form a circle");

    order_.resize(nodes.size());
    for (const cgltf_node* node : nodes) {
      const auto index = static_cast<std::size_t>(node - data_.nodes);
      order_[index] = static_cast<std::uint32_t>(rig_.nodes.size());
      rig_.nodes.push_back(node_of(*node));
      if (node->parent) {
        rig_.nodes.back().parent = index_of(node->parent);
        is_shown[index] = is_shown[node->parent - data_.nodes];
      }
      if (is_shown[index] && node->mesh) shown_.push_back(node);
    }
  }

  /// The counts are checked before any buffer is read.
  void check_size() const {
    double triangles = 0, vertices = 0;
    for (const cgltf_node* node : shown_) {
      for (const cgltf_primitive& primitive :
           gltf_list(node->mesh->primitives, node->mesh->primitives_count)) {
        const auto own = static_cast<double>(triangle_count_of(primitive));
        if (own == 0) continue;
        const auto stored =
            static_cast<double>(attribute_of(primitive, cgltf_attribute_type_position)->count);
        const bool is_flat = is_drawn_ && !attribute_of(primitive, cgltf_attribute_type_normal);
        triangles += own;
        vertices += is_flat ? 3 * own : stored;
      }
      check_triangle_count(is_drawn_ ? 0 : std::max(triangles, vertices / 3));
    }
    if (is_drawn_ && (vertices > kMaxModelVertices || triangles > kMaxModelTriangles))
      fail(
          "it has {:.0f} vertices and {:.0f} triangles, and a boid's model may have at most {} and "
          "{}; simplify it",
          vertices, triangles, kMaxModelVertices, kMaxModelTriangles);
  }

  /// A missing attribute gives an empty list.
  std::vector<float> read_attribute(const cgltf_accessor* accessor, std::size_t width,
                                    std::size_t vertices, std::string_view what) {
    if (!accessor) return {};
    if (accessor->count != vertices)
      fail("a mesh has {} positions, but {} {}", vertices, accessor->count, what);
    return document_.floats(*accessor, width, what);
  }

  std::vector<std::uint32_t> read_triangles(const cgltf_primitive& in, std::size_t vertices) {
    std::vector<std::uint32_t> corners(in.indices ? 0 : vertices);
    std::iota(corners.begin(), corners.end(), 0U);
    if (in.indices) corners = document_.integers(*in.indices, 1, "indices");
    for (const std::uint32_t index : corners)
      if (index >= vertices)
        fail("a face uses vertex {}, but there are {}, counted from 0", index, vertices);
    if (in.type == cgltf_primitive_type_triangles) {
      corners.resize(corners.size() / 3 * 3);
      return corners;
    }
    std::vector<std::uint32_t> triangles;
    for (std::size_t i = 0; i + 2 < corners.size(); ++i) {
      if (in.type == cgltf_primitive_type_triangle_fan) {
        triangles.insert(triangles.end(), {corners[0], corners[i + 1], corners[i + 2]});
      } else {
        triangles.insert(triangles.end(),
                         {corners[i], corners[i + 1 + i % 2], corners[i + 2 - i % 2]});
      }
    }
    return triangles;
  }

  std::uint32_t read_skin(const cgltf_skin& skin) {
    const auto [entry, is_new] =
        skins_.emplace(&skin, static_cast<std::uint32_t>(rig_.skins.size()));
    if (!is_new) return entry->second;
    if (is_drawn_ && skin.joints_count > kMaxBones)
      fail("a skin has {} bones, and the most is {}", skin.joints_count, kMaxBones);
    const cgltf_accessor* given = skin.inverse_bind_matrices;
    if (given && given->count < skin.joints_count)
      fail("a skin has {} bones, but {} inverse bind matrices", skin.joints_count, given->count);
    const std::vector<float> matrices =
        given ? document_.floats(*given, 16, "inverse bind matrices") : std::vector<float>();
    std::vector<Rig::Bone>& bones = rig_.skins.emplace_back();
    for (std::size_t i = 0; i < skin.joints_count; ++i)
      bones.push_back({index_of(skin.joints[i]), given ? affine_of(&matrices[16 * i]) : Affine()});
    return entry->second;
  }

  void read_influences(const cgltf_skin& skin, const cgltf_primitive& in, Rig::Primitive& out) {
    out.skin = read_skin(skin);
    for (int set = 0;; ++set) {
      const cgltf_accessor* bones = attribute_of(in, cgltf_attribute_type_joints, set);
      const cgltf_accessor* weights = attribute_of(in, cgltf_attribute_type_weights, set);
      if (!bones || !weights) return;
      if (bones->count != weights->count)
        fail("a mesh has {} joints, but {} weights", bones->count, weights->count);
      Rig::Influences& added = out.influences.emplace_back();
      added.weights = read_attribute(weights, 4, out.vertex_count(), "weights");
      added.bones = document_.integers(*bones, 4, "joints");
      for (std::size_t i = 0; i < added.bones.size(); ++i)
        if (added.weights[i] > 0 && added.bones[i] >= skin.joints_count)
          fail("a vertex follows bone {}, but its skin has {}, counted from 0", added.bones[i],
               skin.joints_count);
    }
  }

  void read_look(const cgltf_primitive& in, Rig::Primitive& out) {
    const std::size_t count = out.vertex_count();
    out.material = materials_.add(in.material);
    out.normals =
        read_attribute(attribute_of(in, cgltf_attribute_type_normal), 3, count, "normals");
    out.uvs =
        read_attribute(attribute_of(in, cgltf_attribute_type_texcoord, uv_set_of(in.material)), 2,
                       count, "texture coordinates");
    transform_uvs(in.material, out.uvs);
    const cgltf_accessor* colors = attribute_of(in, cgltf_attribute_type_color);
    if (!colors) return;
    const std::size_t width = colors->type == cgltf_type_vec3 ? 3 : 4;
    const std::vector<float> stored = read_attribute(colors, width, count, "colors");
    out.colors.assign(4 * count, 1);
    for (std::size_t i = 0; i < count; ++i)
      std::copy_n(&stored[width * i], width, &out.colors[4 * i]);
  }

  Rig::Primitive read_primitive(const cgltf_node& node, const cgltf_primitive& in) {
    Rig::Primitive out;
    out.node = index_of(&node);
    out.positions =
        document_.floats(*attribute_of(in, cgltf_attribute_type_position), 3, "positions");
    const std::size_t count = out.vertex_count();
    out.indices = read_triangles(in, count);
    if (node.skin) read_influences(*node.skin, in, out);
    if (is_drawn_) read_look(in, out);
    for (const cgltf_morph_target& target : gltf_list(in.targets, in.targets_count)) {
      const cgltf_accessor* normals =
          out.normals.empty() ? nullptr : attribute_of(target, cgltf_attribute_type_normal);
      out.targets.push_back({read_attribute(attribute_of(target, cgltf_attribute_type_position), 3,
                                            count, "morphed positions"),
                             read_attribute(normals, 3, count, "morphed normals")});
    }
    return out;
  }

  GltfDocument& document_;
  const cgltf_data& data_;
  bool is_drawn_;
  Rig rig_;
  NodeOrder order_;
  std::vector<const cgltf_node*> shown_;  ///< The nodes of the default scene that have meshes.
  std::map<const cgltf_skin*, std::uint32_t> skins_;
  MaterialReader materials_{document_, rig_};
};

}  // namespace

Rig read_gltf_shape(std::string bytes, const std::filesystem::path& folder) {
  GltfDocument document(std::move(bytes), folder, kMaxMeshBytes);
  return RigReader(document, false).read();
}

std::shared_ptr<const ModelAsset> read_gltf_model(
    std::string bytes, const std::optional<std::filesystem::path>& folder) {
  GltfDocument document(std::move(bytes), folder, kMaxModelBytes);
  Rig rig = RigReader(document, true).read();
  std::string source = document.self_contained();
  // A checkpoint holds these bytes, and has to be read under the same limit.
  if (source.size() >= kMaxModelBytes)
    fail("with its other files embedded, it takes more than {}; export it as a .glb",
         size_text(kMaxModelBytes));
  return std::make_shared<const ModelAsset>(std::move(source), std::move(rig));
}

}  // namespace volery
