// The C++ peers of `make bench`. Each timing is a line of JSON.
#include <cstdio>
#include <string>

#include "flock.hpp"
#include "grid.hpp"

#ifdef WITH_NANOFLANN
#include "kd_tree.hpp"
#include "queries.hpp"
#endif

namespace bench {
namespace {

using Words = std::vector<std::string>;

constexpr const char* kUsage =
    "usage: bench_peers grid SCENE STEPS\n"
    "With nanoflann.hpp at build time, also:\n"
    "       bench_peers nanoflann SCENE STEPS\n"
    "       bench_peers tree 2|3|6 POINTS NEIGHBORS NEAREST\n"
    "       bench_peers nanoflann-version";

template <template <int> class Index>
void run_flock(const Words& words) {
  volery::World world(volery::Scene::load(words[1]));
  if (world.dimensions() == 2) return time_flock<2, Index<2>>(world, std::stoi(words[2]));
  time_flock<3, Index<3>>(world, std::stoi(words[2]));
}

#ifdef WITH_NANOFLANN
template <int D>
void run_tree(const Words& words) {
  TreeRace<D>(std::stoul(words[2]), std::stoul(words[3]), std::stoul(words[4])).run();
}
#endif

void run(const Words& words) {
  const auto is = [&](const char* command, std::size_t arguments) {
    return words.size() == 1 + arguments && words[0] == command;
  };
  if (is("grid", 2)) return run_flock<Grid>(words);
#ifdef WITH_NANOFLANN
  if (is("nanoflann", 2)) return run_flock<KdIndex>(words);
  if (is("tree", 4) && words[1] == "2") return run_tree<2>(words);
  if (is("tree", 4) && words[1] == "3") return run_tree<3>(words);
  if (is("tree", 4) && words[1] == "6") return run_tree<6>(words);
  if (is("nanoflann-version", 0))
    return fmt::print("{}.{}\n", NANOFLANN_VERSION >> 8, NANOFLANN_VERSION >> 4 & 15);
#endif
  throw std::runtime_error(kUsage);
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  try {
    bench::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
