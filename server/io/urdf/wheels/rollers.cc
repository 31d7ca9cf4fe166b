#include "io/urdf/wheels/rollers.h"

#include <algorithm>
#include <cmath>

namespace rodasolo {
namespace {

// In the names of the link, its joint or its mesh files. A mesh's folders name the whole robot.
bool MentionsRollers(const UrdfBody& body, const char* kind) {
  std::string names = body.name + " " + body.joint.name;
  for (const std::vector<UrdfShape>* shapes : {&body.collisions, &body.visuals}) {
    for (const UrdfShape& shape : *shapes) {
      names += " " + shape.mesh.substr(shape.mesh.find_last_of("/\\") + 1);
    }
  }
  return HasWord(names, {kind, std::string(kind) + "wheel"});
}

// Degrees. Files also lower the side friction of plain wheels, to ease skid turns, so only a
// diagonal grip counts.
std::optional<double> AngleOfGrip(const UrdfGrip& grip, const Vec3& axle) {
  const Vec3 strong = grip.is_along ? grip.direction : Vec3::UnitZ().cross(grip.direction);
  const double angle = Degrees(std::atan(strong.dot(axle) / strong.dot(axle.cross(Vec3::UnitZ()))));
  if (strong.head<2>().norm() > 0.5 && std::abs(angle) > 20 && std::abs(angle) < 70) return angle;
  return std::nullopt;
}

// To a hundredth of a degree, and exactly 0 or ±45 where a file has rounded one of those.
double RoundRollerAngle(double degrees) {
  const double usual = 45 * std::round(degrees / 45);
  return (std::abs(degrees - usual) < 0.3 ? usual : std::round(100 * degrees) / 100) + 0.0;
}

}  // namespace

void SetUrdfRollers(const UrdfBodies& bodies, const v1::Rover& changes, UrdfWheels& wheels,
                    ImportNotes& notes) {
  std::vector<UrdfWheel*> fixed;
  bool is_omni_base = false;
  size_t named_omni = 0;
  Vec3 middle = Vec3::Zero();
  for (UrdfWheel& found : wheels) {
    if (CanSwivel(bodies, found)) continue;
    fixed.push_back(&found);
    middle += found.hub;
    is_omni_base |= IsCrosswise(found.axle) && (!found.wheel.has_driven() || found.wheel.driven());
    named_omni += MentionsRollers(bodies[found.body], "omni") ? 1 : 0;
  }
  if (fixed.empty()) return;
  middle /= static_cast<double>(fixed.size());
  // Nothing would hold a rover sideways on parallel omni wheels, so the word then means mecanum.
  const bool are_all_parallel_omni = !is_omni_base && named_omni == fixed.size();
  // A scenario's drive chooses the rollers of driven wheels, where the file has only a name.
  const bool may_guess = !changes.has_drive();

  for (UrdfWheel* found : fixed) {
    const UrdfBody& body = bodies[found->body];
    const auto set = [&](double degrees, const char* note) {
      found->wheel.mutable_rollers()->set_angle_deg(RoundRollerAngle(degrees));
      notes.Add(note, body.name);
    };
    const bool is_named_mecanum = body.joint.is_mecanum || MentionsRollers(body, "mecanum") ||
                                  (are_all_parallel_omni && fixed.size() >= 4);
    const Vec3 corner = found->hub - middle;
    if (body.roller_angle) {
      set(Degrees(*body.roller_angle), "took the small joints on these wheels as their rollers");
    } else if (const auto angle = body.grip ? AngleOfGrip(*body.grip, found->axle) : std::nullopt) {
      set(*angle, "took these as mecanum wheels, from the direction of their friction in Gazebo");
    } else if (is_omni_base || IsCrosswise(found->axle)) {
      set(0, "took these as omni wheels, since their axles are not parallel and cannot steer");
    } else if (may_guess && is_named_mecanum) {
      set(corner.x() * corner.y() > 0 ? -45 : 45,
          "took these as mecanum wheels from a name, with the usual roller angles (see rollers)");
    } else if (!are_all_parallel_omni && MentionsRollers(body, "omni")) {
      set(0, "took these as omni wheels from a name (see rollers)");
    }
  }
}

}  // namespace rodasolo
