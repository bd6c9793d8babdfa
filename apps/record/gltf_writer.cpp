// glTF's instancing can't be animated, so each boid is a node with tracks of its own.

#include <set>

#include "base/memory.hpp"
#include "base/text.hpp"
#include "io/paths.hpp"
#include "record/export_frame.hpp"
#include "record/glb.hpp"

namespace volery {
namespace {

using Json = Glb::Json;

constexpr std::size_t kMaxNodes = 10'000;
constexpr std::size_t kMaxFrames = 100'000;    // keeps frame times distinct as 32-bit floats
constexpr std::size_t kMaxPoses = 30'000'000;  // 1.8 GB, and under glTF's 4 GiB even if all wrap
constexpr std::size_t kPoseBytes = (3 + 4 + 3 + 3 + 2) * sizeof(float);

struct Track {
  Id id = 0;
  std::size_t first_frame = 0;
  std::vector<float> times{}, positions{};  ///< With more keys than frames, where it wraps.
  std::vector<float> rotations{}, velocities{}, states{}, phases{}, efforts{};
  /// The frames at which it takes another figure, as when its state has a look of its own.
  std::vector<std::pair<std::size_t, std::uint32_t>> figures{};

  std::size_t frames() const { return phases.size(); }

  void add_position(float time, Vec3f position) {
    times.push_back(time);
    positions.insert(positions.end(), position.at.begin(), position.at.end());
  }
};

/// Returns the keyframe times for a teleport between two frames. The middle two are adjacent
/// floats, so a player can never show the boid sliding across the box. Blender merges those two, so
/// the outer two confine the slide to an interval with no frame at 24, 25, 30, 50 or 60 fps.
std::vector<float> jump_times(float start, float end) {
  constexpr double kTicks = 600;  // per second: a multiple of those rates
  constexpr float kMargin = 0.0006F;
  const auto at = static_cast<float>((std::floor((start + end) / 2 * kTicks) + 0.5) / kTicks);
  const float after = std::nextafter(at, end);
  if (start < at - kMargin && after < at + kMargin && at + kMargin < end)
    return {at - kMargin, at, after, at + kMargin};
  const float early = start + (end - start) * 0.382F;  // which no simple fraction hits
  return {early, std::nextafter(early, end)};
}

/// Adds teleport keyframes if the move to `to` crosses a wrapped edge.
void add_jump(Track& track, float end, Vec3f to, const ExportBounds& bounds) {
  const float* last = &track.positions[track.positions.size() - 3];
  const Vec3d from(last[0], last[1], last[2]);
  const Vec3f size = bounds.high - bounds.low;
  Vec3d move = Vec3d(to) - from;
  for (int k = 0; k < 3; ++k)
    if (bounds.wraps[k]) move[k] -= size[k] * std::floor(move[k] / size[k] + 0.5);
  if (move == Vec3d(to) - from) return;
  const float start = track.times.back();
  const std::vector<float> times = jump_times(start, end);
  for (std::size_t i = 0; i < times.size(); ++i) {
    const Vec3d side = i < times.size() / 2 ? from : Vec3d(to) - move;
    track.add_position(times[i], Vec3f(side + move * ((times[i] - start) / (end - start))));
  }
}

/// Adds a figure's mesh. The animation cycle uses two morph targets, and the rest pose a third.
void add_mesh(Glb& glb, const Figure& figure, const std::string& species) {
  const auto array = [&](Vec3f Figure::Vertex::*member) {
    std::vector<float> xyz;
    for (const Figure::Vertex& vertex : figure.vertices)
      xyz.insert(xyz.end(), (vertex.*member).at.begin(), (vertex.*member).at.end());
    return glb.add_vertices(xyz);
  };
  Json primitive{{"indices", glb.add_corners(figure.corners)}, {"material", 0}};
  primitive["attributes"]["POSITION"] = array(&Figure::Vertex::position);
  primitive["attributes"]["COLOR_0"] = array(&Figure::Vertex::color);
  if (figure.beats > 0)
    for (const auto target : {&Figure::Vertex::sine, &Figure::Vertex::cosine})
      primitive["targets"].push_back({{"POSITION", array(target)}});
  if (figure.beats > 0 && figure.rests)
    primitive["targets"].push_back({{"POSITION", array(&Figure::Vertex::fold)}});
  glb.add("meshes", {{"name", species}, {"primitives", Json::array({primitive})}});
}

/// Returns the weights of a figure's morph targets, frame after frame.
std::vector<float> weights_of(const Track& track, const Figure& figure) {
  std::vector<float> weights;
  for (std::size_t i = 0; figure.beats > 0 && i < track.frames(); ++i) {
    const Gesture gesture{track.phases[i], track.efforts[i]};
    const double reach = figure.walks ? gesture.stride() : gesture.beat();
    const CosSin beat = cos_sin(360.0 * gesture.phase);
    weights.insert(weights.end(),
                   {static_cast<float>(reach * beat.sin), static_cast<float>(reach * beat.cos)});
    if (figure.rests) weights.push_back(gesture.folded());
  }
  return weights;
}

void add_channel(Json& animation, std::size_t node, const char* path, std::size_t times,
                 std::size_t keys, const char* interpolation = "LINEAR") {
  const std::size_t sampler = animation["samplers"].size();
  animation["samplers"].push_back(
      {{"input", times}, {"output", keys}, {"interpolation", interpolation}});
  animation["channels"].push_back(
      {{"sampler", sampler}, {"target", {{"node", node}, {"path", path}}}});
}

class GltfWriter final : public Export {
 public:
  GltfWriter(const std::filesystem::path& file, const World& world, const ExportOptions& options)
      : name_(path_to_utf8(file)), file_(file), frame_(world, options) {
    if (frame_.size() > kMaxNodes)
      fail(
          "can't write {}: .glb takes up to {} boids, not {} (write .usda, or use --set "
          "species.{}.count=N)",
          name_, kMaxNodes, frame_.size(), frame_.species_names[frame_.species[kMaxNodes / 2]]);
    check_room_for(options.frames);
    // Peak memory holds both the tracks and the finished file.
    check_memory(fmt::format("{} frames in {}", options.frames, name_),
                 options.frames * frame_.size() * 2 * kPoseBytes);
  }

