// The model's lists, which are sorted by name.
#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

namespace volery {

template <class List>
auto lower_bound_of(List& items, std::string_view name) {
  return std::lower_bound(
      items.begin(), items.end(), name,
      [](const auto& item, std::string_view other) { return item.name < other; });
}

template <class Item>
const Item* find_named(const std::vector<Item>& items, std::string_view name) {
  const auto at = lower_bound_of(items, name);
  return at == items.end() || at->name != name ? nullptr : &*at;
}

/// Returns whether it is new.
template <class Item>
bool put_in(std::vector<Item>& items, Item item) {
  const auto at = lower_bound_of(items, item.name);
  const bool is_new = at == items.end() || at->name != item.name;
  *(is_new ? items.emplace(at) : at) = std::move(item);
  return is_new;
}

template <class Item>
bool erase_from(std::vector<Item>& items, std::string_view name) {
  if (!find_named(items, name)) return false;
  items.erase(lower_bound_of(items, name));
  return true;
}

}  // namespace volery
