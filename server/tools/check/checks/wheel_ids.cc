// Four wheels whose ids are not their indices, nor in order. One touches, then all do.
#include "absl/strings/str_join.h"
#include "tools/check/context.h"

namespace rodasolo::check {
namespace {

constexpr int kTouching = 1;  // Not where a list that is reversed, sorted or packed would put it.

absl::StatusOr<std::vector<uint32_t>> LoadedIds(CheckContext& context, bool all) {
  std::array<ProbeStep, kWheels> motions;
  for (const double share : {-0.3, 0.5, 1.0, 1.0}) {
    for (int i = 0; i < kWheels; ++i) {
      const bool touches = all || i == kTouching;
      motions[i].sinkage = touches ? share * context.deepest : -0.1 * context.options.radius;
    }
    // The first to touch must keep sinking, or its own rut would unload it.
    if (all) motions[kTouching].sinkage = context.deepest * (1.2 + share / 4);
    RODASOLO_RETURN_IF_ERROR(context.prober.Step(motions));
  }
  std::vector<uint32_t> ids;
  for (const WheelResult& result : context.prober.trace().back()) {
    if (result.force.norm() > context.Negligible() * context.load) ids.push_back(result.wheel.id);
  }
  return ids;
}

}  // namespace

absl::Status CheckWheelIds(CheckContext& context) {
  const std::vector<uint32_t> ids = {17, 12, 21, 15};
  const std::string given = absl::StrCat("Of wheels with ids ", absl::StrJoin(ids, ", "), ", ");
  const absl::Status set_up = context.prober.Begin({.ids = ids});
  for (const bool all : {false, true}) {
    const absl::StatusOr<std::vector<uint32_t>> loaded =
        set_up.ok() ? LoadedIds(context, all) : set_up;
    if (!loaded.ok()) {
      // It has answered the same for a wheel of id 0.
      const absl::Status& status = loaded.status();
      if (absl::IsDeadlineExceeded(status) || absl::IsCancelled(status)) return status;
      context.Halt(Topic::kWheelIds,
                   absl::StrCat("It seems to take ids for indices. Asked about wheels with ids ",
                                absl::StrJoin(ids, ", "), ", it ", status.message(), "."),
                   "Copy each wheel's `id` into its contact's `wheel_id`. An id is a name, not a "
                   "place in a list; keep a wheel's memory in a map.");
      return absl::OkStatus();
    }
    if (*loaded == (all ? ids : std::vector{ids[kTouching]})) continue;
    context.Halt(
        Topic::kWheelIds,
        absl::StrCat("Forces go to the wrong wheels. ", given,
                     all ? "all touch" : absl::StrCat("only ", ids[kTouching], " touches"),
                     " the ground, but it gave a force to ",
                     loaded->empty() ? "none" : absl::StrJoin(*loaded, ", "), "."),
        "Answer every wheel, and take each contact's `wheel_id` from the wheel that it is for. "
        "The order of the contacts does not matter.");
    return absl::OkStatus();
  }
  context.report.Pass(Topic::kWheelIds, "Each force goes to its own wheel.");
  context.prober.AllowNewIds();
  return absl::OkStatus();
}

}  // namespace rodasolo::check
