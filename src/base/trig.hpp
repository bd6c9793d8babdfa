// The C library's sine differs between platforms in the last bit, so the engine has its own.
#pragma once

#include <cmath>
#include <numbers>

namespace volery {

struct CosSin {
  double cos, sin;
};

/// Returns the cosine and sine of an angle in degrees. Both are exact at multiples of 90.
inline CosSin cos_sin(double degrees) {
  const double quarters = std::floor(degrees / 90 + 0.5);
  const double x = (degrees - 90 * quarters) * (std::numbers::pi / 180);
  double cos = 1;
  double sin = 1;
  for (int n = 18; n > 0; n -= 2) {  // the Taylor series, from its last term
    cos = 1 - cos * x * x / (n * (n - 1));
    sin = 1 - sin * x * x / (n * (n + 1));
  }
  sin *= x;
  switch (static_cast<int>(quarters - 4 * std::floor(quarters / 4))) {
    case 0: return {cos, sin};
    case 1: return {-sin, cos};
    case 2: return {-cos, -sin};
    default: return {sin, -cos};
  }
}

/// The frequency nearest to `rate` that has a whole number of cycles in a period, if that is above
/// 0.
inline double looping_rate(double rate, double period) {
  if (period <= 0 || rate == 0) return rate;
  return std::fmax(std::floor(rate * period + 0.5), 1) / period;
}

}  // namespace volery
