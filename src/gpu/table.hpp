#pragma once

#include <vector>

#include "gpu/queue.hpp"

namespace volery::gpu {

/// Numbers that shaders look up, and that seldom change.
class Table {
 public:
  /// It sends nothing if the device has these values already.
  void upload(Queue& queue, std::vector<float> values) {
    if (values.empty() || values == uploaded_) return;
    queue.reserve(buffer_, values.size());
    queue.upload(buffer_, 0, values.size(), values.data());
    uploaded_ = std::move(values);
  }

  const float* address(std::size_t offset) const { return buffer_.address<float>(offset); }

 private:
  Buffer buffer_;
  std::vector<float> uploaded_;
};

}  // namespace volery::gpu
