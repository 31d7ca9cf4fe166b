// Lowers wheels until a soil that owns the geometry says where its ground is.
#include "tools/check/context.h"

namespace rodasolo::check {
namespace {

constexpr double kSearchTop = 2;     // Radii above the set-up's ground, where the search starts.
constexpr double kSearchDepth = 10;  // Radii below it, where it ends.
constexpr double kDescent = 0.4;     // Radii in a step.

// The ground that a wheel has sunk into, if it has. Its point is under the hub.
std::optional<GroundPlane> GroundHit(const WheelResult& result) {
  const auto deepest = std::ranges::max_element(
      result.contacts, {}, [](const ContactResult& contact) { return *contact.sinkage; });
  if (deepest == result.contacts.end() || *deepest->sinkage <= 0) return std::nullopt;
  // The later checks report a normal that does not point up.
  const Vec3 normal = deepest->normal->z() > 0.5 ? *deepest->normal : Vec3::UnitZ();
  return GroundPlane{result.wheel.position - (result.wheel.radius - *deepest->sinkage) * normal,
                     normal};
}

// Several contacts around the rim locate the ground only roughly.
bool IsTheGivenGround(const GroundPlane& hit, const WheelResult& result, const Options& options) {
  const bool rough = result.contacts.size() > 1;
  return std::abs(hit.point.z() - options.place.z()) < (rough ? 0.05 : 1e-9) * options.radius &&
         hit.normal.head<2>().norm() < (rough ? 0.3 : 1e-9);
}

}  // namespace

absl::Status FindOwnGround(CheckContext& context) {
  Prober& prober = context.prober;
  if (!prober.traits().owns_geometry) return absl::OkStatus();
  const double radius = context.options.radius;
  std::array<ProbeStep, kWheels> motions;
  motions.fill({.sinkage = -(kSearchTop + kDescent / 2) * radius});
  std::array<bool, kWheels> found = {};
  for (int step = 0; step * kDescent < kSearchTop + kSearchDepth; ++step) {
    RODASOLO_RETURN_IF_ERROR(prober.Step(motions, /*one_query=*/true));
    for (int i = 0; i < kWheels; ++i) {
      if (found[i]) continue;
      const WheelResult& result = prober.trace().back()[i];
      const std::optional<GroundPlane> hit = GroundHit(result);
      found[i] = hit.has_value();
      if (!hit) {
        motions[i].sinkage += kDescent * radius;
      } else if (!IsTheGivenGround(*hit, result, context.options)) {
        prober.SetOwnGround(i, *hit);
      }
    }
    if (std::ranges::count(found, false) == 0) return prober.Begin();
  }
  const Vec3& lost =
      prober.trace().back()[std::ranges::find(found, false) - found.begin()].wheel.position;
  context.Halt(
      Topic::kNormal,
      absl::StrCat("It owns the geometry, but gave no contact with a positive sinkage to a "
                   "wheel that was lowered to ",
                   FormatVector(lost), " m."),
      "Give each contact its `wheel_id`, `point`, `normal` and `sinkage`, which is positive "
      "below the surface. If its ground lies elsewhere, name a point of it with --at.");
  return absl::OkStatus();
}

}  // namespace rodasolo::check
