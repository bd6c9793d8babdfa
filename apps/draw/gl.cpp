#include "draw/gl.hpp"

#include <algorithm>
#include <stdexcept>

#include "base/text.hpp"

namespace volery::draw {
namespace {

#ifdef __EMSCRIPTEN__
constexpr const char* kPreamble = "#version 300 es\nprecision highp float;\n";
#else
constexpr const char* kPreamble = "#version 330 core\n";
#endif

void add_shader(GLuint program, GLenum kind, const std::string& source) {
  const GLuint shader = glCreateShader(kind);
  const std::array parts{kPreamble, source.c_str()};
  glShaderSource(shader, parts.size(), parts.data(), nullptr);
  glCompileShader(shader);
  GLint compiled = 0;
  glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  std::array<char, 2048> log{};
  glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
  glAttachShader(program, shader);
  glDeleteShader(shader);
  if (!compiled)
    throw std::runtime_error(fmt::format("the OpenGL driver refused a shader: {}", log.data()));
}

GLint limit(GLenum name) {
  GLint value = 0;
  glGetIntegerv(name, &value);
  return value;
}

}  // namespace

Program::Program(const std::string& vertex_source, const std::string& fragment_source)
    : id_(glCreateProgram()) {
  add_shader(id_, GL_VERTEX_SHADER, vertex_source);
  add_shader(id_, GL_FRAGMENT_SHADER, fragment_source);
  glLinkProgram(id_);
  GLint linked = 0;
  glGetProgramiv(id_, GL_LINK_STATUS, &linked);
  if (linked) return;
  std::array<char, 2048> log{};
  glGetProgramInfoLog(id_, log.size(), nullptr, log.data());
  throw std::runtime_error(fmt::format("the OpenGL driver refused a program: {}", log.data()));
}

void Program::set_sampler(const char* name, int unit) const {
  glUniform1i(glGetUniformLocation(id_, name), unit);
}
void Program::set(const char* name, float value) const {
  glUniform1f(glGetUniformLocation(id_, name), value);
}
void Program::set(const char* name, vec2 value) const {
  glUniform2fv(glGetUniformLocation(id_, name), 1, &value.x);
}
void Program::set(const char* name, vec3 value) const {
  glUniform3fv(glGetUniformLocation(id_, name), 1, &value.x);
}
void Program::set(const char* name, vec4 value) const {
  glUniform4fv(glGetUniformLocation(id_, name), 1, &value.x);
}
void Program::set(const char* name, const mat4& value) const {
  glUniformMatrix4fv(glGetUniformLocation(id_, name), 1, GL_FALSE, &value[0].x);
}
void Program::set(const char* name, const std::vector<vec3>& values) const {
  glUniform3fv(glGetUniformLocation(id_, name), values.size(), &values.front().x);
}

Texture::Texture(glm::ivec2 size, GLint format, GLenum type, const void* texels) {
  if (const int most = limit(GL_MAX_TEXTURE_SIZE); std::max(size.x, size.y) > most)
    fail("a texture of {}x{} is too large: this OpenGL driver takes at most {} pixels a side",
         size.x, size.y, most);
  glGenTextures(1, &id_);
  bind(1);  // The first unit keeps the backdrop's noise.
  glTexImage2D(GL_TEXTURE_2D, 0, format, size.x, size.y, 0, GL_RGBA, type, texels);
}

Texture::Texture(glm::ivec2 size, const std::uint8_t* texels)
    : Texture(size, GL_RGBA8, GL_UNSIGNED_BYTE, texels) {
  glGenerateMipmap(GL_TEXTURE_2D);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
  glActiveTexture(GL_TEXTURE0);
}

Texture::Texture(glm::ivec2 size, const float* texels)
    : Texture(size, GL_RGBA32F, GL_FLOAT, texels) {
  for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
    glTexParameteri(GL_TEXTURE_2D, filter, GL_NEAREST);
  glActiveTexture(GL_TEXTURE0);
}

void VertexArray::attach(const Buffer& buffer, const std::vector<Field>& fields,
                         bool per_instance) {
  const auto bytes = [](Field field) { return field.count * (field.type == GL_FLOAT ? 4 : 1); };
  int stride = 0;
  for (const Field field : fields) stride += bytes(field);
  bind();
  buffer.bind();
  std::uintptr_t offset = 0;
  for (const Field field : fields) {
    glEnableVertexAttribArray(locations_);
    glVertexAttribPointer(locations_, field.count, field.type, field.type != GL_FLOAT, stride,
                          reinterpret_cast<void*>(offset));  // NOLINT(performance-no-int-to-ptr)
    glVertexAttribDivisor(locations_++, per_instance);
    offset += bytes(field);
  }
}

Canvas::Canvas(glm::ivec2 size, int samples) : size_(size), smooth_(samples > 0) {
  const int most = limit(GL_MAX_RENDERBUFFER_SIZE);
  if (std::max(size.x, size.y) > most)
    fail("a picture of {}x{} is too large: this OpenGL driver draws at most {} pixels a side",
         size.x, size.y, most);
  samples = std::min(samples, limit(GL_MAX_SAMPLES));
  glGenFramebuffers(frames_.size(), frames_.data());
  glGenRenderbuffers(stores_.size(), stores_.data());
  const auto add = [&](GLuint frame, GLuint store, GLenum place, GLenum format, int count) {
    glBindFramebuffer(GL_FRAMEBUFFER, frame);
    glBindRenderbuffer(GL_RENDERBUFFER, store);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, count, format, size.x, size.y);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, place, GL_RENDERBUFFER, store);
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
      throw std::runtime_error(
          fmt::format("the OpenGL driver has no room for a picture of {}x{}", size.x, size.y));
  };
  add(frames_[0], stores_[0], GL_COLOR_ATTACHMENT0, GL_RGBA8, samples);
  add(frames_[0], stores_[1], GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, samples);
  if (smooth_) add(frames_[1], stores_[2], GL_COLOR_ATTACHMENT0, GL_RGBA8, 0);
}

