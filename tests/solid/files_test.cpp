#include <gmock/gmock.h>
#include <stb_image_write.h>

#include <cmath>
#include <random>

#include "base/text.hpp"
#include "io/mesh/surface_files.hpp"
#include "solid/judge.hpp"
#include "support/errors.hpp"
#include "support/temp_folder.hpp"

namespace volery {
namespace {

using testing::ElementsAre;
using testing::FloatEq;
using testing::HasSubstr;
using testing::IsNan;
using Corners = std::array<std::uint32_t, 3>;

const std::string kSquare = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";
const std::string kHeader = "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n";

Mesh mesh_of(const std::string& text) { return read_mesh(TempFolder().write("a.obj", text)); }
Heights grid_of(const std::string& text) { return read_heights(TempFolder().write("a.asc", text)); }
Heights png_of(const std::string& bytes) {
  return read_heights(TempFolder().write("a.png", bytes));
}

std::string png(int width, int channels, const std::vector<unsigned char>& pixels) {
  std::string bytes;
  const auto append = [](void* text, void* data, int size) {
    static_cast<std::string*>(text)->append(static_cast<const char*>(data), size);
  };
  const int height = static_cast<int>(pixels.size()) / width / channels;
  stbi_write_png_to_func(append, &bytes, width, height, channels, pixels.data(), 0);
  return bytes;
}

double area_of(const Mesh& mesh) {
  double area = 0;
  for (const auto& [a, b, c] : mesh.triangles)
    area += length(cross(mesh.vertices[b] - mesh.vertices[a], mesh.vertices[c] - mesh.vertices[a]));
  return area / 2;
}

TEST(MeshFile, EveryFormOfCornerNamesItsVertex) {
  const Mesh mesh = mesh_of(kSquare + "vt 0 0\nvn 0 0 1\nf 1/1 2//1 3/1/1\nf -4 -2 -1\nl 1 2\n");
  EXPECT_THAT(mesh.triangles, ElementsAre(Corners{0, 1, 2}, Corners{0, 2, 3}));
}

TEST(MeshFile, AFileAsProgramsSaveItReadsLikeACleanOne) {
  const Mesh mesh = mesh_of(
      "\xef\xbb\xbf# cow\r\nmtllib gone.mtl\r\nf 1 2 \\\r\n 3 # first\r\n\r\n"
      "\tv\t0,5  0 0 1\r\nv 1e0 +0 0 0.2 0.3 0.4\r\nv 1 1 -2");
  EXPECT_THAT(mesh.vertices, ElementsAre(Vec3f{0.5, 0, 0}, Vec3f{1, 0, 0}, Vec3f{1, 1, -2}));
  EXPECT_THAT(mesh.triangles, ElementsAre(Corners{0, 1, 2}));
}

TEST(MeshFile, TheTrianglesOfAConcavePolygonCoverJustItsArea) {
  // A U of area 7 with a corner in mid-side, from every start and both ways round.
  const std::vector<Vec3d> u{{0, 0, 0}, {1, 0, 0}, {3, 0, 0}, {3, 3, 0}, {2, 3, 0},
                             {2, 1, 0}, {1, 1, 0}, {1, 3, 0}, {0, 3, 0}};
  for (int start = 0; start < 18; ++start) {
    std::string text;
    for (int i = 0; i < 9; ++i) {
      const Vec3d p = u[(start < 9 ? start + i : start - i) % 9];
      text += fmt::format("v {} 5 {}\n", p[0], p[1]);
    }
    EXPECT_DOUBLE_EQ(area_of(mesh_of(text + "f 1 2 3 4 5 6 7 8 9")), 7) << start;
  }
}

TEST(MeshFile, TheTrianglesOfARandomStarCoverJustItsArea) {
  std::mt19937 random(1);
  for (int corners = 4; corners < 60; ++corners) {
    std::vector<Vec3d> star;
    std::string text;
    std::string face = "f";
    for (int i = 0; i < corners; ++i) {
      const Vec3d flat =
          judge::rotated({1 + random() % 900 / 100.0, 0, 0}, {0, 0, 360.0 * i / corners});
      star.push_back(judge::rotated(flat, {corners * 20.0, 35, 0}));
      text += fmt::format("v {} {} {}\n", star[i][0], star[i][1], star[i][2]);
      face += fmt::format(" {}", i + 1);
    }
    double area = 0;
    for (int i = 0; i < corners; ++i) area += length(cross(star[i], star[(i + 1) % corners])) / 2;
    EXPECT_NEAR(area_of(mesh_of(text + face)), area, 1e-3) << corners;
  }
}

TEST(MeshFile, APolygonThatCrossesItselfOrHasNoAreaIsStillCut) {
  EXPECT_EQ(mesh_of(kSquare + "f 1 3 2 4\nf 1 2 1 2 1\n").triangles.size(), 5U);
}

TEST(MeshFile, ABrokenFileIsAnErrorThatNamesFileAndLine) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"v 1 2\n", "a.obj:5: a vertex needs three"},
      {"v 1 two 3\n", "a.obj:5: expected a number, not two"},
      {"v 1 nan 3\n", "a.obj:5: a coordinate must be"},
      {"v 1 1e99 3\n", "a.obj:5: a coordinate must be"},
      {"v 1,234 0 0\nf 1 2 3\n", "a.obj:5: the comma in 1,234"},
      {"f 1 2\n", "a.obj:5: a face needs 3"},
      {"f 0 1 2\n", "a.obj:5: expected a vertex's number"},
      {"f 1 2 3x\n", "a.obj:5: expected a vertex's number"},
      {"f 1 2 99999999999\n", "a.obj:5: expected a vertex's number"},
      {"f 1 2 3\nf 1 2 5\nf 1 2 3\n", "a.obj:6: a face uses vertex 5, but the file has 4"},
      {"f 1 2 -5\n", "a.obj:5: a face uses vertex -5"},
      {"", "a.obj: has no faces"}};
  for (const auto& broken : cases)
    EXPECT_THAT(error_of([&] { mesh_of(kSquare + broken.first); }), HasSubstr(broken.second));
  EXPECT_THAT(error_of([] { read_mesh("absent.obj"); }), HasSubstr("absent.obj"));
}

