#include "tools/cli/rover/view.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>
#include <utility>

#include "absl/strings/str_format.h"

namespace rodasolo::inspection {
namespace {

constexpr const char* kColliderStyle = R"(fill="#8a94a0" fill-opacity="0.2" stroke="#6b7480")";
constexpr const char* kTouchingStyle = R"(fill="#c1121f" fill-opacity="0.45" stroke="#c1121f")";
constexpr const char* kOutlineStyle = R"(fill="none" stroke="#6b7480" stroke-dasharray="5 4")";
constexpr const char* kLinkStyle = R"(stroke="#555" stroke-width="2")";
constexpr const char* kAxleStyle = R"(stroke="#111" stroke-width="1.5")";
constexpr const char* kRollerStyle = R"(stroke="#111" stroke-width="2.5")";
constexpr const char* kKingpinStyle = R"(stroke="#111" stroke-dasharray="2 4" stroke-width="1.5")";
constexpr const char* kStrutStyle = R"(stroke="#7a4fb0" stroke-width="4")";

const char* ColourOf(WheelRole role) {
  if (role == WheelRole::kSteered) return "#e69f00";
  if (role == WheelRole::kCarried) return "#cc79a7";
  return role == WheelRole::kFollows ? "#009e73" : "#0072b2";
}

std::string WheelStyle(const WheelDescription& wheel) {
  return absl::StrFormat(R"(fill="%1$s" fill-opacity="%2$g" stroke="%1$s" stroke-width="2")",
                         ColourOf(wheel.model.role), wheel.motor ? 0.55 : 0.08);
}

// The outline of a convex solid, through its furthest points in many directions of the view.
std::vector<Vec2> Silhouette(const Solid& solid, const View& view) {
  constexpr int kDirections = 120;
  std::vector<Vec2> points;
  for (int i = 0; i < kDirections; ++i) {
    const double angle = 2 * kPi * (i + 0.5) / kDirections;
    const Vec2 point =
        view.At(solid.Furthest(std::cos(angle) * view.right + std::sin(angle) * view.up));
    if (points.empty() || (point - points.back()).norm() > 0.2) points.push_back(point);
  }
  return points;
}

std::vector<Vec2> RectangleAround(const Vec2& center, double half_width, double half_height) {
  const Vec2 rising(half_width, -half_height);
  const Vec2 falling(half_width, half_height);
  return {center - falling, center + rising, center + falling, center - rising};
}

// A circle if it turns and a square if it slides, which is filled if a servo moves it.
void DrawJointSymbol(const Vec2& at, const JointModel& joint, const std::string& tooltip,
                     Svg& svg) {
  const std::string style = absl::StrFormat(R"(fill="%s" stroke="#333" stroke-width="1.5")",
                                            joint.servo ? "#333" : "white");
  if (joint.prismatic) {
    svg.Polygon(RectangleAround(at, 3.5, 3.5), style, tooltip);
  } else {
    svg.Circle(at, 4, style, tooltip);
  }
}

void DrawCenterOfMass(const Vec2& at, Svg& svg) {
  constexpr double kRadius = 8;
  svg.Circle(at, kRadius, R"(fill="white" stroke="#111" stroke-width="1.5")");
  for (const double side : {-kRadius, kRadius}) {
    std::vector<Vec2> quarter = {at};
    for (int degrees = 0; degrees <= 90; degrees += 15) {
      quarter.emplace_back(at +
                           side * Vec2(std::cos(Radians(degrees)), std::sin(Radians(degrees))));
    }
    svg.Polygon(quarter, R"(fill="#111")");
  }
}

void DrawSegment(const Vec3& center, const Vec3& half, const char* style, const View& view,
                 Svg& svg) {
  svg.Line(view.At(center - half), view.At(center + half), style);
}

// They are drawn as the one on the ground lies. Those on top of a mecanum wheel lean the other way.
void DrawRollers(const WheelDescription& wheel, const View& view, Svg& svg) {
  const double along = std::cos(*wheel.roller_angle);
  const double across = std::sin(*wheel.roller_angle);
  const double radius = wheel.model.radius;
  const double half_width = wheel.model.width / 2;
  const bool is_omni = std::abs(across) < 0.1;
  const double half_length = std::min((is_omni ? 0.2 : 0.35) * radius / along,
                                      0.85 * half_width / std::max(std::abs(across), 1e-9));
  for (const double place : {-0.6, 0.0, 0.6}) {
    DrawSegment(wheel.solid.center + place * radius * wheel.heading(),
                half_length * (along * wheel.heading() + across * wheel.axle()), kRollerStyle, view,
                svg);
  }
}

void DrawWheelDetails(const WheelDescription& wheel, const View& view, Svg& svg) {
  const Vec3& hub = wheel.solid.center;
  const double radius = wheel.model.radius;
  const bool is_top_view = view.toward_viewer().z() > 0.5;
  if (wheel.strut && !is_top_view) {
    const Vec3 half = wheel.strut->axis * wheel.strut->model.upper / 2;
    DrawSegment(wheel.strut->position + half, half, kStrutStyle, view, svg);
  }
  if (wheel.steering && !is_top_view) {
    const Vec3& axis = wheel.steering->axis;
    const Vec3 beside_hub =
        wheel.steering->position + axis * axis.dot(hub - wheel.steering->position);
    DrawSegment(beside_hub, radius * axis, kKingpinStyle, view, svg);
  }
  if (wheel.roller_angle && is_top_view) DrawRollers(wheel, view, svg);
  DrawSegment(hub, (wheel.model.width / 2 + 5 / view.scale) * wheel.axle(), kAxleStyle, view, svg);
  svg.Circle(view.At(hub), 2.5, R"(fill="#111")");
}

// Nearest first. A wheel that is exactly behind another is left out, or it would darken that one.
std::vector<const WheelDescription*> VisibleWheels(const RoverDescription& rover,
                                                   const View& view) {
  std::vector<const WheelDescription*> wheels;
  wheels.reserve(rover.wheels.size());
  for (const WheelDescription& wheel : rover.wheels) wheels.push_back(&wheel);
  std::ranges::sort(wheels, {}, [&](const WheelDescription* wheel) {
    return std::pair(-view.toward_viewer().dot(wheel->solid.center), wheel);
  });
  std::vector<const WheelDescription*> visible;
  for (const WheelDescription* wheel : wheels) {
    const auto hides = [&](const WheelDescription* near) {
      return (view.At(near->solid.center) - view.At(wheel->solid.center)).norm() < 1.5 &&
             near->model.radius >= wheel->model.radius && near->model.width >= wheel->model.width;
    };
    if (std::ranges::none_of(visible, hides)) visible.push_back(wheel);
  }
  return visible;
}

class Legend {
 public:
  using Symbol = std::function<void(const Vec2& at)>;

  Legend(const Vec2& corner, double width, Svg& svg) : corner_(corner), width_(width), svg_(svg) {}

  // Each meaning is listed once.
  void Add(const std::string& meaning, const Symbol& symbol) {
    if (!listed_.insert(meaning).second) return;
    const double width = 44 + 0.88 * Svg::WidthOf(meaning);
    if (next_.x() > 0 && next_.x() + width > width_) next_ = {0, next_.y() + kRowHeight};
    symbol(corner_ + next_ + Vec2(11, 0));
    svg_.Text(corner_ + next_ + Vec2(29, 0), meaning);
    next_.x() += width;
  }

  void AddPatch(const std::string& meaning, const std::string& style) {
    Add(meaning, [&](const Vec2& at) { svg_.Polygon(RectangleAround(at, 10, 6), style); });
  }

  void AddLine(const std::string& meaning, const char* style) {
    Add(meaning, [&](const Vec2& at) { svg_.Line(at - Vec2(9, 0), at + Vec2(9, 0), style); });
  }

  double height() const { return next_.y() + kRowHeight; }

 private:
  static constexpr double kRowHeight = 24;

  Vec2 corner_;
  double width_;
  Svg& svg_;
  Vec2 next_ = Vec2::Zero();
  std::set<std::string> listed_;
};

const char* MeaningOf(WheelRole role) {
  if (role == WheelRole::kSteered) return "steered wheel";
  if (role == WheelRole::kCarried) return "wheel on a steered link";
  return role == WheelRole::kFollows ? "wheel that follows" : "fixed wheel";
}

}  // namespace

void DrawView(const RoverDescription& rover, const View& view, Svg& svg) {
  if (rover.outline) svg.Polygon(Silhouette(*rover.outline, view), kOutlineStyle);
  for (const ColliderDescription& collider : rover.colliders) {
    if (collider.is_foot()) continue;
    svg.Polygon(Silhouette(collider.solid, view), kColliderStyle, collider.name);
  }
  const std::vector<const WheelDescription*> wheels = VisibleWheels(rover, view);
  for (size_t i = wheels.size(); i-- > 0;) {
    const std::vector<Vec2> outline = Silhouette(wheels[i]->solid, view);
    // The white keeps the colours of overlapping wheels from mixing.
    if (wheels[i]->motor) svg.Polygon(outline, R"(fill="white" fill-opacity="0.85")");
    svg.Polygon(outline, WheelStyle(*wheels[i]), wheels[i]->model.name);
  }
  for (const ColliderDescription& collider : rover.colliders) {
    if (!collider.is_foot()) continue;
    svg.Polygon(Silhouette(collider.solid, view), kTouchingStyle, collider.name);
  }
  const auto join = [&](const Mount& parent, const Vec3& point) {
    if (parent.joint) svg.Line(view.At(*parent.joint), view.At(point), kLinkStyle);
  };
  for (const WheelDescription& wheel : rover.wheels) join(wheel.parent, wheel.solid.center);
  for (const LinkDescription& link : rover.links) join(link.parent, link.joint.position);
  for (const WheelDescription* wheel : wheels) DrawWheelDetails(*wheel, view, svg);
  for (const LinkDescription& link : rover.links) {
    const JointDescription& joint = link.joint;
    DrawSegment(joint.position, 10 / view.scale * joint.axis, kAxleStyle, view, svg);
    DrawJointSymbol(view.At(joint.position), joint.model, joint.model.name, svg);
  }
  DrawCenterOfMass(view.At(rover.center_of_mass), svg);
}

double DrawLegend(const RoverDescription& rover, const Vec2& corner, double width, Svg& svg) {
  Legend legend(corner, width, svg);
  for (const WheelDescription& wheel : rover.wheels) {
    legend.AddPatch(
        MeaningOf(wheel.model.role) + std::string(wheel.motor ? ", driven" : ", passive"),
        WheelStyle(wheel));
  }
  for (const WheelDescription& wheel : rover.wheels) {
    legend.AddLine("axle", kAxleStyle);
    if (wheel.roller_angle) legend.AddLine("axis of the roller on the ground", kRollerStyle);
    if (wheel.steering) legend.AddLine("steering axis", kKingpinStyle);
    if (wheel.strut) legend.AddLine("strut's travel", kStrutStyle);
  }
  for (const LinkDescription& link : rover.links) {
    const JointModel& joint = link.joint.model;
    legend.Add(
        std::string(joint.prismatic ? "slider" : "hinge") + (joint.servo ? " with a servo" : ""),
        [&](const Vec2& at) { DrawJointSymbol(at, joint, "", svg); });
  }
  for (const ColliderDescription& collider : rover.colliders) {
    if (collider.is_foot()) {
      legend.AddPatch("collider on the ground", kTouchingStyle);
    } else {
      legend.AddPatch("collider", kColliderStyle);
    }
  }
  if (rover.outline) legend.AddPatch("chassis, which does not collide", kOutlineStyle);
  legend.Add("centre of mass", [&](const Vec2& at) { DrawCenterOfMass(at, svg); });
  return legend.height();
}

}  // namespace rodasolo::inspection
