// Chooses among the compiled copies of a kernel. Each world has its own choice, so Highway's
// process-wide dispatch table isn't used.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace volery {

/// The widest vector of any target, in floats. Arrays are padded by this much.
inline constexpr std::uint32_t kMostLanes = 16;

struct SimdTarget {
  std::string_view name;
  std::int64_t highway_bit;
};

/// The targets that were compiled and that this machine runs, the fastest first.
std::vector<SimdTarget> available_targets();

/// The target of that name, or the fastest for "auto".
SimdTarget find_target(std::string_view name);

}  // namespace volery

/// The address of `function` as compiled for `target`, in a file that uses `foreach_target.h`.
#define VOLERY_PICK(target, function)                        \
  [bit = (target).highway_bit] {                             \
    decltype(&HWY_STATIC_DISPATCH(function)) copy = nullptr; \
    if (bit == HWY_AVX3) copy = HWY_CHOOSE_AVX3(function);   \
    if (bit == HWY_AVX2) copy = HWY_CHOOSE_AVX2(function);   \
    if (bit == HWY_SSE4) copy = HWY_CHOOSE_SSE4(function);   \
    if (bit == HWY_NEON) copy = HWY_CHOOSE_NEON(function);   \
    if (bit == HWY_WASM) copy = HWY_CHOOSE_WASM(function);   \
    return copy ? copy : HWY_CHOOSE_FALLBACK(function);      \
  }()
