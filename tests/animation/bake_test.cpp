// From a glTF to a `BakedModel`. bindings/web/tests compares whole skins with three.js's.
#include <numbers>

#include "animation/meshoptimizer.hpp"
#include "animation/support.hpp"
#include "io/text_file.hpp"
#include "support/temp_folder.hpp"
#include "volery/volery.h"

namespace volery {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;

const Vec3f kNose{0, 0, 0.5F};

std::shared_ptr<const BakedModel> bake(const std::string& gltf) {
  return scene_with(gltf).model("a");
}

std::string refusal(const std::string& gltf) {
  return error_of([&] { scene_with(gltf).validate(); });
}

Scene hen_scene() {
  Scene scene;
  scene.set("species.a.count", 3);
  scene.set("species.a.look.model", kHen);
  return scene;
}

TEST(Bake, AModelIsCenteredAndScaledAndFacesAhead) {
  const std::array<std::pair<const char*, const char*>, 4> turns{
      {{"+z", "0, 0, 0, 1"}, {"-z", "0, 1, 0, 0"}, {"+x", "0, 1, 0, 1"}, {"-x", "0, -1, 0, 1"}}};
  for (const auto& [forward, rotation] : turns) {
    GltfBuilder file;
    Scene scene = scene_with(file.text(
        {file.triangle(),
         fmt::format(
             R"("nodes": [{{"mesh": 0, "translation": [7, 8, 9], "scale": [30, 30, 30], "rotation": [{}]}}])",
             rotation)}));
    scene.set("species.a.look.forward", forward);
    const auto model = scene.model("a");
    EXPECT_THAT(model->vertices[1].position, IsAt(kNose)) << forward;
    EXPECT_THAT(model->vertices[2].position, IsAt(Vec3f{0.5F, 0, -0.5F})) << forward;
    EXPECT_THAT(model->vertices[1].normal, IsAt(Vec3f{0, 1, 0}));
    // The normal (0, 1, 0) is 127, 254 and 127 in the texture.
    EXPECT_EQ(model->poses[4 * static_cast<std::size_t>(model->poses[0]) + 3],
              127 * 65536 + 254 * 256 + 127);
  }
}

TEST(Bake, AMirroredNodeKeepsItsFrontFaces) {
  GltfBuilder file;
  const auto model =
      bake(file.text({file.triangle(), R"("nodes": [{"mesh": 0, "scale": [-1, 1, 1]}])"}));
  EXPECT_THAT(model->parts[0].indices, ElementsAre(0, 2, 1));
  EXPECT_THAT(model->vertices[0].normal, IsAt(Vec3f{0, 1, 0}));
}

TEST(Bake, RotationsTurnAtAnEvenRate) {
  GltfBuilder file;
  // From 0 to 150 degrees about y, with the second keyframe's sign reversed.
  const double half = 75 * std::numbers::pi / 180;
  const auto model = bake(
      file.text({file.triangle(), file.clip("rotation", 4,
                                            {0, 0, 0, 1, 0, static_cast<float>(-std::sin(half)), 0,
                                             static_cast<float>(-std::cos(half))})}));
  ASSERT_EQ(model->clips[1].frames, 31U);
  EXPECT_EQ(model->clips[1].name, "animation_0");
  for (int frame = 0; frame < 30; ++frame) {
    const double angle = 2 * half * frame / 30;
    EXPECT_THAT(baked_position(*model, 1 + static_cast<float>(frame) / 30, 1),
                IsAt(Vec3f(Vec3d{std::sin(angle), 0, std::cos(angle)} * 0.5)));
  }
}

TEST(Bake, StepsHoldAndSplinesFollowTheirTangents) {
  GltfBuilder step, spline;
  const auto held =
      bake(step.text({step.triangle(), step.clip("scale", 3, {1, 1, 2, 1, 1, 5}, "STEP")}));
  EXPECT_THAT(baked_position(*held, 1.9F, 1), IsAt(kNose * 2));
  // Over 2 s it leaves 0 at 3 a second and comes back at 1 a second, so halfway it is at
  // 2 (3 + 1) / 8.
  const auto curved = bake(spline.text(
      {spline.triangle(),
       spline.clip("translation", 3, {9, 9, 9, 0, 0, 0, 0, 3, 0, 0, -1, 0, 0, 0, 0, 9, 9, 9},
                   "CUBICSPLINE", 2)}));
  EXPECT_THAT(baked_position(*curved, 1.5F, 1), IsAt(Vec3f{0, 1, 0.5F}));
}

TEST(Bake, ASparseMorphTargetIsWeighted) {
  GltfBuilder file;
  const int indices = file.view(std::vector<std::uint8_t>{1}),
            values = file.view(std::vector<float>{0, 2, 0});
  const int target =
      file.accessor(fmt::format(R"("componentType": 5126, "count": 3, "type": "VEC3", "sparse": {{
      "count": 1, "indices": {{"bufferView": {}, "componentType": 5121}}, "values": {{"bufferView": {}}}}})",
                                indices, values));
  const auto model = bake(
      file.text({file.triangle("", fmt::format(R"(, "targets": [{{"POSITION": {}}}])", target)),
                 file.clip("weights", 1, {0, 1})}));
  EXPECT_THAT(baked_position(*model, 1.3F, 1), IsAt(Vec3f{0, 0.6F, 0.5F}));
  EXPECT_THAT(baked_position(*model, 1.3F, 2), IsAt(Vec3f{0.5F, 0, -0.5F}));
}

