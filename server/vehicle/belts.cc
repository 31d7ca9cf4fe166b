#include "vehicle/belts.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>

#include "absl/strings/str_cat.h"
#include "collision/convex/hull.h"

namespace rodasolo {
namespace {

// The sides of the polygon that stands for the half circle at each end of a belt.
constexpr int kEndSegments = 12;

// Whether one belt can run from a wheel to the next one behind it.
bool AreInLine(const WheelModel& front, const WheelModel& rear) {
  const Vec3 apart = front.position - rear.position;
  return !front.steer && !rear.steer && apart.x() > 0.1 * front.radius &&
         std::abs(apart.y()) < std::min(front.width, rear.width) / 2;
}

// A return roller is more than its own radius above the line that joins its neighbours' undersides.
bool IsReturnRoller(const WheelModel& front, const WheelModel& wheel, const WheelModel& rear) {
  const auto bottom = [](const WheelModel& each) { return each.position.z() - each.radius; };
  const double share =
      (wheel.position.x() - rear.position.x()) / (front.position.x() - rear.position.x());
  return bottom(wheel) - std::lerp(bottom(rear), bottom(front), share) > wheel.radius;
}

// The wheels of each belt's lower run, from front to rear.
std::vector<BeltModel> FindBelts(const RoverModel& model) {
  const std::vector<WheelModel>& wheels = model.wheels;
  std::vector<int> order(wheels.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int w) { return std::pair(-wheels[w].position.x(), w); });
  std::vector<BeltModel> belts;
  for (const int w : order) {
    const auto belt = std::ranges::find_if(belts, [&](const BeltModel& each) {
      return AreInLine(wheels[each.wheels.back()], wheels[w]);
    });
    if (belt == belts.end()) {
      belts.push_back({{w}, wheels[w].width});
      continue;
    }
    std::vector<int>& run = belt->wheels;
    while (run.size() > 1 && IsReturnRoller(wheels[run.end()[-2]], wheels[run.back()], wheels[w])) {
      run.pop_back();
    }
    run.push_back(w);
    belt->width = std::max(belt->width, wheels[w].width);
  }
  std::erase_if(belts, [](const BeltModel& belt) { return belt.wheels.size() < 2; });
  return belts;
}

// Adds the corners at the end of a span that is at `x` (m). The end of a whole belt is round.
void AddEnd(double x, double radius, double width, bool is_round, std::vector<Vec3>& corners) {
  for (int i = 0; i <= kEndSegments; i += is_round ? 1 : kEndSegments) {
    const double angle = kPi * i / kEndSegments;
    const double outward = i % kEndSegments == 0 ? 0 : std::copysign(radius * std::sin(angle), x);
    for (const double y : {-width / 2, width / 2}) {
      corners.emplace_back(x + outward, y, radius * std::cos(angle));
    }
  }
}

}  // namespace

void AddBelts(const BeltCleats& cleats, RoverModel& model) {
  model.belts = FindBelts(model);
  int group = static_cast<int>(model.joints.size());
  for (const BeltModel& belt : model.belts) {
    ++group;
    for (size_t i = 1; i < belt.wheels.size(); ++i) {
      WheelModel& front = model.wheels[belt.wheels[i - 1]];
      WheelModel& rear = model.wheels[belt.wheels[i]];
      const bool is_first = i == 1;
      const bool is_last = i + 1 == belt.wheels.size();
      const Vec3 apart = front.position - rear.position;
      const double half_length = std::hypot(apart.x(), apart.z()) / 2;
      std::vector<Vec3> corners;
      AddEnd(half_length, front.radius, belt.width, is_first, corners);
      AddEnd(-half_length, rear.radius, belt.width, is_last, corners);
      const absl::StatusOr<PlacedHull> hull = ConvexHullOf(corners);
      if (!hull.ok()) continue;  // The wheels are too thin to carry a belt.

      front.span = rear.span = static_cast<int>(model.body_models.size());
      model.colliders.push_back({.link = model.joints[front.spin].parent,
                                 .solid = std::make_shared<ConvexSolid>(hull->geometry),
                                 .position = hull->centroid,
                                 .span = BeltSpan{belt.wheels[i - 1], belt.wheels[i], half_length},
                                 .name = absl::StrCat("belt ", front.name, "-", rear.name)});
      const double count =
          cleats.height > 0 ? std::clamp(2 * half_length / cleats.pitch, 1.0, 1000.0) : 0;
      model.body_models.push_back(
          {front.carried_mass / (is_first ? 1 : 2) + rear.carried_mass / (is_last ? 1 : 2),
           group,
           {static_cast<int>(std::lround(count)), cleats.height}});
    }
  }
}

}  // namespace rodasolo
