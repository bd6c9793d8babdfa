// RAII wrappers for OpenGL objects. They use only what OpenGL 3.3 and WebGL 2 have in common.
#pragma once

#ifdef __EMSCRIPTEN__
#include <GLES3/gl3.h>
#else
#include <epoxy/gl.h>
#endif

#include <cstddef>
#include <string>
#include <vector>

#include "draw/math.hpp"

namespace volery::draw {

/// A base class that forbids copying and moving.
struct Pinned {
  Pinned() = default;
  Pinned(const Pinned&) = delete;
  Pinned& operator=(const Pinned&) = delete;
};

class Program : Pinned {
 public:
  /// The sources have no `#version` line.
  Program(const std::string& vertex_source, const std::string& fragment_source);
  ~Program() { glDeleteProgram(id_); }

  void use() const { glUseProgram(id_); }

  // These set uniforms of the program in use.
  void set_sampler(const char* name, int unit) const;
  void set(const char* name, float value) const;
  void set(const char* name, vec2 value) const;
  void set(const char* name, vec3 value) const;
  void set(const char* name, vec4 value) const;
  void set(const char* name, const mat4& value) const;
  void set(const char* name, const std::vector<vec3>& values) const;

 private:
  GLuint id_;
};

class Buffer : Pinned {
 public:
  explicit Buffer(GLenum target = GL_ARRAY_BUFFER) : target_(target) { glGenBuffers(1, &id_); }
  ~Buffer() { glDeleteBuffers(1, &id_); }

  void bind() const { glBindBuffer(target_, id_); }

  template <class T>
  void fill(const std::vector<T>& items) const {
    bind();
    glBufferData(target_, items.size() * sizeof(T), items.data(), GL_DYNAMIC_DRAW);
  }

 private:
  GLenum target_;
  GLuint id_ = 0;
};

class Texture : Pinned {
 public:
  /// Throws `Error` if the driver doesn't support the size. Texels are RGBA, in bytes or floats.
  Texture(glm::ivec2 size, const std::uint8_t* texels);
  Texture(glm::ivec2 size, const float* texels);
  ~Texture() { glDeleteTextures(1, &id_); }

  /// Leaves that unit active, so that the texture's parameters can be set.
  void bind(int unit) const {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, id_);
  }

 private:
  Texture(glm::ivec2 size, GLint format, GLenum type, const void* texels);

  GLuint id_ = 0;
};

class VertexArray : Pinned {
 public:
  /// A vertex attribute: `count` floats, or the four bytes of a color.
  struct Field {
    int count;
    GLenum type = GL_FLOAT;
  };

  VertexArray() { glGenVertexArrays(1, &id_); }
  ~VertexArray() { glDeleteVertexArrays(1, &id_); }

  void bind() const { glBindVertexArray(id_); }

  /// Feeds the next attribute locations from a buffer of tightly packed records.
  void attach(const Buffer& buffer, const std::vector<Field>& fields, bool per_instance = false);

 private:
  GLuint id_ = 0;
  GLuint locations_ = 0;
};

/// An offscreen framebuffer.
class Canvas : Pinned {
 public:
  /// Throws `Error` if the driver doesn't support the size. `samples` is the MSAA sample count,
  /// which is clamped to the driver's maximum. 0 disables multisampling.
  Canvas(glm::ivec2 size, int samples);
  ~Canvas();

  glm::ivec2 size() const { return size_; }
  bool smooth() const { return smooth_; }
  void bind() const;

  /// Blits the image to the screen, with its lower left corner at `corner`.
  void show_at(glm::ivec2 corner) const;

  /// Reads back the image as 8-bit RGB, the top row first.
  std::string pixels() const;

 private:
  void bind_finished() const;

  glm::ivec2 size_;
  bool smooth_;
  std::array<GLuint, 2> frames_{};  ///< The render target, and the MSAA resolve target.
  std::array<GLuint, 3> stores_{};
};

}  // namespace volery::draw