  void write_at(World& world, double time) override {
    check_room_for(times_.size() + 1);
    frame_.capture(world, time);
    if (times_.empty()) start_ = time;
    times_.push_back(static_cast<float>(time - start_));
    // A new boid's id is above all earlier ones.
    for (std::size_t i = 0, track = 0; i < frame_.size(); ++i) {
      while (track < tracks_.size() && tracks_[track].id < frame_.ids[i]) ++track;
      if (track == kMaxNodes)
        fail(
            "can't write {}: .glb takes up to {} boids, and more have lived by step {} (write "
            ".usda)",
            name_, kMaxNodes, world.steps());
      if (track == tracks_.size()) tracks_.push_back({frame_.ids[i], times_.size() - 1});
      extend(tracks_[track], i);
    }
  }

  std::uint64_t least_frame_size(const World& world) const override {
    return std::uint64_t{world.count()} * kPoseBytes;
  }

  void finish() override {
    Glb glb;
    glb.add("materials",
            {{"name", "paint"},
             {"doubleSided", true},
             {"pbrMetallicRoughness", {{"metallicFactor", 0}, {"roughnessFactor", 0.6}}}});
    for (const Figure& figure : frame_.figures)
      add_mesh(glb, figure, frame_.species_names[figure.species]);
    Json flock{{"name", "flock"}}, animation{{"name", "flight"}};
    for (Track& track : tracks_)
      flock["children"].push_back(add_boid(glb, animation, std::move(track)));
    glb.add("scenes", {{"nodes", Json::array({glb.add("nodes", std::move(flock))})}});
    if (animation.contains("channels")) glb.add("animations", std::move(animation));
    glb.write(file_);
    file_.commit();
  }

 private:
  void check_room_for(std::uint64_t frames) const {
    const std::size_t most =
        std::min(kMaxFrames, kMaxPoses / std::max<std::size_t>(frame_.size(), 1));
    if (frames > most)
      fail(
          "can't write {}: .glb takes up to {} frames of {} boids, not {} (write .usda, or raise "
          "--every)",
          name_, most, frame_.size(), frames);
  }

  void extend(Track& track, std::size_t boid) const {
    const auto append = [](std::vector<float>& to, const auto& numbers) {
      to.insert(to.end(), numbers.begin(), numbers.end());
    };
    const Gesture& gesture = frame_.gestures[boid];
    if (track.frames() > 0) add_jump(track, times_.back(), frame_.positions[boid], frame_.bounds);
    track.add_position(times_.back(), frame_.positions[boid]);
    append(track.rotations, frame_.rotations[boid]);
    append(track.velocities, frame_.velocities[boid]);
    track.states.push_back(gesture.state);
    track.phases.push_back(gesture.phase);
    track.efforts.push_back(gesture.effort);
    if (track.figures.empty() || track.figures.back().second != frame_.figure(boid))
      track.figures.emplace_back(times_.size() - 1, frame_.figure(boid));
  }

  /// Returns the accessor for the times of the frames in which a boid exists.
  std::size_t add_lifetime(Glb& glb, const Track& track) {
    const auto [entry, is_new] = lifetimes_.try_emplace({track.first_frame, track.frames()});
    if (is_new)
      entry->second = glb.add_times(std::span(times_).subspan(track.first_frame, track.frames()));
    return entry->second;
  }

