#include "base/memory.hpp"

#include <algorithm>

#include "base/text.hpp"

#ifdef __linux__
#include <sys/resource.h>
#include <sys/sysinfo.h>
#endif

namespace volery {

std::uint64_t max_memory() {
  std::uint64_t most = UINT64_MAX;
#ifdef __linux__
  if (struct sysinfo machine{}; sysinfo(&machine) == 0)
    most = (std::uint64_t{machine.totalram} + machine.totalswap) * machine.mem_unit;
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0)
    most = std::min<std::uint64_t>(most, limit.rlim_cur);
#endif
  return most;
}

void check_memory(std::string_view things, std::uint64_t least_bytes) {
  if (const std::uint64_t most = max_memory(); least_bytes > most)
    throw OutOfMemory(fmt::format("{} need at least {}, and there are {}", things,
                                  size_text(least_bytes), size_text(most)));
}

void check_memory_for(std::uint64_t boids, std::uint64_t least_bytes_each) {
  constexpr std::uint64_t kNotWorthAsking = std::uint64_t{64} << 20;
  if (boids * least_bytes_each >= kNotWorthAsking)
    check_memory(fmt::format("{} boids", boids), boids * least_bytes_each);
}

}  // namespace volery
