#include "vehicle/wheels/grousers.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <span>

#include "collision/narrow_phase.h"
#include "collision/terrain.h"
#include "multibody/contact_constraints.h"

namespace rodasolo {
namespace {

// The slots of the catches' rows count down from this, below those of rolling resistance.
constexpr int kCatchSlot = -2000;
constexpr int kRowsPerCatch = 3;

// Faces whose normals are within 30° are the facets of a smooth surface, and have no edge.
constexpr double kSharpCosine = 0.866;
constexpr double kSameEdgeCosine = 0.985;
// A direction that is within 45° of the axle belongs to the wheel's side, which has no grousers.
constexpr double kMaxAxialShare = 0.7;
constexpr double kFaceOffset = 0.01;    // Radii from the edge, at which a face is looked for.
constexpr double kMinFaceSlope = 0.02;  // rad from the rim; a flatter face is as good as rolled on.
constexpr double kMaxOvershoot = 0.005;  // Radii; a root that is further below the face has passed.

bool MayBeOnAnEdge(const Rover& rover, const Contact& contact) {
  if (contact.from_soil || !contact.collider->is_wheel() || contact.on_rim) return false;
  const WheelModel& wheel = rover.model->wheels[contact.collider->id];
  const FeatureKind kind = KindOf(contact.surface);
  return (kind == FeatureKind::kEdge || kind == FeatureKind::kVertex) && !wheel.span &&
         contact.surface.gap < wheel.grousers.height && wheel.grousers.height > 0 &&
         std::abs(contact.surface.normal.dot(rover.link(wheel.spin).axis)) < kMaxAxialShare;
}

bool IsOnSameEdge(const Contact& a, const Contact& b) {
  return a.collider == b.collider && a.other == b.other && a.from_soil == b.from_soil &&
         a.surface.surface_id == b.surface.surface_id &&
         a.surface.normal.dot(b.surface.normal) > kSameEdgeCosine;
}

// m; the middle of the part of an edge that the tread touches. The nearest point is the first.
Vec3 MiddleOfEdge(std::span<const Contact> points) {
  const double blend = kManifoldBlend * points.front().collider->radius;
  Vec3 sum = Vec3::Zero();
  double weights = 0;
  for (const Contact& contact : points) {
    const double weight = blend - (contact.surface.gap - points.front().surface.gap);
    if (weight <= 0) continue;
    sum += weight * (contact.surface.point - points.front().surface.point);
    weights += weight;
  }
  return points.front().surface.point + sum / weights;
}

// An edge against a tread, seen in the wheel's plane.
class EdgeOnTread {
 public:
  EdgeOnTread(const Rover& rover, const ConstraintBuilder& builder, std::span<const Contact> points)
      : rover_(rover),
        contact_(points.front()),
        wheel_(rover.model->wheels[contact_.collider->id]),
        link_(rover.link(wheel_.spin)),
        edge_(MiddleOfEdge(points)),
        arm_(edge_ - rover.state.body.base.position - link_.origin) {
    const Vec3 local = link_.orientation.conjugate() * arm_;
    angle_ = std::atan2(local.x(), -local.z());
    // A tyre's grousers move inward with its tread.
    root_radius_ = std::min(wheel_.radius, Vec2(local.x(), local.z()).norm());
    for (const int side : {0, 1}) faces_[side] = FindFace(builder, SignOf(side));
  }

  // A missing face falls away too steeply for the ray.
  bool IsSharp() const {
    return !faces_[0] || !faces_[1] || faces_[0]->dot(*faces_[1]) < kSharpCosine;
  }

  // Adds the contact of the next grouser on one side (0 or 1) of the edge, if there is one.
  void AddCatch(int side, int index, ConstraintBuilder& builder) const {
    const double sign = SignOf(side);
    const std::optional<Vec3>& face = faces_[side];
    if (!face || sign * face->dot(Tangent()) < kMinFaceSlope) return;
    const Vec3 across = link_.axis.cross(*face);
    const Vec3 onward = across.dot(Spoke(angle_)) > 0 ? across : Vec3(-across);  // Onto the face.
    const Vec3 axial = link_.axis * link_.axis.dot(arm_);

    const double pitch = 2 * kPi / wheel_.grousers.count;
    const double behind = std::min(wheel_.grousers.height / wheel_.radius, 1.0);
    const auto first = static_cast<int>(std::ceil((sign * angle_ - behind) / pitch));
    for (int i = first; i * pitch <= sign * angle_ + std::min(pitch, kPi / 2); ++i) {
      const Vec3 spoke = Spoke(sign * i * pitch);
      const Vec3 root = axial + root_radius_ * spoke;
      const double gap = (root - arm_).dot(*face);
      const bool overhangs = (root + wheel_.grousers.height * spoke - arm_).dot(onward) > 0;
      if (overhangs && gap > -kMaxOvershoot * wheel_.radius) {
        return AddRows(root, *face, onward, gap, 2 * index + side, builder);
      }
    }
  }

