#include "view/headless.hpp"

#define EGL_NO_X11  // whose macros would take names such as None
#include <dlfcn.h>
#include <epoxy/egl.h>

#include <array>
#include <stdexcept>
#include <vector>

namespace volery::view {
namespace {

/// Checks for the EGL and OpenGL libraries, because libepoxy aborts if one is missing.
bool has_libraries() {
  const auto has = [](const char* name) { return dlopen(name, RTLD_LAZY) != nullptr; };
  return has("libEGL.so.1") && (has("libGL.so.1") || has("libOpenGL.so.0"));
}

/// Lists the EGL displays to try: one per graphics card, and then Mesa's fallback.
std::vector<EGLDisplay> headless_displays() {
  const auto has = [](const char* name) { return epoxy_has_egl_extension(EGL_NO_DISPLAY, name); };
  std::vector<EGLDisplay> displays;
  if (has("EGL_EXT_platform_device") && has("EGL_EXT_device_enumeration")) {
    std::array<EGLDeviceEXT, 16> devices{};
    EGLint count = 0;
    eglQueryDevicesEXT(devices.size(), devices.data(), &count);
    for (int i = 0; i < count; ++i)
      displays.push_back(eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, devices[i], nullptr));
  }
  if (has("EGL_MESA_platform_surfaceless"))
    displays.push_back(eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr));
  return displays;
}

bool make_current(EGLDisplay display) {
  if (!eglInitialize(display, nullptr, nullptr) || !eglBindAPI(EGL_OPENGL_API)) return false;
  constexpr std::array<EGLint, 5> kWanted{EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION,
                                          3, EGL_NONE};
  EGLContext context = eglCreateContext(display, nullptr, EGL_NO_CONTEXT, kWanted.data());
  return context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
}

}  // namespace

Headless::Headless() {
  if (has_libraries()) {
    for (EGLDisplay display : headless_displays()) {
      display_ = display;
      if (make_current(display)) return;
    }
  }
  throw std::runtime_error(
      "drawing needs OpenGL 3.3 through EGL, and this machine has none. No graphics card is "
      "needed. On Debian or Ubuntu: apt install libegl1 libgl1 libgl1-mesa-dri");
}

Headless::~Headless() {
  eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglTerminate(display_);
}

}  // namespace volery::view
