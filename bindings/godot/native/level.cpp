#include "level.hpp"

#include <unordered_set>

#include "base/text.hpp"
#include "base/vec3.hpp"
#include "changes.hpp"

namespace volery::godot {

Variant start_bake(Host& host, Arguments given) { return host.baker.start(copy_changes(given[0])); }

Variant is_baked(Host& host, Arguments given) {
  return host.baker.is_done(given[0].whole(), given[1].flag());
}

Variant release_bake(Host& host, Arguments given) {
  host.baker.release(given[0].whole());
  return true;
}

Variant corners_around(Host& /*host*/, Arguments given) {
  Box3f box;
  for (const Vector& point : given[0].packed<const Vector>(kPoints3)) box.add(Vec3f(point));
  return Variant::array({Variant(box.low.at, 3), Variant(box.high.at, 3)});
}

Variant differing_cells(Host& /*host*/, Arguments given) {
  if (given[2].whole() < 1) fail("a cell must have at least one byte");
  const auto size = static_cast<std::size_t>(given[2].whole());
  const auto bytes_of = [&](std::size_t argument) {
    const std::span<const char> bytes = given[argument].packed<const char>(kBytes);
    return std::string_view(bytes.data(), bytes.size() / size * size);
  };
  // An edit leaves most cells in their order, so the runs at both ends needn't be hashed.
  std::string_view before = bytes_of(0), after = bytes_of(1);
  while (!before.empty() && after.starts_with(before.substr(0, size)))
    for (std::string_view* cells : {&before, &after}) cells->remove_prefix(size);
  while (!before.empty() && after.ends_with(before.substr(before.size() - size)))
    for (std::string_view* cells : {&before, &after}) cells->remove_suffix(size);
  std::unordered_set<std::string_view> unmatched;
  for (const std::string_view cells : {before, after})
    for (std::size_t at = 0; at < cells.size(); at += size)
      if (unmatched.erase(cells.substr(at, size)) == 0) unmatched.insert(cells.substr(at, size));
  std::string differing;
  for (const std::string_view cells : {before, after})
    for (std::size_t at = 0; at < cells.size(); at += size)
      if (unmatched.contains(cells.substr(at, size))) differing += cells.substr(at, size);
  return pack(kBytes, differing);
}

}  // namespace volery::godot
