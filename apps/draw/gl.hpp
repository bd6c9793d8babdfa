// Owners of OpenGL objects. Only what OpenGL 3.3 and WebGL 2 have in common is used.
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

/// A base for owners, which can't be copied or moved.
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

class VertexArray : Pinned {
 public:
  /// Some floats, or the four bytes of a color.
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

/// A picture to draw into, off the screen.
class Canvas : Pinned {
 public:
  /// A size that the driver can't do is an `Error`. `samples` is a wish, and 0 turns smoothing off.
  Canvas(glm::ivec2 size, int samples);
  ~Canvas();

  glm::ivec2 size() const { return size_; }
  bool smooth() const { return smooth_; }
  void bind() const;

  /// Copies the picture to the screen, with its lower left corner there.
  void show_at(glm::ivec2 corner) const;

  /// Red, green and blue bytes, the top row first.
  std::string pixels() const;

 private:
  void bind_finished() const;

  glm::ivec2 size_;
  bool smooth_;
  std::array<GLuint, 2> frames_{};  ///< To draw into, and to average the samples into.
  std::array<GLuint, 3> stores_{};
};

}  // namespace volery::draw
