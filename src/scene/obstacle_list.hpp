#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "scene/obstacle.hpp"

namespace volery {

/// A model's obstacles, sorted by name. A level has thousands, and each is large, so the list holds
/// pointers: adding or erasing one moves no other, and copies of a model share them.
class ObstacleList {
  using Pointers = std::vector<std::shared_ptr<const Obstacle>>;

 public:
  struct Iterator {
    Pointers::const_iterator at;

    const Obstacle& operator*() const { return **at; }
    void operator++() { ++at; }
    bool operator==(const Iterator&) const = default;
  };

  Iterator begin() const { return {items_.begin()}; }
  Iterator end() const { return {items_.end()}; }
  std::size_t size() const { return items_.size(); }
  bool empty() const { return items_.empty(); }
  const Obstacle& operator[](std::size_t index) const { return *items_[index]; }

  std::optional<std::size_t> index_of(std::string_view name) const {
    const auto at = lower_bound(name);
    if (at == items_.end() || (*at)->name != name) return std::nullopt;
    return at - items_.begin();
  }

  /// Adds an obstacle, or replaces the one of its name. Returns whether it is new.
  bool put(Obstacle obstacle) {
    auto item = std::make_shared<const Obstacle>(std::move(obstacle));
    if (const std::optional<std::size_t> index = index_of(item->name)) {
      items_[*index] = std::move(item);
      return false;
    }
    const auto at = lower_bound(item->name);
    items_.insert(at, std::move(item));
    return true;
  }

  /// Returns whether there was one of that name.
  bool erase(std::string_view name) {
    if (!index_of(name)) return false;
    items_.erase(lower_bound(name));
    return true;
  }

 private:
  Pointers::const_iterator lower_bound(std::string_view name) const {
    return std::lower_bound(
        items_.begin(), items_.end(), name,
        [](const auto& item, std::string_view other) { return item->name < other; });
  }

  Pointers items_;
};

}  // namespace volery
