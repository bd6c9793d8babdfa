#pragma once

#include <cstdint>

namespace volery {

/// What the scenes of same_bits_test.cpp come to. Any change of the arithmetic changes them.
struct GoldenHashes {
  std::uint64_t flocks, fauna;
  std::uint64_t frames = 0;  ///< Of the level of detail, with steps ahead of time. 0.1.0 has none.

  bool operator==(const GoldenHashes&) const = default;
};

/// These may change only while CHANGELOG.md calls this version unreleased. release_test.cpp holds
/// them to that.
inline constexpr GoldenHashes kGoldenHashes{2190597841775140931U, 13268765391801296475U,
                                            14224029250611760494U};

}  // namespace volery
