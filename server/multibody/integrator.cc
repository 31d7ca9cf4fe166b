#include "multibody/integrator.h"

#include "base/rotation.h"

namespace rodasolo {

void Integrate(const MultibodyModel& model, std::span<const double> change, double dt,
               MultibodyState& state, Kinematics& kinematics) {
  Motion& base = state.base;
  base.linear_velocity += Eigen::Map<const Vec3>(change.data());
  base.angular_velocity += Eigen::Map<const Vec3>(change.data() + 3);
  base.position += dt * base.linear_velocity;
  const double rate = base.angular_velocity.norm();
  if (rate > 0) {
    const Quat rotation = RotationAbout(base.angular_velocity / rate, dt * rate);
    base.orientation = (rotation * base.orientation).normalized();
  }
  for (size_t j = 0; j < state.rates.size(); ++j) {
    state.rates[j] += change[kBaseDofs + j];
    state.positions[j] += dt * state.rates[j];
  }
  kinematics.Update(model, state);
}

void IntegrateFlight(const MultibodyModel& model, std::span<const double> change,
                     const Vec3& impulse, double dt, MultibodyState& state,
                     Kinematics& kinematics) {
  auto [center, velocity] = kinematics.CenterOfMass(model);
  velocity += impulse / model.mass;
  center += state.base.position + dt * velocity;
  Integrate(model, change, dt, state, kinematics);
  const auto [drifted_center, drifted_velocity] = kinematics.CenterOfMass(model);
  state.base.position = center - drifted_center;
  state.base.linear_velocity += velocity - drifted_velocity;
  kinematics.Update(model, state);
}

}  // namespace rodasolo
