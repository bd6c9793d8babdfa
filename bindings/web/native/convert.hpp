// Carries values and errors between C++ and JavaScript.
#pragma once

#include <emscripten/bind.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "volery/world.hpp"

namespace volery::web {

using emscripten::val;

/// The exception that is being handled, as a JavaScript `Error`.
val current_error();

template <auto function>
struct Guard;

template <class Result, class... Arguments, Result (*function)(Arguments...)>
struct Guard<function> {
  static val call(Arguments... arguments) {
    try {
      if constexpr (std::is_void_v<Result>) {
        function(arguments...);
        return val::undefined();
      } else {
        return val(function(arguments...));
      }
    } catch (...) {
      return current_error();
    }
  }
};

/// `function`, returning its exception for src/engine.ts to throw. An exception that left
/// WebAssembly would lose its message, and leak the stack.
template <auto function>
// NOLINTNEXTLINE(bugprone-dynamic-static-initializers): it is a constant
inline constexpr auto kGuarded = &Guard<function>::call;

// Each of these refuses a wrong type with an `Error` that calls the argument `name`.
double number_of(const val& number, std::string_view name);
std::uint32_t whole_of(const val& number, std::string_view name);
std::vector<std::uint32_t> wholes_of(const val& array, std::string_view name);
std::vector<float> floats_of(const val& array, std::string_view name);
Vector vector_of(const val& array, std::string_view name);
val object_of(const val& object, std::string_view name);
std::vector<val> items_of(const val& array, std::string_view name);
Value value_of(const val& value, std::string_view name);

val to_js(const Value& value);
val to_js(std::string_view text);
inline val to_js(const std::string& text) { return val(text); }
inline val to_js(double number) { return val(number); }
inline val to_js(std::uint32_t whole) { return val(whole); }
val to_js(const Vector& vector);

template <class T>
val to_js(const std::optional<T>& value) {
  return value ? val(*value) : val::null();
}

template <class Items, class Convert>
val array_of(const Items& items, const Convert& convert) {
  val array = val::array();
  for (const auto& item : items) array.call<void>("push", convert(item));
  return array;
}

template <class Items>
val array_of(const Items& items) {
  return array_of(items, [](const auto& item) { return to_js(item); });
}

}  // namespace volery::web
