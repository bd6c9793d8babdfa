#include "base/simd.hpp"

#include <array>

#include "base/text.hpp"
#include "libraries/cpu.hpp"

namespace volery {

std::vector<SimdTarget> available_targets() {
  constexpr std::array<SimdTarget, 6> kKnown{{{"avx512", HWY_AVX3},
                                              {"avx2", HWY_AVX2},
                                              {"sse4", HWY_SSE4},
                                              {"neon", HWY_NEON},
                                              {"wasm", HWY_WASM},
                                              {"scalar", HWY_SCALAR | HWY_EMU128}}};
  static const std::int64_t usable = runnable_targets();
  std::vector<SimdTarget> targets;
  for (const SimdTarget& target : kKnown)
    if (usable & target.highway_bit) targets.push_back(target);
  return targets;
}

SimdTarget find_target(std::string_view name) {
  const std::string wanted = lower(name);
  std::vector<std::string> names{"auto"};
  for (const SimdTarget& target : available_targets()) {
    if (wanted == "auto" || wanted == target.name) return target;
    names.emplace_back(target.name);
  }
  fail("this machine has no SIMD target \"{}\" (expected {})", excerpt(name), list_choices(names));
}

}  // namespace volery
