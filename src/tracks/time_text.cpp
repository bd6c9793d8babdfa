#include "tracks/time_text.hpp"

#include <date/date.h>

#include <algorithm>
#include <sstream>

namespace volery {
namespace {

constexpr std::size_t kLongestTime = 80;

std::vector<std::string> unambiguous_formats() {
  // The first three are timedeltas of pandas and Python.
  std::vector<std::string> formats{"%j days %T", "%j day, %T",  "%j days, %T",
                                   "%T",         "%I:%M:%S %p", "%M:%S"};
  for (const char* day : {"%F", "%Y/%m/%d", "%d.%m.%Y", "%d-%b-%Y", "%d %b %Y"}) {
    formats.emplace_back(day);
    for (const char* time : {" %T", "T%T", " %R", "T%R", " %I:%M:%S %p"})
      for (const char* zone : {"", "Z", " UTC", " GMT", " %Ez", " %z"})
        formats.push_back(std::string(day) + time + zone);
  }
  return formats;
}

std::optional<ParsedTime> parse_as(const std::string& text, const std::string& format) {
  std::istringstream stream(text);
  stream.imbue(std::locale::classic());
  // In nanoseconds, the most digits that %S takes would overflow.
  date::fields<std::chrono::microseconds> fields{};
  std::chrono::minutes offset{0};
  date::from_stream(stream, format.c_str(), fields, static_cast<std::string*>(nullptr), &offset);
  if (stream.fail() || stream.rdbuf()->in_avail() > 0) return {};

  ParsedTime time{std::chrono::duration<double>(fields.tod.to_duration() - offset).count()};
  if (fields.ymd.ok()) {
    time.has_date = true;
    time.seconds += 86400.0 * date::sys_days(fields.ymd).time_since_epoch().count();
    return time;
  }
  if (fields.ymd.month().ok() || fields.ymd.day().ok() || !fields.has_tod) return {};
  if (format.find("%j") == std::string::npos) time.period = format == "%M:%S" ? 3600 : 86400;
  return time;
}

/// A number such as 93015 has lost the zero of 09:30:15.
void restore_leading_zeros(std::string& text, const std::string& format) {
  const std::size_t digits = format.ends_with("%H%M%S") ? 6 : format.ends_with("%H%M") ? 4 : 0;
  const std::size_t start = text.rfind(' ') + 1;
  const std::size_t present = std::min(text.find('.', start), text.size()) - start;
  if (present > 0 && present < digits) text.insert(start, digits - present, '0');
}

void drop_nanoseconds(std::string& text) {
  const std::size_t point = text.rfind('.');
  if (point == std::string::npos) return;
  const std::size_t end = std::min(text.find_first_not_of("0123456789", point + 1), text.size());
  if (const std::size_t kept = point + 7; end > kept) text.erase(kept, end - kept);
}

}  // namespace

TimeParser::TimeParser(const std::string& format)
    : formats_(format.empty() ? unambiguous_formats() : std::vector{format}) {}

std::optional<ParsedTime> TimeParser::parse(std::string_view text) {
  if (text == last_text_) return last_;
  if (text.size() > kLongestTime) return {};
  last_text_ = text;
  last_.reset();
  const bool is_given = formats_.size() == 1;
  std::string plain(text);
  if (is_given) restore_leading_zeros(plain, formats_[0]);
  // A comma among the seconds is a decimal mark.
  if (const std::size_t comma = plain.find(',', plain.rfind(':'));
      comma != std::string::npos && !(is_given && formats_[0].find(',') != std::string::npos))
    plain[comma] = '.';
  drop_nanoseconds(plain);
  for (auto format = formats_.begin(); format != formats_.end(); ++format) {
    // Without a fraction, 10:30 may be hours and minutes too.
    if (!is_given && *format == "%M:%S" && plain.find('.') == std::string::npos) continue;
    last_ = parse_as(plain, *format);
    // A year of two digits may be a day too.
    if (last_ && !is_given && last_->has_date && last_->seconds < -1e10) last_.reset();
    if (!last_) continue;
    std::rotate(formats_.begin(), format, format + 1);
    break;
  }
  return last_;
}

}  // namespace volery
