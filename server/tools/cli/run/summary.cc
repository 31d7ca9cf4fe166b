#include "tools/cli/run/summary.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "io/wire/geometry.h"
#include "tools/cli/run/wording.h"

namespace rodasolo::cli {
namespace {

// "EVENT_KIND_LEFT_TERRAIN" reads "left terrain".
std::string DescribeEnum(const std::string& name) {
  return absl::AsciiStrToLower(
      absl::StrReplaceAll(name, {{"EVENT_KIND_", ""}, {"GUARD_", ""}, {"_", " "}}));
}

std::string DescribePose(const v1::Motion& chassis) {
  const Vec3 at = FromProto(chassis.position());
  const Mat3 axes = FromProto(chassis.orientation()).toRotationMatrix();
  return absl::StrCat("x ", Fixed(at.x(), 3), ", y ", Fixed(at.y(), 3), ", z ", Fixed(at.z(), 3),
                      " m; heading ", Fixed(Degrees(std::atan2(axes(1, 0), axes(0, 0))), 1),
                      "°, tilt ", Fixed(Degrees(std::acos(std::clamp(axes(2, 2), -1.0, 1.0))), 1),
                      "°; ", Fixed(FromProto(chassis.linear_velocity()).norm(), 3), " m/s");
}

std::string ListGuards(const std::set<int>& guards) {
  const std::string names = absl::StrJoin(guards, ", ", [](std::string* out, int guard) {
    out->append(DescribeEnum(v1::Guard_Name(guard)));
  });
  return guards.empty() ? "" : " (" + names + ")";
}

std::string DescribeGuards(const v1::RoverState& rover, const std::set<int>& on_wheels,
                           const std::set<int>& on_colliders) {
  uint64_t steps = 0;
  for (const v1::WheelReport& wheel : rover.wheels()) steps += wheel.guarded_steps();
  std::vector<std::string> parts;
  if (steps > 0) parts.push_back(absl::StrCat("in ", steps, " wheel-steps", ListGuards(on_wheels)));
  if (!on_colliders.empty()) parts.push_back("on colliders" + ListGuards(on_colliders));
  return parts.empty() ? "none acted" : "acted " + absl::StrJoin(parts, ", and ");
}

uint64_t StepsSimulated(const v1::RoverState& rover, uint64_t steps) {
  for (const v1::EventTally& tally : rover.event_tallies()) {
    if (tally.first().kind() == v1::EVENT_KIND_OUT_OF_BOUNDS) return tally.first().step();
  }
  return steps;
}

std::string DescribeCoupling(const v1::CouplingReport& coupling, uint64_t steps) {
  const double per_step =
      static_cast<double>(coupling.substeps()) / static_cast<double>(std::max<uint64_t>(steps, 1));
  const std::string cost = absl::StrCat(Fixed(per_step, 2), " queries a step");
  if (coupling.warning().empty()) return absl::StrCat("followed the soil; ", cost);
  if (coupling.inaccurate_steps() == 0) {
    return absl::StrCat("INACCURATE, at ", cost, ": ", coupling.warning());
  }
  return absl::StrCat("INACCURATE in ", coupling.inaccurate_steps(), " steps, at ", cost, ": ",
                      coupling.warning());
}

// The first event of each kind, in order of time.
std::string DescribeEvents(const v1::RoverState& rover, double rate) {
  std::vector<v1::EventTally> tallies(rover.event_tallies().begin(), rover.event_tallies().end());
  if (tallies.empty()) return "none";
  std::ranges::sort(tallies, {}, [](const v1::EventTally& each) {
    return std::pair(each.first().step(), each.first().kind());
  });
  return absl::StrJoin(tallies, ", ", [rate](std::string* out, const v1::EventTally& tally) {
    const v1::Event& first = tally.first();
    absl::StrAppend(out, DescribeEnum(v1::EventKind_Name(first.kind())),
                    first.other().empty() ? "" : " (" + first.other() + ")", " at ",
                    Fixed(static_cast<double>(first.step()) / rate, 2), " s");
    if (tally.count() > 1) absl::StrAppend(out, " and ", tally.count() - 1, " more");
  });
}

std::string DescribeFallback(const v1::Fallback& fallback, double rate) {
  return absl::StrFormat("the fallback soil, %s, took over at %.2f s (step %d): %s\n",
                         fallback.soil(), static_cast<double>(fallback.since_step()) / rate,
                         fallback.since_step(), fallback.reason());
}

// Compares the impulse that the soil returned with the one applied after coupling and guards. Rigid
// ground returns no force, so it has no table.
std::string ImpulseTable(const v1::RoverState& rover) {
  const auto was_on_soil = [](const v1::WheelReport& wheel) {
    return !FromProto(wheel.returned_impulse()).isZero(0);
  };
  if (std::ranges::none_of(rover.wheels(), was_on_soil)) return "";
  const auto columns = [](const Vec3& v) {
    const int digits = v.cwiseAbs().maxCoeff() < 1e5 ? 2 : 0;
    return absl::StrFormat(" %9s %9s %9s", Fixed(v.x(), digits), Fixed(v.y(), digits),
                           Fixed(v.z(), digits));
  };
  std::string table = absl::StrFormat("  impulse, N·s  %s %9s %9s  %10s %9s %9s %9s\n",
                                      "returned x", "y", "z", "applied x", "y", "z", "apart");
  for (const v1::WheelReport& wheel : rover.wheels()) {
    const Vec3 returned = FromProto(wheel.returned_impulse());
    const Vec3 applied = FromProto(wheel.applied_impulse());
    const double larger = std::max(returned.norm(), applied.norm());
    absl::StrAppendFormat(&table, "    %-12s%s  %s %8.1f%%\n", wheel.name(), columns(returned),
                          columns(applied),
                          larger > 0 ? 100 * (applied - returned).norm() / larger : 0);
  }
  return table;
}

}  // namespace

void RunSummary::Sample(const v1::SimulationState& state) {
  totals_.resize(state.rovers_size());
  for (int i = 0; i < state.rovers_size(); ++i) {
    Totals& totals = totals_[i];
    for (const v1::WheelReport& wheel : state.rovers(i).wheels()) {
      totals.guards.insert(wheel.guards().begin(), wheel.guards().end());
      totals.deflection += wheel.deflection();
      totals.flattened += wheel.deflection() > 0 ? 1 : 0;
      totals.flattest = std::max(totals.flattest, wheel.deflection());
      if (!wheel.in_contact()) continue;
      ++totals.contacts;
      totals.slip += std::abs(wheel.slip());
      totals.sinkage += wheel.sinkage();
      totals.deepest = std::max(totals.deepest, wheel.sinkage());
    }
  }
}

void RunSummary::SampleContacts(const v1::SimulationState& state) {
  totals_.resize(state.rovers_size());
  for (int i = 0; i < state.rovers_size(); ++i) {
    totals_[i].colliders.Sample(state.rovers(i));
    for (const v1::ContactReport& contact : state.rovers(i).contacts()) {
      totals_[i].collider_guards.insert(contact.guards().begin(), contact.guards().end());
    }
  }
}

std::string RunSummary::Text(const v1::SimulationState& end, const std::string& soil,
                             const Work& work) {
  Sample(end);
  SampleContacts(end);
  const double seconds = static_cast<double>(work.steps) / work.rate;
  const double factor = seconds / std::max(work.wall_seconds, 1e-9);
  const std::string upto = work.steps == end.step() ? "" : absl::StrCat(", to step ", end.step());
  std::string text = absl::StrFormat(
      "simulated %g s (%d steps%s) on soil %s in %.3f s: %s× real time\n", seconds, work.steps,
      upto, soil, work.wall_seconds, Fixed(factor, factor < 10 ? 2 : 0));
  if (end.has_fallback()) text += DescribeFallback(end.fallback(), work.rate);
  const std::string since =
      work.steps < end.step() ? absl::StrCat(", since step ", end.step() - work.steps) : "";
  const auto line = [&text](const char* label, const std::string& words) {
    absl::StrAppendFormat(&text, "  %-15s%s\n", label, words);
  };
  for (int i = 0; i < end.rovers_size(); ++i) {
    const v1::RoverState& rover = end.rovers(i);
    const Totals& totals = totals_[i];
    const auto contacts = static_cast<double>(std::max<uint64_t>(totals.contacts, 1));
    absl::StrAppend(&text, rover.name(), "\n");
    line("distance", Fixed(rover.distance(), 3) + " m");
    line("end pose", DescribePose(rover.chassis()));
    if (!rover.wheels().empty()) {
      line("slip", "mean " + Fixed(totals.slip / contacts, 3) + since);
      line("sinkage", absl::StrCat("mean ", Fixed(1000 * totals.sinkage / contacts, 1),
                                   " mm, deepest ", Fixed(1000 * totals.deepest, 1), " mm", since));
    }
    if (totals.flattened > 0) {
      const double mean = totals.deflection / static_cast<double>(totals.flattened);
      line("deflection", absl::StrCat("mean ", Fixed(1000 * mean, 1), " mm, greatest ",
                                      Fixed(1000 * totals.flattest, 1), " mm", since));
    }
    line("guards", DescribeGuards(rover, totals.guards, totals.collider_guards));
    line("solver misses", absl::StrCat(rover.solver_misses()));
    line("events", DescribeEvents(rover, work.rate));
    if (rover.out_of_bounds())
      line("stopped", "it fell off the terrain, and was not simulated after that");
    const std::string impulses = ImpulseTable(rover);
    if (!impulses.empty() || !rover.coupling().warning().empty()) {
      line("coupling", DescribeCoupling(rover.coupling(), StepsSimulated(rover, end.step())));
    }
    text += impulses + totals.colliders.Table(rover);
  }
  return text + DescribeLooseBodies(body_starts_, end, since);
}

}  // namespace rodasolo::cli
