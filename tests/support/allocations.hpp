// Counts what `new` hands out. Only one file of a program may include this.
#pragma once

#include <atomic>
#include <cstdlib>
#include <memory>
#include <new>

inline std::atomic<std::size_t> allocated_bytes = 0;

// These stay out of line, or GCC takes `free` after `new` for a mistake.
[[gnu::noinline]] void* operator new(std::size_t size) {
  allocated_bytes += size;
  if (void* memory = std::malloc(size > 0 ? size : 1)) return memory;
  throw std::bad_alloc();
}
// The stable sorts use this one, and a sanitizer would otherwise supply its own.
[[gnu::noinline]] void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
  allocated_bytes += size;
  return std::malloc(size > 0 ? size : 1);
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }

// An aligned array keeps the address of its whole block just before itself.
void* operator new(std::size_t size, std::align_val_t alignment) {
  std::size_t room = size + static_cast<std::size_t>(alignment);
  void* block = operator new(room + sizeof(void*));
  void* array = static_cast<void**>(block) + 1;
  std::align(static_cast<std::size_t>(alignment), size, array, room);
  static_cast<void**>(array)[-1] = block;
  return array;
}
[[gnu::noinline]] void operator delete(void* array, std::align_val_t) noexcept {
  if (array) std::free(static_cast<void**>(array)[-1]);
}
