#include "tools/rig/soil_fit.h"

#include <algorithm>
#include <cmath>

#include "soil/bekker/steady.h"

namespace rodasolo {
namespace {

constexpr double kUsualError = 0.02;        // Of the load.
constexpr double kUsualSinkageError = 0.1;  // Of the mean sinkage, however shallow the soil.
constexpr double kMinSinkage = 1e-4;        // Radii.
constexpr double kMinError = 0.01;          // Of the usual one.
// With this many readings more than the fit takes up, their own scatter replaces the usual error.
constexpr double kEnoughSpare = 4;
constexpr int kNoiseTurns = 6;
constexpr double kMinFitSpeed = 0.01;  // m/s.

}  // namespace

std::array<double, kReadings> SoilFit::Errors(const BekkerParameters& soil,
                                              const Measurement& measured) const {
  const Material material(soil, rig_.gravity());
  const double load = measured.point.load;
  // The rig's soil remembers, and so does not fade out at a crawl as the steady wheel does.
  WheelSpeeds speeds = SpeedsAt(rig_, measured.point);
  const double faster = std::max(1.0, kMinFitSpeed / rig_.speed());
  speeds = {speeds.hub * faster, speeds.rim * faster, speeds.side * faster};
  const double sinkage = SinkageUnder(material, wheel_, load, speeds);
  const SteadyLoads loads = LoadsAtDepth(material, wheel_, sinkage, speeds);
  const std::array<double, kReadings> model = {sinkage, loads.drawbar,
                                               loads.traction * wheel_.TipRadius(), loads.side};
  const std::array<double, kReadings> scales = {wheel_.radius, load, load * wheel_.radius, load};
  std::array<double, kReadings> errors = {};
  for (int i = 0; i < kReadings; ++i) {
    if (measured.readings[i]) errors[i] = (model[i] - *measured.readings[i]) / scales[i];
  }
  return errors;
}

std::array<double, kReadings> SoilFit::UsualErrors(
    const std::vector<Measurement>& measurements) const {
  constexpr int kSinkage = static_cast<int>(Measure::kSinkage);
  double mean = 0;
  int count = 0;
  for (const Measurement& measured : measurements) {
    if (const std::optional<double>& sinkage = measured.readings[kSinkage]) {
      mean += (std::abs(*sinkage) / wheel_.radius - mean) / ++count;
    }
  }
  std::array<double, kReadings> errors;
  errors.fill(kUsualError);
  errors[kSinkage] = kUsualSinkageError * std::max(mean, kMinSinkage);
  return errors;
}

Estimate SoilFit::To(const std::vector<Measurement>& measurements) const {
  const auto count = static_cast<Eigen::Index>(unknowns_.list().size());
  const auto rows = static_cast<Eigen::Index>(measurements.size());
  const std::array<double, kReadings> usual = UsualErrors(measurements);
  std::array<double, kReadings> noise = usual;
  LeastSquares problem = unknowns_.Problem();
  problem.residuals = [&](const Eigen::VectorXd& scaled) {
    const BekkerParameters soil = SoilAt(scaled);
    Eigen::VectorXd residuals(kReadings * rows);
    for (int row = 0; row < rows; ++row) {
      const std::array<double, kReadings> errors = Errors(soil, measurements[row]);
      for (int i = 0; i < kReadings; ++i) residuals[i * rows + row] = errors[i] / noise[i];
    }
    return residuals;
  };

  // Slip and skid sinkage have no slope at 0 when they act together, so it never starts there.
  Estimate estimate = Minimize(problem, Eigen::VectorXd::Constant(count, 0.1));
  for (int turn = 0; turn < kNoiseTurns; ++turn) {
    for (int i = 0; i < kReadings; ++i) {
      const auto readings = std::ranges::count_if(measurements, [i](const Measurement& measured) {
        return measured.readings[i].has_value();
      });
      const double spare =
          static_cast<double>(readings) - estimate.leverages.segment(i * rows, rows).sum();
      const double assumed = std::max(0.0, kEnoughSpare - spare);
      const double squares =
          estimate.residuals.segment(i * rows, rows).squaredNorm() * Square(noise[i]);
      noise[i] = std::max(kMinError * usual[i],
                          std::sqrt((squares + assumed * Square(usual[i])) / (spare + assumed)));
    }
    estimate = Minimize(problem, estimate.unknowns);
  }
  return estimate;
}

}  // namespace rodasolo
