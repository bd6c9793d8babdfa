#include "base/memory.hpp"

#include <algorithm>

#include "base/text.hpp"

#ifdef __linux__
#include <sys/resource.h>
#include <sys/sysinfo.h>
#endif

namespace volery {

std::uint64_t max_memory() {
  std::uint64_t available = UINT64_MAX;
#ifdef __linux__
  if (struct sysinfo machine{}; sysinfo(&machine) == 0)
    available = (std::uint64_t{machine.totalram} + machine.totalswap) * machine.mem_unit;
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0)
    available = std::min<std::uint64_t>(available, limit.rlim_cur);
#endif
  return available;
}

void check_memory(std::string_view things, std::uint64_t min_bytes) {
  if (const std::uint64_t available = max_memory(); min_bytes > available)
    throw OutOfMemory(fmt::format("{} need at least {}, and there are {}", things,
                                  size_text(min_bytes), size_text(available)));
}

void check_memory_for(std::uint64_t boids, std::uint64_t min_bytes_each) {
  constexpr std::uint64_t kMinCheckedBytes = std::uint64_t{64} << 20;
  if (boids * min_bytes_each >= kMinCheckedBytes)
    check_memory(fmt::format("{} boids", boids), boids * min_bytes_each);
}

}  // namespace volery
