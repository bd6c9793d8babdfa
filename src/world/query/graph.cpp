// The neighbor graph as arrays.
#include <atomic>
#include <numeric>

#include "base/memory.hpp"
#include "base/text.hpp"
#include "world/parts.hpp"
#include "world/query/queries.hpp"

namespace volery {
namespace {

class GraphBuilder {
 public:
  GraphBuilder(const StepView& world, const Kernels& kernels, const Runner& runner,
               const Rows& rows, std::size_t boids, std::optional<float> radius)
      : world_(world), kernels_(kernels), runner_(runner), rows_(boids), starts_(boids + 1) {
    std::uint32_t* next = rows_.data();
    for (const SpeciesView& species : world.species) {
      rows_by_species_.push_back(next);
      next = std::transform(species.ids, species.ids + species.size, next,
                            [&](Id id) { return rows.of_all(id); });
    }
    view_ = {radius ? std::optional(squared(*radius)) : std::nullopt, rows_by_species_,
             starts_.data()};
  }

  void build(const std::function<PairBuffers(std::size_t)>& allocate) {
    count();
    std::exclusive_scan(starts_.begin(), starts_.end(), starts_.begin(), std::uint32_t{0});
    const std::size_t size = starts_.back();
    const PairBuffers arrays = allocate(size);
    for (std::uint32_t row = 0; row < rows_.size(); ++row)
      std::fill(arrays.rows + starts_[row], arrays.rows + starts_[row + 1], row);
    view_.others = arrays.others;
    view_.offsets = arrays.offsets;
    for (std::size_t i = 0; size > 0 && i < world_.species.size(); ++i)
      for_parts(runner_, world_.species[i].size, kPiece,
                [&](Range slots) { kernels_.list_pairs(world_, i, slots, view_); });
  }

 private:
  static constexpr std::uint32_t kPiece = 256;  // boids

  /// It stops once there are too many. Half of the memory is left for working with them.
  void count() {
    const std::uint64_t bytes_each = sizeof(float) * (2 + world_.bounds.dimensions);
    const std::uint64_t max_pairs =
        std::min<std::uint64_t>(kMaxPairs, max_memory() / 2 / bytes_each);
    std::atomic<std::uint64_t> total = 0;
    for (std::size_t i = 0; i < world_.species.size(); ++i) {
      for_parts(runner_, world_.species[i].size, kPiece, [&](Range slots) {
        for (std::uint32_t first = slots.begin; first < slots.end && total <= max_pairs;
             first += kPiece) {
          const Range piece{first, std::min(first + kPiece, slots.end)};
          kernels_.list_pairs(world_, i, piece, view_);
          std::uint64_t found = 0;
          for (std::uint32_t slot = piece.begin; slot < piece.end; ++slot)
            found += starts_[rows_by_species_[i][slot]];
          total += found;
        }
      });
    }
    if (total > max_pairs)
      throw OutOfMemory(fmt::format(
          "the graph has over {} pairs, which would take more than {}; shorten the radius",
          max_pairs, size_text(static_cast<double>(max_pairs * bytes_each))));
  }

  const StepView& world_;
  const Kernels& kernels_;
  const Runner& runner_;
  std::vector<std::uint32_t> rows_, starts_;
  std::vector<const std::uint32_t*> rows_by_species_;
  GraphView view_;
};

}  // namespace

void list_pairs(Engine& engine, std::optional<float> radius,
                const std::function<PairBuffers(std::size_t)>& allocate) {
  if (radius && !(*radius >= 0)) fail("the radius must be 0 or more, not {}", *radius);
  const StepView& view = engine.view();
  const WorldState& world = engine.unsettled();
  GraphBuilder(view, world.kernels, world.runner, world.boids.rows(), world.boids.count(), radius)
      .build(allocate);
}

}  // namespace volery
