#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "base/vec3.hpp"
#include "volery/keys.hpp"
#include "volery/scene.hpp"

namespace volery::draw {

/// Reads the keys of the world, or of one of a scene's items or states.
struct ItemKeys {
  const Scene& scene;
  std::string table;

  Value get(const char* within) const { return scene.get(table + '.' + within); }
  bool applies(const char* within) const { return scene.applies(table + '.' + within); }
  float number(const char* within) const { return static_cast<float>(get(within).number()); }
  Vec3d vector(const char* within) const { return to_vector(get(within)); }

  std::vector<Vec3d> points(const char* within) const {
    const Value list = get(within);
    std::vector<Vec3d> result;
    for (const Value& point : list.list()) result.push_back(to_vector(point));
    return result;
  }

  /// The enum lists the key's choices in their order.
  template <class Enum>
  Enum choice(const char* within) const {
    const std::vector<std::string>& words = key(table + '.' + within).choices;
    return static_cast<Enum>(std::find(words.begin(), words.end(), get(within).text()) -
                             words.begin());
  }

 private:
  static Vec3d to_vector(const Value& value) {
    const Value::List& list = value.list();
    return {list[0].number(), list[1].number(), list.size() == 3 ? list[2].number() : 0};
  }
};

}  // namespace volery::draw
