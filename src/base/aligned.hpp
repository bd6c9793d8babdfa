#pragma once

#include <cstddef>
#include <new>
#include <vector>

namespace volery {

/// Asks for huge pages where the system has them, since a large flock's sort is bound by paging.
void prefer_huge_pages(void* memory, std::size_t bytes);

/// Starts an array on a cache line, so that no vector of a group's boids straddles two.
template <class T>
struct OnCacheLine {
  using value_type = T;
  static constexpr std::align_val_t kLine{64};

  OnCacheLine() = default;
  template <class U>
  explicit OnCacheLine(const OnCacheLine<U>& /*other*/) {}

  T* allocate(std::size_t count) {
    void* memory = ::operator new(count * sizeof(T), kLine);
    prefer_huge_pages(memory, count * sizeof(T));
    return static_cast<T*>(memory);
  }
  void deallocate(T* array, std::size_t /*count*/) { ::operator delete(array, kLine); }
  bool operator==(const OnCacheLine&) const = default;
};

template <class T>
using AlignedVector = std::vector<T, OnCacheLine<T>>;

}  // namespace volery
