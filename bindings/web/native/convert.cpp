#include "convert.hpp"

#include <cmath>
#include <limits>

#include "base/memory.hpp"
#include "base/text.hpp"

namespace volery::web {
namespace {

/// JavaScript's numbers hold every whole number up to this one.
constexpr std::int64_t kLargestSafe = (std::int64_t{1} << 53) - 1;

std::string text_of(const val& value) { return val::global("String")(value).as<std::string>(); }

bool is_list(const val& value) {
  return value.isArray() || val::global("ArrayBuffer").call<bool>("isView", value);
}

[[noreturn]] void refuse(const val& value, std::string_view name, std::string_view expected) {
  fail("{} must be {}, not {}", excerpt(name), expected, excerpt(text_of(value)));
}

template <class T>
std::vector<T> numbers_of(const val& array, std::string_view name) {
  if (!is_list(array)) refuse(array, name, "an array of numbers");
  return emscripten::convertJSArrayToNumberVector<T>(array);
}

std::uint32_t checked_whole(double number, std::string_view name) {
  constexpr std::uint32_t kMax = std::numeric_limits<std::uint32_t>::max();
  if (!(number >= 0 && number <= kMax) || number != std::floor(number))
    refuse(val(number), name, fmt::format("a whole number from 0 to {}", kMax));
  return static_cast<std::uint32_t>(number);
}

Value scalar_of(const val& value, std::string_view name) {
  if (value.isTrue() || value.isFalse()) return value.isTrue();
  if (value.isString()) return value.as<std::string>();
  if (value.isNumber()) {
    const auto number = value.as<double>();
    const bool whole = number == std::floor(number) && std::abs(number) <= kLargestSafe;
    return whole ? Value(static_cast<std::int64_t>(number)) : Value(number);
  }
  if (value.typeOf().as<std::string>() != "bigint")
    refuse(value, name, "a number, a string, a boolean or an array");
  if (val::global("BigInt").call<val>("asIntN", 64, value) != value)
    refuse(value, name, "a whole number of 64 bits");
  return std::stoll(text_of(value));
}

Value nested_value_of(const val& value, std::string_view name, int depth) {
  if (!is_list(value)) return scalar_of(value, name);
  if (depth == 0) fail("{} has too many arrays within arrays", excerpt(name));
  Value::List list;
  for (const val& entry : emscripten::vecFromJSArray<val>(value))
    list.push_back(nested_value_of(entry, name, depth - 1));
  return list;
}

}  // namespace

val current_error() {
  const auto make = [](const char* type, const std::string& message) {
    return val::global(type).new_(message);
  };
  try {
    throw;
  } catch (const Error& error) {
    const auto& [code, path, file, line] = error.details();
    val result = make("Error", error.what());
    result.set("code", to_js(error_name(code)));
    if (!path.empty()) result.set("path", path);
    if (!file.empty()) result.set("file", file);
    if (line != 0) result.set("line", line);
    return result;
  } catch (const OutOfMemory& lack) {
    return make("RangeError", lack.what());
  } catch (const std::bad_alloc&) {
    return make("RangeError", "out of memory");
  } catch (const std::exception& error) {
    return make("Error", error.what());
  }
}

double number_of(const val& number, std::string_view name) {
  if (!number.isNumber()) refuse(number, name, "a number");
  return number.as<double>();
}

std::uint32_t whole_of(const val& number, std::string_view name) {
  return checked_whole(number_of(number, name), name);
}

std::vector<std::uint32_t> wholes_of(const val& array, std::string_view name) {
  const std::string each = fmt::format("each of {}", name);
  std::vector<std::uint32_t> wholes;
  for (const double number : numbers_of<double>(array, name))
    wholes.push_back(checked_whole(number, each));
  return wholes;
}

std::vector<float> floats_of(const val& array, std::string_view name) {
  return numbers_of<float>(array, name);
}

Vector vector_of(const val& array, std::string_view name) {
  const std::vector<float> numbers = floats_of(array, name);
  if (numbers.size() != 2 && numbers.size() != 3) refuse(array, name, "[x, y] or [x, y, z]");
  return {numbers[0], numbers[1], numbers.size() == 3 ? numbers[2] : 0};
}

val object_of(const val& object, std::string_view name) {
  if (object.isNull() || is_list(object) || object.typeOf().as<std::string>() != "object")
    refuse(object, name, "an object");
  return object;
}

std::vector<val> items_of(const val& array, std::string_view name) {
  if (!array.isArray()) refuse(array, name, "an array");
  return emscripten::vecFromJSArray<val>(array);
}

// The deepest value that a key takes is a list of points.
Value value_of(const val& value, std::string_view name) { return nested_value_of(value, name, 2); }

val to_js(const Value& value) {
  if (value.is_flag()) return val(value.flag());
  if (value.is_text()) return val(value.text());
  if (value.is_list()) return array_of(value.list());
  if (value.is_whole() && (value.whole() > kLargestSafe || value.whole() < -kLargestSafe))
    return val::global("BigInt")(value.to_toml());
  return val(value.number());
}

val to_js(std::string_view text) { return val(std::string(text)); }

val to_js(const Vector& vector) {
  return array_of(vector, [](float number) { return val(number); });
}

}  // namespace volery::web
