#include "record/table_writer.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <cmath>

#include "api/world_access.hpp"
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

std::vector<std::vector<RoleFields>> role_fields(const Model& model) {
  std::vector<std::vector<RoleFields>> fields;
  for (const Species& species : model.species) {
    fields.emplace_back();
    for (const Role& role : species.roles())
      fields.back().push_back({text_field(species.name),
                               species.states.empty() ? "" : text_field(role.name),
                               static_cast<float>(role.mass)});
  }
  return fields;
}

class TableWriter final : public FrameWriter {
 public:
  explicit TableWriter(const std::filesystem::path& file) : file_(file) {}

  void write(World& world) override {
    const WorldState& state = WorldAccess::state(world);
    const std::vector<std::vector<RoleFields>> fields = role_fields(state.model);
    const bool own_masses = has_own_masses(state);
    if (dimensions_ == 0) traits_ = traits_in_use(state);
    if (dimensions_ == 0) add_header(world.dimensions(), own_masses, state.model.has_states());
    if (state.model.has_states() && !has_state_)
      fail("the scene has states at step {}, but the table began without a state column",
           world.steps());
    std::vector<std::uint32_t> states(has_state_ ? world.count() : 0);
    if (has_state_) world.read({.capacity = states.size()}, {.states = {states.data()}});
    if (own_masses && !has_mass_)
      fail("a boid has its own mass at step {}, but the table began without a mass column",
           world.steps());

    for (const Trait trait : traits_in_use(state))
      if (std::find(traits_.begin(), traits_.end(), trait) == traits_.end())
        fail("a boid has its own {} at step {}, but the table began without that column",
             key_of(trait), world.steps());
    own_values_.clear();
    for (const Trait trait : traits_) own_values_.push_back(own_trait_values(state, trait));

    const std::string frame = fmt::format("{},{}", world.steps(), world.time());
    // A large flock goes in parts, since a copy of it would take half as much memory as the world.
    std::vector<Boid> boids;
    for (std::size_t first = 0; first < world.count(); first += boids.size()) {
      boids.resize(std::min(world.count() - first, std::max(world.count() / 16, kMinAtOnce)));
      read_boids(state, first, boids);
      for (std::size_t i = 0; i < boids.size(); ++i) {
        add_row(frame, first + i, boids[i],
                fields[boids[i].species][has_state_ ? states[first + i] : 0]);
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
  void add_header(int dimensions, bool has_mass, bool has_state) {
    has_state_ = has_state;
    dimensions_ = dimensions;
    has_mass_ = has_mass;
    fmt::format_to(fmt::appender(text_), "step,time,id,species,{}{}{}",
                   dimensions == 2 ? "x,y,vx,vy" : "x,y,z,vx,vy,vz", has_mass ? ",mass" : "",
                   has_state ? ",state" : "");
    for (const Trait trait : traits_) fmt::format_to(fmt::appender(text_), ",{}", key_of(trait));
    text_.push_back('\n');
  }

  void add_row(std::string_view frame, std::size_t row, const Boid& boid, const RoleFields& role) {
    fmt::format_to(fmt::appender(text_), FMT_COMPILE("{},{},{}"), frame, boid.id, role.species);
    for (int k = 0; k < dimensions_; ++k) add_number(boid.position[k]);
    for (int k = 0; k < dimensions_; ++k) add_number(boid.velocity[k]);
    if (has_mass_) add_number(boid.mass != 0 ? boid.mass : role.mass);
    if (has_state_) fmt::format_to(fmt::appender(text_), FMT_COMPILE(",{}"), role.state);
    for (const std::vector<float>& values : own_values_)
      std::isnan(values[row]) ? text_.push_back(',') : add_number(values[row]);
    text_.push_back('\n');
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
  std::vector<Trait> traits_;
  std::vector<std::vector<float>> own_values_;  ///< Of those traits, in this frame.
};

}  // namespace

std::unique_ptr<FrameWriter> open_table_writer(const std::filesystem::path& file) {
  return std::make_unique<TableWriter>(file);
}

}  // namespace volery