TEST(MeshFile, ARealMeshReadsAsTinyobjloaderReadsIt) {
  const std::filesystem::path file = VOLERY_SHARED_DATA "/meshes/spot_triangulated.obj";
  if (!std::filesystem::exists(file)) GTEST_SKIP() << file << " is absent";
  const Mesh mesh = read_mesh(file);
  const std::vector<judge::Face> faces = judge::read_obj(file);
  ASSERT_EQ(faces.size(), 5856U);
  ASSERT_EQ(mesh.triangles.size(), faces.size());
  for (std::size_t i = 0; i < faces.size(); ++i)
    for (int k = 0; k < 3; ++k)
      ASSERT_LT(length(Vec3d(mesh.vertices[mesh.triangles[i][k]]) - faces[i][k]), 1e-6);
}

TEST(GridFile, HeightsRunFromLowestToHighestAndNoDataIsAHole) {
  for (const char* rest : {"NODATA_value 0\n10 20 30\n0 50 15\n", "10 20\n30 -9999 50 15",
                           "nodata_value nan\r\n\r\n 10\t20,0 3e1\r\nnan 50 15\r\n\r\n",
                           "NODATA_VALUE -3.4028235e+38\n10 20 30\n-3.40282346638529e38 50 15"}) {
    const Heights heights = grid_of(kHeader + rest);
    EXPECT_EQ(heights.columns, 3U);
    EXPECT_EQ(heights.rows, 2U);
    EXPECT_THAT(heights.samples, ElementsAre(0, 0.25, 0.5, IsNan(), 1, 0.125)) << rest;
  }
}

TEST(GridFile, FlatGroundIsAtHeightZero) {
  EXPECT_THAT(grid_of(kHeader + "7 7 7\n7 7 7\n").samples, ElementsAre(0, 0, 0, 0, 0, 0));
}

TEST(GridFile, ABrokenFileIsAnErrorThatNamesFileAndLine) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {kHeader + "1 2 3\n4 5\n", "a.asc:7: the row has 2 heights, but ncols is 3"},
      {kHeader + "1 2 3\n", "a.asc:6: the file ends after 3 heights"},
      {kHeader + "1 2 3\n4 5 6\n7 8 9\n", "a.asc:8: more heights"},
      {kHeader + "1 2 3\n4 x 6\n", "a.asc:7: expected a number, not x"},
      {kHeader + "1 2 3\n4 inf 6\n", "a.asc:7: a height must be"},
      {kHeader + "nodata_value 1\n1 1 1\n1 1 1\n", "a.asc: every sample is a hole"},
      {kHeader + "ncols 4\n", "a.asc:6: ncols is given twice"},
      {"ncols 2\nnrow 2\n",
       "a.asc:2: nrow is no header key of an ESRI ASCII grid (did you mean nrows?)"},
      {"ncols 2.5\n", "a.asc:1: ncols must be a whole number"},
      {"ncols 2\n1 2\n", "a.asc:2: the header has no nrows"},
      {"ncols 1e9\nnrows 1e9\n1\n", "a.asc: a terrain needs at least 2 × 2 samples and at most"},
      {"", "a.asc: the header has no ncols"}};
  for (const auto& broken : cases)
    EXPECT_THAT(error_of([&] { grid_of(broken.first); }), HasSubstr(broken.second));
}

