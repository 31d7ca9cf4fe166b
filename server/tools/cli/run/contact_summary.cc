#include "tools/cli/run/contact_summary.h"

#include <algorithm>
#include <functional>

#include "absl/strings/str_cat.h"
#include "io/wire/geometry.h"
#include "tools/cli/run/wording.h"

namespace rodasolo::cli {

void ContactSummary::Sample(const v1::RoverState& rover) {
  for (const v1::ContactReport& contact : rover.contacts()) {
    const Vec3 force = FromProto(contact.force());
    if (force.isZero(0) && contact.sinkage() == 0) continue;
    Totals& totals = pairs_[{contact.collider(), contact.other()}];
    totals.force += force;
    ++totals.samples;
    totals.peak = std::max(totals.peak, force.norm());
    totals.deepest = std::max(totals.deepest, contact.sinkage());
  }
}

std::string ContactSummary::Table(const v1::RoverState& end) const {
  constexpr size_t kMaxRows = 12;
  if (pairs_.empty()) return "";
  std::vector<const decltype(pairs_)::value_type*> rows;
  rows.reserve(pairs_.size());
  for (const auto& entry : pairs_) rows.push_back(&entry);
  std::ranges::sort(rows, {},
                    [](const auto* row) { return std::pair(-row->second.peak, row->first); });
  rows.resize(std::min(rows.size(), kMaxRows));
  std::ranges::sort(rows, {}, [](const auto* row) { return row->first; });

  std::string table = absl::StrFormat("  %-26s %8s %8s %8s %8s %8s  %s\n", "contacts, N", "mean x",
                                      "y", "z", "peak", "at end", "deepest");
  for (const auto* row : rows) {
    const auto& [collider, other] = row->first;
    const Totals& totals = row->second;
    double last = 0;
    for (const v1::ContactReport& contact : end.contacts()) {
      if (contact.collider() != collider || contact.other() != other) continue;
      last = FromProto(contact.force()).norm();
    }
    const Vec3 mean = totals.force / static_cast<double>(totals.samples);
    const int digits = totals.peak < 100 ? 2 : totals.peak < 1e4 ? 1 : 0;
    absl::StrAppendFormat(&table, "    %-24s", absl::StrCat(collider, " on ", other));
    for (const double force : {mean.x(), mean.y(), mean.z(), totals.peak, last}) {
      absl::StrAppendFormat(&table, " %8s", Fixed(force, digits));
    }
    table += totals.deepest > 0 ? "  " + Fixed(1000 * totals.deepest, 1) + " mm\n" : "\n";
  }
  if (pairs_.size() == rows.size()) return table;
  return absl::StrCat(table, "    and ", pairs_.size() - rows.size(), " weaker ones\n");
}

std::vector<Vec3> LooseBodyPositions(const v1::SimulationState& state) {
  std::vector<Vec3> positions;
  for (const v1::LooseBodyState& body : state.bodies()) {
    positions.push_back(FromProto(body.motion().position()));
  }
  return positions;
}

std::string DescribeLooseBodies(const std::vector<Vec3>& starts, const v1::SimulationState& end,
                                const std::string& since) {
  constexpr double kMinMove = 0.01;  // m; less is settling.
  constexpr size_t kMaxRows = 5;
  const std::vector<Vec3> ends = LooseBodyPositions(end);
  if (ends.empty()) return "";
  std::vector<std::pair<double, int>> moved;
  int awake = 0;
  int fallen = 0;
  for (int i = 0; i < std::min(std::ssize(starts), std::ssize(ends)); ++i) {
    const double distance = (ends[i] - starts[i]).norm();
    if (distance > kMinMove) moved.emplace_back(distance, i);
    fallen += end.bodies(i).out_of_bounds() ? 1 : 0;
    awake += end.bodies(i).out_of_bounds() || end.bodies(i).asleep() ? 0 : 1;
  }
  std::string text = absl::StrCat("loose bodies: ", moved.size(), " of ", ends.size(),
                                  " moved over 1 cm", since, "; ", awake, " still awake");
  text += fallen > 0 ? absl::StrCat("; ", fallen, " fell off the terrain\n") : "\n";
  std::ranges::sort(moved, {}, [](const auto& one) { return std::pair(-one.first, one.second); });
  moved.resize(std::min(moved.size(), kMaxRows));
  for (const auto& [distance, i] : moved) {
    absl::StrAppendFormat(&text, "  %-14s %s m, to x %s, y %s, z %s m\n", end.bodies(i).name(),
                          Fixed(distance, 3), Fixed(ends[i].x(), 3), Fixed(ends[i].y(), 3),
                          Fixed(ends[i].z(), 3));
  }
  return text;
}

}  // namespace rodasolo::cli