TEST(Bake, ALoopThatTravelsRunsInPlaceWithThatStride) {
  GltfBuilder file;
  const std::string keys =
      fmt::format(R"("animations": [{{"samplers": [{{"input": {}, "output": {}}}],
      "channels": [{{"sampler": 0, "target": {{"node": 0, "path": "translation"}}}}]}}])",
                  0, 1);
  // The foot stays planted for 0.8 of the cycle, and then jumps 0.6 ahead.
  file.floats(1, {0, 0.8F, 1});
  file.floats(3, {0, 0, 0, 0, 0, 0, 0, 0, 0.6F});
  Scene scene = scene_with(file.text({file.triangle(), keys}));
  scene.set("species.a.gait", "walk");
  scene.set("species.a.look.size", 10);
  EXPECT_THAT(baked_position(*scene.model("a"), 1.5F, 1), IsAt(Vec3f{0, 0, 0.2F}));
  EXPECT_NEAR(scene.get("species.a.look.stride").number(), 6, 1e-3);
}

TEST(Bake, QuantizedAndCompressedMeshesReadAsPlainOnes) {
  const std::vector<std::int16_t> points{-100, 0, -100, 0, 0, 0, 100, 0, 100, 0, -100, 0};
  const std::vector<unsigned> corners{0, 1, 2};
  std::vector<unsigned char> packed_points(1024), packed_corners(1024);
  packed_points.resize(meshopt_encodeVertexBuffer(packed_points.data(), 1024, points.data(), 3, 8));
  packed_corners.resize(meshopt_encodeIndexBuffer(packed_corners.data(), 1024, corners.data(), 3));
  const auto text = [&](std::size_t bytes_cut) {
    GltfBuilder file;
    const auto compressed = [&](const std::vector<unsigned char>& bytes, int stride,
                                const char* mode) {
      return file.view(
          bytes,
          fmt::format(
              R"(, "byteStride": {2}, "extensions": {{"EXT_meshopt_compression": {{"buffer": 0,
          "byteOffset": {0}, "byteLength": {1}, "byteStride": {2}, "count": 3, "mode": "{3}"}}}})",
              file.size(), bytes.size() - bytes_cut, stride, mode));
    };
    file.accessor(
        fmt::format(R"("bufferView": {}, "componentType": 5122, "count": 3, "type": "VEC3")",
                    compressed(packed_points, 8, "ATTRIBUTES")));
    file.accessor(
        fmt::format(R"("bufferView": {}, "componentType": 5123, "count": 3, "type": "SCALAR")",
                    compressed(packed_corners, 2, "TRIANGLES")));
    return file.text(
        {R"("meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}])",
         R"("extensionsRequired": ["EXT_meshopt_compression", "KHR_mesh_quantization"])"});
  };
  EXPECT_THAT(bake(text(0))->vertices[1].position, IsAt(kNose));
  EXPECT_THAT(refusal(text(3)), HasSubstr("meshopt compression is damaged"));
}

TEST(Bake, TheHenKeepsItsColorsTextureAndCutout) {
  const auto model = hen_scene().model("a");
  ASSERT_EQ(model->parts.size(), 2U);
  EXPECT_THAT(model->vertices[0].color, ElementsAre(0.42F, 0.11F, 0.03F, 1));
  const ModelMaterial& feathers = model->parts[1].material;
  EXPECT_EQ(std::tuple(feathers.name, feathers.image, feathers.alpha_mode, feathers.double_sided,
                       feathers.wrap[1]),
            std::tuple("feathers", 0, AlphaMode::kMask, true, TextureWrap::kClamp));
  EXPECT_THAT(std::span(model->images[0].pixels).first(4), ElementsAre(226, 150, 72, 255));
  EXPECT_EQ(model->images[0].pixels.back(), 0);
  EXPECT_LT(3 * model->parts[0].far_indices.size(), 2 * model->parts[0].indices.size());
  EXPECT_GT(model->parts[1].far_indices.size(), 0U);
  // A flier plays only the last two clips.
  for (std::size_t clip = 1; clip < model->clips.size(); ++clip)
    EXPECT_EQ(model->clips[clip].frames > 0, clip >= kFly) << clip;
}

