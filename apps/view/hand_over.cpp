// `show` and `render` in the `volery` program, which execs `volery-view` with the same arguments.
#include <filesystem>
#include <stdexcept>

#include "cli/requests.hpp"

#ifdef VOLERY_WITH_VIEWER
#include <fcntl.h>
#include <unistd.h>

#include <system_error>

#include "view/process.hpp"
#endif

namespace volery::view {
namespace {

#ifdef VOLERY_WITH_VIEWER

/// Locates `volery-view` beside this program or, if this program's folder is unknown, on the PATH.
std::string companion(const char* own_name) {
  std::error_code unknown;
  std::filesystem::path self = std::filesystem::read_symlink("/proc/self/exe", unknown);
  if (unknown) self = own_name;
  return self.replace_filename("volery-view");
}

[[noreturn]] void hand_over(const Request& request) {
  const std::string program = companion(request.command_line[0]);
  try {
    // Try it as a child first, because after exec this program can't explain a missing library.
    if (!Process({program, "--version"}, open("/dev/null", O_WRONLY | O_CLOEXEC)).finish())
      throw std::runtime_error(program +
                               " lacks a library. On Debian or Ubuntu: apt install libglfw3 "
                               "libepoxy0 libstb0");
    execvp(program.c_str(), request.command_line);
    throw std::system_error(errno, std::generic_category(), "can't start " + program);
  } catch (const std::system_error& error) {
    throw std::runtime_error(std::string(error.what()) +
                             ". It does the drawing, and belongs in the same folder as volery");
  }
}

#else

[[noreturn]] void hand_over(const Request& /*request*/) {
  throw std::runtime_error(
      "this build can't draw. Install GLFW, Dear ImGui and libepoxy, and build again with "
      "-DVOLERY_WITH_VIEWER=ON. On Debian or Ubuntu: apt install libglfw3-dev libimgui-dev "
      "libepoxy-dev");
}

#endif

}  // namespace

void show(const ViewRequest& request) { hand_over(request); }
void render(const RenderRequest& request) { hand_over(request); }

}  // namespace volery::view
