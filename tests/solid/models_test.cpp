// glTF, GLB, STL and PLY.
#include <gmock/gmock.h>

#include <bit>

#include "base/text.hpp"
#include "io/mesh/surface_files.hpp"
#include "support/errors.hpp"
#include "support/temp_folder.hpp"

namespace volery {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

template <class T>
std::string bytes_of(std::initializer_list<T> numbers) {
  static_assert(std::endian::native == std::endian::little);
  return {reinterpret_cast<const char*>(numbers.begin()), numbers.size() * sizeof(T)};
}

const std::string kCorners = bytes_of<float>({1, 0, 0, 0, 2, 0, 0, 0, 3});
const auto kIsTheTriangle = ElementsAre(Vec3f{1, 0, 0}, Vec3f{0, 2, 0}, Vec3f{0, 0, 3});

std::string gltf(const std::string& nodes, const std::string& uri, const std::string& more = "") {
  return fmt::format(R"({{"asset": {{"version": "2.0"}}, "scene": 0, "scenes": [{{"nodes": [0]}}],
      "nodes": [{}], "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}}}]}}],
      "accessors": [{{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}}],
      "bufferViews": [{{"buffer": 0, "byteLength": 36}}], "buffers": [{{"byteLength": 36 {}}}] {}}})",
                     nodes, uri.empty() ? "" : fmt::format(R"(, "uri": "{}")", uri), more);
}

std::string glb(const std::string& nodes, const std::string& more = "") {
  std::string json = gltf(nodes, "", more);
  json.resize((json.size() + 3) / 4 * 4, ' ');
  const auto size = static_cast<std::uint32_t>(json.size());
  return "glTF" + bytes_of<std::uint32_t>({2, size + 64, size}) + "JSON" + json +
         bytes_of<std::uint32_t>({36, 0x4e4942}) + kCorners;
}

std::string binary_stl(std::uint32_t count) {
  return "solid" + std::string(75, ' ') + bytes_of({count}) + std::string(12, 0) + kCorners +
         std::string(2, 0);
}

std::string ply_header(const char* format, const char* faces = "1") {
  return fmt::format(
      "ply\nformat {} 1.0\ncomment any\nelement vertex 3\nproperty float x\nproperty float y\n"
      "property float z\nelement face {}\nproperty list uchar int vertex_indices\nend_header\n",
      format, faces);
}

const std::string kTextStl =
    "solid a\nfacet normal 0 0 1\nouter loop\nvertex 1 0 0\nvertex 0 2 0\nvertex 0 0 "
    "3\nendloop\nendfacet\nendsolid a\n";
const std::string kTextPly = ply_header("ascii") + "1 0 0\n0 2 0\n0 0 3\n3 0 1 2\n";
const std::string kPlyFace = "\3" + bytes_of({0, 1, 2});
const std::string kBinaryPly = ply_header("binary_little_endian") + kCorners + kPlyFace;

class ModelFile : public testing::Test {
 protected:
  std::vector<Vec3f> corners(const std::string& name, const std::string& bytes) const {
    const Mesh mesh = read_model(folder_.write(name, bytes));
    std::vector<Vec3f> all;
    for (const auto& triangle : mesh.triangles)
      for (const std::uint32_t corner : triangle) all.push_back(mesh.vertices[corner]);
    return all;
  }

  std::string refusal(const std::string& name, const std::string& bytes) const {
    return error_of([&] { corners(name, bytes); });
  }

  TempFolder folder_;
};

using GltfFile = ModelFile;

TEST_F(GltfFile, EachFormGivesItsTriangle) {
  folder_.write("the corners.bin", kCorners);
  EXPECT_THAT(corners("a.gltf", gltf(R"({"mesh": 0})", "the%20corners.bin")), kIsTheTriangle);
  EXPECT_THAT(corners("a.gltf", "\xef\xbb\xbf" + gltf(R"({"mesh": 0})", "the corners.bin")),
              kIsTheTriangle);
  EXPECT_THAT(corners("a.GLB", glb(R"({"mesh": 0})")), kIsTheTriangle);
}

TEST_F(GltfFile, ASkinWithoutBindMatricesAndOptionalDracoAreIgnored) {
  EXPECT_THAT(corners("a.glb", glb(R"({"mesh": 0, "skin": 0, "children": [1]}, {})",
                                   R"(, "skins": [{"joints": [1]}])")),
              kIsTheTriangle);
  EXPECT_THAT(corners("a.glb", glb(R"({"mesh": 0})",
                                   R"(, "extensionsUsed": ["KHR_draco_mesh_compression"])")),
              kIsTheTriangle);
}

// The target's offsets are the positions themselves, so a weight of 1 doubles them.
TEST_F(GltfFile, AMeshTakesItsDefaultMorphWeights) {
  folder_.write("corners.bin", kCorners);
  std::string text = gltf(R"({"mesh": 0})", "corners.bin");
  const std::string plain = R"({"POSITION": 0}}])";
  text.replace(text.find(plain), plain.size(),
               R"({"POSITION": 0}, "targets": [{"POSITION": 0}]}], "weights": [1])");
  EXPECT_THAT(corners("a.gltf", text), ElementsAre(Vec3f{2, 0, 0}, Vec3f{0, 4, 0}, Vec3f{0, 0, 6}));
}

