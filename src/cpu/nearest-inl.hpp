// The search for the k nearest boids that each lane sees.
#if defined(VOLERY_NEAREST_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_NEAREST_INL
#undef VOLERY_NEAREST_INL
#else
#define VOLERY_NEAREST_INL
#endif

#include "cpu/pairs-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

template <int D>
struct NearestQuery {
  const Packet<D>& packet;
  const SpeciesSet& among;
  int k;
  const FieldOfView<D>& view;

  /// Receives candidates, with a view that limits each lane to its k nearest.
  FunctionRef<void(const Candidates<D>&, const FieldOfView<D>&)> reader;
};

/// Passes each lane's k nearest to the query's reader, and returns the squared distance to the
/// k-th. `reach2` is a guess at that distance, which affects the cost but never the result.
template <int D>
Floats find_nearest(const NearestQuery<D>& query, Floats reach2);

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
