#pragma once

#include <gmock/gmock.h>

#include <ostream>
#include <string>

#include "api/scene_access.hpp"
#include "support/errors.hpp"

namespace volery {

inline void PrintTo(const Value& value, std::ostream* out) { *out << value.to_toml(); }

inline Model model_of(const std::string& toml) {
  return SceneAccess::model(Scene::from_text(toml));
}

/// The one species of a scene that has only these keys.
inline Species bird_with(const std::string& keys) {
  return model_of("[species.bird]\n" + keys).species.front();
}

inline std::string refusal_of(const std::string& toml) {
  return error_of([&] { model_of(toml); });
}

template <class... Parts>
auto says(const Parts&... parts) {
  return testing::AllOf(testing::HasSubstr(parts)...);
}

}  // namespace volery
