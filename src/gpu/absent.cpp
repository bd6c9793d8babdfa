// What a build without the GPU has in place of the rest of this folder.
#include "gpu/flocks.hpp"

namespace volery::gpu {

const DeviceList& list_devices() {
  static const DeviceList none{{},
                               {"this build of Volery has no GPU support (see VOLERY_WITH_GPU)"}};
  return none;
}

bool is_forked_child() { return false; }

std::shared_ptr<Flocks> Flocks::open(std::size_t /*device*/, const Runner& /*runner*/) {
  throw Fault("is left out of this build");
}

}  // namespace volery::gpu