 private:
  static double SignOf(int side) { return side == 0 ? 1 : -1; }

  // Unit; outward at an angle from the first grouser, which points along the wheel's -Z.
  Vec3 Spoke(double angle) const {
    return link_.orientation * Vec3(std::sin(angle), 0, -std::cos(angle));
  }
  // Unit; along the rim at the edge, toward greater angles.
  Vec3 Tangent() const { return Spoke(angle_).cross(link_.axis); }

  // The unit normal, in the wheel's plane, of the face that a ray meets just beside the edge.
  std::optional<Vec3> FindFace(const ConstraintBuilder& builder, double sign) const {
    const double offset = kFaceOffset * wheel_.radius;
    const double reach = wheel_.grousers.height + offset;
    const WheelProbe ray{.kind = ProbeKind::kRay,
                         .hub = edge_ + sign * offset * Tangent(),
                         .axle = link_.axis,
                         .down = Spoke(angle_),
                         .radius = reach,
                         .margin = reach};
    GroundList& hits = builder.body.workspace.narrow_phase;
    hits.clear();
    if (const std::optional<ColliderRef>& other = contact_.other) {
      ProbeWheelOnSolid(ray, PoseOf(builder.all_bodies[other->multibody], *other->collider), hits);
    } else if (rover_.workspace.terrain != nullptr) {
      rover_.workspace.terrain->ProbeWheel(ray, rover_.workspace.time, hits);
      std::erase_if(
          hits, [&](const Ground& hit) { return hit.surface_id != contact_.surface.surface_id; });
    }
    if (hits.empty()) return std::nullopt;
    const Vec3& normal = hits.front().normal;
    const double axial = normal.dot(link_.axis);
    if (std::abs(axial) > kMaxAxialShare) return std::nullopt;
    return (normal - axial * link_.axis).normalized();
  }

  // They are keyed as friction, since the wheel's spin moves the root along the normal too.
  void AddRows(const Vec3& root, const Vec3& normal, const Vec3& onward, double gap, int index,
               ConstraintBuilder& builder) const {
    const double friction = *contact_.surface.friction;
    const int count = friction > 1e-9 ? kRowsPerCatch : 1;
    const std::array<Wrench, kRowsPerCatch> wrenches = {{{normal, root.cross(normal)},
                                                         {onward, root.cross(onward)},
                                                         {link_.axis, root.cross(link_.axis)}}};
    const int begin = builder.rows.size();
    const ConstraintKey key{ConstraintKind::kFriction, contact_.collider->id,
                            kCatchSlot - kRowsPerCatch * index};
    const ContactSite site{contact_.collider, contact_.surface.velocity, contact_.other, false,
                           &contact_};
    ConstraintRow* rows = builder.AddContactRows(key, site, std::span(wrenches).first(count));
    builder.contact_rows.end()[-count].is_normal = true;
    const double slope = builder.body.model.HardSlope();
    rows[0].SetHard(slope, builder.ClosingVelocity(std::max(0.0, gap)), 0, kInfinity);
    if (count == 1) return;
    rows[1].paired = true;
    for (ConstraintRow& row : std::span(rows + 1, 2)) {
      row.SetHard(slope, 0, -kInfinity, kInfinity);
      row.group = static_cast<int>(builder.rows.groups.size());
      row.ratio = friction;
    }
    builder.rows.groups.emplace_back(begin, begin + 1, begin + count);
  }

  const Rover& rover_;
  const Contact& contact_;
  const WheelModel& wheel_;
  const Kinematics::Link& link_;
  Vec3 edge_;               // m, world frame.
  Vec3 arm_;                // m from the hub to the edge.
  double angle_ = 0;        // rad from the first grouser to the edge.
  double root_radius_ = 0;  // m.
  std::array<std::optional<Vec3>, 2> faces_;
};

}  // namespace

void AddGrouserCatches(const Rover& rover, ConstraintBuilder& builder) {
  const std::vector<Contact>& contacts = rover.workspace.contacts;
  int index = 0;  // Among the wheel's edges.
  for (auto begin = contacts.begin(); begin != contacts.end();) {
    if (begin != contacts.begin() && begin[-1].collider != begin->collider) index = 0;
    const auto end = std::find_if(begin + 1, contacts.end(),
                                  [&](const Contact& next) { return !IsOnSameEdge(*begin, next); });
    if (MayBeOnAnEdge(rover, *begin)) {
      const EdgeOnTread edge(rover, builder, {begin, end});
      if (edge.IsSharp()) {
        for (const int side : {0, 1}) edge.AddCatch(side, index, builder);
        ++index;
      }
    }
    begin = end;
  }
}

}  // namespace rodasolo
