// Text rendering, for the window and for images. Dear ImGui rasterizes the font.
#pragma once

#include <imgui.h>

#include <string>
#include <vector>

#include "draw/sketch.hpp"

namespace volery::view {

/// Adds one of the system's usual fonts or, failing that, ImGui's own.
ImFont* add_font(ImFontAtlas& atlas, float pixels);

/// A label's text with its dark background rectangle.
struct Plate {
  draw::vec2 corner, size;
  draw::vec2 words_at;
  const draw::Label* label;

  static constexpr draw::vec4 kColor{0.03F, 0.04F, 0.07F, 0.72F};

  /// Returns the text color. A dark color, meant for a light sky, becomes white on the dark
  /// background.
  draw::vec3 ink() const { return length(label->color) < 0.5F ? draw::vec3(1) : label->color; }
};

std::vector<Plate> lay_out(const std::vector<draw::Label>& labels, const ImFont& font,
                           float font_size, draw::vec2 picture);

/// Draws labels into an image in memory.
class Typesetter {
 public:
  explicit Typesetter(glm::ivec2 picture);

  void set(const std::vector<draw::Label>& labels, std::string& rgb) const;

 private:
  void set_words(const Plate& plate, std::string& rgb) const;
  void blend(std::string& rgb, glm::ivec2 pixel, draw::vec4 color) const;

  glm::ivec2 picture_;
  ImFontAtlas atlas_;
  const ImFont* font_;
  unsigned char* coverage_ = nullptr;  ///< The atlas's texels.
  glm::ivec2 atlas_size_{};
};

}  // namespace volery::view
