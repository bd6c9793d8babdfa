// Turns what a table calls its animals into numbers.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace volery {

/// Ids from here up stand for names, in the order in which the file first uses them.
inline constexpr std::uint64_t kFirstNamedId = std::uint64_t{1} << 32;

/// Numbers names in the order of their first use.
class NameList {
 public:
  std::uint32_t index_of(std::string_view name);

  /// The same, but names that differ only in their Unicode form are one, under its first spelling.
  std::uint32_t index_of_normalized(std::string_view name);

  const std::vector<std::string>& names() const { return names_; }

 private:
  std::vector<std::string> names_;
  std::map<std::string, std::uint32_t, std::less<>> indices_;
};

/// Whether a field says that the tracker gave a spot to no animal, as "NA", "-1" and "ø" do.
bool is_untracked(std::string_view text);

/// A whole number below 2³² is its own id. Any other text is a name, even "151.230" or "4E12".
/// One that a spreadsheet has rounded is a `RowError`.
std::uint64_t parse_id(std::string_view text, NameList& names);

}  // namespace volery