  /// Animates a boid's scale, which is 0 before it spawns and after it is removed.
  void add_life(Glb& glb, Json& animation, std::size_t node, const Track& track) const {
    std::vector<float> times, scales;
    const auto add_key = [&](std::size_t frame, float scale) {
      times.push_back(times_[frame]);
      scales.insert(scales.end(), 3, scale);
    };
    if (track.first_frame > 0) add_key(0, 0);
    add_key(track.first_frame, 1);
    if (const std::size_t end = track.first_frame + track.frames(); end < times_.size())
      add_key(end, 0);
    if (times.size() > 1)
      add_channel(animation, node, "scale", glb.add_times(times), glb.add_keys(scales, 3), "STEP");
  }

  /// Adds a node that shows one of a boid's figures, and bends it in time with the boid.
  std::size_t add_body(Glb& glb, Json& animation, Json body, const Track& track,
                       std::uint32_t figure) {
    const std::vector<float> weights = weights_of(track, frame_.figures[figure]);
    body["mesh"] = figure;
    if (!weights.empty())
      body["weights"] =
          std::vector(weights.data(), weights.data() + weights.size() / track.frames());
    const std::size_t node = glb.add("nodes", std::move(body));
    if (!weights.empty() && times_.size() > 1)
      add_channel(animation, node, "weights", add_lifetime(glb, track), glb.add_keys(weights, 1));
    return node;
  }

  /// A node can't change its mesh. So a boid that changes its look has a child for each figure,
  /// whose scale is 0 while another one shows.
  Json add_looks(Glb& glb, Json& animation, const Track& track, const std::string& name) {
    std::vector<float> times;
    std::set<std::uint32_t> figures;
    for (const auto& [frame, figure] : track.figures) {
      times.push_back(times_[frame]);
      figures.insert(figure);
    }
    const std::size_t changes = glb.add_times(times);
    Json children;
    for (const std::uint32_t figure : figures) {
      std::vector<float> scales;
      for (const auto& change : track.figures)
        scales.insert(scales.end(), 3, change.second == figure ? 1 : 0);
      const Json body{{"name", fmt::format("{}_look_{}", name, figure)},
                      {"scale", std::vector(3, scales.front())}};
      const std::size_t node = add_body(glb, animation, body, track, figure);
      add_channel(animation, node, "scale", changes, glb.add_keys(scales, 3), "STEP");
      children.push_back(node);
    }
    return children;
  }

  /// Takes the track by value, so that its memory is freed as the file grows.
  std::size_t add_boid(Glb& glb, Json& animation,
                       Track track) {  // NOLINT(performance-unnecessary-value-param)
    const std::size_t frames = add_lifetime(glb, track);
    const std::uint32_t figure = track.figures.front().second;
    const std::string name =
        fmt::format("{}_{}", frame_.species_names[frame_.figures[figure].species], track.id);
    Json boid{{"name", name},
              {"translation", std::vector(track.positions.begin(), track.positions.begin() + 3)},
              {"rotation", std::vector(track.rotations.begin(), track.rotations.begin() + 4)},
              {"extras",
               {{"id", track.id},
                {"times", frames},
                {"velocities", glb.add_keys(track.velocities, 3)},
                {"states", glb.add_keys(track.states, 1)},
                {"phases", glb.add_keys(track.phases, 1)}}}};
    if (track.first_frame > 0) boid["scale"] = {0, 0, 0};
    const bool changes_look = track.figures.size() > 1;
    if (changes_look) boid["children"] = add_looks(glb, animation, track, name);
    const std::size_t node = changes_look
                                 ? glb.add("nodes", std::move(boid))
                                 : add_body(glb, animation, std::move(boid), track, figure);
    if (times_.size() == 1) return node;

    add_channel(animation, node, "translation",
                track.times.size() == track.frames() ? frames : glb.add_times(track.times),
                glb.add_keys(track.positions, 3));
    add_channel(animation, node, "rotation", frames, glb.add_keys(track.rotations, 4));
    add_life(glb, animation, node, track);
    return node;
  }

  std::string name_;
  OutputFile file_;
  ExportFrame frame_;
  double start_ = 0;          ///< The world's time at the first frame.
  std::vector<float> times_;  ///< Of the frames, from there.
  std::vector<Track> tracks_;
  std::map<std::pair<std::size_t, std::size_t>, std::size_t> lifetimes_;
};

}  // namespace

std::unique_ptr<Export> open_gltf_writer(const std::filesystem::path& file, const World& world,
                                         const ExportOptions& options) {
  return std::make_unique<GltfWriter>(file, world, options);
}

}  // namespace volery
