#include <cmath>
#include <deque>
#include <limits>
#include <map>

#include "base/text.hpp"
#include "tracks/table_checks.hpp"
#include "tracks/table_frames.hpp"
#include "tracks/tracks.hpp"

namespace volery {
namespace {

constexpr Vec3d kGap = Vec3d::splat(std::numeric_limits<double>::quiet_NaN());

/// A pipe is read this far ahead, to learn its times before the first frame is given out.
constexpr std::size_t kFramesAhead = 256, kRowsAhead = 200'000;

/// All that is checked over a table's frames, which come in their order.
class FrameChecks {
 public:
  void add(const TableFrame& frame, const TableFrame& previous, const TableReader& table) {
    matches.add(frame, previous, table);
    velocities_.add(frame, previous, table);
    rows_ += frame.rows.size();
  }

  void check(const TableReader& table) const {
    check_repeats(table, rows_);
    matches.check(table);
    velocities_.check(table);
  }

  MatchCheck matches;

 private:
  VelocityCheck velocities_;
  std::size_t rows_ = 0;
};

struct Survey {
  std::vector<std::string> species;
  FrameTimes times;
};

/// Reads a table once through, which finds most faults before anything is printed. Gives none if
/// its frames are out of order.
std::optional<Survey> survey(const std::filesystem::path& file, const TableOptions& options) {
  TableReader table({file}, options);
  TableFrame previous{-std::numeric_limits<double>::infinity(), {}, 0};
  FrameChecks checks;
  FrameTimes times(table);
  std::exception_ptr fault;  // which counts only if the frames turn out to be whole
  while (std::optional<TableFrame> frame = table.next_frame()) {
    if (frame->key < previous.key) return {};
    sort_by_id(*frame, table);
    times.add(*frame, table);
    try {
      if (!fault) checks.add(*frame, previous, table);
    } catch (const Error&) {
      fault = std::current_exception();
    }
    previous = std::move(*frame);
  }
  if (fault) std::rethrow_exception(fault);
  times.settle(table);
  checks.check(table);
  return Survey{table.species_names(), std::move(times)};
}

class TableTracks final : public Tracks {
 public:
  TableTracks(const std::vector<std::filesystem::path>& files, const TableOptions& options)
      : table_(files, options), times_(table_), is_resampled_(options.resample.has_value()) {
    if (options.fps && !table_.has(TableColumn::kStep) && !table_.has(TableColumn::kTime) &&
        !table_.has(TableColumn::kId) && !table_.has(TableColumn::kVx) &&
        !table_.is_chosen(TableColumn::kStep))
      fail(
          "{}: there is a frame rate, but no column has the frame or the time (say --columns "
          "frame=row if the rows follow one animal, or frame=none if they are one frame)",
          table_.name());
    if (files.size() == 1 && !is_resampled_) {
      std::error_code unknown;
      is_pipe_ = files[0] == "-" || !std::filesystem::is_regular_file(files[0], unknown);
      if (is_pipe_) {
        read_ahead();
        return;
      }
      if (std::optional<Survey> found = survey(files[0], options)) {
        all_species_ = std::move(found->species);
        times_ = std::move(found->times);
        return;
      }
    }
    std::map<double, TableFrame> frames = all_frames(table_, times_, options.resample);
    FrameChecks checks;
    while (!frames.empty()) {
      TableFrame frame = std::move(frames.extract(frames.begin()).mapped());
      checks.add(frame, ahead_.empty() ? previous_ : ahead_.back(), table_);
      ahead_.push_back(std::move(frame));
    }
    if (!is_resampled_) checks.check(table_);
    is_held_ = true;
  }

  std::optional<TrackedFrame> next() override {
    if (!is_held_) read_ahead();
    if (ahead_.empty()) {
      if (is_pipe_) checks_.check(table_);
      return {};
    }
    TableFrame frame = std::move(ahead_.front());
    ahead_.pop_front();
    if (!is_held_) {
      rows_ahead_ -= frame.rows.size();
      // What a pipe tells of the times grows, so both frames are evened out by the latest.
      times_.even_out(previous_);
      times_.even_out(frame);
    }
    // A resampled velocity spans no frames that the table lacks.
    if (is_resampled_ && frame.key != previous_.key + 1) previous_.rows.clear();
    checks_.add(frame, previous_, table_);
    TrackedFrame tracked = convert(frame);
    previous_ = std::move(frame);
    ++frames_;
    return tracked;
  }

