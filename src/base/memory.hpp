// Says what memory ran out for, and finds out beforehand where that can be known.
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

/// Runs `work`, and if memory runs out in it, says that the thing of this name is too large.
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

/// The machine's memory and swap, or the process's limit if that is less. It is known only on
/// Linux.
std::uint64_t max_memory();

/// Refuses things, such as "9 boids", that can't possibly fit. Linux would grant the memory, and
/// then kill the process.
void check_memory(std::string_view things, std::uint64_t least_bytes);
void check_memory_for(std::uint64_t boids, std::uint64_t least_bytes_each);

}  // namespace volery
