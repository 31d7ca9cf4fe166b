// The one call across the boundary: asks the soil about wheels and bodies, and checks its answer.
#pragma once

#include <span>
#include <vector>

#include "boundary/soil.h"
#include "vehicle/rover.h"

namespace rodasolo {

// Holds the states of all the wheels and bodies of a world. The id of each is its index.
class SoilQuery {
 public:
  // Gives each member's workspace its part.
  explicit SoilQuery(std::span<Rover> members);

  // Points the query at the wheels of the `chosen` members, and at their bodies that are near soil.
  void Gather(std::span<const Rover> members, std::span<const int> chosen, ContactQuery& query);

  size_t wheel_count() const { return wheels_.size(); }

 private:
  std::vector<WheelState> wheels_;
  std::vector<BodyState> bodies_;

  // Copies, for a query that leaves some out. They never shrink, so that each keeps its memory.
  std::vector<WheelState> some_wheels_;
  std::vector<BodyState> some_bodies_;
};

// Adds the shapes of the members' wheels and bodies.
void DescribeShapes(std::span<const Rover> members, SoilSetup& setup);

// "rover/collider", or a loose body's name.
std::string FullName(const Rover& member, const Collider& collider);

// Replaces `contacts` with the answer, sorted by OrderOf. An error names the soil, and the wheel or
// body.
absl::Status QuerySoil(Soil& soil, const ContactQuery& query, std::span<const Rover> rovers,
                       std::vector<ContactResult>& contacts);

WheelShape ShapeOf(const std::string& rover, const WheelModel& wheel, uint32_t id);

}  // namespace rodasolo
