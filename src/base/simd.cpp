#include "base/simd.hpp"

#include <hwy/targets.h>

#include "base/text.hpp"

namespace volery {
namespace {

std::string_view name_of(std::int64_t highway_bit) {
  switch (highway_bit) {
    case HWY_AVX3: return "avx512";
    case HWY_AVX2: return "avx2";
    case HWY_SSE4: return "sse4";
    case HWY_WASM: return "wasm";
    case HWY_EMU128:
    case HWY_SCALAR: return "scalar";
    default: return "neon";  // whose bit depends on Highway's version
  }
}

}  // namespace

std::vector<SimdTarget> available_targets() {
  // The static target is always usable, because this code was itself compiled for it.
  static const std::int64_t supported = HWY_SUPPORTED_TARGETS;
  const std::int64_t usable = (supported & HWY_TARGETS) | HWY_STATIC_TARGET;
  std::vector<SimdTarget> targets;
  for (std::int64_t left = usable; left != 0; left &= left - 1)
    targets.push_back({name_of(fastest_of(left)), fastest_of(left)});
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
