#include <algorithm>
#include <cmath>
#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "tools/cli/rover/formats.h"
#include "tools/cli/rover/wording.h"

namespace rodasolo::inspection {
namespace {

struct TableColumn {
  std::string heading;
  bool is_numeric = false;
  std::string absent = "-";  // Stands for an empty entry.
};

using TableRow = std::vector<std::string>;

// A column that has no entries is left out.
std::string TableText(const std::vector<TableColumn>& columns, std::vector<TableRow> rows) {
  if (rows.empty()) return "";
  std::vector<std::string> lines(rows.size() + 1);
  for (size_t c = 0; c < columns.size(); ++c) {
    if (std::ranges::all_of(rows, [c](const TableRow& row) { return row[c].empty(); })) continue;
    std::vector<std::string> cells = {columns[c].heading};
    for (const TableRow& row : rows)
      cells.push_back(row[c].empty() ? columns[c].absent : Printable(row[c]));
    constexpr size_t kMaxPadding = 60;  // One very long name must not widen every row.
    const size_t width = std::min(ColumnsOf(std::ranges::max(cells, {}, ColumnsOf)), kMaxPadding);
    for (size_t r = 0; r < cells.size(); ++r) {
      const std::string padding(width - std::min(width, ColumnsOf(cells[r])), ' ');
      lines[r] += (columns[c].is_numeric ? padding + cells[r] : cells[r] + padding) + "  ";
    }
  }
  for (std::string& line : lines) absl::StripTrailingAsciiWhitespace(&line);
  return absl::StrCat("\n", absl::StrJoin(lines, "\n"), "\n");
}

std::string AngleText(double radians) {
  return Rounded(std::round(10 * Degrees(radians)) / 10) + "°";
}

std::string RangeText(const JointModel& joint) {
  const auto limit = [&](double value) {
    return joint.prismatic ? Rounded(value) + " m" : AngleText(value);
  };
  if (std::isinf(joint.lower)) return std::isinf(joint.upper) ? "" : "up to " + limit(joint.upper);
  if (std::isinf(joint.upper)) return "from " + limit(joint.lower);
  if (joint.lower == joint.upper) return "at " + limit(joint.lower);
  if (limit(-joint.lower) == limit(joint.upper)) return "±" + limit(joint.upper);
  return absl::StrCat(limit(joint.lower), " to ", limit(joint.upper));
}

// Such as "y" or "-z", or else its components.
std::string DirectionText(const Vec3& unit) {
  for (int i = 0; i < 3; ++i) {
    if (std::abs(unit[i]) < std::cos(Radians(0.5))) continue;
    return absl::StrCat(unit[i] < 0 ? "-" : "", std::string(1, "xyz"[i]));
  }
  const auto part = [&](int i) { return Rounded(std::round(100 * unit[i]) / 100); };
  return absl::StrCat("[", part(0), ", ", part(1), ", ", part(2), "]");
}

std::string AxleText(const Vec3& axle) {
  const std::string text = DirectionText(axle);
  return text == "y" ? "" : text;
}

std::string ParentText(const Mount& parent) { return parent.joint ? parent.name : ""; }

std::string DriveText(const RoverDescription& rover) {
  const std::string speed = rover.top_speed > 0
                                ? absl::StrCat("top speed ", Rounded(rover.top_speed), " m/s")
                                : "no motor drives it";
  const std::string turn =
      !rover.turn_radius ? "it cannot turn"
      : *rover.turn_radius == 0
          ? "it turns in place"
          : absl::StrCat("tightest turn of radius ", Length(rover, *rover.turn_radius), " m");
  return absl::StrCat(rover.drive, "; ", speed, "; ", turn);
}

std::string ColliderCounts(const RoverDescription& rover) {
  std::map<std::string, int> counts;
  for (const ColliderDescription& collider : rover.colliders) ++counts[collider.shape];
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [shape, count] : counts) {
    const char* plural = count == 1 ? "" : shape == "box" ? "es" : "s";
    parts.push_back(absl::StrCat(count, " ", shape == "belt" ? "belt span" : shape, plural));
  }
  return parts.empty() ? "only its wheels" : absl::StrJoin(parts, ", ");
}

std::string SummaryText(const RoverDescription& rover) {
  std::string text;
  const auto line = [&text](std::string label, const auto&... parts) {
    label.resize(16, ' ');
    absl::StrAppend(&text, label, Printable(absl::StrCat(parts...)), "\n");
  };
  const auto length = [&rover](double metres) { return Length(rover, metres); };
  const Vec3& center = rover.center_of_mass;
  const Vec3 size = rover.bounds.sizes();
  line("rover", TitleOf(rover));
  line("mass", Rounded(rover.mass()), " kg: chassis ", Rounded(rover.chassis_mass),
       rover.links.empty() ? "" : ", links " + Rounded(rover.link_mass),
       rover.wheels.empty() ? "" : ", wheels " + Rounded(rover.wheel_mass));
  line("centre of mass", length(center.z() - rover.ground), " m above the ground, at x ",
       length(center.x()), ", y ", length(center.y()));
  line("size", length(size.x()), " m long, ", length(size.y()), " m wide, ", length(size.z()),
       " m high");
  if (!rover.wheels.empty()) {
    const bool has_one_axle = length(rover.wheelbase) == length(0);
    line("wheelbase", has_one_axle ? "one axle" : length(rover.wheelbase) + " m");
    line("track", length(rover.track), " m");
  }
  if (rover.lowest) {
    const ColliderDescription& lowest = rover.colliders[*rover.lowest];
    const auto has_strut = [](const WheelDescription& wheel) { return wheel.strut.has_value(); };
    line("clearance", length(lowest.height), " m, under ", lowest.name,
         std::ranges::any_of(rover.wheels, has_strut) ? ", with the struts extended" : "");
  }
  line("colliders", ColliderCounts(rover));
  line("drive", rover.wheels.empty() ? "none, since it has no wheels" : DriveText(rover));
  std::vector<std::string> defaults;
  if (rover.has_default_torque) defaults.emplace_back("max_torque");
  if (rover.has_default_speed) defaults.emplace_back("max_speed");
  if (!defaults.empty()) {
    line("motors", "no ", absl::StrJoin(defaults, " or "), " is given, so the default applies");
  }
  return text;
}

std::string SteeringText(const JointDescription& steering) {
  const double lean = std::acos(std::min(1.0, std::abs(steering.axis.z())));
  return RangeText(steering.model) + (lean < Radians(0.5) ? "" : ", leans " + AngleText(lean));
}

std::string RollerText(double angle) {
  return std::abs(angle) < Radians(0.05) ? "omni" : AngleText(angle);
}

std::string WheelTable(const RoverDescription& rover) {
  const auto length = [&rover](double metres) { return Length(rover, metres); };
  std::vector<TableRow> rows;
  for (const WheelDescription& wheel : rover.wheels) {
    const Vec3& hub = wheel.solid.center;
    const auto& motor = wheel.motor;
    const auto& strut = wheel.strut;
    rows.push_back(
        {wheel.model.name, length(hub.x()), length(hub.y()), length(hub.z()),
         length(wheel.model.radius), length(wheel.model.width), wheel.role,
         motor ? absl::StrCat(Rounded(motor->torque), " N·m, ", Rounded(motor->speed), " rad/s")
               : "passive",
         wheel.steering ? SteeringText(*wheel.steering) : "",
         strut ? absl::StrCat(Rounded(strut->model.stiffness), " N/m, ", length(strut->model.upper),
                              " m")
               : "",
         wheel.roller_angle ? RollerText(*wheel.roller_angle) : "", AxleText(wheel.axle()),
         ParentText(wheel.parent), wheel.touches ? "" : length(wheel.height) + " m"});
  }
  return TableText({{"wheel"},
                    {"x", true},
                    {"y", true},
                    {"z", true},
                    {"radius", true},
                    {"width", true},
                    {"role"},
                    {"motor"},
                    {"steering"},
                    {"suspension"},
                    {"rollers"},
                    {"axle", false, "y"},
                    {"on", false, "chassis"},
                    {"off the ground"}},
                   std::move(rows));
}

std::string LinkKindText(const LinkDescription& link) {
  if (link.coupling) {
    return absl::StrCat("coupled: ", Rounded(link.coupling->ratio), " × ", link.coupling->follows);
  }
  return link.swivels ? link.kind + " swivel" : link.kind;
}

std::string LinkTable(const RoverDescription& rover) {
  std::vector<TableRow> rows;
  for (const LinkDescription& link : rover.links) {
    const JointModel& joint = link.joint.model;
    rows.push_back({joint.name, Rounded(joint.mass) + " kg",
                    (joint.prismatic ? "along " : "about ") + DirectionText(link.joint.axis),
                    RangeText(joint), LinkKindText(link), ParentText(link.parent)});
  }
  return TableText({{"link"},
                    {"mass", true},
                    {"moves"},
                    {"range", false, "unlimited"},
                    {"kind"},
                    {"on", false, "chassis"}},
                   std::move(rows));
}

std::string TouchingTable(const RoverDescription& rover) {
  std::vector<TableRow> rows;
  for (const ColliderDescription& collider : rover.colliders) {
    if (!collider.is_foot()) continue;
    const Vec3& center = collider.solid.center;
    rows.push_back({collider.name, Length(rover, center.x()), Length(rover, center.y()),
                    Length(rover, collider.height), collider.shape,
                    collider.friction ? Rounded(*collider.friction) : ""});
  }
  return TableText(
      {{"on the ground"}, {"x", true}, {"y", true}, {"gap", true}, {"shape"}, {"friction", true}},
      std::move(rows));
}

}  // namespace

std::string AsText(const Inspection& inspection) {
  std::string text;
  for (const RoverDescription& rover : inspection.rovers) {
    absl::StrAppend(&text, text.empty() ? "" : "\n\n", SummaryText(rover), WheelTable(rover),
                    LinkTable(rover), TouchingTable(rover));
  }
  if (!inspection.warnings.empty()) text += "\nguesses and warnings\n";
  for (const std::string& warning : inspection.warnings) {
    absl::StrAppend(&text, "- ", Printable(warning), "\n");
  }
  return text;
}

}  // namespace rodasolo::inspection
