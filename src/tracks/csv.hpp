// The fields of a line of CSV.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace volery {

/// Cuts a record into trimmed, unquoted fields. The separator ' ' stands for any run of blanks.
/// False if the record ends inside quotes.
bool split_record(std::string_view record, char separator, std::vector<std::string>& fields);

/// A user's text as a field that a spreadsheet shows as text, and never runs as a formula.
std::string text_field(std::string_view text);

/// Removes the apostrophe that `text_field` puts before what looks like a formula.
std::string_view unguarded(std::string_view field);

}  // namespace volery