TEST_F(ModelFile, APlyMayHaveAnyTypesInAnyOrder) {
  const std::string header =
      "ply\nformat binary_big_endian 1.0\nelement face 1\nproperty list uchar float texcoord\n"
      "property list ushort uchar vertex_index\nelement vertex 3\nproperty short z\n"
      "property uchar red\nproperty char y\nproperty double x\nend_header\n";
  // 0x4008 begins the double 3.
  const std::string body = bytes_of<std::uint8_t>({0, 0, 3, 2, 0, 1, 255, 254, 9, 255}) +
                           std::string(8, 0) + bytes_of<std::uint8_t>({1, 0, 9, 5}) +
                           std::string(8, 0) + bytes_of<std::uint8_t>({0, 0, 9, 0, 0x40, 8}) +
                           std::string(6, 0);
  EXPECT_THAT(corners("a.ply", header + body),
              ElementsAre(Vec3f{3, 0, 0}, Vec3f{0, -1, -2}, Vec3f{0, 5, 256}));
}

TEST_F(ModelFile, StlAndPlyGiveTheirTriangleInEitherForm) {
  EXPECT_THAT(corners("a.stl", kTextStl), kIsTheTriangle);
  EXPECT_THAT(corners("a.stl", binary_stl(1)), kIsTheTriangle);
  EXPECT_THAT(corners("a.ply", kTextPly), kIsTheTriangle);
  EXPECT_THAT(corners("a.ply", kBinaryPly), kIsTheTriangle);
}

TEST_F(ModelFile, ABinaryPlyMayStartWithAnyByte) {
  for (int first = 0; first < 256; ++first) {
    const std::string bytes = ply_header("binary_little_endian") + static_cast<char>(first) +
                              kCorners.substr(1) + kPlyFace;
    EXPECT_THAT(corners("a.ply", bytes),
                ElementsAre(Vec3f{1 + static_cast<float>(first) * 0x1p-23F, 0, 0}, Vec3f{0, 2, 0},
                            Vec3f{0, 0, 3}));
  }
}

TEST_F(ModelFile, APlyMayHoldOtherElementsAnywhere) {
  const auto with_others = [](std::string header) {
    for (const char* next : {"element vertex", "element face", "end_header"})
      header.insert(header.find(next), "element camera 1\nproperty int lens\n");
    return header;
  };
  const std::string lens = bytes_of({50});
  const std::string text = "50\n1 0 0\n0 2 0\n0 0 3\n50\n3 0 1 2\n50\n";
  const std::string binary = lens + kCorners + lens + kPlyFace + lens;
  EXPECT_THAT(corners("a.ply", with_others(ply_header("ascii")) + text), kIsTheTriangle);
  EXPECT_THAT(corners("a.ply", with_others(ply_header("binary_little_endian")) + binary),
              kIsTheTriangle);
}

// The child doubles and turns by 180 degrees about z, and then the parent moves both copies.
TEST_F(GltfFile, NodesPlaceTheirMeshesAndTheirChildren) {
  EXPECT_THAT(corners("a.glb", glb(R"({"translation": [10, 0, 0], "mesh": 0, "children": [1]},
                                      {"rotation": [0, 0, 1, 0], "scale": [2, 2, 2], "mesh": 0})")),
              ElementsAre(Vec3f{11, 0, 0}, Vec3f{10, 2, 0}, Vec3f{10, 0, 3}, Vec3f{8, 0, 0},
                          Vec3f{10, -4, 0}, Vec3f{10, 0, 6}));
}

TEST_F(GltfFile, WhatCannotBeReadIsRefusedByName) {
  for (const std::string name : {"KHR_draco_mesh_compression", "KHR_meshopt_compression"})
    EXPECT_THAT(refusal("a.glb", glb(R"({"mesh": 0})",
                                     fmt::format(R"(, "extensionsRequired": ["{}"])", name))),
                AllOf(HasSubstr("a.glb"), HasSubstr(name)));
  EXPECT_THAT(refusal("a.gltf", gltf(R"({"mesh": 0})", "gone.bin")), HasSubstr("gone.bin"));
  EXPECT_THAT(refusal("a.glb", glb(R"({"mesh": 0, "children": [0]})")), HasSubstr("circle"));
}

TEST_F(ModelFile, ABrokenPlyIsRefusedWithItsCause) {
  EXPECT_THAT(refusal("a.ply", ply_header("ascii", "0")), HasSubstr("point cloud"));
  EXPECT_THAT(refusal("a.ply", ply_header("ascii") + "1 0 0\n0 2 0\n0 0 3\n3 0 1 7\n"),
              HasSubstr("vertex 7"));
  EXPECT_THAT(refusal("a.ply", ply_header("ascii") + "1 0 0\n0 2\n"), HasSubstr("a.ply:12:"));
}

TEST_F(ModelFile, AFileThatIsCutShortIsNeverRead) {
  for (const auto& [name, bytes] : {std::pair("a.glb", glb(R"({"mesh": 0})")),
                                    {"a.stl", binary_stl(1)},
                                    {"a.stl", kTextStl.substr(0, kTextStl.size() - 3)},
                                    {"a.ply", kTextPly.substr(0, kTextPly.size() - 1)},
                                    {"a.ply", kBinaryPly}})
    for (std::size_t size = 0; size < bytes.size(); ++size)
      EXPECT_THAT(refusal(name, bytes.substr(0, size)), HasSubstr(name)) << size;
}

TEST_F(GltfFile, TheLimitOnTrianglesHoldsBeforeAnyIsRead) {
  std::string nodes = gltf(R"({"mesh": 0})", "gone.bin");
  nodes.replace(nodes.find(R"("count": 3)"), 10, R"("count": 3e9)");
  EXPECT_THAT(refusal("a.gltf", nodes), HasSubstr("at most 10000000 triangles"));
  EXPECT_THAT(refusal("a.ply", ply_header("ascii", "10000001")), HasSubstr("10000000"));
}

}  // namespace
}  // namespace volery
