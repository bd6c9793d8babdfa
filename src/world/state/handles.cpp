#include "world/state/handles.hpp"

#include <algorithm>
#include <vector>

#include "base/errors.hpp"

namespace volery {
namespace {

/// One more than a handle must fit 32 bits, and hosts may keep it in a signed number.
constexpr std::uint64_t kHandlesEnd = INT32_MAX;

}  // namespace

Handles::Handles(ByPath by_path, std::uint64_t next) : by_path_(std::move(by_path)), next_(next) {
  bool sound = next >= kFirst && next <= kHandlesEnd;
  for (const auto& [path, handle] : by_path_)
    sound = sound && handle >= kFirst && handle < next && paths_.emplace(handle, path).second;
  if (!sound) fail("the handles are impossible");
}

const std::string& Handles::path(std::uint32_t handle) const {
  if (const auto found = paths_.find(handle); found != paths_.end()) return found->second;
  if (handle >= kFirst && handle < next_)
    fail_with({ErrorCode::kNotFound}, "what had the handle {} has been erased", handle);
  fail_with({ErrorCode::kNotFound}, "{} is not a handle of this world", handle);
}

void Handles::add(const std::string& path) {
  const auto handle = static_cast<std::uint32_t>(next_);
  if (next_ == kHandlesEnd || !by_path_.emplace(path, handle).second) return;
  paths_.emplace(handle, path);
  ++next_;
}

void Handles::remove(std::string_view path) {
  const auto found = by_path_.find(path);
  if (found == by_path_.end()) return;
  paths_.erase(found->second);
  by_path_.erase(found);
}

void Handles::sync(const Model& model) {
  std::vector<std::string> paths;
  paths.reserve(model.species.size() + model.goals.size() + model.obstacles.size());
  for (const Species& species : model.species) paths.push_back("species." + species.name);
  for (const Goal& goal : model.goals) paths.push_back(goal.name);
  for (const Obstacle& obstacle : model.obstacles) paths.push_back(obstacle.name);
  for (const std::string& path : paths) add(path);
  std::sort(paths.begin(), paths.end());
  for (const auto& [path, handle] : ByPath(by_path_))
    if (!std::binary_search(paths.begin(), paths.end(), path)) remove(path);
}

}  // namespace volery
