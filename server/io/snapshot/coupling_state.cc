// Structured bindings make a new field a compile error here until it is saved and loaded.
#include "io/snapshot/coupling_state.h"

#include <algorithm>

namespace rodasolo {
namespace {

// Calls `visit` on each number and flag of the hints, in their saved order.
template <typename Coupling, typename Visit>
void ForEachHint(Coupling& coupling, Visit visit) {
  const auto each = [&](auto&... numbers) { (visit(numbers), ...); };
  const auto each_estimate = [&](auto& estimator) {
    auto& [slopes, noise_variance] = estimator;
    for (auto& slope : slopes) visit(slope);
    visit(noise_variance);
  };
  auto& [normal, shear, applied, residual, dt, guarded, force_rate] = coupling;
  // The force and the sinkage are part of the exchange, and not hints.
  auto& [normal_estimator, force, sinkage, speed, yield_depth, rut_depth, ripple_time, agreements,
         landing] = normal;
  each_estimate(normal_estimator);
  each(speed, yield_depth, rut_depth, ripple_time, agreements, landing, dt, guarded, force_rate);
  for (auto& [estimator, velocity, grip] : shear) {
    each_estimate(estimator);
    each(velocity, grip);
  }
  for (int axis = 0; axis < kAxes; ++axis) each(applied[axis], residual[axis]);
}

template <int N>
void DropNegatives(SlopeEstimator<N>& estimator) {
  estimator = {estimator.slopes.max(0.0), std::max(0.0, estimator.noise_variance)};
}

}  // namespace

void SaveCoupling(const WheelCoupling& in, v1::SavedExchange* out, v1::WheelHints* hints) {
  out->set_normal_force(in.normal.force);
  out->set_sinkage(in.normal.sinkage);
  if (in.dt > 0) ForEachHint(in, [&](double number) { hints->add_coupling(number); });
}

WheelCoupling LoadCoupling(const v1::SavedExchange& in, const v1::WheelHints& hints) {
  WheelCoupling out;
  int count = 0;
  ForEachHint(out, [&](double /*number*/) { ++count; });
  if (hints.coupling_size() == count) {
    auto next = hints.coupling().begin();
    ForEachHint(out,
                [&]<typename Number>(Number& number) { number = static_cast<Number>(*next++); });
    DropNegatives(out.normal.estimator);
    for (ShearModel& shear : out.shear) DropNegatives(shear.estimator);
  } else {
    out.normal.yield_depth = in.sinkage();
  }
  out.normal.force = std::max(0.0, in.normal_force());
  out.normal.sinkage = in.sinkage();
  return out;
}

void SaveTilt(const TiltModel& in, v1::SavedCollider* out) {
  const auto& [stiffness, estimator, last] = in;
  const std::array numbers = {
      stiffness, estimator.slopes[0], estimator.noise_variance, last[0], last[1], last[2]};
  out->mutable_tilt()->Assign(numbers.begin(), numbers.end());
}

TiltModel LoadTilt(const v1::SavedCollider& in) {
  if (in.tilt_size() != 6) return {};
  TiltModel out{std::max(0.0, in.tilt(0)),
                {SlopeEstimator<1>::Vector(in.tilt(1)), in.tilt(2)},
                Vec3(&in.tilt()[3])};
  DropNegatives(out.estimator);
  return out;
}

}  // namespace rodasolo
