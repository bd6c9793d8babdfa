#include "volery/value.hpp"

#include <cmath>

#include "base/text.hpp"

namespace volery {
namespace {

[[noreturn]] void fail_as(const Value& value, std::string_view kind) {
  fail("{} is not {}", excerpt(value.to_toml()), kind);
}

std::string toml_string(std::string_view text) {
  std::string result = "\"";
  for (const char c : text) {
    const auto code = static_cast<unsigned char>(c);
    if (c == '"' || c == '\\') result += '\\';
    result += code < ' ' || code == 0x7f ? fmt::format("\\u{:04x}", code) : std::string(1, c);
  }
  return result + '"';
}

}  // namespace

bool Value::flag() const {
  if (!is_flag()) fail_as(*this, "true or false");
  return std::get<bool>(data_);
}

std::int64_t Value::whole() const {
  if (!is_whole()) fail_as(*this, "a whole number");
  return std::get<std::int64_t>(data_);
}

double Value::number() const {
  if (!is_number()) fail_as(*this, "a number");
  return is_whole() ? static_cast<double>(whole()) : std::get<double>(data_);
}

const std::string& Value::text() const {
  if (!is_text()) fail_as(*this, "a text");
  return std::get<std::string>(data_);
}

const Value::List& Value::list() const {
  if (!is_list()) fail_as(*this, "a list");
  return std::get<List>(data_);
}

std::array<double, 3> Value::vector() const {
  const List& axes = list();
  if (axes.size() != 2 && axes.size() != 3) fail("expected 2 or 3 numbers, not {}", axes.size());
  return {axes[0].number(), axes[1].number(), axes.size() == 3 ? axes[2].number() : 0};
}

std::string Value::to_toml() const {
  if (is_flag()) return flag() ? "true" : "false";
  if (is_whole()) return fmt::format("{}", whole());
  if (is_number()) return std::isnan(number()) ? "nan" : fmt::format("{}", number());
  if (is_text()) return toml_string(text());
  std::string entries;
  for (const Value& entry : list()) entries += (entries.empty() ? "" : ", ") + entry.to_toml();
  return "[" + entries + "]";
}

bool Value::operator==(const Value& other) const {
  // 2 and 2.0 are one number.
  if (is_number() && other.is_number() && is_whole() != other.is_whole())
    return number() == other.number();
  return data_ == other.data_;
}

}  // namespace volery
