// What `Scene.model` in src/scene.ts calls. The page draws models itself, and has no need of it.
#include "convert.hpp"
#include "volery/baked_model.hpp"

namespace volery::web::for_model {
namespace {

/// A typed array with a copy of the numbers.
template <class Number, class Items>
val copy_of(const Items& items) {
  const std::size_t count = items.size() * sizeof(items[0]) / sizeof(Number);
  return val(emscripten::typed_memory_view(count, reinterpret_cast<const Number*>(items.data())))
      .template call<val>("slice");
}

val describe_part(const ModelPart& part) {
  constexpr std::array kWraps{"repeat", "clamp", "mirror"}, kAlphaModes{"opaque", "mask", "blend"};
  const ModelMaterial& material = part.material;
  val result = val::object();
  result.set("material", material.name);
  result.set("indices", copy_of<std::uint32_t>(part.indices));
  result.set("farIndices", copy_of<std::uint32_t>(part.far_indices));
  result.set("color", array_of(material.color, [](float x) { return val(x); }));
  result.set("image", material.image < 0 ? val::null() : val(material.image));
  result.set("wrap", array_of(material.wrap, [&](TextureWrap wrap) {
               return val(kWraps[static_cast<std::size_t>(wrap)]);
             }));
  result.set("nearest", material.nearest);
  result.set("alphaMode", val(kAlphaModes[static_cast<std::size_t>(material.alpha_mode)]));
  result.set("alphaCutoff", material.alpha_cutoff);
  result.set("doubleSided", material.double_sided);
  return result;
}

val describe_texture(const val& data, std::size_t width, std::size_t height) {
  val result = val::object();
  result.set("data", data);
  result.set("width", width);
  result.set("height", height);
  return result;
}

val describe_clip(const ModelClip& clip) {
  val result = val::object();
  result.set("name", clip.name);
  result.set("duration", clip.duration);
  result.set("frames", clip.frames);
  return result;
}

val bake(const Scene& scene, const std::string& species) {
  const std::shared_ptr<const BakedModel> model = scene.model(species);
  if (!model) return val::null();
  val result = val::object();
  result.set("vertices", copy_of<float>(model->vertices));
  result.set("parts", array_of(model->parts, describe_part));
  result.set("images", array_of(model->images, [](const ModelImage& image) {
               return describe_texture(copy_of<std::uint8_t>(image.pixels), image.width,
                                       image.height);
             }));
  result.set("clips", array_of(model->clips, describe_clip));
  result.set("poses", describe_texture(copy_of<float>(model->poses), BakedModel::kPoseWidth,
                                       model->poses.size() / 4 / BakedModel::kPoseWidth));
  result.set("bounds", copy_of<float>(std::array{model->bounds}));
  return result;
}

struct Baker {};

}  // namespace

EMSCRIPTEN_BINDINGS(model) {
  emscripten::class_<Baker>("Baker").class_function("bake", kGuarded<bake>);
}

}  // namespace volery::web::for_model