Canvas::~Canvas() {
  glDeleteFramebuffers(frames_.size(), frames_.data());
  glDeleteRenderbuffers(stores_.size(), stores_.data());
}

void Canvas::bind() const {
  glBindFramebuffer(GL_FRAMEBUFFER, frames_[0]);
  glViewport(0, 0, size_.x, size_.y);
}

void Canvas::bind_finished() const {
  glBindFramebuffer(GL_READ_FRAMEBUFFER, frames_[0]);
  if (!smooth_) return;
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, frames_[1]);
  glBlitFramebuffer(0, 0, size_.x, size_.y, 0, 0, size_.x, size_.y, GL_COLOR_BUFFER_BIT,
                    GL_NEAREST);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, frames_[1]);
}

void Canvas::show_at(glm::ivec2 corner) const {
  bind_finished();
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
  glBlitFramebuffer(0, 0, size_.x, size_.y, corner.x, corner.y, corner.x + size_.x,
                    corner.y + size_.y, GL_COLOR_BUFFER_BIT, GL_NEAREST);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

std::string Canvas::pixels() const {
  bind_finished();
  const auto width = static_cast<std::size_t>(size_.x);
  std::vector<Bytes> read(width * size_.y);
  glReadPixels(0, 0, size_.x, size_.y, GL_RGBA, GL_UNSIGNED_BYTE, read.data());
  std::string rgb(read.size() * 3, 0);
  char* out = rgb.data();
  for (std::size_t row = size_.y; row-- > 0;)
    for (std::size_t column = 0; column < width; ++column)
      for (int k = 0; k < 3; ++k) *out++ = static_cast<char>(read[row * width + column][k]);
  return rgb;
}

}  // namespace volery::draw
