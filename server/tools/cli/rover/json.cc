#include <google/protobuf/struct.pb.h>
#include <google/protobuf/util/json_util.h>

#include <cmath>
#include <initializer_list>
#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "io/text/text.h"
#include "tools/cli/rover/formats.h"

namespace rodasolo::inspection {
namespace {

// A protobuf Struct would shuffle the keys, so only strings are written through protobuf.
using JsonMembers = std::initializer_list<std::pair<const char*, std::string>>;

std::string JsonObject(JsonMembers members) {
  const auto member = [](std::string* out, const auto& each) {
    absl::StrAppend(out, "\"", each.first, "\": ", each.second);
  };
  return absl::StrCat("{", absl::StrJoin(members, ", ", member), "}");
}

std::string Json(std::string text) {
  EscapeNonUtf8(text);
  google::protobuf::Value value;
  value.set_string_value(text);
  std::string json;
  std::ignore = google::protobuf::util::MessageToJsonString(value, &json);
  return json;
}

// Twelve digits hide the rounding of a change of frame. A missing limit is null.
std::string Json(double value) {
  if (!std::isfinite(value)) return "null";
  return absl::StrFormat("%.12g", std::abs(value) < 1e-12 ? 0 : value);
}

std::string Json(bool value) { return value ? "true" : "false"; }

std::string Json(const Vec3& v) {
  return absl::StrCat("[", Json(v.x()), ", ", Json(v.y()), ", ", Json(v.z()), "]");
}

std::string Json(const std::optional<double>& value) { return value ? Json(*value) : "null"; }

std::string Json(const Mount& parent) { return parent.joint ? Json(parent.name) : "null"; }

std::string Json(const WheelDescription& wheel) {
  const auto& [motor, steering, strut] = std::tie(wheel.motor, wheel.steering, wheel.strut);
  return JsonObject(
      {{"name", Json(wheel.model.name)},
       {"parent", Json(wheel.parent)},
       {"position", Json(wheel.solid.center)},
       {"axle", Json(wheel.axle())},
       {"radius", Json(wheel.model.radius)},
       {"width", Json(wheel.model.width)},
       {"role", Json(wheel.role)},
       {"driven", Json(motor.has_value())},
       {"max_torque", motor ? Json(motor->torque) : "null"},
       {"max_speed", motor ? Json(motor->speed) : "null"},
       {"steering", steering ? JsonObject({{"max_angle_deg", Json(Degrees(steering->model.upper))},
                                           {"pivot", Json(steering->position)},
                                           {"axis", Json(steering->axis)}})
                             : "null"},
       {"suspension", strut ? JsonObject({{"stiffness", Json(strut->model.stiffness)},
                                          {"damping", Json(strut->model.damping)},
                                          {"travel", Json(strut->model.upper)}})
                            : "null"},
       {"rollers", wheel.roller_angle
                       ? JsonObject({{"angle_deg", Json(Degrees(*wheel.roller_angle))}})
                       : "null"},
       {"gap", Json(wheel.height)},
       {"touches_ground", Json(wheel.touches)}});
}

std::string Json(const LinkDescription& link) {
  const JointModel& joint = link.joint.model;
  return JsonObject(
      {{"name", Json(joint.name)},
       {"parent", Json(link.parent)},
       {"kind", Json(link.kind)},
       {"joint", Json(std::string(joint.prismatic ? "prismatic" : "revolute"))},
       {"position", Json(link.joint.position)},
       {"axis", Json(link.joint.axis)},
       {"lower", Json(joint.lower)},
       {"upper", Json(joint.upper)},
       {"mass", Json(joint.mass)},
       {"swivels", Json(link.swivels)},
       {"coupling", link.coupling ? JsonObject({{"follows", Json(link.coupling->follows)},
                                                {"ratio", Json(link.coupling->ratio)}})
                                  : "null"}});
}

std::string Json(const ColliderDescription& collider) {
  return JsonObject({{"name", Json(collider.name)},
                     {"parent", Json(collider.parent)},
                     {"shape", Json(collider.shape)},
                     {"position", Json(collider.solid.center)},
                     {"friction", Json(collider.friction)},
                     {"gap", Json(collider.height)},
                     {"touches_ground", Json(collider.touches)}});
}

std::string Json(const RoverDescription& rover);

template <typename Item>
std::string JsonArray(const std::vector<Item>& items) {
  const auto item = [](std::string* out, const Item& each) { *out += Json(each); };
  return absl::StrCat("[", absl::StrJoin(items, ", ", item), "]");
}

std::string Json(const RoverDescription& rover) {
  const auto if_wheeled = [&](const std::string& json) {
    return rover.wheels.empty() ? "null" : json;
  };
  return JsonObject(
      {{"names", JsonArray(rover.names)},
       {"mass", Json(rover.mass())},
       {"chassis_mass", Json(rover.chassis_mass)},
       {"link_mass", Json(rover.link_mass)},
       {"wheel_mass", Json(rover.wheel_mass)},
       {"center_of_mass", Json(rover.center_of_mass)},
       {"center_of_mass_height", Json(rover.center_of_mass.z() - rover.ground)},
       {"size", Json(Vec3(rover.bounds.sizes()))},
       {"wheelbase", if_wheeled(Json(rover.wheelbase))},
       {"track", if_wheeled(Json(rover.track))},
       {"clearance", rover.lowest ? Json(rover.colliders[*rover.lowest].height) : "null"},
       {"drive", if_wheeled(Json(rover.drive))},
       {"top_speed", if_wheeled(Json(rover.top_speed))},
       {"turn_radius", Json(rover.turn_radius)},
       {"wheels", JsonArray(rover.wheels)},
       {"links", JsonArray(rover.links)},
       {"colliders", JsonArray(rover.colliders)}});
}

}  // namespace

std::string AsJson(const Inspection& inspection) {
  return JsonObject({{"rovers", JsonArray(inspection.rovers)},
                     {"warnings", JsonArray(inspection.warnings)}}) +
         "\n";
}

}  // namespace rodasolo::inspection
