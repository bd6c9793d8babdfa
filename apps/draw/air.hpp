// The sky, the light and the haze, which all shaders share.
#pragma once

#include <string>

#include "draw/camera.hpp"
#include "draw/gl.hpp"

namespace volery::draw {

/// Puts the shared uniforms and functions before a shader's own source.
std::string in_air(const char* source);

/// Starts using a program whose shaders are `in_air`.
void use_in_air(const Program& program, const Look& look, const Camera& camera);

/// Paints the sky and the land.
class Backdrop : Pinned {
 public:
  Backdrop();
  ~Backdrop() { glDeleteTextures(1, &noise_); }

  /// Leaves bound the texture that the shaders' `mottle` reads.
  void paint(const Look& look, const Camera& camera) const;

 private:
  Program program_;
  VertexArray nothing_;
  GLuint noise_ = 0;
};

}  // namespace volery::draw
