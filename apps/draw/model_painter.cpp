#include "draw/model_painter.hpp"

#include <glm/gtc/type_ptr.hpp>

#include "draw/boid_shaders.hpp"

namespace volery::draw {
namespace {

constexpr const char* kModelVertex = R"(
layout(location = 8) in vec4 a_clips;
layout(location = 9) in vec4 a_clip_changes;
layout(location = 12) in vec2 a_uv;
layout(location = 13) in vec4 a_color;
uniform highp sampler2D u_poses;
uniform vec4 u_color;
uniform float u_size;
out vec2 v_uv;
out vec4 v_gain;  // what the image is multiplied by
out vec3 v_haze;  // what is added to that

vec4 texel(int index) { return texelFetch(u_poses, ivec2(index & 4095, index >> 12), 0); }

void add_frame(int first, float weight, inout vec3 position, inout vec3 normal) {
  vec4 baked = texel(first + gl_VertexID);
  position += baked.xyz * weight;
  normal += (vec3(ivec3(baked.w) >> ivec3(16, 8, 0) & 255) - 127.0) * weight;
}

void add_clip(float clip, float change, float weight, inout vec3 position, inout vec3 normal) {
  if (weight <= 0.0) return;
  ivec3 entry = ivec3(texel(int(clip)).xyz);
  float along = fract(fract(clip) - change * u_back) * float(entry.y);
  add_frame(entry.x + int(along) * entry.z, weight * (1.0 - fract(along)), position, normal);
  add_frame(entry.x + min(int(along) + 1, entry.y) * entry.z, weight * fract(along), position, normal);
}

void main() {
  vec2 weight_and_lift = a_clips.zw - a_clip_changes.zw * u_back;
  vec3 own = vec3(0.0, weight_and_lift.y, 0.0), normal = vec3(0.0, 0.001, 0.0);
  add_clip(a_clips.x, a_clip_changes.x, 1.0 - weight_and_lift.x, own, normal);
  add_clip(a_clips.y, a_clip_changes.y, weight_and_lift.x, own, normal);
  vec4 rotation = rotation_now();
  vec4 tint = mix(a_last_color, a_first_color, u_back);
  vec3 point = place_of(a_at, a_travel.xyz) + turned(rotation, own * u_size * tint.a);
  vec4 surface = a_color * u_color;
  vec3 color = tint.rgb * pow(max(surface.rgb, 0.0), vec3(1.0 / 2.2));
  v_haze = hazy(vec3(0.0), point);
  v_gain = vec4(hazy(lit(color, turned(rotation, normalize(normal)), point, 0.0), point) - v_haze, surface.a);
  v_uv = a_uv;
  gl_Position = u_to_clip * vec4(point, 1.0);
})";

constexpr const char* kModelFragment = R"(
uniform sampler2D u_image;
uniform float u_cutoff, u_blends;
in vec2 v_uv;
in vec4 v_gain;
in vec3 v_haze;
out vec4 o_color;
void main() {
  vec4 image = texture(u_image, v_uv);
  float alpha = image.a * v_gain.a;
  if (alpha < u_cutoff) discard;
  o_color = vec4(image.rgb / max(image.a, 0.004) * v_gain.rgb + v_haze, mix(1.0, alpha, u_blends));
})";

constexpr int kPoseUnit = 1, kImageUnit = 2;

std::pair<std::int32_t, bool> image_key_of(const ModelMaterial& material) {
  return {material.image, material.alpha_mode != AlphaMode::kOpaque};
}

/// Alpha is premultiplied, so that filtering doesn't bleed the color of unseen pixels into edges.
ModelImage image_for_upload(const BakedModel& model, std::int32_t index, bool has_alpha) {
  if (index < 0) return {1, 1, {255, 255, 255, 255}};
  ModelImage image = model.images[index];
  for (std::size_t i = 0; i < image.pixels.size(); i += 4) {
    std::uint8_t* rgba = &image.pixels[i];
    if (!has_alpha) rgba[3] = 255;
    for (int k = 0; k < 3; ++k)
      rgba[k] = static_cast<std::uint8_t>((rgba[k] * rgba[3] + 127) / 255);
  }
  return image;
}

