#pragma once

#include <bitset>

#include "base/limits.hpp"

namespace volery {

/// A bit for each species and each state, by `Role::index`.
using SpeciesSet = std::bitset<kMaxSpecies>;

}  // namespace volery
