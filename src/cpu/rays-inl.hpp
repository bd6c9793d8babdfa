// Ray vision, in two passes. The first finds the farthest hit that each ray reports. After that, a
// body is visible if some ray enters it no later than that hit, which needs no other body.
#if defined(VOLERY_RAYS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_RAYS_INL
#undef VOLERY_RAYS_INL
#else
#define VOLERY_RAYS_INL
#endif

#include "base/limits.hpp"
#include "cpu/packet-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

template <int D>
struct Body {
  Vectors<D> offset;
  Floats distance2;
  Words id;
  float radius;
};

template <int D>
class Rays {
 public:
  /// How many hits `trace` can hold at once. More rays take several passes.
  static constexpr std::size_t kHitCapacity = 128;

  using BodyReader = FunctionRef<void(const Body<D>&, const Mask& seen)>;

  std::size_t count() const { return packet_->species.vision.rays; }

  /// Finds each ray's last hit, and must be called first. `each_body` must enumerate all bodies
  /// within the radius and the cone.
  HWY_NOINLINE void trace(const Packet<D>& packet, FunctionRef<void(BodyReader)> each_body) {
    aim(packet);
    const auto hits = static_cast<std::size_t>(packet_->species.vision.hits);
    for (std::size_t first = 0; first < count(); first += kHitCapacity / hits) {
      const std::size_t end = std::min(first + kHitCapacity / hits, count());
      std::array<Hit, kHitCapacity> sorted;
      for (std::size_t ray = first; ray < end; ++ray)
        std::fill_n(&sorted[(ray - first) * hits], hits, Hit{free_length(ray), broadcast_word(0)});
      each_body([&](const Body<D>& body, const Mask& seen) HWY_ATTR {
        const Vectors<D> local = to_frame(body.offset);
        for (std::size_t ray = first; ray < end; ++ray) {
          const Floats depth = select(seen, entry(ray, local, body), broadcast(kMiss));
          if (any(depth < broadcast(kMiss)))
            insert({depth, body.id}, &sorted[(ray - first) * hits], hits);
        }
      });
      for (std::size_t ray = first; ray < end; ++ray)
        last_[ray] = sorted[(ray - first) * hits + hits - 1];
    }
  }

  HWY_NOINLINE Mask hit(const Body<D>& body) const {
    const Vectors<D> local = to_frame(body.offset);
    Mask found = first_lanes(0);
    for (std::size_t ray = 0; ray < count(); ++ray)
      found = Or(found, Not(last_[ray].before({entry(ray, local, body), body.id})));
    return found;
  }

  /// Returns the vector from each boid to the end of one of its rays.
  VOLERY_INLINE Vectors<D> reach(std::size_t ray) const {
    return in_world(ray) *
           Max(Min(last_[ray].depth, broadcast(packet_->species.vision.radius)), zero());
  }

 private:
  static constexpr float kMiss = 1e30F;

  /// Sets the frame that the rays are given in.
  VOLERY_INLINE void aim(const Packet<D>& packet) {
    packet_ = &packet;
    resting_ = packet.resting();
    const Vectors<D> ahead = select(resting_, broadcast<D>(Vec3f{1, 0, 0}), packet.heading);
    frame_[0] = ahead;
    if constexpr (D == 2) {
      frame_[1] = {Neg(ahead[1]), ahead[0]};
    } else {
      Vectors<D> side = unit(Vectors<D>{ahead[2], zero(), Neg(ahead[0])});
      // The heading is vertical.
      side[0] = select(dot(side, side) == zero(), broadcast(1.F), side[0]);
      frame_[1] = side;
      frame_[2] = {ahead[1] * side[2], ahead[2] * side[0] - ahead[0] * side[2],
                   Neg(ahead[1] * side[0])};
    }
  }

  struct Hit {
    Floats depth;
    Words id;

    VOLERY_INLINE Mask before(const Hit& other) const {
      return Or(depth < other.depth, And(depth == other.depth, less(id, other.id)));
    }
  };

  VOLERY_INLINE static void insert(Hit hit, Hit* sorted, std::size_t size) {
    for (Hit* entry = sorted; entry < sorted + size; ++entry) {
      const Hit old = *entry;
      const Mask earlier = hit.before(old);
      *entry = {select(earlier, hit.depth, old.depth), select(earlier, hit.id, old.id)};
      hit = {select(earlier, old.depth, hit.depth), select(earlier, old.id, hit.id)};
    }
  }

  VOLERY_INLINE Vectors<D> to_frame(const Vectors<D>& d) const {
    Vectors<D> local;
    for (int k = 0; k < D; ++k) local[k] = dot(d, frame_[k]);
    return local;
  }

  VOLERY_INLINE Vectors<D> in_frame(std::size_t ray) const {
    const Vec3f* rays = packet_->species.rays;
    return select(resting_, broadcast<D>(rays[count() + ray]), broadcast<D>(rays[ray]));
  }

  VOLERY_INLINE Vectors<D> in_world(std::size_t ray) const {
    const Vectors<D> local = in_frame(ray);
    Vectors<D> direction = zeros<D>();
    for (int k = 0; k < D; ++k) direction = direction + frame_[k] * local[k];
    return direction;
  }

  /// Returns the distance along a ray at which it enters a body. It is negative if the ray starts
  /// inside, and `kMiss` if the ray misses.
  VOLERY_INLINE Floats entry(std::size_t ray, const Vectors<D>& local, const Body<D>& body) const {
    const Floats outside = body.distance2 - broadcast(body.radius * body.radius);
    const Floats along = dot(local, in_frame(ray));
    const Floats half_chord2 = along * along - outside;
    const Mask enters = And(half_chord2 >= zero(), along >= zero());
    Floats depth = broadcast(kMiss);
    if (any(enters)) depth = select(enters, along - Sqrt(half_chord2), depth);
    return select(outside < zero(), outside, depth);
  }

  /// Returns the distance at which a solid blocks a ray. It looks only slightly past the vision
  /// radius, since no visible body is farther.
  VOLERY_INLINE Floats free_length(std::size_t ray) const {
    const auto reach = static_cast<float>(packet_->species.vision.radius * 1.001);
    if (packet_->world.solids.empty()) return broadcast(reach);
    const LaneArrays<D> origins(packet_->position);
    const LaneArrays<D> directions(in_world(ray));
    const SolidSet solids = packet_->world.solids.stopping(packet_->role_index());
    std::array<float, kMaxLanes> lengths{};
    for (std::uint32_t lane = 0; lane < packet_->slots.size(); ++lane)
      lengths[lane] = solids.free_length(origins.get(lane), directions.get(lane), reach);
    return load(lengths.data());
  }

  const Packet<D>* packet_;
  Mask resting_;
  std::array<Vectors<D>, D> frame_;  ///< The forward, sideways and up axes.
  std::array<Hit, kMaxRays> last_;
};

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
