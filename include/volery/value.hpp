#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "volery/export.h"

namespace volery {

/// The value of a scene key: a flag, a number, a text or a list of values.
class VOLERY_API Value {
 public:
  using List = std::vector<Value>;

  Value() : data_(List{}) {}
  Value(bool flag) : data_(flag) {}
  template <std::integral T>
  Value(T whole) : data_(static_cast<std::int64_t>(whole)) {}
  Value(double number) : data_(number) {}
  Value(const char* text) : data_(std::string(text)) {}
  Value(std::string text) : data_(std::move(text)) {}
  Value(List list) : data_(std::move(list)) {}
  Value(std::initializer_list<double> numbers) : data_(List(numbers.begin(), numbers.end())) {}

  bool is_flag() const { return std::holds_alternative<bool>(data_); }
  bool is_whole() const { return std::holds_alternative<std::int64_t>(data_); }
  bool is_number() const { return is_whole() || std::holds_alternative<double>(data_); }
  bool is_text() const { return std::holds_alternative<std::string>(data_); }
  bool is_list() const { return std::holds_alternative<List>(data_); }

  /// Each of these throws `Error` if the value is of another kind.
  bool flag() const;
  std::int64_t whole() const;
  double number() const;
  const std::string& text() const;
  const List& list() const;
  std::array<double, 3> vector() const;  ///< Takes 2 or 3 numbers. A missing z is 0.

  /// The value as TOML writes it.
  std::string to_toml() const;

  bool operator==(const Value& other) const;

 private:
  std::variant<bool, std::int64_t, double, std::string, List> data_;
};

}  // namespace volery
