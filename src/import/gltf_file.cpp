// Reads glTF with assimp, after screening it.
#include <assimp/DefaultIOSystem.h>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/scene.h>

#include <assimp/Importer.hpp>
#include <charconv>

#include "base/text.hpp"
#include "import/gltf_screening.hpp"
#include "io/mesh/model_parts.hpp"
#include "io/mesh/polygon.hpp"
#include "io/paths.hpp"

namespace volery {
namespace {

using Matrix = aiMatrix4x4t<double>;

/// Decodes percent escapes, since glTF names its other files by URIs such as "my%20level.bin".
std::string unescaped(std::string uri) {
  for (std::size_t i = uri.find('%'); i != std::string::npos && i + 2 < uri.size();
       i = uri.find('%', i + 1)) {
    unsigned char byte = 0;
    const char* end = uri.data() + i + 3;
    if (std::from_chars(uri.data() + i + 1, end, byte, 16).ptr == end)
      uri.replace(i, 3, 1, static_cast<char>(byte));
  }
  return uri;
}

/// Gives assimp the screened bytes in place of the file `name`, and any other file from the disk.
class ScreenedFiles : public Assimp::DefaultIOSystem {
 public:
  ScreenedFiles(std::string name, std::string_view bytes) : name_(std::move(name)), bytes_(bytes) {}

  bool Exists(const char* file) const override {
    return file == name_ || DefaultIOSystem::Exists(file);
  }
  Assimp::IOStream* Open(const char* file, const char* mode) override {
    if (file == name_)
      return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(bytes_.data()),
                                        bytes_.size());
    const std::string path = file;
    const std::size_t folder = std::min(name_.find_last_of("/\\") + 1, path.size());
    return DefaultIOSystem::Open(
        Exists(file) ? file : (path.substr(0, folder) + unescaped(path.substr(folder))).c_str(),
        mode);
  }

 private:
  std::string name_;
  std::string_view bytes_;
};

void add_faces(Mesh& whole, const aiMesh& part, const Matrix& transform) {
  const auto first = static_cast<std::uint32_t>(whole.vertices.size());
  check_triangle_count((static_cast<double>(first) + part.mNumVertices) / 3);
  for (unsigned i = 0; i < part.mNumVertices; ++i) {
    aiVector3D own = part.mVertices[i];
    for (const aiAnimMesh* target : std::span(part.mAnimMeshes, part.mNumAnimMeshes))
      if (target->HasPositions() && i < target->mNumVertices && target->mWeight != 0)
        own += (target->mVertices[i] - part.mVertices[i]) * target->mWeight;
    const aiVector3t<double> point = transform * aiVector3t<double>(own.x, own.y, own.z);
    add_vertex(whole, {point.x, point.y, point.z});
  }
  const bool mirrors = transform.Determinant() < 0;
  std::vector<std::uint32_t> corners;
  for (const aiFace& face : std::span(part.mFaces, part.mNumFaces)) {
    corners.clear();
    for (const unsigned index : std::span(face.mIndices, face.mNumIndices)) {
      if (index >= part.mNumVertices)
        fail("a face uses vertex {}, but there are {}, counted from 0", index, part.mNumVertices);
      corners.push_back(first + index);
    }
    if (mirrors) std::reverse(corners.begin(), corners.end());
    if (corners.size() >= 3) add_polygon(whole, corners);
    check_triangle_count(static_cast<double>(whole.triangles.size()));
  }
}

void add_node(Mesh& whole, const aiScene& scene, const aiNode& node, const Matrix& parent) {
  const Matrix transform = parent * static_cast<Matrix>(node.mTransformation);
  for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes))
    if (const aiMesh& part = *scene.mMeshes[index]; part.HasPositions())
      add_faces(whole, part, transform);
  for (const aiNode* child : std::span(node.mChildren, node.mNumChildren))
    add_node(whole, scene, *child, transform);
}

}  // namespace

Mesh read_gltf(std::string bytes, const std::filesystem::path& file) {
  bytes = screened_gltf(std::move(bytes));
  const std::string name =
      path_to_utf8(std::filesystem::path(file).replace_extension(is_glb(bytes) ? ".glb" : ".gltf"));
  Assimp::Importer importer;
  // The importer takes ownership.
  importer.SetIOHandler(new ScreenedFiles(name, bytes));
  const aiScene* scene = importer.ReadFile(name, 0);
  if (!scene) fail("it can't be read: {}", importer.GetErrorString());
  std::string().swap(bytes);
  Mesh mesh;
  if (scene->mRootNode) add_node(mesh, *scene, *scene->mRootNode, {});
  return mesh;
}

}  // namespace volery
