// USD lists each attribute's samples together, so they are buffered in temporary files until the
// run ends. Frame n is time code n. Given velocities at the same time codes, USD extrapolates along
// them instead of interpolating positions, so a boid that wraps doesn't streak across the box.
#include <fmt/compile.h>

#include <deque>
#include <unordered_map>

#include "base/text.hpp"
#include "io/output_file.hpp"
#include "record/encoding.hpp"
#include "record/export_frame.hpp"

namespace volery {
namespace {

constexpr const char* kOpening = R"(#usda 1.0
(
    defaultPrim = "Flock"
    metersPerUnit = 1
    upAxis = "{up}"
    startTimeCode = 0
    endTimeCode = {last}
    timeCodesPerSecond = {rate:.9g}
    framesPerSecond = {rate:.9g}
)

def Xform "Flock" (
    kind = "component"
)
{{
    def Material "Paint"
    {{
        token outputs:surface.connect = </Flock/Paint/Surface.outputs:surface>

        def Shader "Surface"
        {{
            uniform token info:id = "UsdPreviewSurface"
            color3f inputs:diffuseColor.connect = </Flock/Paint/Color.outputs:result>
            float inputs:roughness = 0.6
            token outputs:surface
        }}

        def Shader "Color"
        {{
            uniform token info:id = "UsdPrimvarReader_float3"
            string inputs:varname = "displayColor"
            float3 outputs:result
        }}
    }}

    def PointInstancer "Boids"
    {{
        float3[] extent = [({low}), ({high})]
        int64[] ids = [{ids}]
        int[] protoIndices = [{figures}]
        rel prototypes = [{prototypes}]
)";

constexpr const char* kMesh = R"(
            def Mesh "{name}" (
                prepend apiSchemas = ["MaterialBindingAPI"]
            )
            {{
                custom string species = {species}
                rel material:binding = </Flock/Paint>
                uniform bool doubleSided = 1
                uniform token subdivisionScheme = "none"
                float3[] extent = [(-{reach}, -{reach}, -{reach}), ({reach}, {reach}, {reach})]
                int[] faceVertexCounts = [{counts}]
                int[] faceVertexIndices = [{corners}]
                color3f[] primvars:displayColor = {colors} (
                    interpolation = "vertex"
                )
                point3f[] points = {points}
)";

// Blender takes no primvars from a PointInstancer. The points have no width, so nothing draws them.
constexpr const char* kPointsOpening = R"(
    def Points "Points"
    {
        float[] widths = [0] (
            interpolation = "constant"
        )
)";

/// "[(1, 2, 3), (4, 5, 6)]"
std::string list_of(std::span<const Vector> vectors) {
  fmt::memory_buffer text;
  for (const Vector& v : vectors)
    fmt::format_to(fmt::appender(text), FMT_COMPILE("{}({}, {}, {})"), text.size() > 0 ? ", " : "",
                   v[0], v[1], v[2]);
  return '[' + fmt::to_string(text) + ']';
}

/// Formats quaternions. USD puts w first and stores half floats, for which four decimals are
/// enough.
std::string list_of(std::span<const Quaternion> rotations) {
  const auto rounded = [](float x) { return std::round(x * 1e4F) / 1e4F; };
  fmt::memory_buffer text;
  for (const Quaternion& q : rotations)
    fmt::format_to(fmt::appender(text), FMT_COMPILE("{}({}, {}, {}, {})"),
                   text.size() > 0 ? ", " : "", rounded(q[3]), rounded(q[0]), rounded(q[1]),
                   rounded(q[2]));
  return '[' + fmt::to_string(text) + ']';
}

std::string list_of(std::span<const Gesture> gestures, float Gesture::*part) {
  fmt::memory_buffer text;
  for (const Gesture& gesture : gestures)
    fmt::format_to(fmt::appender(text), FMT_COMPILE("{}{}"), text.size() > 0 ? ", " : "",
                   std::floor(gesture.*part * 1e3F) / 1e3F);
  return '[' + fmt::to_string(text) + ']';
}

std::string points_of(const Figure& figure, CosSin beat) {
  std::vector<Vector> points;
  points.reserve(figure.vertices.size());
  for (const Figure::Vertex& v : figure.vertices)
    points.push_back((v.position + v.sine * static_cast<float>(beat.sin) +
                      v.cosine * static_cast<float>(beat.cos))
                         .at);
  return list_of(points);
}

/// Returns a bounding radius of the animated figure around its origin.
float reach_of(const Figure& figure) {
  float reach = 0;
  for (const Figure::Vertex& v : figure.vertices)
    reach = std::max(reach, length(v.position) + length(v.sine) + length(v.cosine));
  return reach;
}

class UsdWriter final : public Export {
 public:
  UsdWriter(const std::filesystem::path& file, const World& world, const ExportOptions& options)
      : file_(file), frame_(world, options), dt_(world.scene().get("world.dt").number()) {
    for (std::size_t i = 0; i < frame_.traits.size(); ++i) traits_.emplace_back(file_);
    // A prototype can't blend poses, so each figure that can rest gets a static copy in the rest
    // pose.
    for (std::size_t i = 0, count = frame_.figures.size(); i < count; ++i) {
      resting_.push_back(
          static_cast<std::uint32_t>(frame_.figures[i].rests ? frame_.figures.size() : i));
      if (!frame_.figures[i].rests) continue;
      Figure& still = frame_.figures.emplace_back(Figure(frame_.figures[i]));
      still.beats = 0;
      for (Figure::Vertex& vertex : still.vertices) vertex.position += vertex.fold;
    }
  }

  void write_at(World& world, double time) override {
    frame_.capture(world, time);
    add_sample(positions_, list_of(frame_.positions));
    add_sample(velocities_, list_of(frame_.velocities));
    add_sample(orientations_, list_of(frame_.rotations));
    add_sample(species_, fmt::format("[{}]", fmt::join(frame_.species, ", ")));
    add_sample(states_, list_of(frame_.gestures, &Gesture::state));
    add_sample(phases_, unwrapped_phases());
    add_sample(efforts_, list_of(frame_.gestures, &Gesture::effort));
    for (std::size_t i = 0; i < traits_.size(); ++i)
      add_sample(traits_[i], fmt::format("[{}]", fmt::join(frame_.traits[i].values, ", ")));
    add_cast();
    for (const Vector& position : frame_.positions) extent_.add(position);
    times_.push_back(time);
  }

  std::uint64_t least_frame_size(const World& world) const override {
    return std::uint64_t{world.count()} * 3 * 10;  // three bytes a number
  }

  void finish() override {
    write_opening();
    write_samples("point3f[] positions", positions_);
    write_samples("vector3f[] velocities", velocities_);
    write_samples("quath[] orientations", orientations_);
    write_primvars();
    if (cast_changes_) {
      write_samples("int64[] ids", ids_);
      write_samples("int[] protoIndices", prototypes_);
    }
    file_.write("\n        def Scope \"Bodies\"\n        {");
    for (std::size_t i = 0; i < frame_.figures.size(); ++i) write_figure(i);
    file_.write("        }\n    }\n");

    file_.write(kPointsOpening);
    write_samples("point3f[] points", positions_);
    write_samples("vector3f[] velocities", velocities_);
    write_samples("int64[] ids", ids_);
    write_primvar("quatf[] primvars:rotation", orientations_);
    write_primvar("int[] primvars:species", species_);
    write_primvars();
    file_.write("    }\n}\n");
    file_.commit();
  }

 private:
  /// The ids of the boids in a frame, and each one's prototype.
  struct Cast {
    std::vector<Id> ids;
    std::vector<std::uint32_t> figures;
    bool operator==(const Cast&) const = default;
  };

  /// Writes the ids and prototypes if they have changed. USD holds an integer sample until the
  /// next, without interpolating.
  void add_cast() {
    Cast cast{frame_.ids, {}};
    for (std::size_t i = 0; i < frame_.size(); ++i) {
      const Gesture& gesture = frame_.gestures[i];
      const std::uint32_t figure = frame_.figure(i);
      const bool still =
          frame_.figures[figure].walks ? gesture.stride() < 0.3F : gesture.folded() > 0.5F;
      cast.figures.push_back(still ? resting_[figure] : figure);
    }
    if (times_.empty()) first_cast_ = cast;
    if (!times_.empty() && cast == last_cast_) return;
    cast_changes_ = !times_.empty();
    add_sample(ids_, fmt::format("[{}]", fmt::join(cast.ids, ", ")));
    add_sample(prototypes_, fmt::format("[{}]", fmt::join(cast.figures, ", ")));
    last_cast_ = std::move(cast);
  }

  /// A reader that blends two frames would run a phase backward across its wrap.
  std::string unwrapped_phases() {
    std::unordered_map<Id, double> phases(frame_.size());
    fmt::memory_buffer text;
    for (std::size_t i = 0; i < frame_.size(); ++i) {
      double phase = frame_.gestures[i].phase;
      // The margin keeps rounding from adding a cycle to a boid at rest.
      if (const auto last = last_phases_.find(frame_.ids[i]); last != last_phases_.end())
        phase += std::ceil(last->second - phase - 1e-4);
      phases[frame_.ids[i]] = phase;
      fmt::format_to(fmt::appender(text), FMT_COMPILE("{}{}"), i > 0 ? ", " : "",
                     std::floor(phase * 1e3) / 1e3);
    }
    last_phases_ = std::move(phases);
    return '[' + fmt::to_string(text) + ']';
  }

  void write_primvars() {
    write_primvar("int[] primvars:state", states_);
    write_primvar("float[] primvars:phase", phases_);
    write_primvar("float[] primvars:effort", efforts_);
    for (std::size_t i = 0; i < traits_.size(); ++i)
      write_primvar("float[] primvars:" + frame_.traits[i].name, traits_[i]);
  }

  void add_sample(Spool& spool, std::string_view list) const {
    spool.write(fmt::format("            {}: {},\n", times_.size(), list));
  }

  void write_primvar(std::string_view attribute, Spool& spool) {
    file_.write(fmt::format("        {} (\n            interpolation = \"vertex\"\n        )\n",
                            attribute));
    write_samples(attribute, spool);
  }

  void write_samples(std::string_view attribute, Spool& spool) {
    file_.write(fmt::format("        {}.timeSamples = {{\n", attribute));
    spool.pour();
    file_.write("        }\n");
  }

  const std::string& species_of(std::size_t figure) const {
    return frame_.species_names[frame_.figures[figure].species];
  }

  /// A prim's name is an ASCII identifier.
  std::string name_of(std::size_t figure) const {
    std::string name = lower(species_of(figure));
    for (char& c : name)
      if ((c < 'a' || c > 'z') && (c < '0' || c > '9')) c = '_';
    return fmt::format("{}{}_{}", name[0] <= '9' ? "_" : "", name, figure);
  }

  void write_opening() {
    std::vector<std::string> prototypes;
    float reach = 0;
    for (std::size_t i = 0; i < frame_.figures.size(); ++i) {
      prototypes.push_back(fmt::format("</Flock/Boids/Bodies/{}>", name_of(i)));
      reach = std::max(reach, reach_of(frame_.figures[i]));
    }
    const Box3f extent = extent_.low[0] > extent_.high[0] ? Box3f{{}, {}} : extent_.grown(reach);
    const std::size_t last = std::max<std::size_t>(times_.size(), 1) - 1;
    const double rate = last > 0 ? static_cast<double>(last) / (times_[last] - times_[0]) : 1 / dt_;
    file_.write(fmt::format(fmt::runtime(kOpening),
                            fmt::arg("up", frame_.convention.z_up ? 'Z' : 'Y'),
                            fmt::arg("last", last), fmt::arg("rate", rate),
                            fmt::arg("low", fmt::join(extent.low.at, ", ")),
                            fmt::arg("high", fmt::join(extent.high.at, ", ")),
                            fmt::arg("ids", fmt::join(first_cast_.ids, ", ")),
                            fmt::arg("figures", fmt::join(first_cast_.figures, ", ")),
                            fmt::arg("prototypes", fmt::join(prototypes, ", "))));
  }

  void write_figure(std::size_t index) {
    const Figure& figure = frame_.figures[index];
    const std::vector<int> counts(figure.corners.size() / 3, 3);
    std::vector<Vector> colors;
    colors.reserve(figure.vertices.size());
    for (const Figure::Vertex& vertex : figure.vertices) colors.push_back(vertex.color.at);
    file_.write(fmt::format(
        fmt::runtime(kMesh), fmt::arg("name", name_of(index)),
        fmt::arg("species", string_literal(species_of(index))), fmt::arg("reach", reach_of(figure)),
        fmt::arg("counts", fmt::join(counts, ", ")),
        fmt::arg("corners", fmt::join(figure.corners, ", ")), fmt::arg("colors", list_of(colors)),
        fmt::arg("points", points_of(figure, {0, 0}))));
    if (figure.beats > 0) {
      file_.write("                point3f[] points.timeSamples = {\n");
      for (std::size_t frame = 0; frame < times_.size(); ++frame)
        file_.write(fmt::format("                    {}: {},\n", frame,
                                points_of(figure, beat_at(figure, times_[frame]))));
      file_.write("                }\n");
    }
    file_.write("            }\n");
  }

  OutputFile file_;
  Spool positions_{file_}, velocities_{file_}, orientations_{file_}, species_{file_},
      states_{file_}, phases_{file_}, efforts_{file_}, ids_{file_}, prototypes_{file_};
  std::deque<Spool> traits_;
  ExportFrame frame_;
  double dt_;
  std::vector<std::uint32_t> resting_;  ///< The twin of each figure that has one.
  std::unordered_map<Id, double> last_phases_;
  Cast first_cast_, last_cast_;
  bool cast_changes_ = false;
  std::vector<double> times_;  ///< Of the frames, in seconds.
  Box3f extent_;
};

}  // namespace

std::unique_ptr<Export> open_usd_writer(const std::filesystem::path& file, const World& world,
                                        const ExportOptions& options) {
  return std::make_unique<UsdWriter>(file, world, options);
}

}  // namespace volery
