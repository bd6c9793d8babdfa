#include "tracks/body_center.hpp"

#include <utility>

namespace volery {

std::optional<Vec3d> BodyCenter::mean_move(std::span<const std::optional<Vec3d>> parts,
                                           bool only_seen) const {
  Vec3d sum;
  double count = 0;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (!parts[i] || !last_[i] || (only_seen && !was_seen_[i])) continue;
    sum += *parts[i] - *last_[i];
    ++count;
  }
  return count == 0 ? std::nullopt : std::optional(sum / count);
}

std::optional<Vec3d> BodyCenter::update(std::span<const std::optional<Vec3d>> parts) {
  const bool is_first = last_.size() != parts.size();
  if (is_first) {
    last_.assign(parts.size(), std::nullopt);
    was_seen_.assign(parts.size(), false);
  }
  // The body moves as the parts do that were seen in both rows.
  const std::optional<Vec3d> seen_move = mean_move(parts, true);
  const std::optional<Vec3d> move = seen_move ? seen_move : mean_move(parts, false);

  Vec3d sum;
  std::size_t known = 0;
  bool has_returned = false;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    has_returned |= parts[i] && !was_seen_[i];
    was_seen_[i] = parts[i].has_value();
    last_[i] = parts[i] || !last_[i] || !move ? parts[i] : *last_[i] + *move;
    if (last_[i]) sum = known++ == 0 ? *last_[i] : sum + *last_[i];
  }
  const Vec3d before = std::exchange(center_, sum / static_cast<double>(known));
  if (is_first || !has_returned) return center_;
  if (!seen_move) return {};
  const double shift = length(center_ - before - *seen_move);
  return shift > length(*seen_move) + 1e-12 * length(center_) ? std::nullopt
                                                              : std::optional(center_);
}

}  // namespace volery
