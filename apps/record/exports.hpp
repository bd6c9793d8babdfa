// The formats that export a run to other programs.
#pragma once

#include <string>
#include <vector>

#include "base/vec3.hpp"
#include "record/frame_writer.hpp"

namespace volery {

/// An animated boid mesh, in the scene's length units. It faces +Z with +Y up.
struct Figure {
  struct Vertex {
    Vec3f position;
    Vec3f color;  ///< Linear RGB.
    /// Morph offsets, weighted by the sine and cosine of the animation's phase.
    Vec3f sine, cosine;
    Vec3f fold;  ///< The morph offset of the rest pose.

    bool operator==(const Vertex&) const = default;
  };

  std::vector<Vertex> vertices;
  std::vector<std::uint16_t> corners;  ///< Vertex indices, three per triangle.
  float beats = 0;                     ///< Animation cycles per second.
  float phase = 0;                     ///< The fraction of a cycle that has elapsed at time 0.
  bool walks = false;                  ///< Whether the animation is a walk cycle.
  bool rests = false;                  ///< Whether its species ever lands.
  std::uint32_t species = 0;

  bool operator==(const Figure&) const = default;
};

/// Each look has this many mesh variants, so that its boids differ in phase and color.
inline constexpr std::uint32_t kFiguresPerLook = 4;

struct Figures {
  std::vector<Figure> all;
  /// By species and state, the first of that look's variants. States that look alike share them.
  std::vector<std::vector<std::uint32_t>> firsts;
};

struct ExportOptions {
  Convention convention;     ///< Right-handed.
  Figures figures;           ///< USD and glTF need them.
  std::uint64_t frames = 0;  ///< The planned count, so that limits are checked up front.
};

class Export : public FrameWriter {
 public:
  void write(World& world) final { write_at(world, world.time()); }

  /// Adds a frame for a time within the last step.
  virtual void write_at(World& world, double time) = 0;
};

/// A USD PointInstancer, as text.
std::unique_ptr<Export> open_usd_writer(const std::filesystem::path& file, const World& world,
                                        const ExportOptions& options);

/// Binary glTF, with an animated node for each boid. It is always Y-up, and is built in memory.
std::unique_ptr<Export> open_gltf_writer(const std::filesystem::path& file, const World& world,
                                         const ExportOptions& options);

/// Extended XYZ.
std::unique_ptr<Export> open_xyz_writer(const std::filesystem::path& file, const World& world,
                                        const ExportOptions& options);

/// NumPy's frames × boids × axes of positions. It can't record births and deaths.
std::unique_ptr<Export> open_npy_writer(const std::filesystem::path& file, const World& world,
                                        const ExportOptions& options);

}  // namespace volery
