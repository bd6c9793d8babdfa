#include "tracks/animal_ids.hpp"

#include <cmath>

#include "io/table_numbers.hpp"
#include "tracks/row_error.hpp"
#include "tracks/words.hpp"

namespace volery {

std::uint32_t NameList::index_of(std::string_view name) {
  if (const auto known = indices_.find(name); known != indices_.end()) return known->second;
  names_.emplace_back(name);
  return indices_[names_.back()] = static_cast<std::uint32_t>(names_.size() - 1);
}

std::uint32_t NameList::index_of_normalized(std::string_view name) {
  if (const auto known = indices_.find(name); known != indices_.end()) return known->second;
  const auto [entry, is_new] =
      indices_.emplace(normalized(name), static_cast<std::uint32_t>(names_.size()));
  if (is_new) names_.emplace_back(name);
  return indices_.emplace(name, entry->second).first->second;
}

bool is_untracked(std::string_view text) {
  if (!text.empty() && text[0] >= '0' && text[0] <= '9') return false;
  const std::optional<double> value = TableNumbers().read<double>(text, 0);
  // The second ø is the first, after a spreadsheet has read it as Windows-1252.
  return value ? std::isnan(*value) || *value == -1 : text == "\xc3\x83\xc2\xb8";
}

std::uint64_t parse_id(std::string_view text, NameList& names) {
  const std::optional<double> value = TableNumbers().read<double>(text, 0);
  if (!value) return kFirstNamedId + names.index_of_normalized(text);
  // Programs write an exponent with its sign, and tags have codes such as 4E1.
  const std::size_t exponent = text.find_first_of("eE");
  const bool has_exponent = exponent != std::string_view::npos;
  const bool is_code = has_exponent && text.find_first_of("+-", exponent) == std::string_view::npos;
  // A spreadsheet keeps six digits of a long number, so several animals may now share it.
  if (has_exponent && !is_code && *value >= 1e11 && exponent > 4 && exponent <= 7)
    refuse_row("the id {} has lost digits, as in a spreadsheet (save that column as text)", text);
  // In "1,000" the comma may mark thousands, so it is not surely 1.
  const bool is_number = !is_code && !text.ends_with(",000") && *value >= 0 &&
                         *value < kFirstNamedId && *value == std::floor(*value);
  return is_number ? static_cast<std::uint64_t>(*value) : kFirstNamedId + names.index_of(text);
}

}  // namespace volery
