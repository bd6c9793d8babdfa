// The tree is built in rounds of three kernels. In `classify`, each boid that isn't in a leaf yet
// increments the count of its corner (quadrant or octant) of its node, or of one of a large node's
// shards. `merge_shards` adds those up. In `split`, each node replaces its counts with links, each
// to a leaf or to a node of the next round.
#include "gpu/tree_order.hpp"

#include "gpu/sums.hpp"
#include "shader/lanes.hpp"

namespace volery::gpu {
namespace {

constexpr std::uint32_t kLeaf = Orthtree<3>::kLeaf;
constexpr std::uint32_t kMaxCorners = 1U << TreeOrder::kCornerBits;

/// This bit marks a link to a node, as opposed to a leaf. It also marks the key of a boid that
/// isn't in a leaf yet, whose other bits are its node and corner.
constexpr std::uint32_t kOpen = 0x80000000;

/// If all of a node's boids fall in one corner, the node spends a round computing their bounds, and
/// then shrinks its cube to fit them.
enum Stage : std::uint32_t { kMeasuring, kShrunk, kFresh };

/// The word offsets of a node's fields.
enum Field : std::uint32_t {
  kRound,  ///< The round in which it is split. A node of any other round is stale.
  kFirst,
  kSize,
  kStage,
  kCurve,
  kHalf,
  kCenter,
  kBox = kCenter + 3,
  kLinks = kBox + SharedBox::kWords,  ///< Each corner's count, and then its link.
  kNodeWords = kLinks + kMaxCorners
};

/// A million atomic additions to one node's counts would run one after another. So a large node has
/// a shard of counts for each `kShardBoids` of its slots. A shard's last word is its node's number.
constexpr std::uint32_t kShardBoids = 512, kShardWords = kMaxCorners + 1;

/// Tabulates the Hilbert curve for the shader, with an entry for each curve state and number `i`.
/// Byte 0 is the rank of corner `i`, byte 1 is the state inside corner `i`, and byte 2 is the
/// corner at rank `i`.
template <int D>
std::vector<std::uint32_t> curve_table() {
  std::vector<Hilbert<D>> states(1);
  std::vector<std::uint32_t> table;
  for (std::size_t state = 0; state < states.size(); ++state) {
    const Hilbert<D> curve = states[state];
    for (std::uint32_t i = 0; i < kMaxCorners; ++i) {
      const std::uint32_t number = i % (1U << D);
      const Hilbert<D> inner = curve.within(curve.rank(number));
      const auto known = static_cast<std::uint32_t>(std::find(states.begin(), states.end(), inner) -
                                                    states.begin());
      if (known == states.size()) states.push_back(inner);
      table.push_back(curve.rank(number) | known << 8 | curve.corner(number) << 16);
    }
  }
  return table;
}

struct Curves {
  Array<std::uint32_t> table;

  Words entry(const Words& curve, const Words& number) const {
    return table[curve * kMaxCorners + number];
  }
  Words rank(const Words& curve, const Words& corner) const { return entry(curve, corner) & 0xff; }
  Words within(const Words& curve, const Words& corner) const {
    return entry(curve, corner) >> 8 & 0xff;
  }
  Words corner(const Words& curve, const Words& rank) const { return entry(curve, rank) >> 16; }
};

/// The cube that a node stands for.
struct Cube {
  Words curve;
  Floats half;
  std::array<Floats, 3> center;

  Cube part(const Curves& curves, const Words& corner) const {
    Cube inner{curves.within(curve, corner), half * 0.5F, {}};
    for (int k = 0; k < 3; ++k)
      inner.center[k] = center[k] + select((corner >> k & 1) != 0, inner.half, -inner.half);
    return inner;
  }

  Words corner_of(const Columns& boids, const Words& slot) const {
    Words corner = 0;
    for (int k = 0; k < boids.dimensions(); ++k)
      corner = corner | select(load(boids.array(kPosition, k), slot) > center[k], Words(1 << k), 0);
    return corner;
  }
};

class Node {
 public:
  Node(const Buffer& nodes, const Words& number)
      : words_(nodes.address()), first_(number * kNodeWords) {}

  /// Adds a node for the given round, and returns the link to it. The nodes of a round have more
  /// than `kLeaf` slots each and share none, so their first slots number them without a counter.
  static Words add(const Buffer& nodes, const Words& round, const Words& first, const Words& size,
                   const Words& stage, const Cube& cube) {
    const Words number = first / (kLeaf + 1);
    const Node node(nodes, number);
    node.set(kRound, round);
    node.set(kFirst, first);
    node.set(kSize, size);
    node.set(kStage, stage);
    node.set(kCurve, cube.curve);
    node.set(kHalf, same_bits<Words>(cube.half));
    for (int k = 0; k < 3; ++k) node.set(kCenter + k, same_bits<Words>(cube.center[k]));
    for (std::uint32_t field = kBox; field < kNodeWords; ++field) node.set(field, 0);
    return number << TreeOrder::kCornerBits | kOpen;
  }

