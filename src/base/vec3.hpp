// Vectors and boxes for scalar code. A 2D world uses them with z = 0.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace volery {

template <class T>
struct Vec3 {
  std::array<T, 3> at{};

  constexpr Vec3() = default;
  constexpr Vec3(T x, T y, T z) : at{x, y, z} {}
  constexpr Vec3(const std::array<T, 3>& values) : at(values) {}
  template <class U>
  constexpr explicit Vec3(const Vec3<U>& v)
      : at{static_cast<T>(v[0]), static_cast<T>(v[1]), static_cast<T>(v[2])} {}
  static constexpr Vec3 splat(T x) { return {x, x, x}; }

  constexpr T& operator[](int axis) { return at[axis]; }
  constexpr T operator[](int axis) const { return at[axis]; }
  bool operator==(const Vec3&) const = default;

  friend Vec3 operator+(Vec3 a, Vec3 b) { return {a[0] + b[0], a[1] + b[1], a[2] + b[2]}; }
  friend Vec3 operator-(Vec3 a, Vec3 b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }
  friend Vec3 operator*(Vec3 a, Vec3 b) { return {a[0] * b[0], a[1] * b[1], a[2] * b[2]}; }
  friend Vec3 operator*(Vec3 a, T s) { return a * splat(s); }
  friend Vec3 operator/(Vec3 a, T s) { return {a[0] / s, a[1] / s, a[2] / s}; }
  Vec3 operator-() const { return {-at[0], -at[1], -at[2]}; }
  Vec3& operator+=(Vec3 b) { return *this = *this + b; }
  Vec3& operator-=(Vec3 b) { return *this = *this - b; }

  friend T dot(Vec3 a, Vec3 b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
  friend Vec3 cross(Vec3 a, Vec3 b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
  }
  friend T length(Vec3 a) { return std::sqrt(dot(a, a)); }
  /// Normalizes a vector. The zero vector stays zero.
  friend Vec3 unit(Vec3 a) {
    const T size = length(a);
    return size > 0 ? a / size : Vec3{};
  }
  friend Vec3 min_each(Vec3 a, Vec3 b) {
    return {std::min(a[0], b[0]), std::min(a[1], b[1]), std::min(a[2], b[2])};
  }
  friend Vec3 max_each(Vec3 a, Vec3 b) {
    return {std::max(a[0], b[0]), std::max(a[1], b[1]), std::max(a[2], b[2])};
  }
  friend Vec3 absolute(Vec3 a) { return max_each(a, -a); }
  friend int largest_axis(Vec3 a) {
    return a[0] >= std::max(a[1], a[2]) ? 0 : a[1] >= a[2] ? 1 : 2;
  }
  friend T largest(Vec3 a) { return a[largest_axis(a)]; }
};

using Vec3f = Vec3<float>;
using Vec3d = Vec3<double>;

/// One array of floats per axis. In a 2D world the last is null.
using Axes = std::array<float*, 3>;
using ConstAxes = std::array<const float*, 3>;

/// An axis-aligned box that includes its faces. It starts empty.
template <class T>
struct Box {
  Vec3<T> low = Vec3<T>::splat(std::numeric_limits<T>::infinity());
  Vec3<T> high = Vec3<T>::splat(-std::numeric_limits<T>::infinity());

  void add(const Vec3<T>& point) { add(Box{point, point}); }
  void add(const Box& other) {
    low = min_each(low, other.low);
    high = max_each(high, other.high);
  }
  Vec3<T> size() const { return high - low; }
  Vec3<T> center() const { return (low + high) / 2; }
  Box grown(T margin) const {
    return {low - Vec3<T>::splat(margin), high + Vec3<T>::splat(margin)};
  }
  Vec3<T> clamp(const Vec3<T>& point) const { return min_each(max_each(point, low), high); }
  T distance2(const Vec3<T>& point) const {
    const Vec3<T> gap = point - clamp(point);
    return dot(gap, gap);
  }
  bool overlaps(const Box& other) const {
    for (int k = 0; k < 3; ++k)
      if (other.high[k] < low[k] || other.low[k] > high[k]) return false;
    return true;
  }
};

using Box3f = Box<float>;
using Box3d = Box<double>;

}  // namespace volery
