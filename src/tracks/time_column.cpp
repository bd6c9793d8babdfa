#include "tracks/time_column.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>
#include <vector>

#include "tracks/row_error.hpp"

namespace volery {
namespace {

constexpr double kDay = 86400;

bool is_near_whole(double value, double tolerance) {
  return std::abs(value - std::round(value)) <= tolerance;
}

template <class Test>
bool holds_for_all(std::span<const double> times, Test test) {
  return std::all_of(times.begin(), times.end(), test);
}

/// How many of the steps between times are the usual one.
std::ptrdiff_t count_usual_steps(std::vector<double> times) {
  for (std::size_t i = 0; i + 1 < times.size(); ++i) times[i] = times[i + 1] - times[i];
  times.pop_back();
  std::sort(times.begin(), times.end());
  const double usual = times[(times.size() - 1) / 2];
  return std::count_if(times.begin(), times.end(),
                       [&](double step) { return std::abs(step - usual) <= 0.01 * usual; });
}

bool looks_like_hhmmss(std::span<const double> times) {
  std::vector<double> seconds;
  std::set<double> last_digits;
  for (const double time : times) {
    const double second = std::fmod(time, 100), minute = std::floor(std::fmod(time, 1e4) / 100);
    if (time < 0 || time >= 24e4 || second >= 60 || minute >= 60) return false;
    seconds.push_back(3600 * std::floor(time / 1e4) + 60 * minute + second);
    last_digits.insert(std::floor(second));
  }
  // Small numbers are far more likely seconds, and within one minute both readings agree.
  if (times.front() < 1e4 || std::floor(times.front() / 100) == std::floor(times.back() / 100))
    return false;
  return last_digits.size() >= 15 || last_digits == std::set{0.0} ||
         count_usual_steps(seconds) > count_usual_steps({times.begin(), times.end()});
}

bool looks_like_yyyymmdd(double time) {
  const double day = std::fmod(time, 100), month = std::floor(std::fmod(time, 1e4) / 100);
  return time > 1900e4 && time < 2100e4 && month >= 1 && month <= 12 && day >= 1 && day <= 31;
}

bool looks_like_days(std::span<const double> times, bool is_named_as_date) {
  // These are the years 1970 to 2100, as Excel and as MATLAB count their days.
  const bool are_dates = holds_for_all(times, [](double time) {
    return (time > 25569 && time < 73051) || (time > 719529 && time < 767011);
  });
  const bool have_many_digits =
      !holds_for_all(times, [](double time) { return is_near_whole(time * 1e3, 1e-4); });
  if (are_dates) return is_named_as_date || have_many_digits;
  // A spreadsheet's time of day is a fraction of a day.
  return times.size() > 2 && times.back() < 2 && times[1] - times[0] < 1e-3 &&
         !holds_for_all(times, [](double time) { return is_near_whole(time * 1e5, 1e-4); }) &&
         holds_for_all(times, [](double time) { return is_near_whole(time * kDay, 0.05); });
}

}  // namespace

TimeColumn::TimeColumn(std::string name, std::optional<double> unit, const std::string& format)
    : name_(std::move(name)),
      unit_(unit),
      has_format_(!format.empty()),
      alone_(format),
      after_date_(format) {}

double TimeColumn::read(const Fields& fields, TableNumbers& numbers) {
  const std::optional<double> number = has_format_ ? TableNumbers().read<double>(fields.time, 0)
                                                   : numbers.read<double>(fields.time, fields.line);
  // That is how pandas writes a missing time.
  if (fields.time == "NaT") return std::numeric_limits<double>::quiet_NaN();
  if (number && std::isnan(*number)) return *number;
  if (number && std::isfinite(*number) && !has_format_) return *number * unit_.value_or(1);
  const std::optional<ParsedTime> time = parse(fields);
  if (!time && has_format_)
    refuse_row("{} is \"{}\", which doesn't fit the format of --columns", name_,
               excerpt(fields.time));
  if (!time)
    refuse_row(
        "{} must be a finite number, a date such as 2020-05-31 06:00:00 or a time such as "
        "06:00:00, not \"{}\" (give any other its format, as in --columns \"format=%d/%m/%Y "
        "%H:%M\")",
        name_, excerpt(fields.time));
  is_text_ = true;
  if (time->period > 0) check_clock(*time, fields);
  return time->seconds;
}

std::optional<ParsedTime> TimeColumn::parse(const Fields& fields) {
  const std::optional<ParsedTime> alone = alone_.parse(fields.time);
  if (fields.date.empty() || (alone && alone->period == 0)) return alone;
  const std::optional<ParsedTime> both =
      after_date_.parse(fmt::format("{} {}", fields.date, fields.time));
  if (both && both->has_date) return both;
  // As long as the date stays the same, it doesn't matter what it means.
  if (first_date_.empty()) first_date_ = fields.date;
  if (alone && fields.date != first_date_)
    refuse_row(
        "the date \"{}\" needs a format, which also takes in the time, as in --columns "
        "\"format=%d/%m/%Y %H:%M:%S\"",
        excerpt(fields.date));
  return alone;
}

void TimeColumn::check_clock(const ParsedTime& time, const Fields& fields) {
  auto last = last_times_.find(fields.id);
  if (last == last_times_.end()) last = last_times_.emplace(fields.id, time.seconds).first;
  if (time.seconds < last->second - time.period / 2)
    refuse_row("the clock in {} starts over at {}, so the times need their {}", name_,
               excerpt(fields.time),
               time.period == kDay ? "dates (in a column \"date\")" : "hours");
  last->second = time.seconds;
}

std::string doubt_of_seconds(std::span<const double> times, bool is_named_as_date) {
  if (times.back() > 1e11)
    return "is hardly in seconds (give its unit or format, as in --columns unit=ms)";
  if (times.size() < 2) return {};
  const auto doubt = [](std::string_view what, std::string_view choice) {
    return fmt::format("looks like {} (say --columns {} if so, or else unit=s)", what, choice);
  };
  if (looks_like_days(times, is_named_as_date)) return doubt("a spreadsheet's days", "unit=days");
  if (looks_like_hhmmss(times)) return doubt("hours, minutes and seconds", "format=%H%M%S");
  if (holds_for_all(times, looks_like_yyyymmdd)) return doubt("a date", "format=%Y%m%d");
  return {};
}

}  // namespace volery
