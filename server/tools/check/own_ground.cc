// A soil that owns the geometry may take the set-up's ground, or have its own. Wheels are lowered
// until it says where that is.
#include <algorithm>
#include <cmath>

#include "tools/check/inquiry.h"

namespace rodasolo::check {
namespace {

constexpr double kHighest = 2;    // Radii above the set-up's ground, where the search starts.
constexpr double kLowest = 10;    // Radii below it, where it ends.
constexpr double kDescent = 0.4;  // Radii in a step.

// The ground that a wheel has sunk into, if it has. Its point is under the hub.
std::optional<GroundPlane> GroundMet(const Reading& reading) {
  const auto deepest = std::ranges::max_element(
      reading.contacts, {}, [](const ContactResult& contact) { return *contact.sinkage; });
  if (deepest == reading.contacts.end() || *deepest->sinkage <= 0) return std::nullopt;
  // A normal that is not up is for the later checks to tell of.
  const Vec3 normal = deepest->normal->z() > 0.5 ? *deepest->normal : Vec3::UnitZ();
  return GroundPlane{reading.wheel.position - (reading.wheel.radius - *deepest->sinkage) * normal,
                     normal};
}

// Several contacts round the rim tell of the ground only roughly.
bool IsTheGivenGround(const GroundPlane& met, const Reading& reading, const Options& options) {
  const bool rough = reading.contacts.size() > 1;
  return std::abs(met.point.z() - options.place.z()) < (rough ? 0.05 : 1e-9) * options.radius &&
         met.normal.head<2>().norm() < (rough ? 0.3 : 1e-9);
}

}  // namespace

absl::Status FindOwnGround(Inquiry& inquiry) {
  Bench& bench = inquiry.bench;
  if (!bench.traits().owns_geometry) return absl::OkStatus();
  const double radius = inquiry.options.radius;
  std::array<Move, kWheels> moves;
  moves.fill({.sinkage = -(kHighest + kDescent / 2) * radius});
  std::array<bool, kWheels> found = {};
  for (int step = 0; step * kDescent < kHighest + kLowest; ++step) {
    RODASOLO_RETURN_IF_ERROR(bench.Step(moves, /*one_query=*/true));
    for (int i = 0; i < kWheels; ++i) {
      if (found[i]) continue;
      const Reading& reading = bench.trace().back()[i];
      const std::optional<GroundPlane> met = GroundMet(reading);
      found[i] = met.has_value();
      if (!met) {
        moves[i].sinkage += kDescent * radius;
      } else if (!IsTheGivenGround(*met, reading, inquiry.options)) {
        bench.SetOwnGround(i, *met);
      }
    }
    if (std::ranges::count(found, false) == 0) return bench.Begin();
  }
  const Vec3& lost =
      bench.trace().back()[std::ranges::find(found, false) - found.begin()].wheel.position;
  inquiry.Halt(
      Topic::kNormal,
      absl::StrCat("It owns the geometry, but gave no contact with a positive sinkage to a "
                   "wheel that was lowered to ",
                   InWords(lost), " m."),
      "Give each contact its `wheel_id`, `point`, `normal` and `sinkage`, which is positive "
      "below the surface. If its ground lies elsewhere, name a point of it with --at.");
  return absl::OkStatus();
}

}  // namespace rodasolo::check
