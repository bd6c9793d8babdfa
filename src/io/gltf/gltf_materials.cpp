// Reads the base colors of materials. Other maps are for a host's own materials to bring.
#include <algorithm>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "base/trig.hpp"
#include "io/gltf/gltf_parts.hpp"
#include "io/image.hpp"

namespace volery {
namespace {

/// Older files have only a diffuse color, from an extension.
bool is_diffuse(const cgltf_material& material) {
  return material.has_pbr_specular_glossiness && !material.has_pbr_metallic_roughness;
}

const cgltf_texture_view& color_texture_of(const cgltf_material& material) {
  return is_diffuse(material) ? material.pbr_specular_glossiness.diffuse_texture
                              : material.pbr_metallic_roughness.base_color_texture;
}

// The numbers are OpenGL's.
TextureWrap wrap_of(int mode) {
  constexpr int kClampToEdge = 33071, kMirroredRepeat = 33648;
  return mode == kClampToEdge      ? TextureWrap::kClamp
         : mode == kMirroredRepeat ? TextureWrap::kMirror
                                   : TextureWrap::kRepeat;
}
constexpr int kNearestFilter = 9728;

}  // namespace

std::int32_t MaterialReader::add(const cgltf_image& image) {
  if (const auto known = images_.find(&image); known != images_.end()) return known->second;
  const std::string_view bytes = document_.bytes_of(image);
  const bool is_file = image.uri && !std::string_view(image.uri).starts_with("data:");
  const std::string name =
      is_file ? excerpt(image.uri) : std::to_string(&image - document_.data().images);
  const std::optional<ImageSize> size = image_size(bytes);
  if (!size) fail("its image {} is neither a sound PNG nor a sound JPEG", name);
  if (std::max(size->width, size->height) > kMaxImageSide)
    fail("its image {} has {} × {} pixels, and the most is {} a side", name, size->width,
         size->height, kMaxImageSide);
  pixels_ += std::size_t{size->width} * size->height;
  if (pixels_ > kMaxImagePixels)
    fail("its images have more than {} pixels in all", kMaxImagePixels);
  rig_.images.push_back({size->width, size->height, decode_image(bytes)});
  if (rig_.images.back().pixels.empty()) fail("its image {} is damaged or cut short", name);
  return images_[&image] = static_cast<std::int32_t>(rig_.images.size() - 1);
}

std::uint32_t MaterialReader::add(const cgltf_material* material) {
  const auto [entry, is_new] =
      materials_.emplace(material, static_cast<std::uint32_t>(rig_.materials.size()));
  if (!is_new) return entry->second;
  ModelMaterial& out = rig_.materials.emplace_back();
  if (!material) return entry->second;
  out.name = gltf_name(material->name);
  std::copy_n(is_diffuse(*material) ? material->pbr_specular_glossiness.diffuse_factor
                                    : material->pbr_metallic_roughness.base_color_factor,
              4, out.color.begin());
  out.alpha_mode = static_cast<AlphaMode>(material->alpha_mode);
  out.alpha_cutoff = material->alpha_cutoff;
  out.double_sided = material->double_sided != 0;
  const cgltf_texture* texture = color_texture_of(*material).texture;
  if (texture && texture->image) {
    out.image = add(*texture->image);
  } else if (texture) {
    rig_.warnings.push_back(
        fmt::format("material {} is drawn without its texture, which is neither a PNG nor a JPEG",
                    excerpt(out.name)));
  }
  if (texture && texture->sampler) {
    out.wrap = {wrap_of(texture->sampler->wrap_s), wrap_of(texture->sampler->wrap_t)};
    out.nearest = texture->sampler->mag_filter == kNearestFilter;
  }
  return entry->second;
}

int uv_set_of(const cgltf_material* material) {
  if (!material) return 0;
  const cgltf_texture_view& view = color_texture_of(*material);
  return view.has_transform && view.transform.has_texcoord ? view.transform.texcoord
                                                           : view.texcoord;
}

void transform_uvs(const cgltf_material* material, std::vector<float>& uvs) {
  if (!material || !color_texture_of(*material).has_transform) return;
  const cgltf_texture_transform& transform = color_texture_of(*material).transform;
  const auto [cos, sin] = cos_sin(std::fmod(transform.rotation * (180 / std::numbers::pi), 360));
  for (std::size_t i = 0; i < uvs.size(); i += 2) {
    const double u = double{uvs[i]} * transform.scale[0],
                 v = double{uvs[i + 1]} * transform.scale[1];
    const std::array turned{cos * u + sin * v, cos * v - sin * u};
    for (std::size_t k = 0; k < 2; ++k)
      uvs[i + k] = static_cast<float>(
          std::clamp(turned[k] + transform.offset[k], -kLargestValue, kLargestValue));
  }
}

}  // namespace volery
