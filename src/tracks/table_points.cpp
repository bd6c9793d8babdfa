#include "tracks/table_points.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "base/text.hpp"
#include "tracks/point_names.hpp"
#include "tracks/words.hpp"

namespace volery {
namespace {

/// The fields that have the same animal and point in their names.
struct NamedPoint {
  std::string animal, name;
  bool is_labeled = false;
  std::vector<std::size_t> fields;
  TablePoint point;
  TablePoint ties;  ///< A second field that is named just as well.

  bool is_complete() const { return point[TableColumn::kX] && point[TableColumn::kY]; }
  bool is_plain() const { return animal.empty() && name.empty(); }

  /// Whether more than its name says that it is a place on a body.
  bool is_body_part() const { return is_labeled || point[TableColumn::kConfidence]; }
};

bool is_number(std::string_view word) {
  return !word.empty() && word.find_first_not_of("0123456789") == std::string_view::npos;
}

bool is_numbered(const std::string& name) { return is_number(split(name, ' ').back()); }

/// Whether a part is the whole name or its last words.
bool ends_with_part(std::string_view name, const std::string& part) {
  for (;; name.remove_prefix(name.find(' ') + 1)) {
    if (without_spaces(name) == without_spaces(part)) return true;
    if (name.find(' ') == std::string_view::npos) return false;
  }
}

/// Takes the best name for each column, but an x only with a y of its own sort: one that is spelled
/// alike if there is any, and never a latitude for anything but a longitude.
void pick_fields(NamedPoint& named, const std::vector<ColumnName>& meanings) {
  std::vector<std::size_t> fields = named.fields;
  std::stable_sort(fields.begin(), fields.end(),
                   [&](auto a, auto b) { return meanings[a].rank < meanings[b].rank; });
  std::vector<std::size_t> y_ranks;
  std::array<bool, 2> has_y{};  // in lengths, and in degrees
  for (const std::size_t field : fields) {
    if (!meanings[field].is(TableColumn::kY)) continue;
    y_ranks.push_back(meanings[field].rank);
    has_y[meanings[field].in_degrees] = true;
  }
  const auto first_x = [&](auto fits) {
    const auto found = std::find_if(fields.begin(), fields.end(), [&](std::size_t field) {
      return meanings[field].is(TableColumn::kX) && fits(meanings[field]);
    });
    return found == fields.end() ? nullptr : &meanings[*found];
  };
  const ColumnName* alike = first_x([&](const ColumnName& name) {
    return std::binary_search(y_ranks.begin(), y_ranks.end(), name.rank);
  });
  const ColumnName* x =
      alike ? alike : first_x([&](const ColumnName& name) { return has_y[name.in_degrees]; });
  // Without a pair, neither is taken, unless the other axis is left for the user to name.
  const bool is_mismatched = !x && !y_ranks.empty();

  for (const std::size_t field : fields) {
    const ColumnName& name = meanings[field];
    const TableColumn column = *name.column;
    if (column == TableColumn::kX && is_mismatched) continue;
    if (x && column <= TableColumn::kY &&
        (name.in_degrees != x->in_degrees || (alike && name.rank != x->rank)))
      continue;
    if (!named.point[column]) {
      named.point[column] = field;
    } else if (meanings[*named.point[column]].rank == name.rank) {
      named.ties[column] = field;
    }
  }
}

std::vector<NamedPoint> gather_points(const std::vector<ColumnName>& meanings) {
  std::vector<NamedPoint> points;
  std::map<std::pair<std::string, std::string>, std::size_t> indices;
  for (std::size_t field = 0; field < meanings.size(); ++field) {
    const ColumnName& name = meanings[field];
    if (!name.column || !is_point_column(*name.column)) continue;
    const auto [index, is_new] =
        indices.emplace(std::pair(name.animal, without_spaces(name.point)), points.size());
    if (is_new) points.push_back({name.animal, name.point, name.is_labeled, {}, {}, {}});
    points[index->second].fields.push_back(field);
  }
  for (NamedPoint& point : points) pick_fields(point, meanings);
  return points;
}

/// Decides which points are read, and as what.
class PointSelection {
 public:
  PointSelection(TableHeader& header, const ColumnChoices& choices, const TablePoint& chosen)
      : header_(header), choices_(choices), chosen_(chosen), all_(gather_points(header.meanings)) {}

