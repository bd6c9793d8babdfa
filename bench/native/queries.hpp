// Times volery::Tree against nanoflann on uniform points, and checks that their answers agree.
#pragma once

#include <fmt/core.h>

#include <optional>
#include <random>
#include <stdexcept>
#include <utility>

#include "kd_tree.hpp"
#include "timing.hpp"
#include "volery/tree.hpp"

namespace bench {

using Found = std::vector<volery::Tree::Neighbor>;

/// nanoflann with the calls of `volery::Tree`. Its distances stay squared.
template <int D>
class PeerTree {
 public:
  PeerTree(std::span<const float> coordinates, std::size_t leaf_size)
      : tree_(coordinates, leaf_size) {}

  void within(std::span<const float> point, float radius, Found& found) const {
    found.clear();
    tree_.within(point.data(), radius, [&](std::uint32_t i, float d2) {
      found.push_back({i, d2});
    });
  }

  void nearest(std::span<const float> point, std::size_t k, Found& found) {
    indices_.resize(k);
    distances2_.resize(k);
    found.resize(k);
    tree_.nearest(point.data(), k, indices_.data(), distances2_.data());
    for (std::size_t i = 0; i < k; ++i) found[i] = {indices_[i], distances2_[i]};
  }

 private:
  KdTree<D> tree_;
  std::vector<std::uint32_t> indices_;
  std::vector<float> distances2_;
};

/// Fails unless each point that just one side found lies at the edge of the search, to rounding.
inline void check_same(const Found& ours, Found theirs, float edge) {
  for (auto& neighbor : theirs) neighbor.distance = std::sqrt(neighbor.distance);
  const auto check_covers = [edge](const Found& all, const Found& some) {
    for (const auto& neighbor : some) {
      const auto same = [&](const auto& other) { return other.index == neighbor.index; };
      const auto match = std::find_if(all.begin(), all.end(), same);
      const float expected = match == all.end() ? edge : match->distance;
      if (std::abs(neighbor.distance - expected) > 1e-5F * edge)
        throw std::runtime_error(fmt::format("the trees differ on point {}", neighbor.index));
    }
  };
  check_covers(ours, theirs);
  check_covers(theirs, ours);
}

template <int D>
class TreeRace {
 public:
  TreeRace(std::size_t count, std::size_t neighbors, std::size_t nearest)
      : points_(scatter(count, 1)), queries_(scatter(count / 10, 2)), nearest_(nearest) {
    if (count < std::max(neighbors, nearest) + 10) throw std::runtime_error("too few points");
    // The cube's faces cut off much of a ball in 6D, so the radius is found by trial.
    const volery::Tree tree(points_, D);
    radius_ = std::pow(static_cast<float>(count), -1.F / D);
    for (int trial = 0; trial < 3; ++trial) {
      float found = 0;
      each_query([&](auto point) {
        tree.within(point, radius_, found_);
        found += static_cast<float>(found_.size());
      });
      radius_ *= std::pow(static_cast<float>(neighbors * queries()) / found, 1.F / D);
    }
  }

  void run() {
    std::optional<volery::Tree> ours;
    time("Volery", ours, D);
    for (const std::size_t leaf_size : {10, 32, 64}) {
      std::optional<PeerTree<D>> theirs;
      time("nanoflann", theirs, leaf_size);
      if (leaf_size == 10) check(*ours, *theirs);
    }
  }

 private:
  static std::vector<float> scatter(std::size_t count, unsigned seed) {
    std::mt19937 random(seed);
    std::vector<float> coordinates(count * D);
    for (float& x : coordinates) x = std::uniform_real_distribution<float>()(random);
    return coordinates;
  }

  std::size_t queries() const { return queries_.size() / D; }

  void each_query(const auto& visit) const {
    for (std::size_t i = 0; i < queries(); ++i) visit(std::span(queries_).subspan(i * D, D));
  }

  void time(const char* side, auto& tree, auto setting) {
    std::size_t found = 0;
    const auto report = [&](const char* job, double ns) {
      fmt::print("{{\"side\": \"{}\", \"job\": \"{}\", \"ns\": {}, \"neighbors\": {}}}\n", side,
                 job, ns, static_cast<double>(std::exchange(found, 0)) / queries());
    };
    const auto time_queries = [&](const auto& query) {
      return nanoseconds_each(queries(), [&] {
        each_query([&](auto point) {
          query(point);
          found += found_.size();
        });
      });
    };
    report("build", nanoseconds_each(points_.size() / D, [&] { tree.emplace(points_, setting); }));
    report("within", time_queries([&](auto point) { tree->within(point, radius_, found_); }));
    report("nearest", time_queries([&](auto point) { tree->nearest(point, nearest_, found_); }));
  }

  void check(const volery::Tree& ours, PeerTree<D>& theirs) {
    Found other;
    each_query([&](auto point) {
      ours.within(point, radius_, found_);
      theirs.within(point, radius_, other);
      check_same(found_, other, radius_);
      ours.nearest(point, nearest_, found_);
      theirs.nearest(point, nearest_, other);
      check_same(found_, other, found_.back().distance);
    });
  }

  std::vector<float> points_, queries_;
  std::size_t nearest_;
  float radius_ = 0;
  Found found_;
};

}  // namespace bench
