#include <cmath>
#include <limits>
#include <map>
#include <set>

#include "base/text.hpp"
#include "tracks/table_frames.hpp"
#include "tracks/tracks.hpp"

namespace volery {
namespace {

constexpr Vec3d kGap = Vec3d::splat(std::numeric_limits<double>::quiet_NaN());

/// Follows how well the rows of consecutive frames are matched.
class Matches {
 public:
  void add(const TableFrame& frame, const TableFrame& previous, const TableReader& table) {
    by_order_ = check_order(frame, previous, table) || by_order_;
    if (!table.has(TableColumn::kId) || table.has(TableColumn::kVx)) return;
    if (!previous.rows.empty()) rows_ += frame.rows.size();
    for (const TableRow& row : frame.rows) {
      matched_ += row_before(row, frame, previous, table) != nullptr;
      if (matched_ == 0 && !recurs_) recurs_ = !ids_.insert(row.id).second;
    }
  }

  void check(const TableReader& table) const {
    if (matched_ == 0 && recurs_) refuse_own_clocks(table);
  }

  void warn(const TableReader& table, std::vector<std::string>& warnings) const {
    if (by_order_) warnings.push_back(order_warning(table));
    if (2 * matched_ < rows_)
      warnings.push_back(
          fmt::format("{}: only {} of {} rows have their animal in the frame before (check the id, "
                      "or give --resample SECONDS for animals with clocks of their own)",
                      table.name(), matched_, rows_));
  }

 private:
  bool by_order_ = false, recurs_ = false;
  std::size_t rows_ = 0, matched_ = 0;
  std::set<std::uint64_t> ids_;
};

/// Reads a table once through, which finds most faults before anything is printed. Gives its
/// species, or none if its frames are out of order.
std::optional<std::vector<std::string>> survey(const std::filesystem::path& file,
                                               const TableOptions& options) {
  TableReader table({file}, options);
  TableFrame previous{-std::numeric_limits<double>::infinity(), {}, 0};
  Matches matches;
  std::exception_ptr fault;  // which counts only if the frames turn out to be whole
  while (std::optional<TableFrame> frame = table.next_frame()) {
    if (frame->key < previous.key) return {};
    sort_by_id(*frame, table);
    try {
      if (!fault) matches.add(*frame, previous, table);
    } catch (const Error&) {
      fault = std::current_exception();
    }
    previous = std::move(*frame);
  }
  if (fault) std::rethrow_exception(fault);
  matches.check(table);
  return table.species_names();
}

class TableTracks final : public Tracks {
 public:
  TableTracks(const std::vector<std::filesystem::path>& files, const TableOptions& options)
      : table_(files, options) {
    if (files.size() == 1 && !options.resample) {
      std::error_code unknown;
      if (files[0] == "-" || !std::filesystem::is_regular_file(files[0], unknown)) return;
      all_species_ = survey(files[0], options);
      if (all_species_) return;
    }
    held_ = all_frames(table_, options.resample);
    Matches matches;
    const TableFrame* previous = &previous_;
    for (const auto& [key, frame] : held_)
      matches.add(frame, *std::exchange(previous, &frame), table_);
    if (!options.resample) matches.check(table_);
    bridges_gaps_ = !options.resample;
  }

  std::optional<TrackedFrame> next() override {
    std::optional<TableFrame> frame = next_rows();
    if (!frame) {
      if (bridges_gaps_) matches_.check(table_);
      return {};
    }
    sort_by_id(*frame, table_);
    if (!bridges_gaps_ && frame->key != previous_.key + 1) previous_.rows.clear();
    matches_.add(*frame, previous_, table_);
    TrackedFrame tracked = convert(*frame);
    previous_ = std::move(*frame);
    ++frames_;
    return tracked;
  }

  std::vector<std::string> species_names() const override {
    if (!table_.has(TableColumn::kSpecies)) return {};
    return all_species_ ? *all_species_ : table_.species_names();
  }

  std::vector<std::string> id_names() const override { return table_.id_names(); }
  std::string summary() const override { return table_.summary(); }

  std::vector<std::string> warnings() const override {
    std::vector<std::string> all = table_.warnings();
    matches_.warn(table_, all);
    return all;
  }

 private:
  std::optional<TableFrame> next_rows() {
    if (!held_.empty()) return std::move(held_.extract(held_.begin()).mapped());
    std::optional<TableFrame> frame = table_.next_frame();
    if (frame && frames_ > 0 && frame->key < previous_.key)
      fail("{}: frame {} comes after frame {} (sort the rows by frame, or read them from a file)",
           table_.name(), frame->key, previous_.key);
    return frame;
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
  std::optional<std::vector<std::string>> all_species_;
  std::map<double, TableFrame> held_;  ///< The frames to come of a table that is out of order.
  bool bridges_gaps_ = true;           ///< Whether a velocity may span frames that the table lacks.
  TableFrame previous_;
  Matches matches_;
  Rounder rounder_;
  std::uint64_t frames_ = 0;
};

}  // namespace

std::unique_ptr<Tracks> open_table_tracks(const std::vector<std::filesystem::path>& files,
                                          const TableOptions& options) {
  return std::make_unique<TableTracks>(files, options);
}

}  // namespace volery
