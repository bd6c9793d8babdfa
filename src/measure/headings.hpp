#pragma once

#include <cstdint>
#include <optional>

#include "base/vec3.hpp"

namespace volery {

/// The sum behind the polarization. It is kept in whole numbers, which add up alike in any order.
class Headings {
 public:
  void add(Vec3d velocity) {
    sum_ += Vec3<std::int64_t>(unit(velocity) * kScale);
    ++count_;
  }

  Headings& operator+=(const Headings& other) {
    sum_ += other.sum_;
    count_ += other.count_;
    return *this;
  }

  std::optional<double> polarization() const {
    if (count_ == 0) return std::nullopt;
    return length(Vec3d(sum_)) / (kScale * static_cast<double>(count_));
  }

 private:
  static constexpr double kScale = 0x1p32;

  Vec3<std::int64_t> sum_;
  std::uint64_t count_ = 0;
};

}  // namespace volery