  bool select() {
    if (chosen_[TableColumn::kX] || chosen_[TableColumn::kY]) {
      selected_ = {chosen_point()};
      if (!selected_[0].is_complete()) return false;
    } else if (!select_by_names()) {
      return false;
    }
    apply_other_choices();
    make_animals();
    list_unused();
    return true;
  }

 private:
  const NamedPoint* find(const std::string& animal, const std::string& name) const {
    const auto found = std::find_if(all_.begin(), all_.end(), [&](const NamedPoint& point) {
      return point.animal == animal && point.name == name;
    });
    return found == all_.end() ? nullptr : &*found;
  }

  /// The point that the chosen x belongs to, or else the plain one. It keeps its velocity and
  /// confidence only if no coordinate of its own gives way to a foreign one.
  NamedPoint chosen_point() {
    const ColumnName& lead =
        header_.meanings[chosen_[TableColumn::kX].value_or(chosen_[TableColumn::kY].value_or(0))];
    const NamedPoint* base = lead.is_position() ? find(lead.animal, lead.point) : find("", "");
    NamedPoint result = base ? *base : NamedPoint();
    for (int axis = 0; axis < 3; ++axis) {
      const TableColumn column = position_column(axis);
      if (!chosen_[column]) continue;
      const ColumnName& name = header_.meanings[*chosen_[column]];
      if (result.point[column] && !(name.is(column) && name.point == result.name))
        std::fill(&result.point[TableColumn::kVx], &result.point[TableColumn::kMass], FieldIndex());
      result.point[column] = chosen_[column];
    }
    return result;
  }

  bool select_by_names() {
    for (const NamedPoint& point : all_)
      if (point.is_complete() && (point.is_body_part() || !is_other_vector(point.name)))
        selected_.push_back(point);
    if (selected_.empty()) return false;
    if (!choices_.part.empty()) {
      select_part();
      return true;
    }
    // A plain x and y are the animal's place, whatever else is known of it. But pandas and R turn a
    // second x into x.1, and "x.1" may then be another animal.
    const NamedPoint* plain = find("", "");
    const auto is_copy = [](const NamedPoint& point) { return is_number(point.name); };
    if (plain && plain->is_complete() && choices_.wide.empty() &&
        (header_.has(TableColumn::kId) ||
         std::none_of(selected_.begin(), selected_.end(), is_copy))) {
      selected_ = {*plain};
      return true;
    }
    for (const NamedPoint& point : all_) {
      const FieldIndex x = point.point[TableColumn::kX], y = point.point[TableColumn::kY];
      if (x.has_value() != y.has_value() && is_numbered(point.name) && !is_other_vector(point.name))
        header_.fault = fmt::format("the column \"{}\" lacks its other axis",
                                    excerpt(header_.names[x ? *x : *y]));
    }
    return true;
  }

  void select_part() {
    std::vector<NamedPoint> parts;
    std::vector<std::string> names;
    for (const NamedPoint& point : selected_) {
      if (ends_with_part(point.name, choices_.part)) parts.push_back(point);
      if (!point.name.empty() && point.animal == selected_[0].animal)
        names.push_back(excerpt(point.name));
    }
    if (parts.empty()) {
      header_.fault = fmt::format("--columns names the part \"{}\", which no x and y belong to{}",
                                  excerpt(choices_.part), suggest(choices_.part, names));
    } else {
      selected_ = std::move(parts);
    }
  }

