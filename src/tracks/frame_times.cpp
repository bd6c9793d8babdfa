#include "tracks/frame_times.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "tracks/words.hpp"

namespace volery {
namespace {

constexpr std::size_t kReadingsInBatch = 4096;

/// Beyond this, a double has no digits left to tell rounding by.
constexpr double kLargestReading = 1e15;

}  // namespace

FrameTimes::FrameTimes(const TableReader& table)
    : is_needed_(table.has(TableColumn::kTime) && !table.fps() && !table.header().is_boid_table()),
      has_steps_(table.has(TableColumn::kStep)),
      clock_(has_steps_) {}

void FrameTimes::add(const TableFrame& frame, const TableReader& table) {
  if (!is_needed_) return;
  unit_ = table.time_column().unit();
  const auto note = [&](double seconds) {
    const EvenClock::Reading reading{seconds / unit_, has_steps_ ? frame.key : 0};
    if (std::isfinite(reading.time) && (batch_.empty() || batch_.back() != reading))
      batch_.push_back(reading);
  };
  if (!has_steps_) note(frame.key);
  for (const TableRow& row : frame.rows) note(row.time);
  if (batch_.size() >= kReadingsInBatch) settle(table);
}

void FrameTimes::settle(const TableReader& table) {
  if (batch_.empty()) return;
  std::sort(batch_.begin(), batch_.end());
  batch_.erase(std::unique(batch_.begin(), batch_.end()), batch_.end());
  if (!std::exchange(is_checked_, true) && table.time_column().is_bare()) {
    std::vector<double> times;
    for (const EvenClock::Reading& reading : batch_)
      if (times.empty() || times.back() != reading.time) times.push_back(reading.time);
    const std::string& words = table.header().meaning(TableColumn::kTime).words;
    const std::string doubt =
        doubt_of_seconds(times, is_among("date,datetime,timestamp", without_spaces(words)));
    if (!doubt.empty())
      fail("{}: {} is {}, which {}", table.name(), table.header().name(TableColumn::kTime),
           times.back(), doubt);
  }
  // Whole seconds without frames are a logger's true times, and no video's.
  const bool are_fixes =
      !has_steps_ && std::all_of(batch_.begin(), batch_.end(), [&](const auto& reading) {
        return std::fmod(reading.time * unit_, 1) == 0;
      });
  std::erase_if(batch_, [&](const EvenClock::Reading& reading) {
    return std::max(std::abs(reading.time), std::abs(reading.frame)) > kLargestReading;
  });
  clock_.add(batch_);
  batch_.clear();
  are_fixes_ = are_fixes_ && are_fixes;
  line_ = are_fixes_ ? std::nullopt : clock_.line();
  if (line_) line_ = {line_->start * unit_, line_->interval * unit_};
}

void FrameTimes::even_out(TableFrame& frame) const {
  if (!line_) return;
  const double number =
      has_steps_ ? frame.key : std::round((frame.key - line_->start) / line_->interval);
  const double time = line_->start + number * line_->interval;
  if (!has_steps_) frame.key = time;
  for (TableRow& row : frame.rows) row.time = time;
}

std::string FrameTimes::summary() const {
  if (!line_) return {};
  return fmt::format("; the times are rounded, and were evened out to {:g} frames a second",
                     1 / line_->interval);
}

void FrameTimes::warn(const TableReader& table, std::vector<std::string>& warnings) const {
  const std::optional<double> rounding = clock_.coarse_rounding();
  if (rounding && *rounding * unit_ < 1)
    warnings.push_back(fmt::format(
        "{}: the times are uneven, and only given to {:g} s, so each speed is rough (--fps takes "
        "their place)",
        table.name(), *rounding * unit_));
}

}  // namespace volery
