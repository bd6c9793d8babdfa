#include "volery/buffers.hpp"

#include "world/pose/convention.hpp"

namespace volery {

Vector Convention::to_host(Vector vector, int dimensions) const {
  return in_host(*this, dimensions, vector).at;
}

Vector Convention::to_scene(Vector vector, int dimensions) const {
  return in_scene(*this, dimensions, vector).at;
}

}  // namespace volery