  void apply_other_choices() {
    for (const TableColumn column : kPointColumns) {
      if (!choices_.has(column)) continue;
      if (chosen_[column] && selected_.size() > 1)
        header_.fault =
            fmt::format("--columns names one {0} for {1} points (pick one with part=NAME)",
                        name_of(column), selected_.size());
      for (NamedPoint& named : selected_) {
        if (chosen_[column])
          std::replace(named.point.begin(), named.point.end(), chosen_[column], FieldIndex());
        named.point[column] = chosen_[column];
        named.ties[column].reset();
      }
    }
  }

  /// Whether several points without labels are animals. Else they are the parts of one.
  bool are_animals() {
    if (!choices_.wide.empty()) return choices_.wide == "animals";
    const auto all = [&](auto holds) {
      return std::all_of(selected_.begin(), selected_.end(), holds);
    };
    if (selected_.size() == 1 || selected_[0].is_labeled) return false;
    if (header_.has(TableColumn::kId) && all([](const NamedPoint& point) {
          return point.is_body_part() || !may_be_other_vector(point.name);
        }))
      return false;
    if (!header_.has(TableColumn::kId) && all([](const NamedPoint& point) {
          return is_numbered(point.name) && !hints_at_body_part(point.name);
        }))
      return true;
    header_.fault = fmt::format(
        "{} pairs of x and y, such as \"{}\" and \"{}\", could be animals or the parts of one (say "
        "which with --columns wide=animals or wide=parts; part=NAME takes one part of each)",
        selected_.size(), excerpt(header_.names[*selected_[0].point[TableColumn::kX]]),
        excerpt(header_.names[*selected_[1].point[TableColumn::kX]]));
    return false;
  }

  void make_animals() {
    if (!selected_[0].is_complete()) header_.fault = "--columns leaves no x and y";
    if (!header_.fault.empty()) return;
    const bool are_labeled = !selected_[0].animal.empty();
    header_.is_wide = are_labeled || are_animals();
    // In "fish1 head" and "fish1 tail", the last word is the part.
    const bool end_in_parts =
        choices_.part.empty() &&
        std::all_of(selected_.begin(), selected_.end(),
                    [](auto& named) {
                      return named.name.find(' ') != std::string::npos && !is_numbered(named.name);
                    }) &&
        std::any_of(selected_.begin(), selected_.end(),
                    [](auto& named) { return hints_at_body_part(split(named.name, ' ').back()); });
    std::map<std::string, std::size_t> indices;
    for (const NamedPoint& named : selected_) {
      for (const TableColumn column : kPointColumns)
        if (named.ties[column] && named.point[column] && column != TableColumn::kConfidence)
          header_.fault = tie_fault(column, *named.ties[column]);
      const std::string name = are_labeled        ? named.animal
                               : !header_.is_wide ? ""
                               : named.is_plain() ? "0"
                               : end_in_parts     ? named.name.substr(0, named.name.rfind(' '))
                                                  : named.name;
      const auto [index, is_new] = indices.emplace(name, indices.size());
      if (is_new) header_.animals.push_back({name, {}});
      header_.animals[index->second].parts.push_back(named.point);
      check_degrees(named.point);
    }
    for (const TableColumn column : kPointColumns) {
      header_.indices[column] = selected_[0].point[column];
      const auto lacks = [&](const NamedPoint& named) { return !named.point[column]; };
      if (column != TableColumn::kConfidence &&
          std::any_of(selected_.begin(), selected_.end(), lacks))
        header_.drop(column);
    }
    if (choices_.fields[TableColumn::kVx] == "none") header_.drop_velocities("");
  }

  void check_degrees(const TablePoint& point) {
    const bool in_degrees = header_.meanings[*selected_[0].point[TableColumn::kX]].in_degrees;
    for (const TableColumn column : {TableColumn::kX, TableColumn::kY}) {
      const ColumnName& name = header_.meanings[*point[column]];
      if (name.in_degrees != in_degrees || (in_degrees && !name.is(column)))
        header_.fault = fmt::format(
            "\"{}\" can't be {} here (with degrees, each x is a longitude and each y a latitude)",
            excerpt(header_.names[*point[column]]), name_of(column));
    }
  }

