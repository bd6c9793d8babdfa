// The clock.
#pragma once

#include <chrono>
#include <cstddef>

namespace bench {

/// Runs `work`, and returns its nanoseconds for each of `items`.
template <class Work>
double nanoseconds_each(std::size_t items, const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  const std::chrono::duration<double, std::nano> spent = std::chrono::steady_clock::now() - start;
  return spent.count() / static_cast<double>(items);
}

}  // namespace bench
