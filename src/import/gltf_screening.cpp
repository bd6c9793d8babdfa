#include "import/gltf_screening.hpp"

#include <nlohmann/json.hpp>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "io/mesh/model_parts.hpp"
#include "io/text_file.hpp"

namespace volery {
namespace {

using Json = nlohmann::json;

constexpr std::size_t kMaxNodeDepth = 256;
constexpr int kMaxJsonDepth = 64;
constexpr const char* kDraco = "KHR_draco_mesh_compression";

/// Returns a member of an object. A missing one is null, which iterates as an empty list.
const Json& member(const Json& object, const char* name) {
  static const Json missing;
  return object.contains(name) ? object[name] : missing;
}

/// Refuses the extensions that change how geometry is stored. All others can be ignored, and so can
/// Draco where it is optional, since the file then has plain geometry too.
void check_extensions(const Json& gltf) {
  static const std::map<std::string, std::string_view> unsupported{
      {kDraco, "Draco compression"},
      {"EXT_meshopt_compression", "meshopt compression"},
      {"KHR_meshopt_compression", "meshopt compression"},
      {"KHR_mesh_quantization", "quantized meshes"},
      {"EXT_mesh_gpu_instancing", "GPU instances"}};
  for (const char* list : {"extensionsRequired", "extensionsUsed"})
    for (const std::string name : member(gltf, list))
      if (unsupported.contains(name) &&
          (name != kDraco || std::string_view(list) == "extensionsRequired"))
        fail("it uses {}, which Volery can't read; export it without {}", name,
             unsupported.at(name));
}

double triangles_in(const Json& gltf, const Json& mesh) {
  constexpr int kTriangles = 4, kFloat = 5126;
  double triangles = 0;
  for (const Json& primitive : mesh.at("primitives")) {
    const int mode = primitive.value("mode", kTriangles);
    if (mode < kTriangles || !primitive.at("attributes").contains("POSITION")) continue;
    const Json& positions =
        gltf.at("accessors").at(primitive["attributes"]["POSITION"].get<std::size_t>());
    if (positions.at("componentType") != kFloat || positions.at("type") != "VEC3")
      fail("its positions aren't three floats each");
    const Json& corners = primitive.contains("indices")
                              ? gltf["accessors"].at(primitive["indices"].get<std::size_t>())
                              : positions;
    check_triangle_count(positions.at("count").get<double>() / 3);
    triangles += corners.at("count").get<double>() / (mode == kTriangles ? 3 : 1);
  }
  return triangles;
}

/// Checks that the nodes form trees, and that all instances together keep to the triangle limit.
void check_nodes(const Json& gltf) {
  const Json& nodes = member(gltf, "nodes");
  std::vector<std::optional<std::size_t>> parents(nodes.size());
  double triangles = 0;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (nodes[i].contains("mesh"))
      triangles += triangles_in(gltf, gltf.at("meshes").at(nodes[i]["mesh"].get<std::size_t>()));
    check_triangle_count(triangles);
    for (const std::size_t child : member(nodes[i], "children"))
      if (child >= parents.size() || std::exchange(parents[child], i))
        fail("node {} is missing, or has two parents", child);
  }
  for (std::optional<std::size_t> ancestor : parents)
    for (std::size_t depth = 0; ancestor; ancestor = parents[*ancestor])
      if (++depth > kMaxNodeDepth)
        fail("its nodes form a circle, or are nested more than {} deep", kMaxNodeDepth);
}

/// Assimp reads the base of a sparse accessor as if it were packed tightly.
void check_sparse_positions(const Json& gltf) {
  for (const Json& mesh : member(gltf, "meshes")) {
    for (const Json& primitive : mesh.at("primitives")) {
      const Json& index = member(primitive.at("attributes"), "POSITION");
      if (index.is_null()) continue;
      const Json& positions = gltf.at("accessors").at(index.get<std::size_t>());
      if (positions.contains("sparse") && positions.contains("bufferView") &&
          gltf.at("bufferViews")
                  .at(positions["bufferView"].get<std::size_t>())
                  .value("byteStride", 12) != 12)
        fail(
            "its positions are both sparse and interleaved, which Volery can't read; export it "
            "without one of the two");
    }
  }
}

/// Leaves out skins and animations, on some valid ones of which assimp crashes, and Draco's copy.
void keep_geometry(Json& gltf) {
  for (const char* key : {"skins", "animations", "extensionsUsed"}) gltf.erase(key);
  for (Json& node : gltf["nodes"]) node.erase("skin");
  for (Json& mesh : gltf["meshes"])
    for (Json& primitive : mesh.at("primitives")) primitive.erase("extensions");
}

/// Writing JSON recurses, as does assimp's reading of it.
void check_depth(const Json& value, int depth) {
  if (!value.is_structured()) return;
  if (depth == kMaxJsonDepth) fail("its JSON is nested more than {} deep", kMaxJsonDepth);
  for (const Json& part : value) check_depth(part, depth + 1);
}

std::string screened_json(std::string_view text) {
  try {
    Json gltf = Json::parse(text);
    check_depth(gltf, 0);
    if (const std::string version = gltf.at("asset").at("version"); !version.starts_with("2."))
      fail("it is glTF {}, and Volery reads glTF 2", excerpt(version));
    check_extensions(gltf);
    check_nodes(gltf);
    check_sparse_positions(gltf);
    if (!gltf.contains("nodes") || !gltf.contains("meshes"))
      fail("it has no faces; export the shape as a polygon mesh");
    keep_geometry(gltf);
    return gltf.dump();
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    fail("it isn't sound glTF: {}", message.substr(message.find("] ") + 2, 200));
  }
}

}  // namespace

bool is_glb(std::string_view bytes) { return bytes.starts_with("glTF"); }

std::string screened_gltf(std::string bytes) {
  constexpr std::size_t kHeaderBytes = 20;
  if (!is_glb(bytes))
    return screened_json(read_text(LineReader("line", bytes), 3 * bytes.size() + 1));
  if (bytes.size() < kHeaderBytes || bytes.size() < little_endian_at(bytes, 8))
    fail("it is cut short");
  if (little_endian_at(bytes, 4) != 2)
    fail("it is glTF {}, and Volery reads glTF 2", little_endian_at(bytes, 4));
  const std::string_view old =
      std::string_view(bytes).substr(kHeaderBytes, little_endian_at(bytes, 12));
  std::string json = screened_json(old);
  json.resize((json.size() + 3) / 4 * 4, ' ');
  bytes.replace(kHeaderBytes, old.size(), json);
  for (const auto& [offset, size] : {std::pair{8, bytes.size()}, {12, json.size()}})
    for (int i = 0; i < 4; ++i) bytes[offset + i] = static_cast<char>(size >> 8 * i & 0xFF);
  return bytes;
}

}  // namespace volery
