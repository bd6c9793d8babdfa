// Finds the one interval of frames whose times were rounded when they were written.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

namespace volery {

/// Keeps all straight lines from frame numbers to times that pass each time within its rounding.
/// Those form a small convex polygon, so the memory doesn't grow with the frames.
class EvenClock {
 public:
  struct Reading {
    double time = 0;   ///< In the unit in which it was written.
    double frame = 0;  ///< Ignored unless the frames are numbered.
    auto operator<=>(const Reading&) const = default;
  };

  struct Line {
    double start = 0, interval = 1;  ///< The time is `start + frame * interval`.
  };

  /// Without numbered frames, each time is given the frame that fits it.
  explicit EvenClock(bool has_numbered_frames) : has_numbered_frames_(has_numbered_frames) {}

  /// Takes sorted, distinct readings. Batches may come in any order.
  void add(std::span<const Reading> batch);

  /// None if the times are uneven, too few to tell, or even as they stand.
  std::optional<Line> line() const;

  /// The step to which the times are rounded, if they are uneven and that step is over a tenth of
  /// the usual interval.
  std::optional<double> coarse_rounding() const;

 private:
  /// A line, with times and frames counted from the first reading.
  struct Vertex {
    double offset = 0, interval = 0;
  };
  using Polygon = std::vector<Vertex>;

  void learn_digits(double time);
  double rounding_at(double time) const;
  void begin(std::span<const Reading> batch);
  Polygon lines_through(const Reading& reading) const;
  void add_numbered(const Reading& reading);
  void add_unnumbered(double time);

  bool has_numbered_frames_;
  /// A column has a fixed number of decimals or of significant digits. These are 10 to their most.
  /// No program writes fewer than five significant digits.
  double decimals_scale_ = 1, digits_scale_ = 1e5;

  std::vector<Reading> waiting_;  ///< Until there are enough to guess the interval.
  std::size_t count_ = 0, single_steps_ = 0;
  Reading first_, last_;
  double lowest_frame_ = 0, highest_frame_ = 0, coarsest_ = 0;
  double interval_ = 0;        ///< The best estimate so far.
  double first_interval_ = 0;  ///< As the first two readings have it.
  bool is_rounded_ = false;    ///< Some reading is off the line through those two.
  Polygon lines_;
};

}  // namespace volery