TEST(Bake, ATextureTransformMovesTheUvsAndAnUnknownImageIsAWarning) {
  GltfBuilder file;
  const int uvs = file.floats(2, {0, 0, 1, 0, 0, 1});
  const Scene scene = scene_with(file.text(
      {file.triangle(fmt::format(R"(, "TEXCOORD_1": {})", uvs), R"(, "material": 0)"),
       R"("textures": [{}])",
       R"("materials": [{"name": "fur \u00e9", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0, "texCoord": 1,
          "extensions": {"KHR_texture_transform": {"offset": [5, 6], "scale": [2, 3], "rotation": 1.5707963}}}}}])"}));
  EXPECT_THAT(scene.model("a")->vertices[1].uv,
              ElementsAre(FloatNear(5, 1e-5F), FloatNear(4, 1e-5F)));
  EXPECT_THAT(scene.warnings(),
              ElementsAre(HasSubstr("fur \xc3\xa9 is drawn without its texture")));
}

TEST(Bake, ClipsAreFoundByTheWordsOfTheirNames) {
  GltfBuilder file;
  std::vector<std::string> clips;
  for (const char* name :
       {"Crunch", "Chop", "Armature|WALK", "FoxRunning", "fox_idle_2", "fox_idle"})
    clips.push_back(fmt::format(R"({{"name": "{}"}})", name));
  Scene scene = scene_with(
      file.text({file.triangle(), fmt::format(R"("animations": [{}])", fmt::join(clips, ", "))}));
  EXPECT_THAT(scene.get("species.a.look.clip").list(), ElementsAre(Value("Crunch")));
  scene.set("species.a.gait", "walk");
  EXPECT_THAT(scene.get("species.a.look.clip").list(),
              ElementsAre(Value("fox_idle"), Value("Armature|WALK"), Value("FoxRunning")));
}

TEST(Bake, AJumpLeavesFromTheGround) {
  GltfBuilder file;
  Scene scene = scene_with(
      file.text({file.triangle(), file.clip("translation", 3,
                                            {0, 0, 0, 0, 0, 0, 0, 3, 0, 0, -3, 0, 0, 0, 0, 0, 0, 0},
                                            "CUBICSPLINE")}));
  for (const char* assignment : {"world.size=[9, 9, 9]", "species.a.gait=walk",
                                 "species.a.body.radius=0.5", "species.a.look.size=2"})
    scene.override_key(assignment);
  World world(scene);
  std::array<float, 8> clips{};
  world.read({.capacity = 1}, {.clips = {clips.data()}});
  world.step(600);
  world.read({.capacity = 1}, {.clips = {clips.data()}});
  EXPECT_FLOAT_EQ(clips[3], -0.25F);
}

TEST(Bake, AMissingClipIsRefusedWithTheNamesThatTheFileHas) {
  for (const std::string key : {"look.clip", "look.once", "states.s.look.clip"}) {
    Scene scene = hen_scene();
    scene.set("species.a." + key, "walk");
    EXPECT_THAT(error_of([&] { scene.validate(); }),
                AllOf(HasSubstr(key), HasSubstr("hen.glb"),
                      HasSubstr("Idle, Walk, Run, Peck, Fly, Glide")));
  }
}

TEST(Bake, WhatIsPastALimitIsRefusedBeforeItIsRead) {
  GltfBuilder many, slow, bony;
  many.accessor(R"("componentType": 5126, "count": 100002, "type": "VEC3")");
  EXPECT_THAT(
      refusal(many.text({R"("meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}])"})),
      HasSubstr("100002 vertices"));
  EXPECT_THAT(refusal(slow.text(
                  {slow.triangle(), slow.clip("scale", 3, {1, 1, 1, 1, 1, 1}, "LINEAR", 3e38F)})),
              HasSubstr("the most for its 3 vertices is 4096"));
  EXPECT_THAT(
      refusal(bony.text({bony.triangle(), R"("nodes": [{"mesh": 0, "skin": 0}])",
                         fmt::format(R"("skins": [{{"joints": {}}}])", std::vector(1025, 0))})),
      HasSubstr("1025 bones"));
}

