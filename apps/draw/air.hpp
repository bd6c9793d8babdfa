// The sky, lighting and distance fog, which all shaders share.
#pragma once

#include <string>

#include "draw/camera.hpp"
#include "draw/gl.hpp"

namespace volery::draw {

/// Prepends the shared uniforms and functions to a shader's source.
std::string in_air(const char* source);

/// Binds a program whose shaders were built with `in_air`, and sets the shared uniforms.
void use_in_air(const Program& program, const Look& look, const Camera& camera);

/// Paints the sky and the land.
class Backdrop : Pinned {
 public:
  Backdrop();
  ~Backdrop() { glDeleteTextures(1, &noise_); }

  /// Draws the background, and leaves the noise texture bound for the shaders' `mottle` function.
  void paint(const Look& look, const Camera& camera) const;

 private:
  Program program_;
  VertexArray nothing_;
  GLuint noise_ = 0;
};

}  // namespace volery::draw