  void list_unused() {
    if (!header_.fault.empty()) return;
    std::vector<bool> is_used(header_.names.size());
    for (const NamedPoint& named : selected_)
      for (const FieldIndex field : named.point)
        if (field) is_used[*field] = true;
    for (const NamedPoint& named : all_) {
      const FieldIndex x = named.point[TableColumn::kX], vx = named.point[TableColumn::kVx];
      if (named.is_complete() && !is_used[*x] && choices_.part.empty())
        header_.unused.push_back(excerpt(header_.names[*x]));
      if (vx && !named.is_complete() && !header_.has(TableColumn::kVx) &&
          !choices_.has(TableColumn::kVx))
        header_.why_no_velocities = fmt::format(
            "\"{}\" may be another point's (name vx and vy with --columns to take them)",
            excerpt(header_.names[*vx]));
    }
    for (std::size_t field = 0; field < is_used.size(); ++field)
      if (!is_used[field] && !header_.has(TableColumn::kZ) &&
          is_among("height,depth,elevation", header_.meanings[field].words))
        header_.unused.push_back(excerpt(header_.names[field]));
  }

  TableHeader& header_;
  const ColumnChoices& choices_;
  const TablePoint& chosen_;
  std::vector<NamedPoint> all_, selected_;
};

/// With `wide`, the chosen fields are the first point's, and the next fields repeat them.
void repeat_chosen_fields(TableHeader& header, ColumnChoices& choices, TablePoint& chosen) {
  std::size_t first = header.names.size(), last = 0;
  for (const FieldIndex field : chosen) {
    first = std::min(first, field.value_or(first));
    last = std::max(last, field.value_or(last));
  }
  std::size_t end = last + 1;
  while (end < header.names.size() &&
         std::find(header.indices.begin(), header.indices.end(), end) == header.indices.end())
    ++end;
  const std::size_t stride = last + 1 - first, rest = (end - first) % stride;
  if (rest > 0 && !header.names[end - rest].empty())
    header.fault =
        fmt::format("the {} columns from column {} on are no whole number of points of {}",
                    end - first, first + 1, stride);
  for (ColumnName& name : header.meanings)
    if (name.column && is_point_column(*name.column)) name.column.reset();
  for (const TableColumn column : kPointColumns) {
    if (!chosen[column]) continue;
    const ColumnName model = header.meanings[*chosen[column]];
    for (std::size_t i = 0; i < (end - first) / stride; ++i) {
      ColumnName& name = header.meanings[*chosen[column] + i * stride];
      name.column = column;
      name.point = std::to_string(i + 1);
      name.animal.clear();
      name.rank = 0;
      name.in_degrees = model.in_degrees;
    }
    choices.fields[column].clear();
  }
  chosen = {};
}

}  // namespace

std::string tie_fault(TableColumn column, std::size_t field) {
  return fmt::format(
      "two columns stand for {0} (pick one by its number, as in --columns {0}={1}{2})",
      name_of(column), field + 1,
      column <= TableColumn::kY && column >= TableColumn::kX
          ? ", or say wide=animals if each x and y is an animal"
          : "");
}

bool find_animals(TableHeader& header, const ColumnChoices& choices, const TablePoint& chosen) {
  ColumnChoices open_choices = choices;
  TablePoint open_chosen = chosen;
  if (!choices.wide.empty() && chosen[TableColumn::kX] && chosen[TableColumn::kY]) {
    repeat_chosen_fields(header, open_choices, open_chosen);
  } else {
    resolve_point_names(header, choices);
  }
  return PointSelection(header, open_choices, open_chosen).select();
}

}  // namespace volery
