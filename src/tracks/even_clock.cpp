#include "tracks/even_clock.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace volery {
namespace {

/// How far a time may be from the line, in steps of its rounding. What is above a half allows for a
/// camera's jitter.
constexpr double kTolerance = 0.6;

/// Fewer readings would fit a line by chance.
constexpr std::size_t kMinNumbered = 8, kMinUnnumbered = 16;

/// Below this many steps of rounding to an interval, a long step may as well be a lost frame.
constexpr double kDistinctInterval = 1.5;

/// The least power of ten above a number.
double power_of_ten_above(double number) {
  double power = 1;
  while (power <= number) power *= 10;
  while (power > 1e-9 && power / 10 > number) power /= 10;
  return power;
}

/// The number with the fewest digits in a range above 0.
double simplest_between(double low, double high) {
  const double middle = (low + high) / 2;
  for (double scale = 1; scale < 1e15; scale *= 10)
    if (const double rounded = std::round(middle * scale) / scale;
        rounded >= low && rounded <= high)
      return rounded;
  return middle;
}

/// The mean of the steps that skip no frame.
double usual_step(std::span<const EvenClock::Reading> readings, double rounding) {
  std::vector<double> steps(readings.size() - 1);
  for (std::size_t i = 0; i < steps.size(); ++i) steps[i] = readings[i + 1].time - readings[i].time;
  std::sort(steps.begin(), steps.end());
  const double longest = std::max(steps[0] + 1.5 * rounding, steps[steps.size() / 4]);
  double sum = 0, count = 0;
  for (const double step : steps) {
    if (step > longest) break;
    sum += step;
    ++count;
  }
  return sum / count;
}

/// Keeps the part of a convex polygon where `excess` is at most 0.
template <class Vertex, class Excess>
std::vector<Vertex> clipped(const std::vector<Vertex>& polygon, Excess excess) {
  std::vector<Vertex> result;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Vertex &from = polygon[i], &to = polygon[(i + 1) % polygon.size()];
    const double before = excess(from), after = excess(to);
    if (before <= 0) result.push_back(from);
    if ((before < 0 && after > 0) || (before > 0 && after < 0)) {
      const double share = before / (before - after);
      result.push_back({from.offset + share * (to.offset - from.offset),
                        from.interval + share * (to.interval - from.interval)});
    }
  }
  return result;
}

template <class Vertex>
std::pair<double, double> range_of(const std::vector<Vertex>& polygon, double Vertex::*member) {
  const auto [low, high] = std::minmax_element(
      polygon.begin(), polygon.end(), [&](auto& a, auto& b) { return a.*member < b.*member; });
  return {(*low).*member, (*high).*member};
}

}  // namespace

void EvenClock::learn_digits(double time) {
  double scale = 1;
  const auto has_more_decimals = [&] {
    const double scaled = std::abs(time) * scale;
    return std::abs(scaled - std::round(scaled)) > 1e-15 * scaled;
  };
  while (scale < 1e9 && has_more_decimals()) scale *= 10;
  decimals_scale_ = std::max(decimals_scale_, scale);
  digits_scale_ = std::max(digits_scale_, power_of_ten_above(std::round(std::abs(time) * scale)));
}

double EvenClock::rounding_at(double time) const {
  return std::max(1 / decimals_scale_, power_of_ten_above(std::abs(time)) / digits_scale_);
}

void EvenClock::add(std::span<const Reading> batch) {
  for (const Reading& reading : batch) learn_digits(reading.time);
  std::vector<Reading> earlier;
  if (count_ == 0) {
    waiting_.insert(waiting_.end(), batch.begin(), batch.end());
    std::sort(waiting_.begin(), waiting_.end());
    waiting_.erase(std::unique(waiting_.begin(), waiting_.end()), waiting_.end());
    if (waiting_.size() < (has_numbered_frames_ ? kMinNumbered : kMinUnnumbered)) return;
    batch = earlier = std::exchange(waiting_, {});
    begin(batch);
  }
  for (const Reading& reading : batch) {
    coarsest_ = std::max(coarsest_, rounding_at(reading.time));
    if (lines_.empty()) break;
    if (has_numbered_frames_) {
      add_numbered(reading);
    } else {
      add_unnumbered(reading.time);
    }
  }
  if (lines_.empty()) return;
  const auto [low, high] = range_of(lines_, &Vertex::interval);
  interval_ = (low + high) / 2;
}

