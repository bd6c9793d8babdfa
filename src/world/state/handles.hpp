#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "scene/model.hpp"

namespace volery {

/// Numbers a world's species, goals and obstacles for good. A number is never reused.
class Handles {
 public:
  /// Above every index of a species, so that an argument can be either.
  static constexpr std::uint32_t kFirst = 1 << 16;

  using ByPath = std::map<std::string, std::uint32_t, std::less<>>;

  Handles() = default;

  /// Throws if these can't be a world's.
  Handles(ByPath by_path, std::uint64_t next);

  const ByPath& by_path() const { return by_path_; }
  std::uint64_t next() const { return next_; }

  /// Such as "obstacles.rock". Throws for a number that is no living item's handle.
  const std::string& path(std::uint32_t handle) const;

  /// Gives the path a handle, unless it has one or all are used up.
  void add(const std::string& path);
  void remove(std::string_view path);

  /// Adds and removes, so as to hold just the items of the model.
  void sync(const Model& model);

 private:
  ByPath by_path_;
  std::map<std::uint32_t, std::string> paths_;
  std::uint64_t next_ = kFirst;
};

}  // namespace volery