TEST(Bake, ADamagedHenIsRefusedOrElseRuns) {
  const std::string whole = read_bytes(open_input(kHen), 1 << 20);
  int refused = 0;
  for (std::size_t at = 0; at < whole.size(); at += 211) {
    std::string damaged = whole;
    damaged[at] = at % 2 == 0 ? '9' : '\x7f';
    refused += error_of([&] { scene_with(damaged).model("a"); }) == "no error" ? 0 : 1;
    EXPECT_NE(refusal(whole.substr(0, at)), "no error");
  }
  EXPECT_GT(refused, 20);
}

TEST(Bake, AJpegIsReadUnlessItsHuffmanTableIsTooLarge) {
  std::string model =
      read_bytes(open_input(VOLERY_SOURCE_DIR "/fuzz/samples/skinned.glb"), 1 << 20);
  EXPECT_EQ(bake(model)->images.at(0).pixels.size(), 16U * 16 * 4);
  model.replace(model.find("\xFF\xC4") + 5, 16, 16, '\xFE');
  EXPECT_THAT(refusal(model), HasSubstr("neither a sound PNG nor a sound JPEG"));
}

TEST(Bake, ASceneCarriesAModelWithItsOtherFiles) {
  const TempFolder folder;
  const std::vector<float> points{-0.5F, 0, -0.5F, 0, 0, 0.5F, 0.5F, 0, -0.5F};
  folder.write("the points.bin", {reinterpret_cast<const char*>(points.data()), 36});
  const std::string gltf =
      R"({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0, "name": "the%20points.bin"}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
      "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
      "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"byteLength": 36, "uri" : "the%20points.bin"}]})";
  folder.write("a.gltf", gltf);
  EXPECT_THAT(refusal(gltf), HasSubstr("a model from memory must hold all its parts"));
  std::vector<std::byte> bytes;
  {
    const Scene scene = Scene::from_text("species.a.look.model = 'a.gltf'", folder.path());
    EXPECT_THAT(scene.to_toml(folder.path()), HasSubstr(R"(model = "a.gltf")"));
    bytes = scene.to_bytes();
  }
  std::filesystem::remove(folder.path() / "the points.bin");
  World world(Scene::from_text("species.a.count = 0"));
  world.apply(edits_of(Scene::from_bytes(bytes)));
  EXPECT_THAT(Scene::from_text(world.scene().to_toml()).model("a")->vertices[1].position,
              IsAt(kNose));
  world.erase("species.a.look.model");
  EXPECT_EQ(world.scene().model("a"), nullptr);
}

TEST(Bake, IsSharedUntilItsClipsChange) {
  Scene scene = hen_scene();
  const auto first = scene.model("a");
  scene.set("species.a.look.size", 4);
  EXPECT_EQ(Scene::from_bytes(scene.to_bytes()).model("a"), first);
  scene.set("species.a.look.clip", "Run");
  EXPECT_NE(scene.model("a"), first);
}

TEST(Bake, ReachesC) {
  volery_scene* scene = nullptr;
  volery_model* model = nullptr;
  ASSERT_EQ(volery_scene_from_text("species.a = {}", nullptr, &scene), VOLERY_OK);
  EXPECT_EQ(volery_scene_model(scene, "b", &model), VOLERY_BAD_INPUT);
  EXPECT_EQ(volery_scene_model(scene, "a", &model), VOLERY_OK);
  EXPECT_EQ(model, nullptr);
  ASSERT_EQ(volery_scene_set(scene, "species.a.look.model", kHen.c_str()), VOLERY_OK);
  ASSERT_EQ(volery_scene_model(scene, "a", &model), VOLERY_OK);
  volery_scene_destroy(scene);
  volery_model_data data{};
  data.size = sizeof data;
  ASSERT_EQ(volery_model_get(model, &data), VOLERY_OK);
  EXPECT_STREQ(data.clips[kFly].name, "Fly");
  EXPECT_EQ(data.clips[kFly].duration, 0.25F);
  EXPECT_EQ(data.parts[1].alpha_mode, VOLERY_MASK);
  EXPECT_EQ(data.images[data.parts[1].image].width, 128U);
  EXPECT_EQ(data.vertices[0].color[0], 0.42F);
  EXPECT_EQ(data.poses[2], static_cast<float>(data.vertex_count));
  volery_model_destroy(model);
}

}  // namespace
}  // namespace volery
