// Out-of-memory errors that name their cause, and checks that raise them before allocating.
#pragma once

#include <cstdint>
#include <memory>
#include <new>
#include <string>
#include <string_view>

namespace volery {

class OutOfMemory : public std::bad_alloc {
 public:
  explicit OutOfMemory(std::string_view cause)
      : message_(std::make_shared<std::string>("out of memory: " + std::string(cause))) {}
  const char* what() const noexcept override { return message_->c_str(); }

 private:
  std::shared_ptr<const std::string> message_;  ///< Shared, so that a copy needs no memory.
};

/// Runs `work`, and converts a plain `std::bad_alloc` into an `OutOfMemory` that mentions `name`.
template <class Work>
auto within_memory(std::string_view name, const Work& work) {
  try {
    return work();
  } catch (const OutOfMemory&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw OutOfMemory(std::string(name) + " is too large");
  }
}

/// Returns the bytes of RAM plus swap, or the process's address space limit if that is lower.
/// Outside Linux it returns UINT64_MAX.
std::uint64_t max_memory();

/// Throws `OutOfMemory` if `min_bytes` exceeds `max_memory()`, because Linux would overcommit and
/// later kill the process. `things` is a plural for the message, such as "9 boids".
void check_memory(std::string_view things, std::uint64_t min_bytes);
void check_memory_for(std::uint64_t boids, std::uint64_t min_bytes_each);

}  // namespace volery
