#include "record/table_writer.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "io/output_file.hpp"
#include "tracks/csv.hpp"

namespace volery {
namespace {

constexpr std::size_t kBytesPerWrite = std::size_t{1} << 16;
constexpr std::size_t kMinAtOnce = 65536;  // boids

/// What the rows of one species and state have in common.
struct RoleFields {
  std::string species, state;
  float mass;
};

/// By species and then by state. A species without states has one entry.
std::vector<std::vector<RoleFields>> role_fields(const Scene& scene, bool with_mass) {
  const auto mass_of = [&](const std::string& path) {
    return with_mass ? static_cast<float>(scene.get(path + ".mass").number()) : 0;
  };
  std::vector<std::vector<RoleFields>> fields;
  for (const std::string& species : scene.names("species")) {
    const std::string path = "species." + species;
    std::vector<RoleFields>& roles = fields.emplace_back();
    for (const std::string& state : scene.names(path + ".states"))
      roles.push_back({text_field(species), text_field(state),
                       mass_of(fmt::format("{}.states.{}", path, state))});
    if (roles.empty()) roles.push_back({text_field(species), "", mass_of(path)});
  }
  return fields;
}

class TableWriter final : public FrameWriter {
 public:
  explicit TableWriter(const std::filesystem::path& file) : file_(file) {}

  void write(World& world) override {
    std::vector<OwnTrait> traits = world.own_traits();
    const bool own_masses = world.has_own_masses();
    const auto fields = role_fields(world.scene(), own_masses || has_mass_);
    const bool has_states = std::any_of(fields.begin(), fields.end(),
                                        [](const auto& roles) { return !roles[0].state.empty(); });
    if (dimensions_ == 0) add_header(world.dimensions(), own_masses, has_states, traits);
    if (has_states && !has_state_)
      fail("the scene has states at step {}, but the table began without a state column",
           world.steps());
    std::vector<std::uint32_t> states(has_state_ ? world.count() : 0);
    if (has_state_) world.read({.capacity = states.size()}, {.states = {states.data()}});
    if (own_masses && !has_mass_)
      fail("a boid has its own mass at step {}, but the table began without a mass column",
           world.steps());

    // A column stays empty if no boid has that trait anymore.
    std::vector<std::vector<float>> own_values(trait_keys_.size());
    for (OwnTrait& trait : traits) {
      const auto column = std::find(trait_keys_.begin(), trait_keys_.end(), trait.key);
      if (column == trait_keys_.end())
        fail("a boid has its own {} at step {}, but the table began without that column", trait.key,
             world.steps());
      own_values[column - trait_keys_.begin()] = std::move(trait.values);
    }

    const std::string frame = fmt::format("{},{}", world.steps(), world.time());
    // A large flock goes in parts, since a copy of it would take half as much memory as the world.
    std::vector<Boid> boids;
    for (std::size_t first = 0; first < world.count(); first += boids.size()) {
      boids.resize(std::min(world.count() - first, std::max(world.count() / 16, kMinAtOnce)));
      world.read_boids(first, boids);
      for (std::size_t i = 0; i < boids.size(); ++i) {
        const std::size_t row = first + i;
        add_boid(frame, boids[i], fields[boids[i].species][has_state_ ? states[row] : 0]);
        for (const std::vector<float>& values : own_values)
          values.empty() || std::isnan(values[row]) ? text_.push_back(',')
                                                    : add_number(values[row]);
        text_.push_back('\n');
        if (text_.size() >= kBytesPerWrite) flush();
      }
    }
    flush();
  }

  std::uint64_t least_frame_size(const World& world) const override {
    return std::uint64_t{world.count()} * 2 * (4 + 2 * world.dimensions());  // two bytes a field
  }

  void finish() override { file_.commit(); }

 private:
  void add_header(int dimensions, bool has_mass, bool has_state, std::span<const OwnTrait> traits) {
    has_state_ = has_state;
    dimensions_ = dimensions;
    has_mass_ = has_mass;
    fmt::format_to(fmt::appender(text_), "step,time,id,species,{}{}{}",
                   dimensions == 2 ? "x,y,vx,vy" : "x,y,z,vx,vy,vz", has_mass ? ",mass" : "",
                   has_state ? ",state" : "");
    for (const OwnTrait& trait : traits)
      fmt::format_to(fmt::appender(text_), ",{}", trait_keys_.emplace_back(trait.key));
    text_.push_back('\n');
  }

  void add_boid(std::string_view frame, const Boid& boid, const RoleFields& role) {
    fmt::format_to(fmt::appender(text_), FMT_COMPILE("{},{},{}"), frame, boid.id, role.species);
    for (int k = 0; k < dimensions_; ++k) add_number(boid.position[k]);
    for (int k = 0; k < dimensions_; ++k) add_number(boid.velocity[k]);
    if (has_mass_) add_number(boid.mass != 0 ? boid.mass : role.mass);
    if (has_state_) fmt::format_to(fmt::appender(text_), FMT_COMPILE(",{}"), role.state);
  }

  void add_number(float number) {
    fmt::format_to(fmt::appender(text_), FMT_COMPILE(",{}"), number);
  }

  void flush() {
    file_.write({text_.data(), text_.size()});
    text_.clear();
  }

  OutputFile file_;
  fmt::memory_buffer text_;
  int dimensions_ = 0;  ///< 0 until the header is written.
  bool has_mass_ = false, has_state_ = false;
  std::vector<std::string_view> trait_keys_;
};

}  // namespace

std::unique_ptr<FrameWriter> open_table_writer(const std::filesystem::path& file) {
  return std::make_unique<TableWriter>(file);
}

}  // namespace volery