  Words operator[](const Words& field) const { return words_[first_ + field]; }
  void set(const Words& field, const Words& value) const { words_.set(first_ + field, value); }
  void count(const Words& corner, const Words& boids) const {
    words_.atomic(spv::OpAtomicIAdd, first_ + kLinks + corner, boids);
  }
  SharedBox box() const { return {words_, first_ + kBox}; }

  Cube cube() const {
    const auto number = [&](std::uint32_t field) { return same_bits<Floats>((*this)[field]); };
    return {(*this)[kCurve],
            number(kHalf),
            {number(kCenter), number(kCenter + 1), number(kCenter + 2)}};
  }

  /// Returns the cube shrunk to the bounds of the node's boids, exactly as `Orthtree::shrunk` does.
  Cube shrunk(int dimensions) const {
    Cube smallest{(*this)[kCurve], 0.F, {0.F, 0.F, 0.F}};
    for (int k = 0; k < dimensions; ++k) {
      const Floats low = box().low(k), high = box().high(k);
      const Floats middle = low * 0.5F + high * 0.5F;
      smallest.center[k] = select(middle >= low && middle < high, middle, low);
      smallest.half = most(smallest.half, high * 0.5F - low * 0.5F);
    }
    return smallest;
  }

 private:
  Array<std::uint32_t> words_;
  Words first_;
};

std::uint32_t max_nodes(const Columns& boids) { return boids.size() / (kLeaf + 1) + 1; }
std::uint32_t max_shards(const Columns& boids) { return boids.size() / kShardBoids + 1; }

/// Counts the boid in `slot` in a corner of its node, or of one of that node's shards.
void count_boid(const Node& node, const Words& number, const Words& corner, const Words& slot,
                const Buffer& shards) {
  const Words begin = (node[kFirst] + (kShardBoids - 1)) / kShardBoids;
  const Words end = (node[kFirst] + node[kSize]) / kShardBoids;
  VOLERY_IF (begin >= end) node.count(corner, 1);
  VOLERY_IF (begin < end) {
    const Array words(shards.address());
    const Words shard = (begin + slot % (end - begin)) * kShardWords;
    VOLERY_IF (words.atomic(spv::OpAtomicIAdd, shard + corner, 1) == 0)
      words.set(shard + kMaxCorners, number);
  }
}

}  // namespace

/// Uploads the root with its bounds already measured, and puts all boids in its first corner.
void TreeOrder::start(Queue& queue, const Columns& boids, const Box3f& bounds, const Buffer& keys) {
  static const std::array tables{curve_table<2>(), curve_table<3>()};
  const std::vector<std::uint32_t>& table = tables[boids.dimensions() - 2];
  queue.reserve(curves_, table.size());
  queue.upload(curves_, 0, table.size(), table.data());

  std::array<std::uint32_t, kNodeWords> root{};
  root[kRound] = first_round_;
  root[kSize] = boids.size();
  root[kStage] = kMeasuring;
  const std::array box = SharedBox::encode(bounds);
  std::copy(box.begin(), box.end(), root.begin() + kBox);
  for (Buffer* nodes : {&parents_, &nodes_})
    queue.reserve(*nodes, std::size_t{max_nodes(boids)} * kNodeWords);
  queue.upload(nodes_, 0, root.size(), root.data());
  queue.reserve(shards_, std::size_t{max_shards(boids)} * kShardWords);
  queue.fill(shards_, 0, shards_.words());
  queue.reserve(deepest_, 1);
  queue.fill(keys, 0, boids.size(), kOpen);
}

/// Moves each boid along its parent's link. The boid either counts itself in the new node, or has
/// reached a leaf and gets its final key. If one is still in a node after the last round, the
/// submit is void, and the boid gets some valid key.
void TreeOrder::classify(Queue& queue, const Columns& boids, const Buffer& keys, bool is_last) {
  queue.run(classifying_, boids.size(), [&](const Words& slot) {
    const Words key = load(keys.address(), slot);
    VOLERY_IF (key >= kOpen) {
      const Node parent(parents_, (key ^ kOpen) >> kCornerBits);
      const Words last_corner = key & (kMaxCorners - 1);
      Words link = parent[last_corner + kLinks], low_bits = 0;
      VOLERY_IF (link >= kOpen && broadcast_flag(is_last)) {
        const SubmitStatus status = queue.status();
        VOLERY_IF (!status.is_void()) status.raise(SubmitStatus::kMispredicted);
        link = slot << kCornerBits;
      }
      VOLERY_IF (link >= kOpen) {
        const Words number = (link ^ kOpen) >> kCornerBits;
        const Node node(nodes_, number);
        const Mask measuring = node[kStage] == kMeasuring;
        VOLERY_IF (measuring) {
          for (int k = 0; k < boids.dimensions(); ++k) {
            const Floats x = load(boids.array(kPosition, k), slot);
            node.box().add(k, x, x);
          }
        }
        VOLERY_IF (!measuring) {
          low_bits = node.cube().corner_of(boids, slot);
          count_boid(node, number, low_bits, slot, shards_);
        }
      }
      // Within a leaf, boids sort by one more level of the curve. If the root is a leaf, its own
      // split has already done that.
      VOLERY_IF (link < kOpen && broadcast_flag(boids.size() > kLeaf)) {
        const Curves curves{Array(curves_.address())};
        const Cube leaf = parent.cube().part(curves, last_corner);
        low_bits = curves.rank(leaf.curve, leaf.corner_of(boids, slot));
      }
      store(link | low_bits, keys.address(), slot);
    }
  });
}

/// Adds the shards' counts to their nodes, and zeroes them.
void TreeOrder::merge_shards(Queue& queue, const Columns& boids) {
  queue.run(merging_, max_shards(boids) * kMaxCorners, [&](const Words& i) {
    const Array words(shards_.address());
    const Words shard = (i >> kCornerBits) * kShardWords, corner = i & (kMaxCorners - 1);
    const Words count = words[shard + corner];
    VOLERY_IF (count > 0) {
      Node(nodes_, words[shard + kMaxCorners]).count(corner, count);
      words.set(shard + corner, 0);
    }
  });
}

/// Replaces each node's corner counts with links, and creates the next round's nodes.
void TreeOrder::split(Queue& queue, const Columns& boids, std::uint32_t round) {
  const std::uint32_t corners = 1U << boids.dimensions();
  queue.run(splitting_, max_nodes(boids), [&](const Words& number) {
    const Node node(nodes_, number);
    const Words next_round = broadcast_word(round + 1);
    const auto add_child = [&](const Words& first, const Words& size, const Words& stage,
                               const Cube& cube) {
      const Array deepest(deepest_.address());
      VOLERY_IF (deepest[0] != next_round) deepest.set(0, next_round);
      return Node::add(parents_, next_round, first, size, stage, cube);
    };
    VOLERY_IF (node[kRound] == broadcast_word(round)) {
      const Words stage = node[kStage], size = node[kSize];
      Mask all_in_one_corner = false;
      for (std::uint32_t i = 0; i < corners; ++i)
        all_in_one_corner = all_in_one_corner || node[kLinks + i] == size;
      const Mask again = stage == kMeasuring || (all_in_one_corner && stage == kFresh);
      VOLERY_IF (again) {
        const Words next_stage = select(stage == kFresh, Words(kMeasuring), kShrunk);
        const Words link =
            add_child(node[kFirst], size, next_stage, node.shrunk(boids.dimensions()));
        for (std::uint32_t i = 0; i < corners; ++i) node.set(kLinks + i, link);
      }
      VOLERY_IF (!again) {
        const Curves curves{Array(curves_.address())};
        const Cube cube = node.cube();
        Words first = node[kFirst];
        for_range(0, corners, [&](const Words& rank) {
          const Words corner = curves.corner(cube.curve, rank);
          const Words count = node[corner + kLinks];
          Words link = first << kCornerBits;
          // Boids that even the shrunk cube doesn't separate are coincident, and form one leaf.
          VOLERY_IF (count > kLeaf && !all_in_one_corner) {
            link = add_child(first, count, kFresh, cube.part(curves, corner));
          }
          node.set(corner + kLinks, link);
          first = first + count;
        });
      }
    }
  });
  std::swap(parents_, nodes_);
}

void TreeOrder::find_keys(Queue& queue, const Columns& boids, const Box3f& bounds,
                          const Buffer& keys) {
  constexpr std::uint32_t kSpareRounds = 3;  // A node that has to shrink takes two more.
  const std::uint64_t end = std::uint64_t{first_round_} + rounds_;
  if (deepest_round_ > first_round_)
    rounds_ =
        deepest_round_ == end ? 2 * rounds_ : deepest_round_ - first_round_ + 1 + kSpareRounds;
  first_round_ = static_cast<std::uint32_t>(end + 1);
  if (end >= kOpen) {
    // Before the numbers of the rounds overflow, they start again with no stale nodes.
    for (const Buffer* buffer : {&parents_, &nodes_, &deepest_})
      queue.fill(*buffer, 0, buffer->words());
    first_round_ = 1;
    deepest_round_ = 0;
  }

  start(queue, boids, bounds, keys);
  split(queue, boids, first_round_);
  for (std::uint32_t round = 1; round < rounds_; ++round) {
    classify(queue, boids, keys, false);
    merge_shards(queue, boids);
    split(queue, boids, first_round_ + round);
  }
  queue.download(deepest_, 0, 1, &deepest_round_);
  classify(queue, boids, keys, true);
}

}  // namespace volery::gpu
