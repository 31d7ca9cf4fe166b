// Finds faults in a soil solver. docs/check-soil.md describes each check.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>

#include "boundary/soil.h"
#include "tools/check/report.h"

namespace rodasolo::check {

struct Options {
  double radius = 0.1;                // m. These three are the cart's.
  double width = 0.08;                // m.
  double load = 29.43;                // N on a wheel.
  double gravity = kEarthGravity;     // m/s².
  Vec3 place = Vec3::Zero();          // m, world frame; the point of the ground to probe around.
  double tolerance = 1e-6;            // Fraction of the load; answers this close are the same.
  std::optional<double> max_latency;  // s; a 99th percentile above it is a fault.
  int substeps = 1;                   // The drive's `solver.substeps`.
  double max_drive_time = 300;        // s of wall time; no drive starts that would end later.
  std::string simulation = "check";

  // Whether the soil's SetUp does anything; asked after the first. If it does not, each probe gets
  // new ground, new wheels and later steps.
  std::function<bool()> offers_set_up = [] { return true; };
  std::function<void(double)> progress = [](double /*done, 0 to 1*/) {};
  // s of wall time, from any origin.
  std::function<double()> clock = [] {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch())
        .count();
  };
  std::stop_token stop;
};

// Fails only if the soil is unreachable, or on a stop. All else is in the report.
absl::StatusOr<Report> CheckSoil(Soil& soil, const Options& options);

}  // namespace rodasolo::check