void use_material(const Program& program, const ModelMaterial& material, const Texture& image) {
  constexpr std::array kWraps{GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT};
  image.bind(kImageUnit);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S,
                  kWraps[static_cast<std::size_t>(material.wrap[0])]);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T,
                  kWraps[static_cast<std::size_t>(material.wrap[1])]);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, material.nearest ? GL_NEAREST : GL_LINEAR);
  // What is all but invisible must not hide what is drawn behind it later.
  const std::array cutoffs{-1e30F, material.alpha_cutoff, 0.05F};
  program.set("u_color", glm::make_vec4(material.color.data()));
  program.set("u_cutoff", cutoffs[static_cast<std::size_t>(material.alpha_mode)]);
  program.set("u_blends", material.alpha_mode == AlphaMode::kBlend ? 1.0F : 0.0F);
  if (material.double_sided) {
    glDisable(GL_CULL_FACE);
  } else {
    glEnable(GL_CULL_FACE);
  }
}

}  // namespace

ModelPainter::UploadedModel::UploadedModel(std::shared_ptr<const BakedModel> model)
    : baked(std::move(model)),
      poses({BakedModel::kPoseWidth, baked->poses.size() / 4 / BakedModel::kPoseWidth},
            baked->poses.data()) {
  vertices.fill(baked->vertices);
  std::vector<std::uint32_t> all;
  for (const ModelPart& part : baked->parts) {
    all.insert(all.end(), part.indices.begin(), part.indices.end());
    all.insert(all.end(), part.far_indices.begin(), part.far_indices.end());
    const auto key = image_key_of(part.material);
    if (images.contains(key)) continue;
    const ModelImage image = image_for_upload(*baked, key.first, key.second);
    images.try_emplace(key, glm::ivec2(image.width, image.height), image.pixels.data());
  }
  indices.fill(all);
}

void ModelPainter::upload(const FlockBatch& batch, const Buffer& bodies,
                          std::unique_ptr<Instances>& instances) {
  if (!instances || instances->model->baked != batch.look->model) {
    auto made = std::make_unique<Instances>();
    // Filling a buffer of indices binds it to this array, and so not to another batch's.
    made->array.bind();
    std::erase_if(uploaded_, [](const auto& entry) { return entry.second.expired(); });
    std::weak_ptr<const UploadedModel>& known = uploaded_[batch.look->model.get()];
    known = made->model =
        known.expired() ? std::make_shared<UploadedModel>(batch.look->model) : known.lock();
    attach_instances(made->array, bodies);
    made->array.attach(made->clips, {{4}, {4}}, true);
    made->array.attach(made->model->vertices, {{3}, {3}, {2}, {4}});
    made->model->indices.bind();
    instances = std::move(made);
  }
  instances->clips.fill(batch.clips);
}

void ModelPainter::paint(const Studio& studio, const FlockBatch& batch, const Instances& instances,
                         bool blended) {
  if (!program_) program_.emplace(instanced(kModelVertex), kModelFragment);
  const UploadedModel& model = *instances.model;
  use_interpolating(*program_, studio);
  program_->set("u_size", batch.look->size);
  program_->set_sampler("u_poses", kPoseUnit);
  program_->set_sampler("u_image", kImageUnit);
  model.poses.bind(kPoseUnit);
  instances.array.bind();
  glCullFace(GL_BACK);
  std::uintptr_t first = 0;
  for (const auto& [material, indices, far_indices] : model.baked->parts) {
    const std::uintptr_t offset =
        sizeof(std::uint32_t) * (first + (batch.is_far ? indices.size() : 0));
    first += indices.size() + far_indices.size();
    if ((material.alpha_mode == AlphaMode::kBlend) != blended) continue;
    use_material(*program_, material, model.images.at(image_key_of(material)));
    glDrawElementsInstanced(GL_TRIANGLES, (batch.is_far ? far_indices : indices).size(),
                            GL_UNSIGNED_INT,
                            reinterpret_cast<void*>(offset),  // NOLINT(performance-no-int-to-ptr)
                            batch.bodies.size());
  }
  glDisable(GL_CULL_FACE);
  glActiveTexture(GL_TEXTURE0);
}

}  // namespace volery::draw
