#include "api/c_call.hpp"
#include "volery/baked_model.hpp"

namespace c = volery::c;

/// A baked model, with the arrays of C structs that point into it.
struct volery_model {  // NOLINT(readability-identifier-naming)
  explicit volery_model(std::shared_ptr<const volery::BakedModel> model) : baked(std::move(model)) {
    for (const auto& [material, indices, far_indices] : baked->parts) {
      const auto [red, green, blue, alpha] = material.color;
      parts.push_back({material.name.c_str(),
                       indices.data(),
                       far_indices.data(),
                       indices.size(),
                       far_indices.size(),
                       {red, green, blue, alpha},
                       material.image,
                       static_cast<uint32_t>(material.wrap[0]),
                       static_cast<uint32_t>(material.wrap[1]),
                       static_cast<uint32_t>(material.alpha_mode),
                       material.alpha_cutoff,
                       material.nearest,
                       material.double_sided});
    }
    for (const volery::ModelImage& image : baked->images)
      images.push_back({image.pixels.data(), image.width, image.height});
    for (const volery::ModelClip& clip : baked->clips)
      clips.push_back({clip.name.c_str(), clip.duration, clip.frames});
  }

  std::shared_ptr<const volery::BakedModel> baked;
  std::vector<volery_model_part> parts;
  std::vector<volery_model_image> images;
  std::vector<volery_model_clip> clips;
};

volery_status volery_scene_model(const volery_scene* scene, const char* species,
                                 volery_model** model) {
  return c::call([&] {
    c::need(model, "the place for the model") = nullptr;
    if (auto baked = c::scene_of(scene).model(c::text(species, "the species")))
      *model = new volery_model(std::move(baked));
  });
}

volery_status volery_model_get(const volery_model* model, volery_model_data* data) {
  static_assert(sizeof(volery_model_vertex) == sizeof(volery::ModelVertex));
  return c::call([&] {
    const volery::BakedModel& baked = *c::need(model, "the model").baked;
    constexpr uint32_t kWidth = volery::BakedModel::kPoseWidth;
    const auto& [low, high] = baked.bounds;
    c::give_struct(
        volery_model_data{0,
                          baked.vertices.size(),
                          model->parts.size(),
                          model->images.size(),
                          model->clips.size(),
                          reinterpret_cast<const volery_model_vertex*>(baked.vertices.data()),
                          model->parts.data(),
                          model->images.data(),
                          model->clips.data(),
                          baked.poses.data(),
                          kWidth,
                          static_cast<uint32_t>(baked.poses.size() / 4 / kWidth),
                          {low[0], low[1], low[2]},
                          {high[0], high[1], high[2]}},
        data, "volery_model_data");
  });
}

void volery_model_destroy(volery_model* model) { delete model; }
