#pragma once

#include <cstdint>

namespace volery {

/// What the scenes of same_bits_test.cpp come to. Any change of the arithmetic changes them.
struct GoldenHashes {
  std::uint64_t flocks, fauna;

  bool operator==(const GoldenHashes&) const = default;
};

/// These may change only while CHANGELOG.md calls this version unreleased. release_test.cpp holds
/// them to that.
inline constexpr GoldenHashes kGoldenHashes{2190597841775140931U, 1331505282128504622U};

}  // namespace volery
