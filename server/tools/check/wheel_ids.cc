// Four wheels whose ids are not their indices, nor in order. One touches, then all do.
#include "absl/strings/str_join.h"
#include "tools/check/inquiry.h"

namespace rodasolo::check {
namespace {

constexpr int kTouching = 1;  // Not where a list that is reversed, sorted or packed would put it.

absl::StatusOr<std::vector<uint32_t>> IdsThatBear(Inquiry& inquiry, bool all) {
  std::array<Move, kWheels> moves;
  for (const double share : {-0.3, 0.5, 1.0, 1.0}) {
    for (int i = 0; i < kWheels; ++i) {
      if (i == kTouching && all) {
        moves[i].sinkage =
            inquiry.deepest * (1.2 + share / 4);  // Onward, or a rut would unload it.
      } else {
        moves[i].sinkage =
            all || i == kTouching ? share * inquiry.deepest : -0.1 * inquiry.options.radius;
      }
    }
    RODASOLO_RETURN_IF_ERROR(inquiry.bench.Step(moves));
  }
  std::vector<uint32_t> ids;
  for (const Reading& reading : inquiry.bench.trace().back()) {
    if (reading.force.norm() > (1e-3 + inquiry.margin) * inquiry.load)
      ids.push_back(reading.wheel.id);
  }
  return ids;
}

}  // namespace

absl::Status CheckWheelIds(Inquiry& inquiry) {
  const std::vector<uint32_t> ids = {17, 12, 21, 15};
  const std::string given = absl::StrCat("Of wheels with ids ", absl::StrJoin(ids, ", "), ", ");
  const absl::Status set_up = inquiry.bench.Begin({.ids = ids});
  for (const bool all : {false, true}) {
    const absl::StatusOr<std::vector<uint32_t>> bearing =
        set_up.ok() ? IdsThatBear(inquiry, all) : set_up;
    if (!bearing.ok()) {
      // It has answered the same for a wheel of id 0.
      const absl::Status& status = bearing.status();
      if (absl::IsDeadlineExceeded(status) || absl::IsCancelled(status)) return status;
      inquiry.Halt(Topic::kWheelIds,
                   absl::StrCat("It seems to take ids for indices. Asked about wheels with ids ",
                                absl::StrJoin(ids, ", "), ", it ", status.message(), "."),
                   "Copy each wheel's `id` into its contact's `wheel_id`. An id is a name, not a "
                   "place in a list; keep a wheel's memory in a map.");
      return absl::OkStatus();
    }
    if (*bearing == (all ? ids : std::vector{ids[kTouching]})) continue;
    inquiry.Halt(
        Topic::kWheelIds,
        absl::StrCat("Forces go to the wrong wheels. ", given,
                     all ? "all touch" : absl::StrCat("only ", ids[kTouching], " touches"),
                     " the ground, but it gave a force to ",
                     bearing->empty() ? "none" : absl::StrJoin(*bearing, ", "), "."),
        "Answer every wheel, and take each contact's `wheel_id` from the wheel that it is for. "
        "The order of the contacts does not matter.");
    return absl::OkStatus();
  }
  inquiry.report.Pass(Topic::kWheelIds, "Each force goes to its own wheel.");
  inquiry.bench.AllowNewIds();
  return absl::OkStatus();
}

}  // namespace rodasolo::check
