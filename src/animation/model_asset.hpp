#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>

#include "animation/clip_motion.hpp"

namespace volery {

/// A model that has been read, which scenes and their copies share on any thread. It remembers what
/// has been worked out from its clips, since each edit of a species asks again.
class ModelAsset {
 public:
  ModelAsset(std::string source, Rig rig) : source_(std::move(source)), rig_(std::move(rig)) {}

  /// The bytes of a glTF or GLB that needs no other file.
  const std::string& source() const { return source_; }
  const Rig& rig() const { return rig_; }

  // The clips must keep to the limits. An error doesn't name the file.
  ClipMotion motion(Forward forward, std::uint32_t clip) const;
  std::shared_ptr<const BakedModel> baked(Forward forward,
                                          const std::set<std::uint32_t>& clips) const;

 private:
  std::string source_;
  Rig rig_;
  mutable std::mutex mutex_;
  mutable std::map<std::pair<Forward, std::uint32_t>, ClipMotion> motions_;
  mutable std::map<std::pair<Forward, std::set<std::uint32_t>>, std::shared_ptr<const BakedModel>>
      bakes_;
};

}  // namespace volery
