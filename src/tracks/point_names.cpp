#include "tracks/point_names.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "base/text.hpp"
#include "tracks/words.hpp"

namespace volery {
namespace {

/// R saves row numbers in a column with no name, and reads that as X. Each further round trip adds
/// an X.1, an X.2 and so on before it.
void forget_row_numbers(TableHeader& header) {
  const std::set<std::string> names(header.names.begin(), header.names.end());
  const auto is_x = [](const ColumnName& name) { return name.is(TableColumn::kX); };
  std::ptrdiff_t left = std::count_if(header.meanings.begin(), header.meanings.end(), is_x);
  for (std::size_t i = header.names[0].empty(); i < header.names.size() && left > 1; ++i, --left) {
    const std::string& name = header.names[i];
    if (name != "X" && !name.starts_with("X.")) return;
    if (!is_x(header.meanings[i]) || names.contains("Y" + name.substr(1))) return;
    header.meanings[i].column.reset();
  }
}

/// In "v_x", v is an animal if the table has others by such names. In "x_m", m is one and no unit.
void find_one_letter_points(TableHeader& header, const ColumnChoices& choices) {
  bool has_plain_x = false, has_letter_after = false, v_has_confidence = false;
  for (const ColumnName& name : header.meanings) {
    has_plain_x |= name.is(TableColumn::kX) && name.point.empty();
    has_letter_after |= name.is(TableColumn::kX) && name.point.size() == 1 && name.point[0] > '9' &&
                        name.words == "x " + name.point;
    v_has_confidence |= name.is(TableColumn::kConfidence) && name.point == "v";
  }
  const bool v_is_point =
      !has_plain_x && (v_has_confidence || !choices.wide.empty() || !header.has(TableColumn::kId));
  for (ColumnName& name : header.meanings) {
    for (int axis = 0; axis < 3; ++axis) {
      const char letter = "xyz"[axis];
      if (v_is_point && name.is(velocity_column(axis)) && name.point.empty() &&
          name.words.starts_with(fmt::format("v {}", letter))) {
        name.column = position_column(axis);
        name.point = "v";
      } else if (has_letter_after && name.is_position() &&
                 name.words == fmt::format("{} m", letter)) {
        name.point = "m";
        name.unit.clear();
      }
    }
  }
}

/// A point that has a w beside its x, y and z is a quaternion.
void forget_quaternions(TableHeader& header) {
  std::set<std::string> all;
  for (const ColumnName& name : header.meanings) all.insert(name.words);
  for (ColumnName& name : header.meanings)
    if (name.is_position() && !name.point.empty() && all.contains(name.point + " w") &&
        all.contains(name.point + " z"))
      name.column.reset();
}

/// A header such as x,y,x,y has a point for each repetition.
void number_repeated_names(TableHeader& header) {
  std::map<std::tuple<std::string, TableColumn>, std::vector<ColumnName*>> repeats;
  for (std::size_t i = 0; i < header.names.size(); ++i)
    if (ColumnName& name = header.meanings[i];
        name.column && is_point_column(*name.column) && name.point.empty() && name.animal.empty())
      repeats[{header.names[i], *name.column}].push_back(&name);
  for (const auto& [key, names] : repeats)
    for (std::size_t i = 0; names.size() > 1 && i < names.size(); ++i)
      names[i]->point = std::to_string(i + 1);
}

}  // namespace

bool is_other_vector(std::string_view name) {
  return has_word_among(
      "acc,accel,acceleration,angle,angular,delta,dir,direction,displacement,ep,err,error,euler,"
      "force,gyro,heading,mag,magnetic,normal,orientation,quat,quaternion,rot,rotation,scale,score,"
      "sd,sigma,size,speed,std,var,vel,velocity",
      name);
}

bool may_be_other_vector(std::string_view name) { return has_word_among("a,d,f", name); }

bool hints_at_body_part(std::string_view name) {
  return has_word_among(
      "abdomen,bodypart,head,joint,keypoint,kp,landmark,leg,marker,neck,node,nose,part,point,pose,"
      "snout,spine,tail,thorax",
      name);
}

void resolve_point_names(TableHeader& header, const ColumnChoices& choices) {
  forget_row_numbers(header);
  find_one_letter_points(header, choices);
  forget_quaternions(header);
  if (!choices.wide.empty()) number_repeated_names(header);
}

}  // namespace volery
