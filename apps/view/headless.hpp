#pragma once

#include "draw/gl.hpp"

namespace volery::view {

/// An OpenGL 3.3 context that needs no display, current for as long as this lives.
class Headless : draw::Pinned {
 public:
  /// If no context can be created, the exception says what to install.
  Headless();
  ~Headless();

 private:
  void* display_ = nullptr;
};

}  // namespace volery::view
