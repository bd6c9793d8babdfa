#include "tracks/column_choices.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <vector>

#include "base/text.hpp"
#include "io/table_numbers.hpp"
#include "tracks/units.hpp"

namespace volery {

ColumnChoices::ColumnChoices(std::string_view text) {
  std::string cutoff_text;
  std::vector<std::string> keys(kColumnNames.begin(), kColumnNames.end());
  std::vector<std::string*> values;
  for (std::string& field : fields) values.push_back(&field);
  keys.insert(keys.end(), {"unit", "format", "wide", "part", "cutoff"});
  values.insert(values.end(), {&unit, &format, &wide, &part, &cutoff_text});

  std::string* last = nullptr;
  for (const std::string_view pair : split(text, ',')) {
    const std::size_t equals = pair.find('=');
    // A format may have commas of its own.
    if (last == &format && equals == std::string_view::npos && !pair.empty()) {
      format += fmt::format(",{}", pair);
      continue;
    }
    if (trim(pair).empty()) continue;
    std::string key = lower(trim(pair.substr(0, equals)));
    if (key == "step") key = "frame";
    const auto known = std::find(keys.begin(), keys.end(), key);
    if (known == keys.end())
      fail("--columns has no key \"{}\"{}", excerpt(key), suggest(key, keys));
    last = values[known - keys.begin()];
    *last = equals == std::string_view::npos ? "" : trim(pair.substr(equals + 1));
    if (last->empty()) fail("--columns needs a value for {0}, as in {0}=NAME", key);
  }

  part = ColumnName(part).words;
  unit = lower(unit);
  if (!unit.empty() && !seconds_in(unit))
    fail("--columns unit must be one such as s, ms or min, not \"{}\"", excerpt(unit));
  if (!format.empty() && (!unit.empty() || format.find('%') == std::string::npos))
    fail("--columns format must be one such as %d/%m/%Y %H:%M:%S, and goes without a unit");
  if (!wide.empty() && wide != "animals" && wide != "parts")
    fail("--columns wide must be animals or parts, not \"{}\"", excerpt(wide));
  if (cutoff_text.empty()) return;
  cutoff = TableNumbers().read<double>(cutoff_text, 0);
  if (!cutoff || !std::isfinite(*cutoff) || *cutoff < 0)
    fail("--columns cutoff must be a number of 0 or more, not \"{}\"", excerpt(cutoff_text));
}

FieldIndex ColumnChoices::number(TableColumn column) const {
  const std::string& choice = fields[column];
  std::size_t number = 0;
  const auto [end, error] = std::from_chars(choice.data(), choice.data() + choice.size(), number);
  if (error != std::errc() || end != choice.data() + choice.size() || number == 0) return {};
  return number - 1;
}

}  // namespace volery