TEST(PngFile, GrayIsHeightAndTransparentIsAHole) {
  EXPECT_THAT(png_of(png(2, 1, {10, 20, 30, 50})).samples, ElementsAre(0, 0.25, 0.5, 1));
  EXPECT_THAT(png_of(png(2, 2, {10, 255, 255, 0, 30, 255, 50, 255})).samples,
              ElementsAre(0, IsNan(), 0.5, 1));
  EXPECT_THAT(png_of(png(2, 3, {0, 0, 0, 8, 8, 8, 2, 2, 2, 4, 4, 4})).samples,
              ElementsAre(0, 1, 0.25, 0.5));
}

TEST(PngFile, SixteenBitsKeepTheirFineSteps) {
  // 1000, 1001, 1002 and 1004, which are all one shade in 8 bits.
  const std::string bytes(
      "\x89\x50\x4e\x47\x0d\x0a\x1a\x0a\x00\x00\x00\x0d\x49\x48\x44\x52\x00\x00\x00\x02\x00\x00"
      "\x00\x02\x10\x00\x00\x00\x00\x07\x4d\x8e\xbb\x00\x00\x00\x12\x49\x44\x41\x54\x78\x9c\x63"
      "\x60\x7e\xc1\xfc\x92\x81\xf9\x15\xf3\x1b\x00\x10\xac\x03\xb4\x04\x8f\xe9\xb7\x00\x00\x00"
      "\x00\x49\x45\x4e\x44\xae\x42\x60\x82",
      75);
  EXPECT_THAT(png_of(bytes).samples, ElementsAre(0, FloatEq(0.25), FloatEq(0.5), 1));
}

TEST(PngFile, ABrokenOrColoredImageIsAnErrorThatNamesTheFile) {
  const std::string whole = png(2, 1, {10, 20, 30, 50});
  EXPECT_THAT(error_of([&] { png_of(whole.substr(0, 45)); }),
              HasSubstr("a.png: the PNG is damaged"));
  EXPECT_THAT(error_of([&] { png_of(whole.substr(0, 12)); }), HasSubstr("a.png: the PNG's header"));
  EXPECT_THAT(error_of([] { png_of("GIF89a"); }), HasSubstr("a.png: can't be read as a PNG"));
  EXPECT_THAT(error_of([] { png_of(png(1, 1, {1, 2})); }), HasSubstr("not 1 × 2"));
  EXPECT_THAT(error_of([] {
                png_of(png(2, 3, {0, 0, 0, 0, 0, 0, 200, 0, 0, 0, 0, 0}));
              }),
              HasSubstr("column 1, row 2 is colored"));
}

TEST(HeightsFile, GdalsSinglePrecisionNoDataValueIsAHole) {
  EXPECT_THAT(
      grid_of(kHeader + "NODATA_value -99.900000000000005684\n5 6 7\n5 6 -99.90000152587890625\n")
          .samples,
      ElementsAre(0, 0.5, 1, 0, 0.5, IsNan()));
}

TEST(HeightsFile, RawHeightsAreASquareOf16BitNumbersInEitherOrder) {
  std::string little, big;
  std::vector<float> expected;
  for (int i = 0; i < 16; ++i) {
    const int height = 1000 + 100 * i;
    little += {static_cast<char>(height & 255), static_cast<char>(height >> 8)};
    big += {static_cast<char>(height >> 8), static_cast<char>(height & 255)};
    expected.push_back(static_cast<float>(i) / 15);
  }
  const TempFolder folder;
  for (const std::string& bytes : {little, big})
    EXPECT_THAT(read_heights(folder.write("a.r16", bytes)).samples,
                testing::Pointwise(FloatEq(), expected));
  EXPECT_THAT(error_of([&] { read_heights(folder.write("a.raw", little + "..")); }),
              HasSubstr("square"));
}

}  // namespace
}  // namespace volery
