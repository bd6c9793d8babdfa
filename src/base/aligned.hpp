#pragma once

#include <cstddef>
#include <new>
#include <vector>

namespace volery {

/// Requests huge pages where the system has them, because paging limits the sort of a large flock.
void prefer_huge_pages(void* memory, std::size_t bytes);

/// An allocator that aligns arrays to a cache line, so that no aligned SIMD load spans two lines.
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