  std::vector<std::string> species_names() const override {
    if (!table_.has(TableColumn::kSpecies)) return {};
    return all_species_ ? *all_species_ : table_.species_names();
  }

  std::vector<std::string> id_names() const override { return table_.id_names(); }
  bool has_altitude() const override { return table_.has_altitude(); }
  std::string summary() const override { return table_.summary() + times_.summary(); }

  std::vector<std::string> warnings() const override {
    std::vector<std::string> all = table_.warnings();
    checks_.matches.warn(table_, all);
    times_.warn(table_, all);
    return all;
  }

 private:
  void read_ahead() {
    const bool learns_times = is_pipe_ && times_.is_needed();
    while (ahead_.empty() ||
           (learns_times && ahead_.size() < kFramesAhead && rows_ahead_ < kRowsAhead)) {
      std::optional<TableFrame> frame = table_.next_frame();
      if (!frame) break;
      if (frame->key < last_key_)
        fail("{}: frame {} comes after frame {} (sort the rows by frame, or read them from a file)",
             table_.name(), frame->key, last_key_);
      last_key_ = frame->key;
      sort_by_id(*frame, table_);
      if (learns_times) times_.add(*frame, table_);
      rows_ahead_ += frame->rows.size();
      ahead_.push_back(std::move(*frame));
    }
    if (learns_times) times_.settle(table_);
  }

  TrackedFrame convert(const TableFrame& frame) {
    const bool has_step = table_.has(TableColumn::kStep);
    TrackedFrame out;
    out.dimensions = table_.dimensions();
    out.step = has_step ? frame.key : static_cast<double>(frames_);
    if (table_.fps()) {
      out.time = out.step / *table_.fps();
    } else if (!has_step && table_.has(TableColumn::kTime)) {
      out.time = frame.key;
    } else if (!frame.rows.empty() && std::isfinite(frame.rows[0].time)) {
      out.time = frame.rows[0].time;
    }

    const auto add = [&](auto& numbers, const auto& vector) {
      numbers.insert(numbers.end(), vector.at.begin(), vector.at.begin() + out.dimensions);
    };
    const double frames = has_step ? frame.key - previous_.key : 1;
    std::vector<double> places_before;
    for (const TableRow& row : frame.rows) {
      out.ids.push_back(row.id);
      out.species.push_back(row.species);
      add(out.places, row.position);
      if (table_.has(TableColumn::kVx)) {
        add(out.velocities, row.velocity.value_or(Vec3f(kGap)));
        continue;
      }
      const TableRow* before = row_before(row, frame, previous_, table_);
      add(places_before, before ? before->position : kGap);
      if (before) out.interval = seconds_between(*before, row, frames, table_).value_or(frames);
    }
    out.positions = rounder_.rounded(out.places, out.dimensions);
    out.previous = rounder_.rounded(places_before, out.dimensions);
    return out;
  }

  TableReader table_;
  FrameTimes times_;
  bool is_resampled_, is_pipe_ = false;
  bool is_held_ = false;  ///< All frames were read at once, since they were out of order.
  std::optional<std::vector<std::string>> all_species_;
  std::deque<TableFrame> ahead_;  ///< Read and sorted, but not given out yet.
  std::size_t rows_ahead_ = 0;
  double last_key_ = -std::numeric_limits<double>::infinity();  ///< Of the last frame read.
  TableFrame previous_;
  FrameChecks checks_;
  Rounder rounder_;
  std::uint64_t frames_ = 0;
};

}  // namespace

std::unique_ptr<Tracks> open_table_tracks(const std::vector<std::filesystem::path>& files,
                                          const TableOptions& options) {
  return std::make_unique<TableTracks>(files, options);
}

}  // namespace volery