void EvenClock::begin(std::span<const Reading> batch) {
  first_ = last_ = {batch[0].time, has_numbered_frames_ ? batch[0].frame : 0};
  lowest_frame_ = highest_frame_ = first_.frame;
  count_ = 1;
  const double rounding = rounding_at(batch.back().time);
  interval_ = has_numbered_frames_
                  ? (batch.back().time - first_.time) / (batch.back().frame - first_.frame)
                  : usual_step(batch, rounding);
  if (!(interval_ > 0 && interval_ < 1e15)) return;
  const double margin = rounding_at(first_.time), longest = 2 * (interval_ + rounding);
  lines_ = {{-margin, 0}, {margin, 0}, {margin, longest}, {-margin, longest}};
}

EvenClock::Polygon EvenClock::lines_through(const Reading& reading) const {
  const double time = reading.time - first_.time, frame = reading.frame - first_.frame;
  const double tolerance = kTolerance * rounding_at(reading.time);
  const auto error = [&](const Vertex& line) { return line.offset + frame * line.interval - time; };
  return clipped(clipped(lines_, [&](const Vertex& line) { return error(line) - tolerance; }),
                 [&](const Vertex& line) { return -error(line) - tolerance; });
}

void EvenClock::add_numbered(const Reading& reading) {
  lines_ = lines_through(reading);
  if (reading == last_) return;
  const double time = reading.time - first_.time, frame = reading.frame - first_.frame;
  if (count_ == 1 && frame != 0) first_interval_ = time / frame;
  is_rounded_ |= std::abs(time - frame * first_interval_) > 0.1 * rounding_at(reading.time);
  single_steps_ += reading.frame == last_.frame + 1;
  lowest_frame_ = std::min(lowest_frame_, reading.frame);
  highest_frame_ = std::max(highest_frame_, reading.frame);
  last_ = reading;
  ++count_;
}

void EvenClock::add_unnumbered(double time) {
  const double nearest = last_.frame + std::round((time - last_.time) / interval_);
  double frame = nearest;
  for (const double candidate : {nearest, nearest - 1, nearest + 1}) {
    if ((candidate == last_.frame) != (time == last_.time)) continue;
    frame = candidate;
    if (!lines_through({time, frame}).empty()) break;
  }
  add_numbered({time, frame});
}

std::optional<EvenClock::Line> EvenClock::line() const {
  if (lines_.empty() || !is_rounded_) return {};
  if (interval_ < kDistinctInterval * coarsest_) {
    // One or two long steps are taken for lost frames, and a regular beat of them for rounding.
    const double odd_steps = std::abs(interval_ / coarsest_ - 1) * (highest_frame_ - lowest_frame_);
    if (!has_numbered_frames_ || odd_steps < 2.5) return {};
  }
  if (!has_numbered_frames_ && 4 * single_steps_ < 3 * count_) return {};
  const auto [shortest, longest] = range_of(lines_, &Vertex::interval);
  if (!(shortest > 0)) return {};

  // Frame rates are round numbers where they can be, and the clock starts at a frame.
  const double interval = 1 / simplest_between(1 / longest, 1 / shortest);
  const Polygon shorter =
      clipped(lines_, [&](const Vertex& line) { return line.interval - interval * (1 + 1e-14); });
  const Polygon edge =
      clipped(shorter, [&](const Vertex& line) { return interval * (1 - 1e-14) - line.interval; });
  if (edge.empty()) return {};
  const auto [earliest, latest] = range_of(edge, &Vertex::offset);
  const double middle = first_.time + (earliest + latest) / 2;
  const double frames = std::round(middle / interval);
  if (std::abs(frames * interval - middle) <= (latest - earliest) / 2)
    return Line{has_numbered_frames_ ? (frames - first_.frame) * interval : 0, interval};
  return Line{middle - first_.frame * interval, interval};
}

std::optional<double> EvenClock::coarse_rounding() const {
  const bool is_coarse = count_ > 0 && is_rounded_ && !line() && interval_ < 10 * coarsest_;
  return is_coarse ? std::optional(coarsest_) : std::nullopt;
}

}  // namespace volery
